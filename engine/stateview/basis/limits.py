"""How much work a capture may cause."""

from __future__ import annotations

from dataclasses import dataclass

from stateview.basis.errors import InputError

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB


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

    def charge(self, size: int, purpose: str) -> None:
        if self.used + size > self.limit:
            raise InputError(
                f"The budget of {describe_size(self.limit)} ran out while {purpose}. "
                "Raise it with --budget, or record a shorter capture."
            )
        self.used += size

    def release(self, size: int) -> None:
        self.used -= size


def describe_size(size: int) -> str:
    for unit, name in ((GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")):
        if size >= unit:
            return f"{size / unit:.1f}".removesuffix(".0") + f" {name}"
    return f"{size} bytes"
