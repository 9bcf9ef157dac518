"""What an analyst decided: marks and overrides."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from stateview.basis.overrides import Override

SubjectKind: TypeAlias = Literal["type", "plan", "role", "write"]
Verdict: TypeAlias = Literal["accepted", "flagged"]


@dataclass(frozen=True, slots=True, order=True)
class Anchor:
    """Finds an inference again in a new recording: the method and an example path lead to a tool."""

    path: str
    method: str
    subject: SubjectKind
    parameter: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    anchor: Anchor
    verdict: Verdict | None = None
    conclusion: str = ""
    """What was concluded when the verdict was given."""
    comment: str = ""


class Review(NamedTuple):
    marks: tuple[Mark, ...] = ()
    overrides: tuple[Override, ...] = ()

    @classmethod
    def of(cls, marks: Iterable[Mark], overrides: Iterable[Override]) -> Review:
        """In one order whatever the order of the edits, so that a file is stable to diff."""
        kept = dict.fromkeys(mark for mark in marks if mark.verdict or mark.comment)
        return cls(tuple(sorted(kept, key=lambda mark: mark.anchor)), ordered(overrides))


def ordered(overrides: Iterable[Override]) -> tuple[Override, ...]:
    return tuple(sorted(set(overrides), key=lambda override: tuple(override.entry().values())))


def merge(base: Review, ours: Review, theirs: Review) -> Review:
    """Both sides' changes since `base`. Where they clash ours wins, except that both comments are kept."""
    if theirs == base:
        return ours
    sides = [{mark.anchor: mark for mark in review.marks} for review in (base, ours, theirs)]
    anchors = dict.fromkeys(anchor for side in sides for anchor in side)
    marks = [_merge_mark(*(side.get(anchor, Mark(anchor)) for side in sides)) for anchor in anchors]
    added = [override for override in ours.overrides if override not in base.overrides]
    removed = set(base.overrides) - set(ours.overrides)
    taken = set(map(_slot, added))
    kept = [override for override in theirs.overrides if override not in removed and _slot(override) not in taken]
    return Review.of(marks, [*kept, *added])


def _merge_mark(base: Mark, ours: Mark, theirs: Mark) -> Mark:
    judged_by_us = (ours.verdict, ours.conclusion) != (base.verdict, base.conclusion)
    comments = dict.fromkeys(mark.comment for mark in (theirs, ours) if mark.comment != base.comment)
    comment = "\n".join(filter(None, comments)) if comments else base.comment
    return replace(ours if judged_by_us else theirs, comment=comment)


def _slot(override: Override) -> Hashable:
    """Overrides with the same slot contradict each other."""
    return override.question, override.method, override.path
