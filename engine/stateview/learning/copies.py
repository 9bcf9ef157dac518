"""Whether two objects show one entity."""

from __future__ import annotations

from collections.abc import Collection

from stateview.values.equality import same
from stateview.values.exact import JsonObject
from stateview.values.pointers import Pointer, scalars


def is_copy(copy: JsonObject, original: JsonObject, key: Collection[Pointer]) -> bool | None:
    """Two in three of the values that both have are equal: a view or a write may have moved a counter or a clock.

    The `key` that paired them is no evidence, so the result is None when they share nothing else.
    """
    theirs = dict(scalars(original, 2))
    equal = [same(value, theirs[field]) for field, value in scalars(copy, 2) if field in theirs and field not in key]
    return sum(equal) * 3 >= len(equal) * 2 if equal else None
