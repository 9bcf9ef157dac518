"""Where the initial reads of a type or a document end, and the part that each record therefore plays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.state.chronology import Chronology, Write
from stateview.learning.structure import Reading
from stateview.manifest.tools import Manifest
from stateview.model.timeline import Part, Timeline, TimelineEntry

_EXCLUSIONS: Final = {
    "other-origin": "It went to another origin.",
    "ui-page-or-asset": "It is a page or an asset.",
    "preflight": "It is a browser's CORS preflight.",
    "no-result": "It is a handshake, or a GraphQL or RPC call that gave no result to learn from.",
    "non-json": "Its answer is not JSON.",
    "left-out": "An override leaves it out.",
    "out-of-scope": "An override puts its path out of scope.",
}


class Cut(NamedTuple):
    write: Write
    rule: str
    because: str
    """Completes a sentence about the write."""
    cited: tuple[int, ...] = ()

    @property
    def evidence(self) -> Evidence:
        sentence = f"The starting state is read until {self.write.label}, which {self.because}."
        return Evidence(self.rule, sentence, (*self.write.ordinals, *self.cited))


@dataclass(frozen=True, slots=True)
class Bound:
    chronology: Chronology
    cuts: Mapping[int, Cut] = field(default_factory=dict)
    """By recording."""
    untouched: frozenset[int] = frozenset()
    """Reads after a cut that no write can have affected."""

    def tightened(self, cuts: Iterable[Cut]) -> Bound:
        earliest = dict(self.cuts)
        for cut in cuts:
            known = earliest.get(cut.write.recording)
            if known is None or cut.write.start < known.write.start:
                earliest[cut.write.recording] = cut
        return Bound(self.chronology, earliest)

    def precedes(self, write: Write) -> bool:
        """Whether a cut is already at or before the write."""
        cut = self.cuts.get(write.recording)
        return cut is not None and cut.write.start <= write.start

    def part(self, record: Record) -> Part:
        """A read that overlaps the write may show either side of it, so it is left out."""
        cut = self.cuts.get(record.recording)
        if cut is None or self.chronology.end(record) < cut.write.start or record.ordinal in self.untouched:
            return Part.INITIAL
        return Part.LATER if self.chronology.start(record) > cut.write.end else Part.LEFT_OUT

    def split(self, readings: Sequence[Reading]) -> tuple[list[Reading], list[Reading]]:
        """The initial readings and the later ones."""
        parts = [(self.part(reading.record), reading) for reading in readings]
        return [own for part, own in parts if part is Part.INITIAL], [own for part, own in parts if part is Part.LATER]

    @property
    def evidence(self) -> Evidence | None:
        return self.cuts[min(self.cuts)].evidence if self.cuts else None


def build_timeline(
    chronology: Chronology, manifest: Manifest, bounds: Mapping[str, Bound], harmless: frozenset[str]
) -> Timeline:
    """`bounds` has an entry for each read tool."""
    excluded = {ordinal: own.reason for own in manifest.excluded for ordinal in own.ordinals}
    entries = {}
    for record in chronology.records:
        if record.ordinal in excluded:
            entries[record.ordinal] = TimelineEntry(
                record.ordinal, Part.LEFT_OUT, _EXCLUSIONS[excluded[record.ordinal]]
            )
        elif (tool := manifest.matches[record.ordinal].tool.name) in bounds:
            entries[record.ordinal] = _read(record, bounds[tool])
        else:
            entries[record.ordinal] = _write(record, chronology, tool in harmless)
    return Timeline(chronology.basis, entries, frozenset(bounds), harmless, chronology.last_time)


def _read(record: Record, bound: Bound) -> TimelineEntry:
    part = bound.part(record)
    if part is Part.LEFT_OUT:
        return TimelineEntry(record.ordinal, part, f"It overlaps {bound.cuts[record.recording].write.label}.")
    if record.succeeded and record.response.size and not record.response.usable:
        return TimelineEntry(
            record.ordinal,
            Part.LEFT_OUT,
            f"Its body is unusable: {(record.response.problem or 'it is not JSON').rstrip('.')}.",
        )
    return TimelineEntry(
        record.ordinal, part, "No earlier write touched what it shows." if record.ordinal in bound.untouched else ""
    )


def _write(record: Record, chronology: Chronology, harmless: bool) -> TimelineEntry:
    if not chronology.took_effect(record):
        verb = "redirected" if record.status < 400 else "refused"
        return TimelineEntry(record.ordinal, Part.LEFT_OUT, f"The application {verb} it with {record.status}.")
    return TimelineEntry(record.ordinal, Part.WRITE, "It touches nothing that the state holds." if harmless else "")
