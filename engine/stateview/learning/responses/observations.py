"""Recorded responses beside the facts that should explain them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Final, TypeVar

from stateview.capture.records import Record
from stateview.model.expressions import Expression
from stateview.model.responses import Address
from stateview.serving.expressions.computing import compute
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.scope import Scope
from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.parts import Parts, is_container, outline, take_apart
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer

Item = TypeVar("Item")

_SAMPLE: Final = 64


@dataclass(frozen=True, slots=True)
class Observation:
    record: Record
    facts: Facts
    parts: Parts
    outlines: Parts
    """The parts, with marks for containers."""

    def shows(self, address: Address) -> bool:
        """The address has a place here, be it empty."""
        return len(address) == 1 or is_container(self.outlines.get(address[:-1]))

    def bears_out(self, address: Address, expression: Expression) -> bool:
        value = computed(expression, self.facts)
        return same(value, self.outlines.get(address, ABSENT)) or same(value, self.parts.get(address, ABSENT))


def observe(record: Record, facts: Facts, pointer: Pointer | None) -> Observation:
    parts = take_apart(record, served_headers(record), pointer)
    return Observation(record, facts, parts, {address: outline(parts, address) for address in parts})


def computed(expression: Expression, facts: Facts) -> Json:
    return compute(expression, Scope.of_read(facts))


def varied_sample(items: Sequence[Item], kind_of: Callable[[Item], Hashable], size: int = _SAMPLE) -> list[Item]:
    """At most `size` items, in their order: the first and last of each kind, then others at even steps."""
    if len(items) <= size:
        return list(items)
    first: dict[Hashable, int] = {}
    last: dict[Hashable, int] = {}
    for position, item in enumerate(items):
        kind = kind_of(item)
        first.setdefault(kind, position)
        last[kind] = position
    spread = range(0, len(items), len(items) // size * 4)
    chosen = list(dict.fromkeys([*first.values(), *last.values(), *spread]))[:size]
    return [items[position] for position in sorted(chosen)]


def merged_order(orders: Iterable[Iterable[Item]]) -> list[Item]:
    """One order that agrees with each as far as it can: a new item goes after its predecessor."""
    merged: list[Item] = []
    for order in dict.fromkeys(map(tuple, orders)):
        place = 0
        for item in order:
            if item in merged:
                place = max(place, merged.index(item) + 1)
            else:
                merged.insert(place, item)
                place += 1
    return merged
