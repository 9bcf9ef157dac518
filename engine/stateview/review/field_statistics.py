"""Which fields a type's entities have, and what values they hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from stateview.model.state import Collection, State
from stateview.model.types import EntityType
from stateview.values.clocks import read_clock
from stateview.values.equality import freeze
from stateview.values.exact import Json, as_text, is_number, kind_of
from stateview.values.pointers import split
from stateview.values.sampling import spread
from stateview.values.scalars import DAY, order_key

_MOST_CHOICES: Final = 8
_LONGEST_CHOICE: Final = 40
_SAMPLES: Final = 3
_SUMMARISED: Final = 2000


@dataclass(frozen=True, slots=True)
class ValueSummary:
    """What a field holds, nulls aside. For a field of arrays it is about their elements."""

    samples: tuple[Json, ...] = ()
    """A few distinct values, the commonest first."""
    distinct: int = 0
    choices: tuple[tuple[Json, int], ...] = ()
    """Every value with its count, when a few texts or truths recur as those of an enumeration do."""
    range: tuple[Json, Json] | None = None
    """The least and the greatest, of numbers or of times."""
    in_arrays: bool = False


@dataclass(frozen=True, slots=True)
class FieldStatistics:
    name: str
    kinds: tuple[str, ...]
    """Its JSON types, the commonest first."""
    present: int
    total: int
    volatile: bool
    """It, or a member inside it, may change by itself."""


def field_statistics(state: State, entity_type: EntityType) -> list[FieldStatistics]:
    """In the order in which the entities show their fields."""
    collections = state.collections_of(entity_type.id)
    fields: dict[str, Counter[str]] = {}
    for collection in collections:
        for name, kinds in _kinds_by_field(collection).items():
            fields.setdefault(name, Counter()).update(kinds)
    total = sum(len(collection.entities) for collection in collections)
    volatile = {split(pointer)[:1] for pointer in entity_type.volatile_fields}
    return [
        FieldStatistics(name, tuple(kind for kind, _ in kinds.most_common()), kinds.total(), total, (name,) in volatile)
        for name, kinds in fields.items()
    ]


def _kinds_by_field(collection: Collection) -> dict[str, Counter[str]]:
    """Entities are counted by layout first, since thousands of them share a few."""
    fields: dict[str, Counter[str]] | None = collection.cache.get("field kinds")
    if fields is None:
        objects = [entity.fields for entity in collection.entities.values()]
        layouts = [(*members, *map(type, members.values())) for members in objects]
        examples, fields = dict(zip(layouts, objects, strict=True)), {}
        for layout, count in Counter(layouts).items():
            for name, value in examples[layout].items():
                fields.setdefault(name, Counter())[kind_of(value)] += count
        collection.cache["field kinds"] = fields
    return fields


def field_values(state: State, entity_type: EntityType) -> dict[str, ValueSummary]:
    """By field. A large type is sampled evenly."""
    held: dict[str, list[Json]] = {}
    for entity in spread(list(state.entities(entity_type.id)), _SUMMARISED):
        for name, value in entity.fields.items():
            held.setdefault(name, []).append(value)
    return {name: summarise_values(values) for name, values in held.items()}


def summarise_values(values: Iterable[Json]) -> ValueSummary:
    held = [value for value in values if value is not None]
    in_arrays = bool(held) and all(type(value) is list for value in held)
    if in_arrays:
        held = [item for value in held for item in value if item is not None]
    if any(type(value) in (dict, list) for value in held):
        return ValueSummary(tuple({freeze(value): value for value in held[:_SAMPLES]}.values()), in_arrays=in_arrays)
    counts = Counter((type(value), as_text(value)) for value in held)
    examples = {(type(value), as_text(value)): value for value in held}
    commonest = [(examples[key], count) for key, count in counts.most_common()]
    distinct = [value for value, _ in commonest]
    span = _range([value for value in distinct if value != ""])
    choices = tuple(commonest) if span is None and _is_enumeration(distinct, len(held)) else ()
    return ValueSummary(tuple(distinct[:_SAMPLES]), len(distinct), choices, span, in_arrays)


def _is_enumeration(distinct: list[Json], total: int) -> bool:
    """Each value occurs twice on average. One value alone is a constant, as far as was seen."""
    are_words = all(type(one) is bool or (type(one) is str and len(one) <= _LONGEST_CHOICE) for one in distinct)
    return are_words and 2 <= len(distinct) <= min(_MOST_CHOICES, total // 2)


def _range(distinct: list[Json]) -> tuple[Json, Json] | None:
    if len(distinct) < 2:
        return None
    if all(map(is_number, distinct)):
        return min(distinct, key=order_key), max(distinct, key=order_key)
    if all(type(one) is str and DAY.fullmatch(one) for one in distinct):
        return min(distinct), max(distinct)
    seconds = {}
    for one in distinct:
        if type(one) is not str or (clock := read_clock(one)) is None:
            return None
        seconds[one] = clock.seconds
    return min(seconds, key=seconds.__getitem__), max(seconds, key=seconds.__getitem__)
