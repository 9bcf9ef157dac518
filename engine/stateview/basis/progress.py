"""Progress reports and cancellation for long work."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias, TypeVar

from stateview.basis.limits import make_sure_of_memory

Item = TypeVar("Item")
Listener: TypeAlias = Callable[[str, int, int], None]
"""Is told the stage, the steps done and the steps in all."""

_REPORTS_PER_STAGE = 50


class Cancelled(Exception):
    """The work was called off."""


class Progress:
    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        self._cancelled = False

    def cancel(self) -> None:
        """May be called from any thread."""
        self._cancelled = True

    def check(self) -> None:
        if self._cancelled:
            raise Cancelled

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        self.check()
        make_sure_of_memory()
        if self._listener:
            self._listener(stage, done, total)

    def each(self, stage: str, items: Collection[Item]) -> Iterator[Item]:
        """The items, with a check for cancellation before each."""
        stride = len(items) // _REPORTS_PER_STAGE + 1
        for done, item in enumerate(items):
            if self._cancelled or done % stride == 0:
                self.report(stage, done, len(items))
            yield item
