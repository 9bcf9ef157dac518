"""Candidates that differ by case: a published post's link holds its slug, and a draft's its id."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.field_rules import from_fields
from stateview.learning.field_rules.examples import Question, Row
from stateview.learning.field_rules.shapes import distinct
from stateview.model.expressions import Case, Choice, Constant, Expression, Read
from stateview.values.equality import same
from stateview.values.exact import Json, as_text

_MOST_CASES: Final = 4
_MOST_SOURCES: Final = 6
_SUPPORT: Final = 6
_WITHIN_A_CASE: Final = tuple(
    way(candidates)
    for way in (from_fields.by_invariant, from_fields.by_example)
    for candidates in (from_fields.repeats, from_fields.slugs, from_fields.composed)
)


def by_cases(question: Question) -> Iterator[Expression]:
    example_set = question.example_set
    if (
        example_set.mode != "create"
        or len(example_set.population) < _SUPPORT
        or any(type(one) is not str for one in question.wants)
    ):
        return
    for source, values in list(_dividers(question))[:_MOST_SOURCES]:
        found = [(value, _expression(question, source, value)) for value in values]
        cases = tuple(Case(value, expression) for value, expression in found if expression)
        if len(cases) > 1 and not all(isinstance(case.then, Constant) for case in cases):
            yield Choice(source, cases)


def _dividers(question: Question) -> Iterator[tuple[Read, list[Json]]]:
    """The fields with few values, text before truth values."""
    rows = [*question.rows, *question.example_set.population]
    columns = ((source, distinct(row.compute(source) for row in rows)) for source in question.sources)
    few = [(source, values) for source, values in columns if 1 < len(values) <= _MOST_CASES]
    for kind in (str, bool):
        yield from ((one, sorted(values, key=as_text)) for one, values in few if {*map(type, values)} == {kind})


def _expression(question: Question, source: Read, value: Json) -> Expression | None:
    def own(rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if same(row.compute(source), value)]

    example_set = replace(question.example_set, population=own(question.example_set.population))
    part = replace(question, example_set=example_set, rows=own(question.rows))
    outcomes = distinct([*part.wants, *part.held])
    if len(outcomes) == 1 and (not outcomes[0] or len(part.rows) + len(part.held) > 2):
        return Constant(outcomes[0])
    if len(distinct(part.wants)) == 1 and not part.wants[0]:
        return Constant(part.wants[0])
    proposals = (one for propose in _WITHIN_A_CASE for one in propose(part))
    return next(filter(part.fits, proposals), None)
