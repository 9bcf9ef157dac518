"""States that a release saved before it read GraphQL and RPC, when it held at most an endpoint's raw answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.manifest.plain_routes import template_of
from stateview.model.model import Model
from stateview.model.state import Collection, Entity, State
from stateview.values.exact import JsonObject


def _lowered_part(model: Model) -> State:
    routes = {tool.name: tool.plain for tool in model.manifest.tools.values() if tool.plain}
    homes = {template_of(route.home).fill({}) for route in routes.values()}
    return State(
        {path: held for path, held in model.initial.collections.items() if path in homes},
        {key: document for key, document in model.initial.documents.items() if document.tool in routes},
    )


def lacks_lowered_data(state: State, model: Model) -> bool:
    """It has none of it, and is not simply empty, as a state that was written by hand may be."""
    own = _lowered_part(model)
    is_held = own.collections.keys() & state.collections.keys() or own.documents.keys() & state.documents.keys()
    return bool(own.collections or own.documents) and not is_held and bool(state.collections or state.documents)


def with_lowered_data(state: State, model: Model, saved: Sequence[Sequence[JsonObject]]) -> State:
    """It gains the starting entities, and over them the `saved` ones of each list that the release found there."""
    own = _lowered_part(model)
    collections = dict(own.collections)
    for rows in filter(None, saved):
        if held := max(collections.values(), key=lambda one: _shared_members(one, rows), default=None):
            collections[held.path] = _with_rows(held, rows, model)
    return replace(
        state, collections={**collections, **state.collections}, documents={**own.documents, **state.documents}
    )


def _shared_members(collection: Collection, rows: Sequence[JsonObject]) -> int:
    return len(rows[0].keys() & {name for entity in collection.entities.values() for name in entity.fields})


def _with_rows(collection: Collection, rows: Sequence[JsonObject], model: Model) -> Collection:
    entities = dict(collection.entities)
    for row in rows:
        if (key := model.types[collection.type_id].identify(row)) is not None:
            entity = entities.get(key) or Entity(collection.type_id, collection.path, key, {})
            # What the release embedded is an entity of its own now, and its key must stay.
            kept = {name: one for name, one in entity.fields.items() if type(row.get(name)) is dict is not type(one)}
            entities[key] = replace(entity, fields=entity.fields | row | kept)
    return replace(collection, entities=entities)
