"""JSON pointers (RFC 6901). The empty pointer is the whole value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import inf
from typing import TypeAlias

from stateview.values.exact import ABSENT, Json, is_scalar

Pointer: TypeAlias = str


def join(pointer: Pointer, *names: str | int) -> Pointer:
    for name in names:
        pointer += _step(name)
    return pointer


@lru_cache(maxsize=8192)
def _step(name: str | int) -> str:
    return "/" + str(name).replace("~", "~0").replace("/", "~1")


@lru_cache(maxsize=8192)
def split(pointer: Pointer) -> tuple[str, ...]:
    return tuple(name.replace("~1", "/").replace("~0", "~") for name in pointer.split("/")[1:])


def dotted(pointer: Pointer) -> str:
    """A field as people write it: `author.name`."""
    return ".".join(split(pointer))


def last_name(pointer: Pointer) -> str:
    return split(pointer)[-1] if pointer else ""


def within(pointer: Pointer, holder: Pointer) -> bool:
    return pointer == holder or pointer.startswith(holder + "/")


def holders_of(pointer: Pointer) -> list[Pointer]:
    """Every pointer that it is `within`, from the whole value to itself."""
    return list(accumulate(pointer.split("/"), "{}/{}".format))


def _position(items: list[Json], name: str) -> int | None:
    return int(name) if name.isdecimal() and len(name) < 10 and int(name) < len(items) else None


def resolve(value: Json, pointer: Pointer) -> Json:
    """The value at the pointer, or ABSENT."""
    for name in split(pointer):
        if type(value) is dict:
            value = value.get(name, ABSENT)
        elif type(value) is list and (position := _position(value, name)) is not None:
            value = value[position]
        else:
            return ABSENT
    return value


def resolve_each(values: Iterable[Json], pointer: Pointer) -> list[Json]:
    """What each value has at the pointer. For many values this is several times quicker than `resolve`."""
    found = list(values)
    for name in split(pointer):
        step = _step(name)
        found = [one.get(name, ABSENT) if type(one) is dict else resolve(one, step) for one in found]
    return found


def values_at(value: Json, pointer: Pointer) -> Iterator[Json]:
    """What a field holds besides null, looking into every array on the way."""
    return _values_at(value, split(pointer))


def _values_at(value: Json, names: Sequence[str]) -> Iterator[Json]:
    if type(value) is list:
        for element in value:
            yield from _values_at(element, names)
    elif not names:
        if value is not None and value is not ABSENT:
            yield value
    elif type(value) is dict and names[0] in value:
        yield from _values_at(value[names[0]], names[1:])


def replaced(value: Json, pointer: Pointer, new: Json) -> Json:
    """A copy with `new` at the pointer, sharing everything else. Missing objects are made; ABSENT removes."""
    return _replaced(value, split(pointer), new)


def _replaced(value: Json, names: tuple[str, ...], new: Json) -> Json:
    if not names:
        return new
    name = names[0]
    if type(value) is list and (position := _position(value, name)) is not None:
        item = _replaced(value[position], names[1:], new)
        return [*value[:position], *(() if item is ABSENT else (item,)), *value[position + 1 :]]
    if new is ABSENT and (type(value) is not dict or name not in value):
        return value
    members = dict(value) if type(value) is dict else {}
    members[name] = _replaced(members.get(name), names[1:], new)
    if members[name] is ABSENT:
        del members[name]
    return members


def walk(
    value: Json, pointer: Pointer = "", *, depth: float = inf, elements: int = 0, by_name: bool = False
) -> Iterator[tuple[Pointer, Json]]:
    """The value and all inside it, down to `depth` levels, with so many leading `elements` of each array.

    Members come in their recorded order, or sorted `by_name`.
    """
    yield pointer, value
    if depth < 1:
        return
    names: Iterable[str | int] = ()
    if type(value) is dict:
        names = sorted(value) if by_name else value
    elif type(value) is list:
        names = range(min(elements, len(value)))
    for name in names:
        member = value[name]
        if type(member) in (dict, list):
            yield from walk(member, pointer + _step(name), depth=depth - 1, elements=elements, by_name=by_name)
        else:
            yield pointer + _step(name), member


def nodes(value: Json, pointer: Pointer = "", *, elements: int = 0) -> Iterator[tuple[Pointer, Json]]:
    """A walk that does not depend on the order of members."""
    return walk(value, pointer, elements=elements, by_name=True)


def map_scalars(value: Json, change: Callable[[str, Json], Json], name: str = "") -> Json:
    """A copy with all but its objects and arrays changed. `change` is also told the name of the nearest member."""
    if type(value) is dict:
        return {own: map_scalars(member, change, own) for own, member in value.items()}
    if type(value) is list:
        return [map_scalars(item, change, name) for item in value]
    return change(name, value)


def leaves(value: Json, pointer: Pointer = "") -> Iterator[tuple[Pointer, Json]]:
    """Every member reached through objects alone. Arrays and empty objects count as leaves."""
    return ((at, member) for at, member in walk(value, pointer) if type(member) is not dict or not member)


def scalars(holder: Json, depth: int) -> Iterator[tuple[Pointer, Json]]:
    """The strings and numbers down to `depth` levels of objects."""
    return ((at, member) for at, member in walk(holder, depth=depth) if is_scalar(member))
