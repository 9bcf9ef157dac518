"""How much work a capture may cause."""

from __future__ import annotations

import mmap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from stateview.basis.errors import InputError

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB
_HEADROOM = 64 * MIB
_GROWTH = 10
"""How many times larger parsed JSON may be than its text."""


@dataclass(frozen=True, slots=True)
class Limits:
    max_body: int = 16 * MIB
    budget: int = 2 * GIB
    max_depth: int = 200
    doubles_only: bool = False
    """A body is unusable if it holds a number that a double would round."""
    forbidden_members: frozenset[str] = frozenset()


class Budget:
    """The bytes that one extraction holds. Charge before the work; release what is discarded."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0
        self._next_look = MIB

    def charge(self, size: int, purpose: str) -> None:
        if self.used + size > self.limit:
            raise InputError(
                f"The budget of {describe_size(self.limit)} ran out while {purpose}. "
                "Raise it with --budget, or record a shorter capture."
            )
        self.used += size
        if self.used >= self._next_look:
            self._next_look = self.used + MIB
            make_sure_of_memory(size * _GROWTH)

    def release(self, size: int) -> None:
        self.used -= size


def make_sure_of_memory(size: int = 0) -> None:
    """Raises MemoryError while there is still room to say so: a JSON library that finds none may crash instead."""
    try:
        mmap.mmap(-1, size + _HEADROOM, access=mmap.ACCESS_COPY).close()
    except OSError:
        raise MemoryError from None


@contextmanager
def refusing_what_does_not_fit() -> Iterator[None]:
    """The budget counts text, so the machine's memory may run out before it does."""
    try:
        yield
    except MemoryError as error:
        # The frames hold all that was read, and telling of it takes memory too.
        traceback.clear_frames(error.__traceback__)
        raise InputError(
            "Memory ran out before the budget did, since parsed JSON takes several times its size. "
            "Record a shorter capture, or allow more memory. A lower --budget refuses such a capture sooner."
        ) from None


def describe_size(size: int) -> str:
    for unit, name in ((GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")):
        if size >= unit:
            return f"{size / unit:.1f}".removesuffix(".0") + f" {name}"
    return f"{size} bytes"
