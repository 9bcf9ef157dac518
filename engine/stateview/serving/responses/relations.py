"""The entities that a relation leads to."""

from __future__ import annotations

from stateview.model.shaping import Expansion
from stateview.model.state import Entity, State
from stateview.serving.entity_lookup import holders, texts_at
from stateview.values.exact import ABSENT
from stateview.values.pointers import resolve


def is_known(relation: Expansion, entity: Entity) -> bool:
    """What only expansions show is not known of an entity that no recording expanded."""
    if relation.held is not None:
        return resolve(entity.fields, relation.held) is not ABSENT
    return relation.target_type is not None or all(key in relation.copies for key in keys_of(relation, entity))


def keys_of(relation: Expansion, entity: Entity) -> list[str]:
    """A write may have left bare ids where expansions left copies."""
    keys = texts_at(entity.fields, relation.field)
    return list(keys or (texts_at(entity.fields, relation.held) if relation.held else ()))


def relatives(relation: Expansion, entity: Entity, state: State) -> list[Entity]:
    assert relation.target_type
    keys = keys_of(relation, entity)
    return [found for key in keys for found in holders(state, relation.target_type, relation.target_field, key)]
