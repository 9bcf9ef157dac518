"""A sample of a type's initial entities, as rows on which to test an expression."""

from __future__ import annotations

from typing import Final

from stateview.basis.calls import split_path
from stateview.learning.field_rules.examples import Row
from stateview.manifest.templates import Template
from stateview.model.model import Model
from stateview.model.state import Entity
from stateview.serving.expressions.scope import Scope
from stateview.values.sampling import spread

_SAMPLE: Final = 40


def sample_entities(model: Model, type_id: str, size: int = _SAMPLE) -> list[Entity]:
    """Spread evenly over the type."""
    held = [one for one in model.initial.collections.values() if one.type_id == type_id]
    entities = [entity for collection in held for entity in collection.entities.values()]
    return spread(entities, size)


def population(model: Model, type_id: str | None, collection: Template | None = None) -> list[Row]:
    """Each row has the path values that a call to its collection would have."""
    rows = []
    for entity in sample_entities(model, type_id) if type_id else ():
        path = (collection and collection.match(split_path(entity.collection))) or {}
        rows.append(Row(Scope(model.initial, entity.collection, path=path, own=entity.fields), entity.fields))
    return rows
