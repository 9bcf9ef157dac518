"""The entities that a relation leads to."""

from __future__ import annotations

from stateview.model.shaping import Expansion
from stateview.model.state import Entity, State
from stateview.serving.entity_lookup import holders, texts_at
from stateview.values.exact import ABSENT
from stateview.values.pointers import resolve


def is_known(expansion: Expansion, entity: Entity) -> bool:
    """What only expansions show is not known of an entity that no recording expanded."""
    if expansion.held is not None:
        return resolve(entity.fields, expansion.held) is not ABSENT
    return expansion.target_type is not None or all(key in expansion.copies for key in keys_of(expansion, entity))


def keys_of(expansion: Expansion, entity: Entity) -> list[str]:
    """A write may have left bare ids where expansions left copies."""
    keys = texts_at(entity.fields, expansion.field)
    return list(keys or (texts_at(entity.fields, expansion.held) if expansion.held else ()))


def relatives(expansion: Expansion, entity: Entity, state: State) -> list[Entity]:
    assert expansion.target_type
    keys = keys_of(expansion, entity)
    return [found for key in keys for found in holders(state, expansion.target_type, expansion.target_field, key)]
