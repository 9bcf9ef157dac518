"""The order of the records in time, and the writes that lie between two of them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from itertools import accumulate, groupby
from typing import Final, Literal, NamedTuple, TypeAlias

from stateview.basis.profile import Profile
from stateview.capture.records import Capture, Record, RedactedWrite
from stateview.manifest.tools import Manifest, Match

Instant: TypeAlias = tuple[int, float, float]
"""The recording, the time, and the ordinal, which breaks ties."""
SENT_AGAIN: Final = (307, 308)
"""These ask for the same call at another address, so nothing was done yet."""


class Write(NamedTuple):
    start: Instant
    end: Instant
    record: Record | None = None
    """None when its URL was redacted."""
    match: Match | None = None

    @property
    def recording(self) -> int:
        return self.start[0]

    @property
    def ordinals(self) -> tuple[int, ...]:
        return (self.record.ordinal,) if self.record else ()

    @property
    def label(self) -> str:
        return f"#{self.record.ordinal} {self.match.tool.label}" if self.record and self.match else "a redacted write"


class Chronology:
    """Each recording has its own clock, and follows the one before it."""

    def __init__(self, capture: Capture, manifest: Manifest, profile: Profile) -> None:
        self._sent_again = SENT_AGAIN if profile.models_write_idioms else ()
        own = [record for record in capture.records.values() if record.origin in manifest.origins]
        self._untimed = {record.recording for record in own if record.started is None}
        self._untimed.update(0 for write in capture.redacted_writes if write.started is None)
        self.capture = capture
        self._starts = dict(self._all_starts(capture.records.values()))
        self._ends = {ordinal: self._end(record) for ordinal, record in capture.records.items()}
        self.records = sorted(capture.records.values(), key=self.start)

    def _all_starts(self, records: Iterable[Record]) -> Iterable[tuple[int, Instant]]:
        time = 0.0
        for record in records:
            # Only a record of another origin can lack a time here; it stays beside its neighbour.
            time = 0.0 if record.recording in self._untimed else time if record.started is None else record.started
            yield record.ordinal, (record.recording, time, record.place)

    @property
    def basis(self) -> Literal["start-time", "record-order"]:
        return "record-order" if 0 in self._untimed else "start-time"

    @property
    def last_time(self) -> float | None:
        times = (record.finished or record.started for record in self.records if not record.recording)
        return max(filter(None, times), default=None)

    def start(self, record: Record) -> Instant:
        return self._starts[record.ordinal]

    def end(self, record: Record) -> Instant:
        return self._ends[record.ordinal]

    def _end(self, record: Record) -> Instant:
        start = self._starts[record.ordinal]
        if record.recording in self._untimed or record.finished is None:
            return start
        # Times are recorded to the millisecond, so a float's error must not make neighbours overlap.
        return max(start, (record.recording, record.finished - 1e-5, record.place))

    def took_effect(self, record: Record) -> bool:
        """A write answered 2xx or 3xx, or not at all, may have changed something."""
        return record.status < 400 and record.status not in self._sent_again

    def writes(self, manifest: Manifest, idle: Container[str]) -> Writes:
        """The calls that took effect, but for those of the `idle` tools."""
        matched = ((record, manifest.matches.get(record.ordinal)) for record in self.records)
        found = [
            Write(self.start(own), self.end(own), own, match)
            for own, match in matched
            if match and match.tool.name not in idle and self.took_effect(own)
        ]
        return Writes(self, [*found, *map(self._redacted, self.capture.redacted_writes)])

    def _redacted(self, write: RedactedWrite) -> Write:
        instant = (0, 0.0 if 0 in self._untimed else write.started or 0.0, write.before_ordinal - 0.5)
        return Write(instant, instant)


class Writes:
    """The writes that may have changed the state, in order of time."""

    def __init__(self, chronology: Chronology, writes: Iterable[Write]) -> None:
        self.chronology = chronology
        self.all = sorted(writes, key=lambda write: write.start)
        self._starts = [write.start for write in self.all]
        self._latest_ends = list(accumulate((write.end for write in self.all), max))

    def between(self, earlier: Record, later: Record) -> Write | None:
        """The earliest write that may explain a change from one read to the other."""
        since = max(self.chronology.start(earlier), (later.recording, float("-inf"), 0.0))
        first = bisect_right(self._latest_ends, since)
        return self.all[first] if first < bisect_left(self._starts, self.chronology.end(later)) else None

    def by_tool(self) -> dict[str, list[Write]]:
        """Redacted writes go under the empty name."""

        def name(write: Write) -> str:
            return write.match.tool.name if write.match else ""

        return {tool: list(own) for tool, own in groupby(sorted(self.all, key=name), name)}
