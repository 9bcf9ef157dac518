"""Which fields a type's entities have."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from stateview.model.state import Collection, State
from stateview.model.types import EntityType
from stateview.values.exact import kind_of
from stateview.values.pointers import split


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
    collections = [held for held in state.collections.values() if held.type_id == entity_type.id]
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
