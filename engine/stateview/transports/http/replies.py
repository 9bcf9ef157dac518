"""Answers as HTTP responses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import quote

from starlette.responses import Response

from stateview.serving.answers import Answer
from stateview.transports.http.addresses import readdress
from stateview.values.exact import dumps

JSON = "application/json"
_BODILESS_STATUSES = (204, 205, 304)
_SET_BY_THE_SERVER = frozenset({"content-length", "content-encoding", "transfer-encoding", "connection"})
_HEADER_NAME = re.compile(r"[\w-]+", re.ASCII)
_UNSENDABLE = re.compile(r"[^\x20-\x7e]")
_CHARSET = re.compile(r"charset=[^;]*", re.IGNORECASE)


def reply(answer: Answer, recorded_origin: str, own_origin: str) -> Response:
    headers = {
        name: readdress(_sendable(value).encode(), recorded_origin, own_origin).decode()
        for name, value in answer.headers.items()
        if name not in _SET_BY_THE_SERVER and _HEADER_NAME.fullmatch(name)
    }
    content = b"" if answer.status in _BODILESS_STATUSES else readdress(answer.content(), recorded_origin, own_origin)
    if content:
        recorded_type = headers.get("content-type") or (JSON if answer.encoding == "json" else "text/plain")
        headers["content-type"] = _CHARSET.sub("charset=utf-8", recorded_type)
        # A browser must not run captured text, whatever its recorded type.
        headers["x-content-type-options"] = "nosniff"
        headers["content-security-policy"] = "default-src 'none'; sandbox"
    headers["x-stateview-source"] = answer.source
    if answer.reason:
        headers["x-stateview-reason"] = _sendable(answer.reason)
    if answer.doubts:
        headers["x-stateview-doubts"] = ",".join(dict.fromkeys(doubt.code for doubt in answer.doubts))
    # A recording of a call that was never answered has no status to send.
    return Response(content, answer.status if 200 <= answer.status < 600 else 502, headers)


def rejection(status: int, reason: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """The server's own refusal of a request that never reached the state."""
    provenance = {"x-stateview-source": "none", "x-stateview-reason": reason, **(headers or {})}
    return Response(dumps({"error": reason, "message": message}), status, provenance, JSON)


def _sendable(value: str) -> str:
    return _UNSENDABLE.sub(lambda found: quote(found[0], errors="replace"), value).strip()
