"""The order of the records, and the part that each plays."""

from __future__ import annotations

import enum
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Part(enum.StrEnum):
    INITIAL = "read of the starting state"
    WRITE = "write"
    LATER = "later read"
    """It came after the bound, and the gate has not checked it."""
    CHECKED = "read that checked the writes"
    LEFT_OUT = "left out"


class TimelineEntry(NamedTuple):
    ordinal: int
    part: Part
    note: str = ""
    """Why it was left out, or what the gate found."""


@dataclass(frozen=True, slots=True)
class Timeline:
    basis: Literal["start-time", "record-order"]
    entries: Mapping[int, TimelineEntry]
    """By ordinal, in order of time, one recording after the other. Excluded records are here too, as left out."""
    read_tools: frozenset[str]
    """The tools that only read: GET, HEAD and the like, and POSTs that query."""
    harmless_tools: frozenset[str] = frozenset()
    """Writes that touch nothing in the state, such as a login."""
    end: float | None = None
    """When the capture ended, in seconds since the epoch."""

    def places(self) -> dict[int, int]:
        """By ordinal, each record's place in the order of time."""
        return {ordinal: at for at, ordinal in enumerate(self.entries)}
