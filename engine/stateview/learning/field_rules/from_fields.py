"""Candidates for fields that follow from others. The initial entities are examples of these too."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules import format_candidates, from_relations
from stateview.learning.field_rules.examples import Propose, Question, Row
from stateview.learning.field_rules.name_hints import likeness, names_an_identity
from stateview.learning.field_rules.shapes import distinct, is_empty, is_telling
from stateview.learning.text_templates import compose
from stateview.model.expressions import (
    Combined,
    Composed,
    Constant,
    Doubted,
    Expression,
    Formatted,
    Lookup,
    OnChange,
    Read,
    Rivalled,
)
from stateview.serving.expressions.formats import apply_format, as_decimal
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, is_number
from stateview.values.pointers import Pointer, dotted, join, resolve
from stateview.values.sampling import spread
from stateview.values.words import words

_Candidates = Callable[[Question, Row], Iterable[Expression]]
_AGREEMENT: Final = 0.9
_WITNESSES: Final = 3
_MOST_OPERANDS: Final = 8
_SHORTEST_BORROWED_TEXT: Final = 6


def by_invariant(candidates: _Candidates) -> Propose:
    """An expression that also holds for the initial entities, whose values must vary for that to mean anything."""

    def propose(question: Question) -> Iterator[Expression]:
        if not (question.varies and question.examples.population):
            return
        rows = [*question.rows, *question.examples.population]
        for row in _samples(question, rows):
            for expression in candidates(question, row):
                if row.fits(expression, question.pointer) and _holds(question, expression):
                    yield OnChange(expression) if question.examples.mode == "update" else expression

    return propose


def by_example(candidates: _Candidates) -> Propose:
    """An expression that only the recorded writes show. The value must be too telling to be equal by chance."""

    def propose(question: Question) -> Iterator[Expression]:
        several = len(distinct(question.wants)) > 1
        for row in _samples(question, question.changed):
            want = resolve(row.want, question.pointer)
            for expression in candidates(question, row):
                named = any(_akin(read, question.pointer) for read in expression.reads(*_PLACES))
                if several or (is_telling(want) and (named or not is_number(want))) or (named and not is_empty(want)):
                    yield from _beside_a_constant(question, expression, several)

    return propose


_PLACES: Final = ("own", "before", "item", "side_entity", "path", "body")


def _akin(source: Read, field: Pointer) -> bool:
    """Named alike, or the `uid` of what an answer is about and that answer's `taskUid`."""
    own_id = source.place in ("own", "side_entity") and len(words(source.pointer)) == 1
    return bool(likeness(source.pointer, field)) or (own_id and all(map(names_an_identity, (source.pointer, field))))


def _beside_a_constant(question: Question, expression: Expression, several: bool) -> Iterator[Expression]:
    """One value that initial entities hold as well may just be the default."""
    want = question.wants[0]
    if not several and sum(same(want, held) for held in question.held) > 1:
        message = f"No recording shows whether {dotted(question.pointer)} follows from other fields or is a default."
        expression = Rivalled(Constant(want), (expression,), Doubt(DoubtCode.RIVAL, message))
    elif question.examples.mode == "create" and _seldom_holds(question, expression):
        message = f"The rule for {dotted(question.pointer)} fits the recorded writes, but few of the older entities."
        expression = Doubted(expression, Doubt(DoubtCode.UNEXPLAINED_RESPONSE, message))
    if question.examples.mode == "update" and expression.reads("own"):
        yield OnChange(expression)
    yield expression


def _seldom_holds(question: Question, expression: Expression) -> bool:
    """Text with a fixed part that differs in the other entities, such as a signature."""
    if not isinstance(expression, Composed):
        return False
    pairs = zip(question.examples.population, question.held, strict=True)
    agreeing = [same(row.compute(expression), held) for row, held in pairs if type(held) is str and held]
    return len(agreeing) >= _WITNESSES and 2 * sum(agreeing) < len(agreeing) and len(distinct(question.wants)) < 2


def _samples(question: Question, rows: Sequence[Row]) -> list[Row]:
    """The first row with a value to go by."""
    shown = [row for row in rows if resolve(row.want, question.pointer) is not ABSENT]
    return [row for row in shown if not is_empty(resolve(row.want, question.pointer))][:1] or shown[:1]


def _holds(question: Question, expression: Expression) -> bool:
    agreeing, misses = [], 0
    allowed = (1 - _AGREEMENT) * len(question.examples.population)
    for row, want in zip(question.examples.population, question.held, strict=True):
        value = row.compute(expression)
        if want is ABSENT or value is ABSENT or row.scope.trace.guesses:
            continue
        if same(value, want):
            agreeing.append(want)
        elif (misses := misses + 1) > allowed:
            return False
    usual = max(sum(same(one, value) for value in agreeing) for one in distinct(agreeing)) if agreeing else 0
    enough = len(agreeing) >= _WITNESSES or any(map(is_telling, agreeing))
    return enough and len(distinct([*agreeing, *question.wants])) > 1 and misses <= (len(agreeing) - usual) // 4


def _values(question: Question, row: Row) -> Iterator[tuple[Read, Json]]:
    """The sources, those named like the field first."""
    ranked = sorted(question.sources, key=lambda one: -likeness(one.pointer, question.pointer))
    return ((source, value) for source in ranked if (value := row.compute(source)) is not ABSENT)


def repeats(question: Question, row: Row) -> Iterator[Expression]:
    want = resolve(row.want, question.pointer)
    return (source for source, value in _values(question, row) if same(value, want))


def slugs(question: Question, row: Row) -> Iterator[Expression]:
    want = resolve(row.want, question.pointer)
    for source, value in _values(question, row) if type(want) is str and want == want.lower() else ():
        if type(value) is str:
            yield from (slug for slug in format_candidates.slugs(source, want) if same(row.compute(slug), want))


def reformatted(question: Question, row: Row) -> Iterator[Expression]:
    want = resolve(row.want, question.pointer)
    for source, value in _values(question, row):
        formats = format_candidates.reformattings(source, value, want)
        yield from (one for one in formats if same(apply_format(one.format, value, one.argument), want))


def borrowed(question: Question, row: Row) -> Iterator[Expression]:
    """`author_name` is the `name` of the entity that `author` names."""
    want = resolve(row.want, question.pointer)
    for source, value in _values(question, row) if not is_empty(want) else ():
        members = from_relations.members_of_referent(question, source, value, row.scope.state)
        yield from (lookup for lookup, held in members if same(held, want))
        if likeness(source.pointer, question.pointer):
            yield from from_relations.copies(question, source, value, want)


def composed(question: Question, row: Row) -> Iterator[Expression]:
    if type(resolve(row.want, question.pointer)) is str:
        yield from _compositions(question, [source for source, _ in _values(question, row)])


def framed(question: Question) -> Iterator[Expression]:
    """An identity that is another field in a fixed frame, such as a name and a dot, in the initial entities too."""
    for row, want in zip(question.rows[:1], question.wants, strict=False):
        for source, value in _values(question, row):
            framings = format_candidates.framings(source, value, want)
            yield from (one for one in framings if not question.held or _holds(question, one))


def composed_alone(question: Question) -> Iterator[Expression]:
    """An answer that is one message in an array: `["Book 7: title changed to Tides"]`."""
    is_one_text = all(type(want) is list and len(want) == 1 and type(want[0]) is str for want in question.wants)
    if question.examples.mode == "overlay" and is_one_text and question.changed:
        inner = replace(question, pointer=join(question.pointer, 0))
        yield from (Formatted(text, "listed") for text in composed(inner, question.changed[0]))


def composed_of_rewritten(question: Question, row: Row) -> Iterator[Expression]:
    """A URL may hold the slug of a title, an encoded name or the hash of an address."""
    want = resolve(row.want, question.pointer)
    if type(want) is not str:
        return
    sources = [source for source, _ in _values(question, row)]
    texts = [source for source, value in _values(question, row) if type(value) is str and is_telling(value)]
    formats = (("quoted", None), ("slug", "-"), ("lower", None), ("untagged", None), ("digest", "md5"))
    rewritten = [Formatted(source, *one) for one in formats for source in texts]
    yield from _compositions(question, [*sources, *(one for one in rewritten if row.compute(one) in want)])


def composed_of_borrowed(question: Question, row: Row) -> Iterator[Expression]:
    """A comment's link begins with the link of its post."""
    want = resolve(row.want, question.pointer)
    pairs = list(_values(question, row)) if type(want) is str else []
    texts = [
        lookup
        for source, value in pairs
        for lookup, held in from_relations.members_of_referent(question, source, value, row.scope.state)
        if type(held) is str and len(held) >= _SHORTEST_BORROWED_TEXT and held in want and held != want
    ]
    for expression in _compositions(question, [*(source for source, _ in pairs), *texts]) if texts else ():
        if any(isinstance(part, Lookup) for part in expression.walk()):
            yield expression


def _compositions(question: Question, sources: Sequence[Expression]) -> Iterator[Expression]:
    def with_text(rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if type(want := resolve(row.want, question.pointer)) is str and want]

    own, held = with_text(question.changed or question.rows)[:_WITNESSES], with_text(question.examples.population)
    for rows in ([*own, *spread(held, _WITNESSES)], own):
        holes = ((source, [row.compute(source) for row in rows]) for source in sources)
        if expression := compose([resolve(row.want, question.pointer) for row in rows], holes):
            yield expression


def arithmetic(question: Question, row: Row) -> Iterator[Expression]:
    """`total` is `price` times `quantity`."""
    want = resolve(row.want, question.pointer)
    if not as_decimal(want):
        return
    numbers = [source for source, value in _values(question, row) if as_decimal(value) is not None]
    for left, right in permutations(numbers[:_MOST_OPERANDS], 2):
        for operator in ("times", "plus", "minus"):
            expression = Combined(operator, left, right)
            value = row.compute(expression)
            if as_decimal(value) != as_decimal(want):
                continue
            yield from format_candidates.reformattings(expression, value, want) if type(want) is str else [expression]
