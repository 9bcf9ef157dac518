"""JSON equality. Python's own takes `True` for `1`."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import orjson

from stateview.values.exact import Json


def same(one: Json, other: Json) -> bool:
    """Equal as JSON, whatever the order of members."""
    if one is other:
        return True
    if one != other:
        return False
    if type(one) not in (dict, list):
        return (type(one) is bool) == (type(other) is bool)
    try:
        if orjson.dumps(one) == orjson.dumps(other):
            return True
    except orjson.JSONEncodeError:
        pass
    if type(one) is dict:
        return all(same(value, other[name]) for name, value in one.items())
    return all(map(same, one, other))


def count_of(wanted: Json, values: Sequence[Json]) -> int:
    """How many are the `same` as it."""
    if type(wanted) is str:
        return values.count(wanted)
    return sum(same(value, wanted) for value in values if value == wanted)


def freeze(value: Json) -> Hashable:
    """A key that is equal exactly for values that are the `same`."""
    kind = type(value)
    if kind is dict:
        return frozenset([(name, freeze(member)) for name, member in value.items()])
    if kind is list:
        return (list, *map(freeze, value))
    return (bool, value) if kind is bool else value
