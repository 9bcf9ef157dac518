"""Where the initial reads of a type or a document end."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.state.chronology import Chronology, Write
from stateview.learning.structure import Reading
from stateview.model.timeline import Part


@dataclass(frozen=True, slots=True)
class Cut:
    write: Write
    rule: str
    because: str
    """Completes a sentence about the write."""
    cited: tuple[int, ...] = ()

    @property
    def evidence(self) -> Evidence:
        sentence = f"The initial reads end at {self.write.label}, which {self.because}."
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
