"""What outside clients called, and the stubs that they set, for each sandbox."""

from __future__ import annotations

from collections import OrderedDict, deque
from dataclasses import dataclass, field
from threading import Lock
from typing import Final

from stateview.basis.calls import Call
from stateview.serving.answers import Answer
from stateview.values.exact import ABSENT, JsonObject
from stateview.workspace.stubs import Stubs

_CALLS_KEPT: Final = 1000
_SANDBOXES_KEPT: Final = 1024


def journal_entry(call: Call, answer: Answer) -> JsonObject:
    """`call` must be masked. A parameter that is repeated has a list of values."""
    values: dict[str, list[str]] = {}
    for name, value in call.query:
        values.setdefault(name, []).append(value)
    return {
        "method": call.method,
        "path": call.path,
        "query": {name: own if len(own) > 1 else own[0] for name, own in values.items()},
        "body": None if call.body is ABSENT else call.body,
        "status": answer.status,
        "source": answer.source,
        "reason": answer.reason,
        "doubts": [{"code": doubt.code, "message": doubt.message} for doubt in answer.doubts],
    }


@dataclass(frozen=True, slots=True)
class Journal:
    calls: deque[JsonObject] = field(default_factory=lambda: deque(maxlen=_CALLS_KEPT))
    stubs: Stubs = field(default_factory=Stubs)


class Journals:
    """Of many sandboxes, the one that was used longest ago is forgotten."""

    def __init__(self) -> None:
        self._by_sandbox: OrderedDict[str | None, Journal] = OrderedDict()
        self._lock = Lock()

    def of(self, sandbox: str | None) -> Journal:
        with self._lock:
            if sandbox not in self._by_sandbox:
                self._by_sandbox[sandbox] = Journal()
            self._by_sandbox.move_to_end(sandbox)
            if len(self._by_sandbox) > _SANDBOXES_KEPT:
                del self._by_sandbox[next(name for name in self._by_sandbox if name is not None)]
            return self._by_sandbox[sandbox]

    def clear(self, sandbox: str | None) -> None:
        with self._lock:
            self._by_sandbox.pop(sandbox, None)
