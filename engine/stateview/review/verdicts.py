"""A review's marks, laid over what a model concludes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from stateview.model.model import Model
from stateview.review.marks import Mark, Review, SubjectKind, Verdict
from stateview.review.overrides import describe_override, takes_effect
from stateview.review.subjects import Address, Subject, address_of, subjects_of


@dataclass(frozen=True, slots=True)
class Standing:
    status: Literal["unreviewed", "accepted", "flagged", "stale"]
    comment: str = ""
    was: str = ""
    """The conclusion that was judged, if it has changed since."""


class Verdicts:
    """Never changed: `marked` and `commented` give the review that would result."""

    def __init__(self, model: Model, review: Review) -> None:
        self.model = model
        self.review = review
        self._marks: dict[Address | None, list[Mark]] = {}
        for mark in review.marks:
            self._marks.setdefault(address_of(model, mark.anchor), []).append(mark)

    @cached_property
    def subjects(self) -> tuple[Subject, ...]:
        return subjects_of(self.model)

    @cached_property
    def _by_address(self) -> dict[Address, Subject]:
        return {subject.address: subject for subject in self.subjects}

    def find(self, kind: SubjectKind, key: str, parameter: str = "") -> Subject | None:
        return self._by_address.get((kind, key, parameter))

    def standing(self, subject: Subject) -> Standing:
        mark = self._mark_of(subject)
        if mark.verdict is None:
            return Standing("unreviewed", mark.comment)
        if mark.conclusion == subject.conclusion:
            return Standing(mark.verdict, mark.comment)
        return Standing("stale" if mark.verdict == "accepted" else "flagged", mark.comment, mark.conclusion)

    @cached_property
    def flagged(self) -> dict[Address, Subject]:
        addresses = [at for at, marks in self._marks.items() if at and any(m.verdict == "flagged" for m in marks)]
        return {address: self._by_address[address] for address in addresses if address in self._by_address}

    @cached_property
    def total(self) -> int:
        return sum(not subject.noise for subject in self.subjects)

    @cached_property
    def reviewed(self) -> int:
        """Accepted or flagged. A stale mark no longer counts."""
        return sum(not subject.noise and self._is_judged(subject) for subject in self.subjects)

    @cached_property
    def outstanding(self) -> tuple[Subject, ...]:
        """Flagged, stale or unreviewed. Noise need not be reviewed."""
        settled = (("accepted", False), ("accepted", True), ("unreviewed", True))
        return tuple(one for one in self.subjects if (self.standing(one).status, one.noise) not in settled)

    def next_unreviewed(self, after: Subject | None = None) -> Subject | None:
        """The next one in rank that is unreviewed or stale, wrapping round."""
        ranks = {subject.address: rank for rank, subject in enumerate(self.subjects)}
        start = ranks.get(after.address, -1) + 1 if after else 0
        waiting = [subject for subject in self.outstanding if not self._is_judged(subject)]
        return min(waiting, key=lambda subject: (ranks[subject.address] - start) % len(ranks), default=None)

    @cached_property
    def unmatched(self) -> tuple[str, ...]:
        """The entries that name nothing in this capture. They stay in the file."""
        marks = [mark for at, marks in self._marks.items() if at not in self._by_address for mark in marks]
        overrides = [override for override in self.review.overrides if not takes_effect(override, self.model)]
        return (
            *map(_describe_mark, marks),
            *(f"Override: {describe_override(override, self.model)}" for override in overrides),
        )

    def marked(self, subject: Subject, verdict: Verdict | None) -> Review:
        conclusion = subject.conclusion if verdict else ""
        return self._with(subject, replace(self._mark_of(subject), verdict=verdict, conclusion=conclusion))

    def commented(self, subject: Subject, comment: str) -> Review:
        return self._with(subject, replace(self._mark_of(subject), comment=comment))

    def _is_judged(self, subject: Subject) -> bool:
        return self.standing(subject).status in ("accepted", "flagged")

    def _mark_of(self, subject: Subject) -> Mark:
        """Several marks meet on one subject when their tools or types were joined. A flag then wins."""
        marks = self._marks.get(subject.address, [Mark(subject.anchor)])
        chosen = min(marks, key=lambda m: (m.verdict != "flagged", m.conclusion != subject.conclusion, not m.verdict))
        return replace(chosen, comment="\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment)))

    def _with(self, subject: Subject, mark: Mark) -> Review:
        superseded = self._marks.get(subject.address, ())
        return Review.of([*(old for old in self.review.marks if old not in superseded), mark], self.review.overrides)


def _describe_mark(mark: Mark) -> str:
    anchor = mark.anchor
    what = f"role of {anchor.parameter} in" if anchor.subject == "role" else f"{anchor.subject} of"
    comment = f": {mark.comment}" if mark.comment else ""
    return f"{(mark.verdict or 'comment').capitalize()}, on the {what} {anchor.method} {anchor.path}{comment}"
