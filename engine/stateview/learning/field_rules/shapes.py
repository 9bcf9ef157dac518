"""Small tests and walks over JSON values that the write learners share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stateview.values.diff import IDENTITY_NAMES
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, is_number
from stateview.values.pointers import Pointer, join

_SHORTEST_TELLING_TEXT = 3


def nodes(value: Json, pointer: Pointer = "", *, elements: int = 0) -> Iterator[tuple[Pointer, Json]]:
    """The value and all inside it, by name, and so many leading `elements` of each array."""
    yield pointer, value
    if type(value) is dict:
        for name in sorted(value):
            yield from nodes(value[name], join(pointer, name), elements=elements)
    elif type(value) is list:
        for at, element in enumerate(value[:elements]):
            yield from nodes(element, join(pointer, at), elements=elements)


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
