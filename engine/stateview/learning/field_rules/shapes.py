"""Small tests of JSON values that the write learners share."""

from __future__ import annotations

from collections.abc import Iterable

from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, is_number
from stateview.values.words import IDENTITY_NAMES

_SHORTEST_TELLING_TEXT = 3


def is_empty(value: Json) -> bool:
    """Nothing, null, false, zero, or an empty string, array or object."""
    return value is ABSENT or not value


def is_telling(value: Json) -> bool:
    """Unlikely to be equal to another value by chance."""
    if type(value) is str:
        return len(value) >= _SHORTEST_TELLING_TEXT
    return value not in (0, 1, -1) if is_number(value) else type(value) in (list, dict) and bool(value)


def distinct(values: Iterable[Json]) -> list[Json]:
    return list({freeze(value): value for value in values}.values())


def identity_member(value: Json) -> str | None:
    """The member by which an object would name an entity."""
    return next((name for name in IDENTITY_NAMES if name in value), None) if type(value) is dict else None


def same_copy(one: Json, other: Json) -> bool:
    """Equal, or copies of one entity that differ in a few members, as when a write moved its counters."""
    if type(one) is list and type(other) is list:
        return len(one) == len(other) and all(map(same_copy, one, other))
    name = identity_member(one)
    if name is None or type(other) is not dict or not same(one[name], other.get(name, ABSENT)):
        return same(one, other)
    return 2 * sum(same(value, other.get(member, ABSENT)) for member, value in one.items()) > len({**one, **other})


def same_elements(one: Json, other: Json) -> bool:
    """Two arrays that differ at most in their order."""
    return type(one) is list and type(other) is list and bool(one) and {*map(freeze, one)} == {*map(freeze, other)}
