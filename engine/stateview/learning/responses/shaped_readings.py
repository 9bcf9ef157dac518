"""Readings in another form, with each object beside the entity that it shows."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from stateview.learning.structure import Reading
from stateview.model.model import Model
from stateview.model.plans import EntityPlan
from stateview.model.state import Collection, Entity
from stateview.serving.entity_lookup import find, reach
from stateview.serving.rendering import render
from stateview.values.equality import freeze
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import resolve


@dataclass(frozen=True)
class ShapedReading:
    plan: EntityPlan
    reading: Reading
    entities: Sequence[Entity]
    objects: Sequence[JsonObject]
    """Beside `entities`, as recorded."""
    certain: bool = True
    """False when objects without an identity could each be one of several entities."""

    @property
    def type_id(self) -> str:
        return self.plan.route.type_id

    @cached_property
    def wholes(self) -> list[JsonObject]:
        """The entities in the tool's plain form."""
        return [render(self.plan, entity) for entity in self.entities]


def shaped_reading_of(model: Model, plan: EntityPlan, reading: Reading) -> ShapedReading | None:
    """None when the objects are not entities that the state holds."""
    shown = resolve(reading.record.response.value, plan.route.pointer)
    if plan.route.kind == "item":
        entity = find(plan.route, reading.match, model.initial)
        return ShapedReading(plan, reading, [entity], [shown]) if entity and type(shown) is dict else None
    objects = reading.objects or (shown if type(shown) is list else ())
    collection = reach(plan.route, reading.match, model.initial)
    if collection is None or any(type(one) is not dict for one in objects):
        return None
    if len(reading.ids) < len(objects) or None in reading.ids:
        return _by_values(plan, reading, objects, collection)
    entities = [collection.entities[one] for one in reading.ids if one is not None and one in collection.entities]
    return ShapedReading(plan, reading, entities, objects) if len(entities) == len(objects) else None


def _by_values(
    plan: EntityPlan, reading: Reading, objects: Sequence[JsonObject], collection: Collection
) -> ShapedReading | None:
    """`[{"title": "Tide"}]` shows the entity with that title."""
    names = tuple(sorted(name for name, value in objects[0].items() if _is_flat(value) and name in plan.fields))

    def key(shown: JsonObject) -> Hashable:
        return tuple(freeze(shown.get(name)) for name in names)

    if (slot := ("by values", plan.tool, names)) not in collection.cache:
        index = collection.cache[slot] = {}
        for entity in collection.entities.values():
            index.setdefault(key(entity.shown_by(plan.tool)), []).append(entity)
    found: list[list[Entity]] = [collection.cache[slot].get(key(shown), []) for shown in objects]
    if not names or not all(found):
        return None
    return ShapedReading(plan, reading, [alike[0] for alike in found], objects, all(len(alike) == 1 for alike in found))


def _is_flat(value: Json) -> bool:
    return type(value) not in (dict, list)
