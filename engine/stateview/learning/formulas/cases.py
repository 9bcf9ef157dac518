"""Candidates that differ by case: a published post's link holds its slug, and a draft's its id."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.formulas import derived
from stateview.learning.formulas.shapes import distinct
from stateview.learning.formulas.study import Question, Row
from stateview.model.formulas import Case, Choice, Constant, Formula, Read
from stateview.values.equality import same
from stateview.values.exact import Json, as_text

_MOST_CASES: Final = 4
_MOST_SOURCES: Final = 6
_SUPPORT: Final = 6
_WITHIN_A_CASE: Final = tuple(
    way(candidates)
    for way in (derived.by_invariant, derived.by_example)
    for candidates in (derived.repeats, derived.slugs, derived.composed)
)


def by_cases(question: Question) -> Iterator[Formula]:
    study = question.study
    if (
        study.mode != "create"
        or len(study.population) < _SUPPORT
        or any(type(one) is not str for one in question.wants)
    ):
        return
    for source, values in list(_dividers(question))[:_MOST_SOURCES]:
        found = [(value, _formula(question, source, value)) for value in values]
        cases = tuple(Case(value, formula) for value, formula in found if formula)
        if len(cases) > 1 and not all(isinstance(case.then, Constant) for case in cases):
            yield Choice(source, cases)


def _dividers(question: Question) -> Iterator[tuple[Read, list[Json]]]:
    """The fields with few values, text before truth values."""
    rows = [*question.rows, *question.study.population]
    columns = ((source, distinct(row.compute(source) for row in rows)) for source in question.sources)
    few = [(source, values) for source, values in columns if 1 < len(values) <= _MOST_CASES]
    for kind in (str, bool):
        yield from ((one, sorted(values, key=as_text)) for one, values in few if {*map(type, values)} == {kind})


def _formula(question: Question, source: Read, value: Json) -> Formula | None:
    def own(rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if same(row.compute(source), value)]

    study = replace(question.study, population=own(question.study.population))
    part = replace(question, study=study, rows=own(question.rows))
    outcomes = distinct([*part.wants, *part.held])
    if len(outcomes) == 1 and (not outcomes[0] or len(part.rows) + len(part.held) > 2):
        return Constant(outcomes[0])
    if len(distinct(part.wants)) == 1 and not part.wants[0]:
        return Constant(part.wants[0])
    proposals = (one for propose in _WITHIN_A_CASE for one in propose(part))
    return next(filter(part.fits, proposals), None)
