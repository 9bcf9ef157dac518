"""Structural differences between a recorded and a rendered value."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, join
from stateview.values.words import IDENTITY_NAMES

Identify: TypeAlias = Callable[[Json], str | None]


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Literal["changed", "missing", "extra", "moved"]
    """`missing` was recorded and not rendered; `extra` is the reverse."""
    pointer: Pointer
    """Into the recorded value, except for the last step of an extra item."""
    pattern: Pointer
    """The pointer with `*` for each array position."""
    recorded: Json
    rendered: Json
    item_id: str | None = None
    """The identity of the outermost list item that holds the difference."""


@dataclass(frozen=True, slots=True)
class Pairing:
    """One row of two aligned arrays: the item's position on each side that has it."""

    recorded: int | None
    rendered: int | None
    item_id: str | None = None
    moved: bool = False


def by_identity_name(item: Json) -> str | None:
    if type(item) is dict:
        for name in IDENTITY_NAMES:
            if item.get(name) is not None:
                return as_text(item[name])
    return None


def diff(recorded: Json, rendered: Json, identify: Identify = by_identity_name) -> list[Difference]:
    """Every difference, with list items aligned by identity where they have one."""
    return list(_walk(recorded, rendered, "", "", None, identify))


def _walk(
    recorded: Json, rendered: Json, pointer: Pointer, pattern: Pointer, item_id: str | None, identify: Identify
) -> Iterator[Difference]:
    if same(recorded, rendered):
        return
    if type(recorded) is dict and type(rendered) is dict:
        for name in {**recorded, **rendered}:
            one, other = recorded.get(name, ABSENT), rendered.get(name, ABSENT)
            yield from _walk(one, other, join(pointer, name), join(pattern, name), item_id, identify)
    elif type(recorded) is list and type(rendered) is list:
        for pair in align(recorded, rendered, identify):
            one = ABSENT if pair.recorded is None else recorded[pair.recorded]
            other = ABSENT if pair.rendered is None else rendered[pair.rendered]
            at = f"{pointer}/{pair.rendered if pair.recorded is None else pair.recorded}"
            owner = item_id if item_id is not None else pair.item_id
            if pair.moved:
                yield Difference("moved", at, pattern + "/*", pair.recorded, pair.rendered, owner)
            yield from _walk(one, other, at, pattern + "/*", owner, identify)
    elif rendered is ABSENT:
        yield Difference("missing", pointer, pattern, recorded, rendered, item_id)
    else:
        yield Difference("extra" if recorded is ABSENT else "changed", pointer, pattern, recorded, rendered, item_id)


def align(recorded: Sequence[Json], rendered: Sequence[Json], identify: Identify = by_identity_name) -> list[Pairing]:
    """Pair items by identity, else distinct scalars by value, else by position. Rows follow the recorded order."""
    for key in (identify, by_identity_name, _scalar_key):
        left, right = [key(item) for item in recorded], [key(item) for item in rendered]
        if _distinct(left) and _distinct(right):
            return _align_keys(left, right)
    return [
        Pairing(at if at < len(recorded) else None, at if at < len(rendered) else None)
        for at in range(max(len(recorded), len(rendered)))
    ]


def _scalar_key(item: Json) -> Hashable:
    return None if type(item) in (dict, list) else (freeze(item),)


def _distinct(keys: Sequence[Hashable]) -> bool:
    return None not in keys and len(set(keys)) == len(keys)


def _align_keys(left: Sequence[Hashable], right: Sequence[Hashable]) -> list[Pairing]:
    positions = {key: at for at, key in enumerate(right)}
    in_order = _longest_rising([positions[key] for key in left if key in positions])
    recorded_keys = set(left)
    extras = [at for at in reversed(range(len(right))) if right[at] not in recorded_keys]
    rows: list[Pairing] = []
    for at, key in enumerate(left):
        other = positions.get(key)
        while extras and other in in_order and extras[-1] < other:
            extra = extras.pop()
            rows.append(Pairing(None, extra, _identity(right[extra])))
        rows.append(Pairing(at, other, _identity(key), moved=other is not None and other not in in_order))
    return rows + [Pairing(None, extra, _identity(right[extra])) for extra in reversed(extras)]


def _identity(key: Hashable) -> str | None:
    return key if isinstance(key, str) else None


def _longest_rising(positions: list[int]) -> set[int]:
    """The most items that kept their order, so that the fewest are called moved."""
    tails: list[int] = []
    before: dict[int, int | None] = {}
    for position in positions:
        length = bisect_left(tails, position)
        before[position] = tails[length - 1] if length else None
        tails[length : length + 1] = [position]
    kept: set[int] = set()
    last = tails[-1] if tails else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept
