"""Which entities a write call names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.basis.calls import split_path
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import Document, Entity, State
from stateview.model.types import KeyPart
from stateview.model.writes import Target
from stateview.serving.entity_lookup import collection_path, find, key_value, reach
from stateview.serving.expressions.scope import Scope
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import replaced, resolve


def single_calls(target: Target, match: Match) -> list[Match]:
    """The call once for each entity that it writes, with that entity alone in the wrapper."""
    call = match.call
    if target.marker:
        call = replace(call, query=tuple((name, value.removeprefix(target.marker)) for name, value in call.query))
    match = replace(match, call=call)
    if target.separator and target.route:
        return _for_each_key(target.route.key[-1], target.separator, match)
    array = target.wrapper if target.many else target.listed
    elements = ABSENT if array is None else resolve(call.body, array)
    if array is None or type(elements) is not list:
        return [match]
    return [replace(match, call=replace(call, body=replaced(call.body, array, one))) for one in elements]


def calls_by_entity(target: Target, match: Match, state: State) -> list[Match]:
    """As `single_calls`, also for a call whose entities only the state can tell."""
    if not (target.every and target.route):
        return single_calls(target, match)
    collection = reach(
        replace(target.route, kind="list", key=(target.holding,) if target.holding else ()), match, state
    )
    part = target.route.key[0]
    keys = (
        as_text(resolve(entity.fields, part.field)) for entity in (collection.entities.values() if collection else ())
    )
    return [replace(match, path_values={**match.path_values, part.name: key}) for key in keys]


def _for_each_key(part: KeyPart, separator: str, match: Match) -> list[Match]:
    """`/books/1,3`, `?ids=1,3` or `?ids=1&ids=3`."""
    if part.place == "path":
        keys = match.path_values[part.name].split(separator)
        return [replace(match, path_values={**match.path_values, part.name: key}) for key in dict.fromkeys(keys)]
    query = match.call.query
    keys = [key for name, value in query if name == part.name for key in value.split(separator)]
    others = tuple(pair for pair in query if pair[0] != part.name)
    singles = [replace(match.call, query=(*others, (part.name, key))) for key in dict.fromkeys(keys)]
    return [replace(match, call=call) for call in singles] or [match]


def keys_of(target: Target, singles: Sequence[Match]) -> list[Json]:
    """One value for each entity that the call writes: its key as sent, else null."""
    part = target.route.key[-1] if target.route and target.route.key else None
    if part is None:
        return [None] * len(singles)
    return [resolve(one.call.body, part.name) if part.place == "body" else key_value(part, one) for one in singles]


def named_entity(target: Target, match: Match, state: State) -> Entity | None:
    route = target.route
    return find(route, match, state) if route and route.kind == "item" else None


def named_document(target: Target, match: Match, state: State) -> Document | None:
    own = (document for document in state.documents.values() if document.tool == target.document)
    here = [document for document in own if split_path(document.path) == document_path(match)]
    viewers = {match.viewer, *match.call.headers.values()}
    return max(here, key=lambda document: bool(document.viewer) and document.viewer in viewers, default=None)


def document_path(match: Match) -> tuple[str, ...]:
    """A write to a document goes to its path, unless it is a mutation or a method."""
    return match.tool.plain.document if match.tool.plain else match.call.segments


def home_collection(model: Model, target: Target, match: Match) -> str:
    """Where an entity that the call creates belongs."""
    if target.route is None:
        return match.call.path
    if (path := collection_path(target.route, match)) is not None:
        return path
    type_id = target.route.type_id
    paths = (held.path for held in model.initial.collections_of(type_id))
    return next(paths, model.types[type_id].collection_template)


def call_scope(target: Target, match: Match, state: State, collection: str, now: float) -> Scope:
    call = match.call
    sent = ABSENT if call.body is ABSENT else resolve(call.body, target.wrapper)
    original = find(target.original, match, state) if target.original else None
    item = original.fields if original else ABSENT
    return Scope(
        state, collection, now, sent, call.body, dict(match.path_values), dict(call.query), item=item, user=call.user
    )
