"""The one client that calls a live application. It keeps to one origin, a rate and a number of calls."""

from __future__ import annotations

import http.client
import time
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Final
from urllib.parse import quote, urlencode, urlsplit

from stateview.basis.calls import Call, Pairs
from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.progress import Progress
from stateview.capture.bodies.forms import URLENCODED, write_form
from stateview.capture.dates import read_date
from stateview.capture.entries import EntryReader
from stateview.capture.files.new_entries import Message, new_entry
from stateview.capture.limitations import Notes
from stateview.capture.records import Record
from stateview.capture.secrets import mask_call
from stateview.capture.secrets.names import is_credential_header
from stateview.capture.urls import NotHttp, read_url
from stateview.dialects.requests import as_plain_record, as_request
from stateview.exploring.recorded_headers import RecordedHeaders
from stateview.model.model import Model
from stateview.values.exact import ABSENT, JsonObject, dumps

_TIMEOUT_SECONDS: Final = 30
_BUSY: Final = (429, 503)
_RETRIES: Final = 3
_LONGEST_WAIT_SECONDS: Final = 120
_FAILURES_IN_A_ROW: Final = 3
_NAP_SECONDS: Final = 0.1


class Stopped(Exception):
    """Exploring ends here. The message says why."""


@dataclass(frozen=True, slots=True)
class Settings:
    base: str | None = None
    headers: Pairs = ()
    max_calls: int = 500
    rate: float = 10
    writes: bool = False


@dataclass(frozen=True, slots=True)
class LiveAnswer:
    entry: JsonObject
    """As if it had been recorded at the capture's own origin."""
    record: Record


class LiveClient:
    def __init__(self, model: Model, recorded: RecordedHeaders, settings: Settings, context: Context) -> None:
        self.sent = 0
        self.progress = Progress()
        self.origin, self._prefix = _read_base(settings.base or model.manifest.origin)
        self.is_at_home = self.origin == model.manifest.origin
        self._model, self._recorded, self._settings = model, recorded, settings
        self.dialects = model
        """The latest model, which knows the most of how to say a plain call."""
        self._reader = EntryReader(context, lambda _name, _most: None, Notes())
        self._earliest = 0.0
        self._failures = 0
        # The new records must follow the capture's, even if this machine's clock is behind the recorder's.
        self._clock_offset = max(0.0, (model.timeline.end or 0) + 1 - time.time())

    @property
    def credentials(self) -> dict[str, str]:
        return (self._recorded.credentials if self.is_at_home else {}) | dict(self._settings.headers)

    @property
    def calls_left(self) -> int:
        return self._settings.max_calls - self.sent

    def can_send(self, call: Call) -> bool:
        """A recorded secret in a path or a body goes only to the recorded origin."""
        if self._on_the_wire(call) is None:
            return False
        masked = mask_call(call, self._model.capture, always=True)
        return self.is_at_home or (masked.path, masked.body) == (call.path, call.body)

    def _on_the_wire(self, call: Call) -> Call | None:
        """A plain call goes in its own dialect, if there is a way to say it."""
        match = self.dialects.manifest.route(call)
        return as_request(self.dialects.capture, match.tool.plain, call) if match and match.tool.plain else call

    def send(self, call: Call, *, whatever_the_budget: bool = False) -> LiveAnswer:
        """Raises Stopped or Cancelled. A redirect is an answer like any other, and is not followed."""
        for attempt in range(_RETRIES + 1):
            if self.calls_left <= 0 and not whatever_the_budget:
                raise Stopped(f"The budget of {self._settings.max_calls:,} calls is spent. Raise it with --max-calls.")
            self._wait()
            answer = self._in_its_dialect(call)
            status, asked = answer.record.status, answer.record.response_headers.get("retry-after", "")
            if not (status == 429 or (status in _BUSY and asked)):
                return self._unless_failing(answer)
            seconds = _seconds_in(asked, 2**attempt)
            if seconds > _LONGEST_WAIT_SECONDS:
                raise Stopped(f"The application asks to be left alone for {seconds:,.0f} seconds. Try again then.")
            self._earliest = max(self._earliest, time.monotonic() + seconds)
        raise Stopped("The application keeps saying that it gets too many calls. Lower --rate.")

    def _unless_failing(self, answer: LiveAnswer) -> LiveAnswer:
        self._failures = self._failures + 1 if answer.record.status >= 500 else 0
        if self._failures >= _FAILURES_IN_A_ROW:
            raise Stopped(f"The application answered {answer.record.status} to {self._failures} calls in a row.")
        return answer

    def _wait(self) -> None:
        self.progress.check()
        while (left := self._earliest - time.monotonic()) > 0:
            time.sleep(min(left, _NAP_SECONDS))
            self.progress.check()
        self._earliest = time.monotonic() + 1 / self._settings.rate

    def _in_its_dialect(self, call: Call) -> LiveAnswer:
        sent = self._on_the_wire(call)
        if sent is None:
            raise Stopped(f"No recorded call shows how to ask for {call.target}.")
        answer = self._exchange(sent)
        plain = None if sent is call else as_plain_record(self.dialects.capture, answer.record, call)
        return replace(answer, record=plain or replace(answer.record, call=call))

    def _exchange(self, call: Call) -> LiveAnswer:
        home = self._model.manifest.origin
        masked = mask_call(call, self._model.capture, always=True)
        query = call.query if self.is_at_home else tuple(pair for pair in call.query if pair in masked.query)
        target = "?".join(filter(None, [call.path, urlencode(query, quote_via=quote, errors="replace")]))
        headers, body = self._request_parts(call)
        self.sent += 1
        started = time.time()
        try:
            status, answer = self._request(call.method, target, headers | self.credentials, body)
        except (OSError, http.client.HTTPException) as error:
            raise Stopped(f"{self.origin} does not answer ({error or type(error).__name__}). Is it running?") from None
        if not self.is_at_home:
            answer = _moved(answer, self.origin + self._prefix, home)
        # Another server's credentials are not kept, since a later run would send them to the recorded one.
        kept = Message(tuple((headers | (self.credentials if self.is_at_home else {})).items()), body)
        span = started + self._clock_offset, time.time() + self._clock_offset
        entry = new_entry(call.method, home + target, kept, status, answer, span)
        record = self._reader.read(entry, -1, 0)
        assert isinstance(record, Record)
        return LiveAnswer(entry, replace(record, call=call))

    def _request_parts(self, call: Call) -> tuple[dict[str, str], bytes]:
        headers = dict(self._recorded.ordinary(call.headers.items(), with_secrets=self.is_at_home))
        if call.body is ABSENT:
            return headers, b""
        if URLENCODED in headers.get("content-type", "") and type(call.body) is dict:
            return headers, write_form(call.body).encode()
        if "json" not in headers.get("content-type", ""):
            headers["content-type"] = "application/json"
        return headers, dumps(call.body)

    def _request(self, method: str, target: str, headers: dict[str, str], body: bytes) -> tuple[int, Message]:
        address = urlsplit(self.origin)
        connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        with closing(connect(address.netloc, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request(method, self._prefix + target, body or None, headers)
            response, limit = connection.getresponse(), self._model.profile.limits.max_body
            is_endless = "event-stream" in response.getheader("content-type", "")
            content = b"" if is_endless else response.read(limit + 1)
            return response.status, Message(tuple(response.getheaders()), content if len(content) <= limit else None)


def _read_base(base: str) -> tuple[str, str]:
    try:
        url = read_url(base, "")
    except (NotHttp, ValueError):
        url = None
    if url is None or "://" not in base or url.login or url.query:
        raise InputError("--base takes an address such as https://staging.example. Give credentials with --header.")
    return url.origin, url.path.rstrip("/")


def _moved(answer: Message, base: str, home: str) -> Message:
    kept = ((name, value) for name, value in answer.headers if not is_credential_header(name.lower()))
    body = answer.body and answer.body.replace(base.encode(), home.encode())
    return Message(tuple((name, value.replace(base, home)) for name, value in kept), body)


def _seconds_in(retry_after: str, otherwise: float) -> float:
    if retry_after.isascii() and retry_after.isdecimal():
        return float(retry_after)
    date = read_date(retry_after) if retry_after else None
    return otherwise if date is None else max(date - time.time(), 0)
