"""JSON within the limits."""

from __future__ import annotations

from collections.abc import Iterator

import orjson

from stateview.basis.limits import Limits, describe_size
from stateview.values.exact import Json, LongNumber, loads

_ORJSON_LEVELS = 254
_SAFE_INTEGER = 2**53
_LARGEST_DOUBLE = 2**1023


class PastLimit(Exception):
    """The message completes "The body …"."""


def too_large(limits: Limits) -> PastLimit:
    return PastLimit(f"is larger than the limit of {describe_size(limits.max_body)}, which --max-body moves")


def parse_within(data: bytes, limits: Limits) -> Json:
    """Raises ValueError if the data is not JSON, and PastLimit if it is JSON that the limits refuse."""
    try:
        value = loads(data)
    except ValueError as error:
        if isinstance(error.__context__, RecursionError):
            raise _too_deep(limits) from None
        raise
    may_be_deep = data.count(b"{") + data.count(b"[") > limits.max_depth
    if may_be_deep and not _nests_within(value, limits.max_depth):
        raise _too_deep(limits)
    if limits.doubles_only or limits.forbidden_members:
        for level in _levels(value):
            _check_values(level, limits)
    return value


def _too_deep(limits: Limits) -> PastLimit:
    return PastLimit(f"nests deeper than the limit of {limits.max_depth} levels")


def _nests_within(value: Json, most: int) -> bool:
    # orjson refuses to write past a fixed depth, so it can measure a padded value far quicker than a walk.
    padded = value
    for _ in range(_ORJSON_LEVELS - most + 1):
        padded = [padded]
    try:
        orjson.dumps(padded)
    except orjson.JSONEncodeError:
        return sum(any(type(one) in (dict, list) for one in level) for level in _levels(value)) <= most
    return True


def _levels(value: Json) -> Iterator[list[Json]]:
    level = [value]
    while level:
        yield level
        containers = [one.values() if type(one) is dict else one for one in level if type(one) in (dict, list)]
        level = [inner for container in containers for inner in container]


def _check_values(values: list[Json], limits: Limits) -> None:
    for value in values:
        if type(value) is dict:
            if forbidden := limits.forbidden_members.intersection(value):
                raise PastLimit(f"has a member named {min(forbidden)}")
        elif limits.doubles_only and _is_rounded(value):
            raise PastLimit("holds a number that a double would round")


def _is_rounded(value: Json) -> bool:
    if type(value) is int and abs(value) > _SAFE_INTEGER:
        return abs(value) > _LARGEST_DOUBLE or float(value) != value
    return type(value) is LongNumber
