"""A file becomes a capture."""

from __future__ import annotations

import base64
import gzip
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

import orjson

from stateview.basis.calls import Call, split_query
from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.capture.headers import request_headers
from stateview.capture.records import Body, Capture, Record
from stateview.values.exact import Json, loads


def read_capture(
    source: Path | bytes,
    context: Context,
    *,
    show_secrets: bool = False,
    also: Sequence[Path] = (),
    name: str | None = None,
) -> Capture:
    name = name or (source.name if isinstance(source, Path) else "standard input")
    try:
        data = source.read_bytes() if isinstance(source, Path) else source
        entries = orjson.loads(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data)["log"]["entries"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{name} is not a HAR file: {error}") from None
    return Capture(name, {at: _record(at, entry) for at, entry in enumerate(entries)})


def _record(ordinal: int, entry: Json) -> Record:
    request, response = entry["request"], entry["response"]
    url = urlsplit(request["url"])
    sent = _body(request.get("postData") or {})
    headers = request_headers((h["name"], h["value"]) for h in request.get("headers", ()))
    method = headers.get("x-http-method-override", request["method"]).upper()
    call = Call(method, url.path or "/", split_query(url.query), sent.value, headers)
    started = datetime.fromisoformat(entry["startedDateTime"]).timestamp() if entry.get("startedDateTime") else None
    return Record(
        ordinal,
        f"{url.scheme}://{url.netloc}",
        call,
        max(response["status"], 0),
        _body(response.get("content") or {}),
        request_headers((h["name"], h["value"]) for h in response.get("headers", ())),
        sent,
        started,
        started and started + max(entry.get("time") or 0, 0) / 1000,
    )


def _body(content: Json) -> Body:
    media = content.get("mimeType", "").partition(";")[0].strip().lower()
    text = content.get("text") or ""
    if "json" not in media or not text:
        return Body(media, len(text))
    data = base64.b64decode(text) if content.get("encoding") == "base64" else text.encode("utf-8", "surrogatepass")
    try:
        return Body(media, len(data), True, loads(data))
    except ValueError:
        return Body(media, len(data), True, text=text, problem="is not valid JSON")
