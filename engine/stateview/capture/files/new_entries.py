"""HAR entries for exchanges that stateview itself records."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Final, NamedTuple
from urllib.parse import urlsplit

from stateview.basis.calls import Pairs, split_query
from stateview.capture.charsets import is_utf8
from stateview.values.exact import JsonObject

STATUS_PHRASES: Final = {status.value: status.phrase for status in HTTPStatus}
_MESSAGE: Final[JsonObject] = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1}


class Message(NamedTuple):
    headers: Pairs = ()
    body: bytes | None = b""
    """None when it could not be had."""

    def header(self, wanted: str) -> str:
        return next((value for name, value in self.headers if name.lower() == wanted), "")


def new_entry(
    method: str, url: str, sent: Message, status: int, answer: Message, span: tuple[float, float]
) -> JsonObject:
    """`span` is its start and end, in seconds since the epoch."""
    request: JsonObject = {"method": method, "url": url, "queryString": har_pairs(split_query(urlsplit(url).query))}
    request |= {"headers": har_pairs(sent.headers), "bodySize": len(sent.body or b"")}
    if sent.body:
        request["postData"] = {"mimeType": sent.header("content-type"), **har_text(sent.body)}
    content: JsonObject = {"mimeType": answer.header("content-type") or "x-unknown"}
    content |= {"size": -1} if answer.body is None else {"size": len(answer.body), **har_text(answer.body)}
    response = {"status": status, "headers": har_pairs(answer.headers), "content": content}
    return har_entry(request, response | {"redirectURL": answer.header("location")}, span)


def har_entry(request: JsonObject, response: JsonObject, span: tuple[float, float]) -> JsonObject:
    """Adds the members that HAR demands."""
    milliseconds = round((span[1] - span[0]) * 1000, 3)
    return {
        "startedDateTime": datetime.fromtimestamp(span[0], UTC).isoformat(timespec="microseconds"),
        "time": milliseconds,
        "request": {**_MESSAGE, **request},
        "response": {"statusText": STATUS_PHRASES.get(response["status"], ""), **_MESSAGE, "bodySize": -1, **response},
        "cache": {},
        "timings": {"send": 0, "wait": milliseconds, "receive": 0},
    }


def har_text(content: bytes) -> JsonObject:
    if is_utf8(content) and b"\0" not in content:
        return {"text": content.decode()}
    return {"text": b64encode(content).decode(), "encoding": "base64"}


def har_pairs(pairs: Iterable[tuple[str, str]]) -> list[JsonObject]:
    return [{"name": name, "value": value} for name, value in pairs]
