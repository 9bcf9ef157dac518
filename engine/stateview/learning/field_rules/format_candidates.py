"""Candidates for how one value was rewritten into another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final

from stateview.learning.field_rules.shapes import is_telling
from stateview.model.expressions import Composed, Constant, Expression, Formatted
from stateview.serving.expressions.formats import apply_format, as_decimal
from stateview.values.clocks import read_clock
from stateview.values.exact import ABSENT, Json, is_number
from stateview.values.pointers import Pointer, join, resolve
from stateview.values.scalars import DAY, order_key

SLUG_SEPARATORS: Final = "-_"
_DECIMALS: Final = re.compile(r"-?\d+\.(\d+)", re.ASCII)
_OF_TEXT: Final = ("trimmed", "lower", "upper", "untagged", "escaped")
_FEWEST_NUMERALS: Final = 3
_LONGEST_PREFIX: Final = 8
_OF_EACH_KIND: Final[tuple[Json, ...]] = ("0", True, [])


def slugs(source: Expression, want: Json) -> Iterator[Expression]:
    if type(want) is str:
        yield from (Formatted(source, "slug", separator) for separator in SLUG_SEPARATORS)


def reformattings(source: Expression, value: Json, want: Json) -> Iterator[Formatted]:
    """The formats that could turn `value` into `want`, going by their kinds."""
    if (clock := read_clock(want)) and type(value) in (str, int, float):
        yield Formatted(source, "clock", clock.spelling)
    if type(want) is str:
        yield from _into_text(source, value, want)
    elif type(want) is bool:
        yield from (Formatted(source, name) for name in ("negated", "truth", "filled"))
    elif is_number(want) and type(value) is bool:
        yield Formatted(source, "bit")
    elif is_number(want):
        yield from (Formatted(source, name) for name in ("number", "length"))
    elif type(want) is list and type(value) is list:
        yield Formatted(source, "distinct")
        for folded in (False, True):
            yield Formatted(source, "sorted", ("", folded))
            yield Formatted(Formatted(source, "distinct"), "sorted", ("", folded))
    elif type(want) is list:
        yield from (Formatted(source, "split", ","), Formatted(source, "split", " "), Formatted(source, "listed"))
    elif want is None:
        yield Formatted(source, "empty-as-null")
    if type(value) is list and type(want) is not list:
        yield Formatted(source, "head")


def formats_into(want: Json) -> set[tuple[str, Json]]:
    """The formats, with their arguments, that `reformattings` has for any value, apart from taking a prefix off."""
    every = (one for value in _OF_EACH_KIND for one in reformattings(Constant(value), value, want))
    return {(one.format, one.argument) for one in every}


def _into_text(source: Expression, value: Json, want: str) -> Iterator[Formatted]:
    if (places := _DECIMALS.fullmatch(want)) and as_decimal(value) is not None:
        yield Formatted(source, "decimals", len(places[1]))
    if DAY.fullmatch(want):
        yield Formatted(source, "clock", None)
    if type(value) is not str:
        yield Formatted(source, "text")
        return
    yield from (Formatted(source, name) for name in _OF_TEXT)
    if want and value.endswith(want) and 0 < len(value) - len(want) <= _LONGEST_PREFIX:
        yield Formatted(source, "unprefixed", value[: -len(want)])


def framings(source: Expression, value: Json, want: Json) -> Iterator[Expression]:
    """`Hello` stored as `<p>Hello</p>`."""
    if type(value) is str and type(want) is str and is_telling(value) and value in want and value != want:
        head, _, tail = want.partition(value)
        yield Composed(tuple(part for part in (Constant(head), source, Constant(tail)) if part != Constant("")))


def as_the_type_spells(source: Expression, held: Sequence[Json]) -> Expression:
    """Where every value of a field has two decimals, or one clock spelling, a written one gets them too."""
    values = [value for value in held if value is not None and value is not ABSENT]
    if len(values) < 3 or any(type(value) is not str for value in values):
        return source
    places = {len(found[1]) if (found := _DECIMALS.fullmatch(value)) else None for value in values}
    if len(places) == 1 and None not in places and any(value.endswith("0") for value in values):
        return Formatted(source, "decimals", places.pop())
    spellings = {clock.spelling if (clock := read_clock(value)) else None for value in values}
    return Formatted(source, "clock", spellings.pop()) if len(spellings) == 1 and None not in spellings else source


def may_be_parsed(held: Sequence[Json]) -> bool:
    """Text that holds now a number, now a flag or a word, as a setting does, and each number in its shortest form."""
    texts = [value for value in held if type(value) is str]
    numerals = [text for text in texts if as_decimal(text) is not None]
    is_mixed = _FEWEST_NUMERALS <= len(numerals) < len(texts) and not {"true", "false"}.isdisjoint(texts)
    return is_mixed and all(apply_format("shortest", text) == text for text in numerals)


def sort_keys(arrays: Sequence[Json]) -> list[tuple[Pointer, bool]]:
    """The members by which all these arrays are sorted, each with whether case is ignored."""
    longer = [array for array in arrays if type(array) is list and len(array) > 1]
    if not longer:
        return []
    first = longer[0][0]
    members = [join("", name) for name in sorted(first)] if type(first) is dict else [""]
    return [
        (member, folded)
        for member in members
        for folded in (False, True)
        if all(_rises([order_key(resolve(element, member), folded) for element in array]) for array in longer)
    ]


def _rises(keys: Sequence[tuple[object, ...]]) -> bool:
    return all(one < other for one, other in pairwise(keys))
