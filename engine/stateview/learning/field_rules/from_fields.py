"""Candidates for fields that follow from others. The initial entities are examples of these too."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import compress, count, permutations, repeat
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules import format_candidates, from_relations
from stateview.learning.field_rules import source_search as search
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
from stateview.serving.expressions.operators import OPERATORS
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, is_number
from stateview.values.pointers import Pointer, dotted, join, resolve, scalars
from stateview.values.sampling import spread
from stateview.values.words import words

_Candidates = Callable[[Question, Row], Iterable[Expression]]
_AGREEMENT: Final = 0.9
_WITNESSES: Final = 3
_MOST_OPERANDS: Final = 8
_SHORTEST_BORROWED_TEXT: Final = 6
_REWRITINGS: Final = (("quoted", None), ("slug", "-"), ("lower", None), ("untagged", None), ("digest", "md5"))


def by_invariant(candidates: _Candidates) -> Propose:
    """An expression that also holds for the initial entities, whose values must vary for that to mean anything."""

    def propose(question: Question) -> Iterator[Expression]:
        if not (question.varies and question.examples.population):
            return
        for row in question.telling_row:
            for expression in candidates(question, row):
                if row.fits(expression, question.pointer) and _holds(question, expression):
                    yield OnChange(expression) if question.examples.mode == "update" else expression

    return propose


def by_example(candidates: _Candidates) -> Propose:
    """An expression that only the recorded writes show. The value must be too telling to be equal by chance."""

    def propose(question: Question) -> Iterator[Expression]:
        several = question.wants_differ
        for row in question.telling_write:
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


def repeats(question: Question, row: Row) -> Iterator[Expression]:
    want = resolve(row.want, question.pointer)
    found = search.with_values(question, row, search.giving(question, row, want))
    return (source for source, value in found if same(value, want))


def slugs(question: Question, row: Row) -> Iterator[Expression]:
    want = resolve(row.want, question.pointer)
    if type(want) is not str or want != want.lower():
        return
    found = {
        at for one in format_candidates.SLUG_SEPARATORS for at in search.giving(question, row, want, ("slug", one))
    }
    for source, value in search.with_values(question, row, found):
        if type(value) is str:
            yield from (slug for slug in format_candidates.slugs(source, want) if same(row.compute(slug), want))


def reformatted(question: Question, row: Row) -> Iterator[Expression]:
    want = resolve(row.want, question.pointer)
    found = {at for one in format_candidates.formats_into(want) for at in search.giving(question, row, want, one)}
    if type(want) is str and want:
        found.update(search.ending_with(question, row, want))
    for source, value in search.with_values(question, row, found):
        formats = format_candidates.reformattings(source, value, want)
        yield from (one for one in formats if same(apply_format(one.format, value, one.argument), want))


def borrowed(question: Question, row: Row) -> Iterator[Expression]:
    """`author_name` is the `name` of the entity that `author` names."""
    want = resolve(row.want, question.pointer)
    if is_empty(want):
        return
    named = question.sources.named_like(question.pointer) if type(want) is dict else set()
    values, members = search.values_in(question, row), search.referent_members(question, row)
    for at in question.ranked(named.union(search.naming_a_holder(question, row, want))):
        source = question.sources.reads[at]
        yield from (replace(whole, take=pointer) for whole, pointer, held in members[at] if same(held, want))
        if likeness(source.pointer, question.pointer):
            yield from from_relations.copies(question, source, values[at], want)


def composed(question: Question, row: Row) -> Iterator[Expression]:
    if type(resolve(row.want, question.pointer)) is str:
        yield from _compositions(question, row)


def initials(question: Question, row: Row) -> Iterator[Expression]:
    """`AQ` beside the names Ada and Quill."""
    want = resolve(row.want, question.pointer)
    if type(want) is not str or len(want) != 2 or not want.isalpha():
        return
    names = [(at, text) for at, text in scalars(row.want, 1) if type(text) is str and "name" in words(at)]
    for (first, one), (second, other) in permutations(sorted(names)[:_MOST_OPERANDS], 2):
        if question.pointer not in (first, second) and (one[:1] + other[:1]).upper() == want.upper():
            letters = Composed(tuple(Formatted(Read("own", at), "initial") for at in (first, second)))
            yield from (letters, Formatted(letters, "upper"))


def framed(question: Question) -> Iterator[Expression]:
    """An identity that is another field in a fixed frame, such as a name and a dot, in the initial entities too."""
    for row, want in zip(question.rows[:1], question.wants, strict=False):
        found = search.standing_in(question, row, want) if type(want) is str else []
        for source, value in search.with_values(question, row, found):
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
    rewritten = [
        Formatted(source, *one)
        for one in _REWRITINGS
        for source, _ in search.with_values(question, row, search.rewritten_in(question, row, want, one))
    ]
    yield from _compositions(question, row, rewritten)


def composed_of_borrowed(question: Question, row: Row) -> Iterator[Expression]:
    """A comment's link begins with the link of its post."""
    want = resolve(row.want, question.pointer)
    if type(want) is not str:
        return
    members = search.referent_members(question, row)
    texts = [
        replace(whole, take=pointer)
        for at in question.ranked(compress(count(), members))
        for whole, pointer, held in members[at]
        if type(held) is str and len(held) >= _SHORTEST_BORROWED_TEXT and held in want and held != want
    ]
    for expression in _compositions(question, row, texts) if texts else ():
        if any(isinstance(part, Lookup) for part in expression.walk()):
            yield expression


def _compositions(question: Question, row: Row, further: Sequence[Expression] = ()) -> Iterator[Expression]:
    """Of the sources that the row has, and the `further` expressions."""
    own = question.texts[:_WITNESSES]
    witnesses = [*own, *spread(question.held_texts, _WITNESSES)]
    found = search.standing_in(question, *witnesses[0]) if witnesses else []
    sources = [*(source for source, _ in search.with_values(question, row, found)), *further]
    for shown in (witnesses, own) if sources else ():
        rows = [one for one, _ in shown]
        holes = ((source, map(Row.compute, rows, repeat(source))) for source in sources)
        if expression := compose([text for _, text in shown], holes):
            yield expression


def arithmetic(question: Question, row: Row) -> Iterator[Expression]:
    """`total` is `price` times `quantity`."""
    want = resolve(row.want, question.pointer)
    if not (wanted := as_decimal(want)):
        return
    for (left, one), (right, other) in permutations(search.first_numbers(question, row, _MOST_OPERANDS), 2):
        for operator in _operators_by_result(one, other).get(wanted, ()):
            expression = Combined(operator, left, right)
            value = row.compute(expression)
            yield from format_candidates.reformattings(expression, value, want) if type(want) is str else [expression]


@lru_cache(maxsize=4096, typed=True)
def _operators_by_result(left: Json, right: Json) -> dict[Decimal | None, list[str]]:
    found: dict[Decimal | None, list[str]] = {}
    for operator in ("times", "plus", "minus"):
        found.setdefault(as_decimal(OPERATORS[operator].apply(left, right, "")), []).append(operator)
    return found
