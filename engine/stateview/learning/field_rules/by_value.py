"""Candidates for fields that depend on which value another field has: `closed_at` on `state`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules import from_fields
from stateview.learning.field_rules.examples import Question, Row
from stateview.learning.field_rules.generated import is_now, stamp_like
from stateview.learning.field_rules.name_hints import likeness
from stateview.learning.field_rules.shapes import distinct, is_telling, same_elements
from stateview.learning.field_rules.source_search import in_the_population, rough_key, values_in
from stateview.model.expressions import Case, Choice, Constant, Doubted, Drop, Expression, OnChange, Read, Stamp
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import dotted, resolve

_MOST_CASES: Final = 8
_SUPPORT: Final = 6
_MOST_TEXT_CASES: Final = 4
_MOST_SOURCES: Final = 6
_WITHIN_A_CASE: Final = tuple(
    way(candidates)
    for way in (from_fields.by_invariant, from_fields.by_example)
    for candidates in (from_fields.repeats, from_fields.slugs, from_fields.composed)
)


def conditional_stamps(question: Question) -> Iterator[Expression]:
    """The initial entities have a clock in the field for some values of another, and none for the rest."""
    stamped = list(map(_is_stamp, question.held))
    if not (any(stamped) and not all(stamped)):
        return
    shown = any(map(is_now, question.wants, question.rows))
    for row, want in zip(question.rows, question.wants, strict=True):
        if stamp_like(want) and row.changes(question.pointer) and not is_now(want, row):
            return
    for choice in _supported(question):
        yield _applied(question, choice if shown else Doubted(choice, _doubt(question, choice)))


def tables(question: Question) -> Iterator[Expression]:
    """The initial entities show which value goes with which. Unless a write showed it too, the names must agree."""
    if not question.varies or any(map(_is_stamp, question.held)):
        return
    shown = question.changed if question.examples.mode == "update" else len(distinct(question.wants)) > 1
    for choice in _supported(question):
        assert isinstance(choice.source, Read)
        if shown:
            yield _applied(question, choice)
        elif likeness(choice.source.pointer, question.pointer):
            yield _applied(question, Doubted(choice, _doubt(question, choice)))


def tables_by_example(question: Question) -> Iterator[Expression]:
    """Only the recorded writes show it, so it is in doubt."""
    rows = question.changed if question.examples.mode == "update" else question.rows
    # A value that no other entity has was made for this one, and belongs in no table.
    telling = (want for want in question.wants if is_telling(want) and not stamp_like(want))
    if not all(any(same(want, held) or same_elements(want, held) for held in question.held) for want in telling):
        return
    if not rows:
        return
    columns = zip(*(values_in(question, row) for row in rows), strict=True)
    for at, (values, held) in enumerate(zip(columns, _held_cases(question), strict=True)):
        few = all(type(value) is bool for value in values) or 0 < 2 * len(held) <= len(question.held)
        usable = few and question.may_use(at) and not any(map(_is_stamp, values))
        if usable and (choice := _table(question, question.sources.reads[at], rows)):
            yield _applied(question, Doubted(choice, _doubt(question, choice)))


def _is_stamp(value: Json) -> bool:
    return type(value) in (str, int, float) and stamp_like(value) is not None


def _held_cases(question: Question) -> Sequence[dict[Hashable, list[int]]]:
    """By position, the values of each source in the initial entities, and which of them hold each."""
    held = in_the_population(question)

    def cases_at(position: int) -> dict[Hashable, list[int]]:
        cases: dict[Hashable, list[int]] = {}
        for row, value in enumerate(held[position]):
            cases.setdefault(freeze(value), []).append(row)
        return cases

    return question.sources.column(("cases", *question.examples.population), cases_at)


def _applied(question: Question, expression: Expression) -> Expression:
    return OnChange(expression) if question.examples.mode == "update" else expression


def _doubt(question: Question, choice: Choice) -> Doubt:
    source = dotted(choice.reads("own", "path", "item", "before", "body", "side_entity")[0].pointer)
    return Doubt(DoubtCode.RIVAL, f"Few recordings show that {dotted(question.pointer)} follows from {source}.")


def _supported(question: Question) -> Iterator[Choice]:
    rows = [*question.rows, *question.examples.population]
    if len(question.examples.population) < _SUPPORT:
        return
    outcomes = [Stamp if _is_stamp(value) else rough_key(value) for value in question.held]
    fewest = len(set(outcomes))
    deciding = (
        at
        for at, cases in enumerate(_held_cases(question) if fewest <= _MOST_CASES else ())
        if fewest <= len(cases) <= _MOST_CASES
        and all(outcomes[row] == outcomes[own[0]] for own in cases.values() for row in own)
    )
    for at in question.ranked(deciding):
        choice = _table(question, question.sources.reads[at], rows)
        if choice and 1 < len(choice.cases) <= len(rows) // 3 and len({repr(case.then) for case in choice.cases}) > 1:
            yield choice


def _table(question: Question, source: Read, rows: Sequence[Row]) -> Choice | None:
    cases: dict[Hashable, Case] = {}
    for row in rows:
        value, want = row.compute(source), resolve(row.want, question.pointer)
        if type(value) not in (str, bool, int, type(None)):
            return None
        then = _outcome(want)
        known = cases.setdefault(freeze(value), Case(value, then)).then
        agrees = known == then or (stamp_like(want) is not None and not isinstance(known, Constant | Drop))
        if not agrees or len(cases) > _MOST_CASES:
            return None
    return Choice(source, tuple(sorted(cases.values(), key=lambda case: as_text(case.when))))


def _outcome(want: Json) -> Expression:
    return Drop() if want is ABSENT else stamp_like(want) or Constant(want)


def by_cases(question: Question) -> Iterator[Expression]:
    """A published post's link holds its slug, and a draft's its id."""
    is_text = all(type(one) is str for one in question.wants)
    if not is_text or question.examples.mode != "create" or len(question.examples.population) < _SUPPORT:
        return
    for source, values in islice(_dividers(question), _MOST_SOURCES):
        found = [(value, _within_case(question, source, value)) for value in values]
        cases = tuple(Case(value, expression) for value, expression in found if expression)
        if len(cases) > 1 and not all(isinstance(case.then, Constant) for case in cases):
            yield Choice(source, cases)


def _dividers(question: Question) -> Iterator[tuple[Read, list[Json]]]:
    """The fields with few values, text before truth values."""
    held, cases = in_the_population(question), _held_cases(question)
    for kind in (str, bool):
        for at, source in enumerate(question.sources.reads):
            if len(cases[at]) <= _MOST_TEXT_CASES and type(held[at][0]) is kind and question.may_use(at):
                values = [*(row.compute(source) for row in question.rows), *held[at]]
                if {*map(type, values)} == {kind} and 1 < len(set(values)) <= _MOST_TEXT_CASES:
                    yield source, sorted(set(values), key=as_text)


def _within_case(question: Question, source: Read, value: Json) -> Expression | None:
    def own(rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if same(row.compute(source), value)]

    examples = replace(question.examples, population=own(question.examples.population))
    part = replace(question, examples=examples, rows=own(question.rows))
    outcomes = distinct([*part.wants, *part.held])
    if len(outcomes) == 1 and (not outcomes[0] or len(part.rows) + len(part.held) > 2):
        return Constant(outcomes[0])
    if len(distinct(part.wants)) == 1 and not part.wants[0]:
        return Constant(part.wants[0])
    proposals = (one for propose in _WITHIN_A_CASE for one in propose(part))
    return next(filter(part.fits, proposals), None)
