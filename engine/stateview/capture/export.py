"""Records become a small, valid HAR without secrets, which reads back as the same records."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from importlib import metadata

from stateview.basis.calls import Call
from stateview.capture.bodies.forms import MULTIPART, URLENCODED, read_form, write_form
from stateview.capture.charsets import to_utf8
from stateview.capture.files.entry_members import OWN
from stateview.capture.records import Body, Capture, Record, RedactedWrite
from stateview.values.exact import JsonObject, dumps

_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_MESSAGE: JsonObject = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1}


def export_har(capture: Capture, ordinals: Iterable[int], files: Mapping[int, bytes] | None = None) -> bytes:
    """Secrets are masked even in a capture that shows them. `files` holds the pages and assets to keep, masked."""
    entries = {write.before_ordinal - 1: _redacted_entry(write) for write in capture.redacted_writes}
    for ordinal in ordinals:
        record = capture.records[ordinal]
        entry = entries[ordinal] = _entry(record.masked or record)
        for side, pairs in zip(("request", "response"), capture.credentials_of(record), strict=True):
            entry[side]["headers"] += _pairs(pairs)
        if files and ordinal in files:
            entry["response"]["content"] |= _file(files[ordinal])
    log = {
        "version": "1.2",
        "creator": {"name": "stateview", "version": metadata.version("stateview")},
        OWN: {"cache_busters": sorted(capture.cache_busters), "claims": dict(capture.vault.claims)},
    }
    # One entry a line keeps the file small and its diffs readable.
    lines = b",\n".join(dumps(entries[ordinal]) for ordinal in sorted(entries))
    return b'{"log":%b,"entries":[\n%b\n]}}\n' % (dumps(log).removesuffix(b"}"), lines)


def _entry(record: Record) -> JsonObject:
    milliseconds = round((record.finished - record.started) * 1000, 3) if record.started and record.finished else 0
    return {
        # HAR demands a start time. The epoch reads back as none.
        "startedDateTime": datetime.fromtimestamp(record.started or 0, UTC).isoformat(timespec="microseconds"),
        "time": milliseconds,
        "request": _request(record),
        "response": _response(record),
        "cache": {},
        "timings": {"send": 0, "wait": milliseconds, "receive": 0},
        OWN: {"ordinal": record.ordinal, "recording": record.recording},
    }


def _redacted_entry(write: RedactedWrite) -> JsonObject:
    call = Call("POST", "/")
    entry = _entry(Record(write.before_ordinal - 1, "http://redacted.invalid", call, 0, started=write.started))
    return {**entry, OWN: {**entry[OWN], "redacted": True}}


def _request(record: Record) -> JsonObject:
    call = record.call
    request = {
        "method": call.method,
        "url": record.origin + call.target,
        **_MESSAGE,
        "headers": _pairs(call.headers.items()),
        "queryString": _pairs(call.query),
        "bodySize": 0,
    }
    if record.request.size or record.request.problem:
        content = _content(record.request)
        request |= {"bodySize": content.pop("size"), "postData": {"text": "", **content}}
        if content["mimeType"] == URLENCODED:
            request["headers"] = _pairs({**call.headers, "content-type": URLENCODED}.items())
    return request


def _response(record: Record) -> JsonObject:
    return {
        "status": record.status,
        "statusText": _PHRASES.get(record.status, ""),
        **_MESSAGE,
        "headers": _pairs(record.response_headers.items()),
        "content": _content(record.response),
        "redirectURL": record.response_headers.get("location", ""),
        "bodySize": -1,
    }


def _content(body: Body) -> JsonObject:
    media_type, text = body.media_type, body.text
    if body.usable:
        text = dumps(body.value).decode()
        if media_type in (URLENCODED, MULTIPART):
            media_type, text = URLENCODED, _as_form(body) or text
    if text is None:
        return {"size": body.size, "mimeType": media_type, **({OWN: {"problem": body.problem}} if body.problem else {})}
    return {"size": len(to_utf8(text)), "mimeType": media_type, "text": text}


def _file(content: bytes) -> JsonObject:
    if content.isascii():
        return {"size": len(content), "text": content.decode()}
    return {"size": len(content), "text": b64encode(content).decode(), "encoding": "base64"}


def _as_form(body: Body) -> str | None:
    """None for JSON that was only labelled as a form."""
    text = write_form(body.value) if type(body.value) is dict else ""
    return text if read_form(text.encode(), URLENCODED) == body.value else None


def _pairs(pairs: Iterable[tuple[str, str]]) -> list[Mapping[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]
