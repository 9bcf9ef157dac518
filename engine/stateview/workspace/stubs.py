"""Answers and delays that a test sets in place of the usual ones."""

from __future__ import annotations

import re
from dataclasses import dataclass
from threading import Lock
from typing import Annotated, Any, Final

import msgspec

from stateview.basis.calls import Call, split_path, split_query
from stateview.basis.errors import InputError
from stateview.serving.answers import Answer
from stateview.values.exact import Json

_MOST_STUBS: Final = 1000
_PARAMETER: Final = re.compile(r"\{[^{}]*\}")


class Stub(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    path: Annotated[str, msgspec.Meta(pattern="^/")]
    """It may be a template, such as `/books/{id}`, and may name query parameters that the call must have."""
    method: str | None = None
    """None is any."""
    status: Annotated[int, msgspec.Meta(ge=200, le=599)] | None = None
    body: Any = None
    headers: dict[str, str] | None = None
    delay_ms: Annotated[float, msgspec.Meta(ge=0, le=600_000)] | None = None
    times: Annotated[int, msgspec.Meta(ge=1)] | None = None

    def matches(self, call: Call) -> bool:
        path, _, query = self.path.partition("?")
        wanted, given = split_path(path), call.segments
        if (self.method or call.method).upper() != call.method or len(wanted) != len(given):
            return False
        patterns = (".+".join(map(re.escape, _PARAMETER.split(segment))) for segment in wanted)
        return all(map(re.fullmatch, patterns, given)) and set(split_query(query)) <= set(call.query)

    def answer(self) -> Answer | None:
        """None for a stub that only delays."""
        if self.status is None and self.body is None and not self.headers:
            return None
        headers = {name.lower(): value for name, value in (self.headers or {}).items()}
        status = self.status or 200
        if self.body is None:
            return Answer(status, None, headers, "stub", encoding="empty")
        is_text = type(self.body) is str and "json" not in headers.get("content-type", "json")
        return Answer(status, self.body, headers, "stub", encoding="text" if is_text else "json")


def read_stub(document: Json) -> Stub:
    try:
        stub = msgspec.convert(document, Stub)
    except msgspec.ValidationError as error:
        raise InputError(f"The stub is not valid: {error}.") from None
    if stub.answer() is None and stub.delay_ms is None:
        raise InputError("The stub would change nothing. Give it a status, a body, headers or delay_ms.")
    return stub


@dataclass(slots=True)
class _HeldStub:
    stub: Stub
    uses: int = 0


class Stubs:
    def __init__(self) -> None:
        self._held: list[_HeldStub] = []
        self._lock = Lock()

    def add(self, stub: Stub) -> None:
        with self._lock:
            if len(self._held) >= _MOST_STUBS:
                raise InputError(f"This sandbox already has {_MOST_STUBS:,} stubs. A reset clears them.")
            self._held.append(_HeldStub(stub))

    def take(self, call: Call) -> Stub | None:
        """Uses up one turn of the latest stub that matches."""
        with self._lock:
            held = next((one for one in reversed(self._held) if one.stub.matches(call)), None)
            if held is None:
                return None
            held.uses += 1
            if held.uses == held.stub.times:
                self._held = [one for one in self._held if one is not held]
            return held.stub
