"""Answers a write to one of the entities that totals counted and no read showed."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import Collection, Entity, State
from stateview.model.writes import Target
from stateview.serving.entity_lookup import find, key_value, reach
from stateview.values.exact import Json
from stateview.values.pointers import replaced, resolve

ASSUMED: Final = Doubt(
    DoubtCode.INCOMPLETE_STATE, "A write named an entity that no read showed. It was taken to be one of those counted."
)


def as_one_of_the_unseen(model: Model, target: Target, match: Match, state: State) -> tuple[Entity, State] | None:
    """An entity with nothing but its key, and the state that holds it in place of an unseen one."""
    route = target.route
    if route is None or route.kind != "item" or target.effect == "create" or not model.profile.guesses:
        return None
    reached, kind = reach(route, match, state), model.types[route.type_id]
    collection = state.collections.get(reached.path) if reached else None
    if (
        collection is None
        or not collection.unseen
        or tuple(part.field for part in route.key) != kind.key
        or kind.linked
    ):
        return None
    key = _plausible_key(collection, kind.key[0], key_value(route.key[0], match) or "") if len(kind.key) == 1 else None
    if key is None or find(route, match, model.initial):
        return None
    entity = Entity(kind.id, collection.path, str(key), replaced({}, kind.key[0], key))
    entities = {**collection.entities, entity.id: entity}
    return entity, state.with_collection(replace(collection, entities=entities, unseen=collection.unseen - 1))


def _plausible_key(collection: Collection, field: str, text: str) -> Json:
    """None unless it is like those held: a number not far above them, or text of a length that they span."""
    held = [resolve(entity.fields, field) for entity in collection.entities.values()]
    if held and all(type(one) is int for one in held):
        number = int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else 0
        return number if 0 < number <= max(held) + 2 * collection.unseen else None
    lengths = {len(one) for one in held if type(one) is str}
    return text if text and (len(lengths) > 1 or len(text) in lengths) else None
