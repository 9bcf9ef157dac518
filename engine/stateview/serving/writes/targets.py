"""Which entities a write call names."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.calls import split_path
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import Document, Entity, State
from stateview.model.writes import Target
from stateview.serving.entity_lookup import collection_path, find
from stateview.serving.expressions.scope import Scope
from stateview.values.exact import ABSENT
from stateview.values.pointers import replaced, resolve


def single_calls(target: Target, match: Match) -> list[Match]:
    """The call once for each entity that it writes, with that entity alone in the wrapper."""
    call = match.call
    if target.marker:
        call = replace(call, query=tuple((name, value.removeprefix(target.marker)) for name, value in call.query))
    wrapped = resolve(call.body, target.wrapper)
    if not (target.many and type(wrapped) is list):
        return [replace(match, call=call)]
    return [replace(match, call=replace(call, body=replaced(call.body, target.wrapper, one))) for one in wrapped]


def named_entity(target: Target, match: Match, state: State) -> Entity | None:
    route = target.route
    return find(route, match, state) if route and route.kind == "item" else None


def named_document(target: Target, match: Match, state: State) -> Document | None:
    own = (document for document in state.documents.values() if document.tool == target.document)
    return next((document for document in own if split_path(document.path) == match.call.segments), None)


def home_collection(model: Model, target: Target, match: Match) -> str:
    """Where an entity that the call creates belongs."""
    if target.route is None:
        return match.call.path
    if (path := collection_path(target.route, match)) is not None:
        return path
    type_id = target.route.type_id
    paths = (held.path for held in model.initial.collections.values() if held.type_id == type_id)
    return next(paths, model.types[type_id].collection_template)


def call_scope(target: Target, match: Match, state: State, collection: str, now: float) -> Scope:
    call = match.call
    sent = ABSENT if call.body is ABSENT else resolve(call.body, target.wrapper)
    return Scope(state, collection, now, sent, call.body, dict(match.path_values), dict(call.query))
