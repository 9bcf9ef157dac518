"""The states that calls act on: the shared one with its undo history, and the sandboxes."""

from __future__ import annotations

import re
from collections import deque
from typing import Final, NamedTuple

from stateview.basis.errors import InputError
from stateview.model.state import State

MAX_SANDBOXES: Final = 256
_UNDO_DEPTH: Final = 200
_SANDBOX_NAME = re.compile(r"[ -~]{1,200}")


class SandboxError(InputError):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class _UndoEntry(NamedTuple):
    label: str
    before: State


class LiveStates:
    """Reading needs no lock, since a state is never changed. The caller lets one thread at a time `put` or `undo`.

    A sandbox starts from the initial state, and counts against the bound only while it differs from it.
    """

    def __init__(self, initial: State) -> None:
        self.initial = initial
        self.shared = initial
        self._sandboxes: dict[str, State] = {}
        self._steps: deque[_UndoEntry] = deque(maxlen=_UNDO_DEPTH)
        self._outside_write: str | None = None

    @property
    def changed(self) -> bool:
        return not all(state.holds_the_same(self.initial) for state in (self.shared, *self._sandboxes.values()))

    def get(self, sandbox: str | None) -> State:
        if sandbox is None:
            return self.shared
        if not _SANDBOX_NAME.fullmatch(sandbox):
            raise SandboxError("bad-sandbox", "A sandbox's name is 1 to 200 printable ASCII characters.")
        return self._sandboxes.get(sandbox, self.initial)

    def put(self, state: State, sandbox: str | None, label: str, *, outside: bool) -> None:
        if state is self.get(sandbox):
            return
        if sandbox is not None:
            self._put_in_sandbox(state, sandbox)
            return
        if state.holds_the_same(self.shared):
            self.shared = state
            return
        if outside:
            self._steps.clear()
            self._outside_write = label
        else:
            self._steps.append(_UndoEntry(label, self.shared))
        self.shared = state

    def undo(self) -> str:
        """Returns the label of what was undone."""
        if self._steps:
            step = self._steps.pop()
            self.shared = step.before
            return step.label
        if self._outside_write:
            raise InputError(f"Undo stops here: it would erase what an outside client did ({self._outside_write}).")
        raise InputError("There is nothing to undo.")

    def _put_in_sandbox(self, state: State, sandbox: str) -> None:
        if state is self.initial:
            del self._sandboxes[sandbox]
        elif sandbox in self._sandboxes or len(self._sandboxes) < MAX_SANDBOXES:
            self._sandboxes[sandbox] = state
        elif not state.holds_the_same(self.initial):
            raise SandboxError(
                "too-many-sandboxes",
                f"{MAX_SANDBOXES} sandboxes already hold changes. Reset one that is no longer needed, which frees it.",
            )
