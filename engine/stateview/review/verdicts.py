"""A review's marks, laid over what a model concludes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from stateview.model.model import Model
from stateview.review.marks import Mark, Review, SubjectKind, Verdict
from stateview.review.overrides import describe_override, takes_effect
from stateview.review.risk import Risk, risk_of
from stateview.review.subjects import Address, Subject, address_of, subjects_of


class Standing(NamedTuple):
    status: Literal["unreviewed", "accepted", "flagged", "stale"]
    comment: str = ""
    was: str = ""
    """The conclusion that was judged, if it has changed since."""


class Verdicts:
    """Never changed: `marked` and `commented` give the review that would result."""

    def __init__(self, model: Model, review: Review) -> None:
        self.model = model
        self.review = review
        self._risks: dict[Address, Risk] = {}
        self._marks: dict[Address | None, list[Mark]] = {}
        for mark in review.marks:
            self._marks.setdefault(address_of(model, mark.anchor), []).append(mark)

    @cached_property
    def subjects(self) -> tuple[Subject, ...]:
        """Ranked: what may be wrong by its stake, then what is well proved by its weight, and the noise last."""

        def rank(subject: Subject) -> tuple[bool, bool, float]:
            risk = self.risk(subject)
            return subject.noise, risk.is_proved, -(subject.weight if risk.is_proved else risk.stake(subject))

        return tuple(sorted(self._by_address.values(), key=rank))

    def risk(self, subject: Subject) -> Risk:
        if subject.address not in self._risks:
            self._risks[subject.address] = risk_of(self.model, subject)
        return self._risks[subject.address]

    @cached_property
    def proved(self) -> tuple[Subject, ...]:
        """Well proved, and not yet judged. A mark that went stale asks for a look of its own."""
        waiting = (one for one in self.outstanding if self.standing(one).status == "unreviewed")
        return tuple(one for one in waiting if self.risk(one).is_proved)

    @cached_property
    def _by_address(self) -> dict[Address, Subject]:
        return {subject.address: subject for subject in subjects_of(self.model)}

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
        return self.all_marked([subject], verdict)

    def all_marked(self, subjects: Iterable[Subject], verdict: Verdict | None) -> Review:
        return self._with(
            {
                one.address: replace(self._mark_of(one), verdict=verdict, conclusion=one.conclusion if verdict else "")
                for one in subjects
            }
        )

    def commented(self, subject: Subject, comment: str) -> Review:
        return self._with({subject.address: replace(self._mark_of(subject), comment=comment)})

    def _is_judged(self, subject: Subject) -> bool:
        return self.standing(subject).status in ("accepted", "flagged")

    def _mark_of(self, subject: Subject) -> Mark:
        """Several marks meet on one subject when their tools or types were joined. A flag then wins."""
        marks = self._marks.get(subject.address, [Mark(subject.anchor)])
        chosen = min(marks, key=lambda m: (m.verdict != "flagged", m.conclusion != subject.conclusion, not m.verdict))
        return replace(chosen, comment="\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment)))

    def _with(self, marks: Mapping[Address, Mark]) -> Review:
        superseded = {old for address in marks for old in self._marks.get(address, ())}
        kept = (old for old in self.review.marks if old not in superseded)
        return Review.of([*kept, *marks.values()], self.review.overrides)


def _describe_mark(mark: Mark) -> str:
    anchor = mark.anchor
    what = f"role of {anchor.parameter} in" if anchor.subject == "role" else f"{anchor.subject} of"
    comment = f": {mark.comment}" if mark.comment else ""
    return f"{(mark.verdict or 'comment').capitalize()}, on the {what} {anchor.method} {anchor.path}{comment}"
