"""Candidates for values that the application makes up: clocks, numbers in sequence and tokens."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from os.path import commonprefix
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules.examples import Question, Row
from stateview.learning.field_rules.name_hints import names_a_modification, names_an_identity
from stateview.learning.field_rules.shapes import distinct
from stateview.learning.field_rules.source_search import in_the_population
from stateview.model.expressions import Doubted, Expression, Formatted, Serial, Stamp, Token
from stateview.serving.expressions.formats import apply_format, stamp
from stateview.serving.expressions.generating import held_values, highest, number_in
from stateview.serving.expressions.lookups import label
from stateview.values.clocks import Spelling, read_clock
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import dotted, leaves
from stateview.values.scalars import DAY, UUID

_SKEW: Final = 300
"""How many seconds the application's clock may differ from the recorder's."""
_INSTANT: Final = 10
_QUARTER_HOUR: Final = 900
_DAY: Final = 86_400
_NUMBERED: Final = re.compile(r"(\D*|.*\D)(\d{1,18})", re.ASCII)
_TOKEN: Final = re.compile(r"[\w\-\"/:.=+]{6,200}", re.ASCII)
_ALPHABETS: Final = (
    string.digits,
    string.digits + "abcdef",
    string.digits + "ABCDEF",
    string.digits + string.ascii_lowercase,
    string.digits + string.ascii_uppercase,
    string.digits + string.ascii_uppercase + string.ascii_lowercase,
)


def _seconds(value: Json) -> float | None:
    if type(value) is str and value.isascii() and value.isdecimal() and len(value) < 20:
        value = int(value)
    clock = read_clock(value)
    return float(clock.seconds) if clock else None


def stamp_like(value: Json, offset: int = 0) -> Expression | None:
    """The clock that is spelled as this value is."""
    if type(value) is str and DAY.fullmatch(value):
        return Stamp(None, offset)
    if _seconds(value) is None:
        return None
    if clock := read_clock(value):
        return Stamp(clock.spelling, offset)
    return (inner := stamp_like(int(value), offset)) and Formatted(inner, "text")


def is_now(value: Json, row: Row) -> bool:
    if type(value) is str and DAY.fullmatch(value):
        return value in (stamp(row.scope.now + skew, None) for skew in (-_SKEW, _SKEW))
    if (seconds := _seconds(value)) is None or abs(seconds - row.scope.now) > _SKEW:
        return False
    # Where another clock shows that the two sides agree on the time, one that is a minute old was not stamped now.
    others = (_seconds(other) for _, other in leaves(row.want))
    return abs(seconds - row.scope.now) <= _INSTANT or not any(
        one and abs(one - row.scope.now) <= _INSTANT for one in others
    )


def stamps(question: Question) -> Iterator[Expression]:
    """A clock that the write did not send, and that no entity held before.

    An update within a second of the create changes no clock that counts whole seconds. Then the name decides.
    """
    pairs = list(zip(question.rows, question.wants, strict=True))
    expression = stamp_like(question.wants[0]) if pairs else None
    coarse = not (isinstance(expression, Stamp) and expression.spelling and expression.spelling.fraction_digits > 3)
    if expression is None or not (question.changed or (coarse and names_a_modification(question.pointer))):
        return
    if all(is_now(want, row) for row, want in pairs) or _all_new(question):
        yield expression


def _all_new(question: Question) -> bool:
    """The application's clock was far from the recorder's, or the capture has no times."""
    if len(question.changed) < len(question.rows) or len(distinct(question.wants)) < len(question.wants):
        return False
    latest = max(filter(None, map(_seconds, question.held)), default=0)
    return all((_seconds(want) or 0) > latest for want in question.wants)


def deadlines(question: Question) -> Iterator[Expression]:
    """`expires_at` is thirty days after the write, or a clock without a zone is two hours ahead."""
    if not question.rows or len(question.changed) < len(question.rows) or not question.rows[0].scope.now:
        return
    offsets = set()
    for row, want in zip(question.rows, question.wants, strict=True):
        is_day = type(want) is str and DAY.fullmatch(want)
        seconds = _seconds(apply_format("clock", want, Spelling()) if is_day else want)
        if seconds is None or any(same(want, held) for held in question.held if not is_day):
            return
        ahead = seconds - row.scope.now
        offset = int(-(-ahead // _DAY) * _DAY) if is_day else round(ahead / _QUARTER_HOUR) * _QUARTER_HOUR
        offsets.add(offset if is_day or abs(ahead - offset) < 10 else 0)
    if len(offsets) == 1 and (offset := offsets.pop()) and offset > -_DAY:
        yield from filter(None, [stamp_like(question.wants[0], offset)])


def serials(question: Question) -> Iterator[Expression]:
    """The next number in the type, or in the collection."""
    base = _serial(question)
    if base:
        yield from _fitting(question, [base, replace(base, per_collection=True)])


def serials_per_parent(question: Question) -> Iterator[Expression]:
    """Issues that are numbered within their project."""
    base = _serial(question)
    if base is None or question.pointer in question.examples.key:
        return
    if len(distinct(question.held)) == len(question.held):
        return
    for at, groups in enumerate(in_the_population(question)):
        source = question.sources.reads[at]
        if source.place == "own" and question.may_use(at) and _unique_within(question.held, groups):
            yield from _fitting(question, [replace(base, per_field=source)], exact=True)


def _unique_within(numbers: Sequence[Json], groups: Sequence[Json]) -> bool:
    """They never repeat within one of several groups."""
    keys = list(map(freeze, groups))
    return 1 < len(set(keys)) < len(keys) == len(set(zip(keys, map(freeze, numbers), strict=True)))


def _serial(question: Question) -> Serial | None:
    if not question.rows or len(question.changed) < len(question.rows):
        return None
    first, prefix, width = question.wants[0], None, 0
    if type(first) is str and (found := _NUMBERED.fullmatch(first)):
        prefix, width = found[1], len(found[2]) if found[2].startswith("0") else 0
    values = [value for value in (*question.wants, *question.held) if value is not None and value is not ABSENT]
    either = question.examples.model.profile.guesses and not prefix and {*map(type, values)} == {int, str}
    numbers = [number_in(label(one), "") if either else number_in(one, prefix) for one in values]
    if not values or None in numbers or any(number_in(want, prefix) is None for want in question.wants):
        return None
    if prefix and sum(map(str.isdigit, prefix)) > 4:
        return None
    type_id = question.examples.type_id if question.examples.mode != "overlay" else None
    return Serial(type_id, question.pointer, prefix=prefix, width=width, either_spelling=either)


def _fitting(question: Question, options: Sequence[Serial], *, exact: bool = False) -> Iterator[Serial]:
    """One that gives the recorded numbers outright; else, for an id, one that skips numbers which no read showed."""
    numbers = [number_in(want, options[0].prefix) or 0 for want in question.wants]
    gaps = [[n - highest(one, row.scope) for n, row in zip(numbers, question.rows, strict=True)] for one in options]
    identifies = question.pointer in question.examples.key or names_an_identity(question.pointer)
    rising = all(one < other for one, other in pairwise(numbers))
    for option, gap in zip(options, gaps, strict=True):
        if set(gap) == {1} and (identifies or _never_repeats(option, question.rows[0])):
            yield replace(option, reuses=not rising and not (option.per_collection or option.per_field))
    for option, gap in zip(options, gaps, strict=True) if not exact else ():
        steps = {other - one for one, other in pairwise(numbers)}
        counted = len(numbers) > 1 and rising and max(steps) <= 10
        if min(gap) > 0 and (counted or identifies) and _never_repeats(option, question.rows[0], 0):
            is_even = len(steps) == 1 and rising and set(gap[1:]) == steps and gap[0] >= min(steps)
            step = min(steps) if is_even else 1
            yield replace(option, step=step, floor=0 if option.per_collection else numbers[0] - step)


def _never_repeats(serial: Serial, row: Row, at_least: int = 2) -> bool:
    held = [value for value in held_values(serial, row.scope) if type(value) in (int, str)]
    return at_least <= len(held) == len(set(held))


def tokens(question: Question) -> Iterator[Expression]:
    """A string that no other entity holds, made like the others: a UUID, or letters and digits after a prefix."""
    wants, held = question.wants, [value for value in question.held if type(value) is str]
    if not wants or len(question.changed) < len(wants) or any(type(want) is not str for want in wants):
        return
    if len({*wants}) < len(wants) or {*wants} & {*held} or not all(map(_TOKEN.fullmatch, wants)):
        return
    if question.examples.model.profile.guesses and all(read_clock(want) for want in wants):
        return
    alike = [*wants, *(value for value in held if len(value) == len(wants[0]))]
    identifies = question.pointer in question.examples.key or names_an_identity(question.pointer)
    token = _uuid(wants[0]) or _token(alike, identifies)
    if token is None:
        return
    rising = len(held) > 4 and min(wants) > max(held) and _shares_a_start(wants, held)
    if rising and question.examples.mode == "create":
        token = replace(token, above=Serial(question.examples.type_id, question.pointer))
    message = f"The application makes up {dotted(question.pointer)}, perhaps from values that no rule explains."
    is_expected = identifies or UUID.fullmatch(wants[0])
    yield token if is_expected else Doubted(token, Doubt(DoubtCode.UNEXPLAINED_RESPONSE, message))


def _shares_a_start(wants: Sequence[str], held: Sequence[str]) -> bool:
    return len(commonprefix([*wants, max(held)])) >= 3 and len(set(held)) == len(held)


def _uuid(text: str) -> Token | None:
    if not UUID.fullmatch(text):
        return None
    return Token(f"########-####-{text[14]}###-8###-############", _ALPHABETS[1 if text == text.lower() else 2])


def _token(alike: Sequence[str], identifies: bool) -> Token | None:
    first = alike[0]
    prefix = re.sub(r"[^\W_]*$", "", commonprefix(list(alike)) if len(alike) > 1 else first[: len(first) // 2])
    bodies = [re.sub(r"[\W_]", "", text[len(prefix) :]) for text in alike]
    mixed = re.search(r"\d\D|\D\d", bodies[0]) and len(bodies[0]) >= 8 and len(re.findall(r"\d+", bodies[0])) > 1
    if not (mixed or (identifies and (len(alike) > 1 or len(bodies[0]) >= 8))):
        return None
    alphabet = next(letters for letters in _ALPHABETS if set("".join(bodies)) <= set(letters))
    marks = (
        letter if not letter.isalnum() and all(text[at : at + 1] == letter for text in alike) else "#"
        for at, letter in enumerate(first)
    )
    return Token(prefix + "".join(marks)[len(prefix) :], alphabet)
