"""A HAR entry becomes a record."""

from __future__ import annotations

import re
from dataclasses import replace

from msgspec import Raw

from stateview.basis.calls import Call, Pairs, split_query
from stateview.basis.context import Context
from stateview.capture.bodies.contents import ContentReader
from stateview.capture.bodies.media import JSON
from stateview.capture.dates import read_date
from stateview.capture.files.entry_members import OWN, as_number, as_object, as_string, opened, opened_pairs
from stateview.capture.files.sources import SideFiles
from stateview.capture.headers import Headers, part_headers
from stateview.capture.limitations import Notes
from stateview.capture.records import Body, CredentialHeaders, Record, RedactedWrite
from stateview.capture.requests import METHOD_OVERRIDES, as_meant
from stateview.capture.secrets.credentials import URL_PASSWORD
from stateview.capture.urls import NotHttp, Url, read_url
from stateview.values.exact import Json, JsonObject

NOT_HTTP = "Skipped, as not HTTP (tunnels, web sockets, and data:, blob: or extension URLs)"
UNREADABLE = "Skipped, as no request with a URL could be read"
_WRITES = ("POST", "PUT", "PATCH", "DELETE")
_METHOD = re.compile("[A-Z][A-Z_-]{0,30}")
_STATUS = re.compile(r"\s*([1-9]\d\d)\b", re.ASCII)
_BODILESS = (204, 205)
# The time of `ssl` is part of `connect`.
_PHASES = ("blocked", "dns", "connect", "send", "wait", "receive")
_LONGEST_MILLISECONDS = 1e10
_REMEMBERED_HEADERS = 512
_RECORD_SIZE = 256
_NO_BODY = Body()


class EntryReader:
    def __init__(self, context: Context, side_file: SideFiles, notes: Notes) -> None:
        self.credentials: dict[tuple[str, str], int] = {}
        """Each credential header that was left out, with the first ordinal that had it."""
        self.credential_headers: dict[int, CredentialHeaders] = {}
        """By ordinal, as they were sent."""
        self._contents = ContentReader(context, side_file, notes)
        self._overrides = context.profile.pick(METHOD_OVERRIDES)
        self._budget = context.budget
        self._notes = notes
        self._known_headers: dict[bytes, Headers] = {}

    def read(self, entry: JsonObject, ordinal: int, recording: int) -> Record | RedactedWrite | None:
        """None for an entry that is skipped."""
        self._budget.charge(_RECORD_SIZE, "admitting the records")
        request = as_object(entry.get("request"))
        method = as_string(request.get("method")).strip().upper() or ("POST" if _has_text(request) else "GET")
        if as_object(entry.get(OWN)).get("redacted"):
            self._notes.about(ordinal, "Skipped, as the recorder blanked the URL")
            return RedactedWrite(ordinal + 1, self._started(entry, ordinal)) if _is_write(method, entry) else None
        sent = self._headers(request, "cookie", ordinal)
        try:
            url = _url(request, method, sent)
        except (NotHttp, ValueError) as error:
            self._notes.about(ordinal, NOT_HTTP if isinstance(error, NotHttp) else UNREADABLE)
            return None
        self._budget.charge(len(url.path) + len(url.query), "admitting the records")
        if url.login:
            self.credentials.setdefault((URL_PASSWORD, url.login), ordinal)
        body = self._sent_body(request, method, sent)
        call = as_meant(Call(method, url.path, self._query(url, request), body.value, sent.kept), self._overrides)
        if call.body is not body.value:
            body = replace(body, value=call.body)
        status, response, headers = self._response(as_object(entry.get("response")), call, ordinal)
        if sent.credentials or headers.credentials:
            self.credential_headers[ordinal] = CredentialHeaders(sent.credentials, headers.credentials)
        started = self._started(entry, ordinal)
        finished = None if started is None else round(started + self._duration(entry), 6)
        return Record(ordinal, url.origin, call, status, response, headers.kept, body, started, finished, recording)

    def _headers(self, message: JsonObject, cookie_header: str, ordinal: int) -> Headers:
        """Most messages repeat the headers of an earlier one, and then share its result."""
        member = message.get("headers")
        key = bytes(member) if type(member) is Raw else b""
        headers = self._known_headers.get(key)
        if headers is None:
            headers = part_headers(opened_pairs(member, self._notes))
            self._budget.charge(sum(map(len, headers.kept.values())), "admitting the records")
            for credential in headers.credentials:
                self.credentials.setdefault(credential, ordinal)
            if len(self._known_headers) > _REMEMBERED_HEADERS:
                self._known_headers.clear()
            if key:
                self._known_headers[key] = headers
        if (cookies := message.get("cookies")) and cookie_header not in dict(headers.credentials):
            listed = [(cookie_header, f"{name}={value}") for name, value in opened_pairs(cookies, self._notes)]
            for cookie in listed:
                self.credentials.setdefault(cookie, ordinal)
            return headers._replace(credentials=(*headers.credentials, *listed))
        return headers

    def _query(self, url: Url, request: JsonObject) -> Pairs:
        """The URL is trusted. Only where it has no query does `queryString` count."""
        return split_query(url.query) or tuple(opened_pairs(request.get("queryString"), self._notes))

    def _sent_body(self, request: JsonObject, method: str, headers: Headers) -> Body:
        content = _content(request.get("postData"))
        if not content and method not in _WRITES:
            return _NO_BODY
        content = {"size": request.get("bodySize"), "text": "", **content}
        body = self._contents.read(content, headers, expected=method in _WRITES)
        return body if body.size or body.problem else _NO_BODY

    def _response(self, response: JsonObject, call: Call, ordinal: int) -> tuple[int, Body, Headers]:
        headers = self._headers(response, "set-cookie", ordinal)
        content = _content(response.get("content"))
        stated = response.get("status")
        status = _status(stated)
        expected = status >= 200 and status // 100 != 3 and status not in _BODILESS and call.method != "HEAD"
        body = self._contents.read(content, headers, expected=expected, is_asset=call.path.endswith(".map"))
        if stated is None and body.usable:
            status = 200
        if status // 100 == 3 and (location := as_string(response.get("redirectURL"))):
            headers = headers._replace(kept={"location": location, **headers.kept})
        if body.media_type == JSON and body.usable and "json" not in headers.kept.get("content-type", "").lower():
            return status, body, headers._replace(kept={**headers.kept, "content-type": JSON})
        return status, body, headers

    def _started(self, entry: JsonObject, ordinal: int) -> float | None:
        stated = entry.get("startedDateTime")
        started = read_date(stated) if stated else None
        if stated and started is None and not entry.get(OWN):
            self._notes.about(ordinal, "The start time could not be read")
        return started

    def _duration(self, entry: JsonObject) -> float:
        milliseconds = as_number(entry.get("time"))
        if milliseconds is None:
            timings = as_object(opened(entry.get("timings"), self._notes))
            milliseconds = sum(as_number(timings.get(phase)) or 0 for phase in _PHASES)
        return milliseconds / 1000 if milliseconds < _LONGEST_MILLISECONDS else 0


def _url(request: JsonObject, method: str, headers: Headers) -> Url:
    text = as_string(request.get("url"))
    if method == "CONNECT":
        raise NotHttp
    if not text or not _METHOD.fullmatch(method):
        raise ValueError("no request line")
    return read_url(text, headers.transport.get("host") or headers.transport.get(":authority", ""))


def _content(member: Json) -> JsonObject:
    return {"text": member} if type(member) is str else as_object(member)


def _has_text(request: JsonObject) -> bool:
    return bool(_content(request.get("postData")).get("text"))


def _status(member: Json) -> int:
    """Also `200.0` and `"200 OK"`. Producers write 0, -1 or nothing when no answer came."""
    if type(member) is int:
        return member if 100 <= member <= 999 else 0
    found = _STATUS.match(str(member)) if type(member) in (str, float) else None
    return int(found[1]) if found else 0


def _is_write(method: str, entry: JsonObject) -> bool:
    return method in _WRITES and _status(as_object(entry.get("response")).get("status")) < 400
