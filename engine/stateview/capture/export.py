"""Records become a small, valid HAR without secrets, which reads back as the same records."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import metadata

from stateview.basis.calls import Call
from stateview.capture.bodies.forms import MULTIPART, URLENCODED, read_form, write_form
from stateview.capture.charsets import to_utf8
from stateview.capture.files.entry_members import OWN
from stateview.capture.files.new_entries import har_entry, har_pairs, har_text
from stateview.capture.records import Body, Capture, Record, RedactedWrite
from stateview.values.exact import JsonObject, dumps


def export_har(capture: Capture, ordinals: Iterable[int], files: Mapping[int, bytes] | None = None) -> bytes:
    """Secrets are masked even in a capture that shows them. `files` holds the pages and assets to keep, masked."""
    entries = {write.before_ordinal - 1: _redacted_entry(write) for write in capture.redacted_writes}
    for ordinal in ordinals:
        record = capture.records[ordinal]
        entry = entries[ordinal] = _entry(record.masked or record)
        for side, pairs in zip(("request", "response"), capture.credentials_of(record), strict=True):
            entry[side]["headers"] += har_pairs(pairs)
        if files and ordinal in files:
            entry["response"]["content"] |= har_text(files[ordinal]) | {"size": len(files[ordinal])}
    log = {
        "version": "1.2",
        "creator": {"name": "stateview", "version": metadata.version("stateview")},
        OWN: {"cache_busters": sorted(capture.cache_busters), "claims": dict(capture.vault.claims)},
    }
    # One entry a line keeps the file small and its diffs readable.
    lines = b",\n".join(dumps(entries[ordinal]) for ordinal in sorted(entries))
    return b'{"log":%b,"entries":[\n%b\n]}}\n' % (dumps(log).removesuffix(b"}"), lines)


def _entry(record: Record) -> JsonObject:
    # HAR demands a start time. The epoch reads back as none.
    span = (record.started or 0, (record.started and record.finished) or record.started or 0)
    own = {"ordinal": record.ordinal, "recording": record.recording}
    return {**har_entry(_request(record), _response(record), span), OWN: own}


def _redacted_entry(write: RedactedWrite) -> JsonObject:
    call = Call("POST", "/")
    entry = _entry(Record(write.before_ordinal - 1, "http://redacted.invalid", call, 0, started=write.started))
    return {**entry, OWN: {**entry[OWN], "redacted": True}}


def _request(record: Record) -> JsonObject:
    call = record.call
    request = {
        "method": call.method,
        "url": record.origin + call.target,
        "headers": har_pairs(call.headers.items()),
        "queryString": har_pairs(call.query),
        "bodySize": 0,
    }
    if record.request.size or record.request.problem:
        content = _content(record.request)
        request |= {"bodySize": content.pop("size"), "postData": {"text": "", **content}}
        if content["mimeType"] == URLENCODED:
            request["headers"] = har_pairs({**call.headers, "content-type": URLENCODED}.items())
    return request


def _response(record: Record) -> JsonObject:
    return {
        "status": record.status,
        "headers": har_pairs(record.response_headers.items()),
        "content": _content(record.response),
        "redirectURL": record.response_headers.get("location", ""),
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


def _as_form(body: Body) -> str | None:
    """None for JSON that was only labelled as a form."""
    text = write_form(body.value) if type(body.value) is dict else ""
    return text if read_form(text.encode(), URLENCODED) == body.value else None
