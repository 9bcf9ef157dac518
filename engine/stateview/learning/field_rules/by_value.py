"""Candidates for fields that depend on which value another field has: `closed_at` on `state`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules.examples import Question, Row
from stateview.learning.field_rules.generated import is_now, stamp_like
from stateview.learning.field_rules.name_hints import likeness
from stateview.learning.field_rules.shapes import distinct, is_telling
from stateview.model.expressions import Case, Choice, Constant, Doubted, Drop, Expression, OnChange, Read
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import dotted, resolve

_MOST_CASES: Final = 8
_SUPPORT: Final = 6


def conditional_stamps(question: Question) -> Iterator[Expression]:
    """The initial entities have a clock in the field for some values of another, and none for the rest."""
    stamped = [stamp_like(value) is not None for value in question.held]
    if not (any(stamped) and not all(stamped)):
        return
    shown = any(map(is_now, question.wants, question.rows))
    for choice in _supported(question):
        if all(stamp_like(want) is None or is_now(want, row) or not row.changes(question.pointer)
               for row, want in zip(question.rows, question.wants, strict=True)):  # fmt: skip
            yield _applied(question, choice if shown else Doubted(choice, _doubt(question, choice)))


def tables(question: Question) -> Iterator[Expression]:
    """The initial entities show which value goes with which. Unless a write showed it too, the names must agree."""
    if not question.varies or any(stamp_like(value) for value in question.held):
        return
    shown = question.changed if question.example_set.mode == "update" else len(distinct(question.wants)) > 1
    for choice in _supported(question):
        assert isinstance(choice.source, Read)
        if shown:
            yield _applied(question, choice)
        elif likeness(choice.source.pointer, question.pointer):
            yield _applied(question, Doubted(choice, _doubt(question, choice)))


def tables_by_example(question: Question) -> Iterator[Expression]:
    """Only the recorded writes show it, so it is in doubt."""
    rows = question.changed if question.example_set.mode == "update" else question.rows
    # A value that no other entity has was made for this one, and belongs in no table.
    if any(
        is_telling(want) and not any(same(want, held) for held in question.held)
        for want in question.wants
        if not stamp_like(want)
    ):
        return
    for source in question.sources if rows else ():
        values = [row.compute(source) for row in rows]
        held = distinct(row.compute(source) for row in question.example_set.population)
        few = all(type(value) is bool for value in values) or 0 < 2 * len(held) <= len(question.held)
        if few and not any(map(stamp_like, values)) and (choice := _table(question, source, rows)):
            yield _applied(question, Doubted(choice, _doubt(question, choice)))


def _applied(question: Question, expression: Expression) -> Expression:
    return OnChange(expression) if question.example_set.mode == "update" else expression


def _doubt(question: Question, choice: Choice) -> Doubt:
    source = dotted(choice.reads("own", "path", "item", "before", "body", "side_entity")[0].pointer)
    return Doubt(DoubtCode.RIVAL, f"Few recordings show that {dotted(question.pointer)} follows from {source}.")


def _supported(question: Question) -> Iterator[Choice]:
    rows = [*question.rows, *question.example_set.population]
    if len(question.example_set.population) < _SUPPORT:
        return
    for source in sorted(question.sources, key=lambda one: -likeness(one.pointer, question.pointer)):
        choice = _table(question, source, rows)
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
