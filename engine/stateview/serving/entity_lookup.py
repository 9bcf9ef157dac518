"""Which entities a route gives a call."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence, ValuesView
from dataclasses import replace
from typing import TypeAlias

from stateview.manifest.tools import Match
from stateview.model.state import Collection, Entity, State
from stateview.model.types import KeyPart, Route, link_tail
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, resolve, split, values_at

_Index: TypeAlias = Mapping[str, Sequence[Entity]]


def key_value(part: KeyPart, match: Match) -> str | None:
    if part.place == "path":
        return match.path_values.get(part.name)
    if part.place == "query":
        return dict(match.call.query).get(part.name)
    value = resolve(match.call.body, part.name)
    return None if value is ABSENT else as_text(value)


def held_value(part: KeyPart, match: Match, state: State) -> str | None:
    """What the entities hold for the call's value: the value itself, or the id of the parent that it names."""
    if part.through and (parents := _parents(part, match, state)):
        return next(iter(texts_at(parents[0].fields, part.through.key)), None)
    return key_value(part, match)


def _parents(part: KeyPart, match: Match, state: State) -> Sequence[Entity]:
    value, through = key_value(part, match), part.through
    return holders(state, through.parent, part.parent_field, value) if through and value is not None else ()


def collection_path(route: Route, match: Match) -> str | None:
    return route.collection.fill(match.path_values) if route.collection else None


def part_name(route: Route, match: Match, state: State) -> tuple[Hashable, ...]:
    """Names the sub-list that a narrowed route gives a call."""
    return tuple((part.field, held_value(part, match, state)) for part in route.key)


def reach(route: Route, match: Match, state: State) -> Collection | None:
    """The entities that the route offers before any query; None when the state knows no such collection.

    The result is the same object while the collection is unchanged, so its cache holds for later calls.
    """
    path = collection_path(route, match)
    collection = _spanning(route.type_id, state) if path is None else state.collections.get(path)
    if collection and route.kind == "list" and route.audience:
        collection = _for_viewer(collection, route, route.audience.chooser.viewer_of(match.call))
    if collection is None or route.kind == "item" or not route.key:
        return collection
    name = part_name(route, match, state)
    complete = collection.complete or name in collection.complete_parts
    members = _holding(collection, route.key, match, state)
    if not members:
        # The application may answer otherwise for a parent that does not exist.
        parents_held = all(_parents(part, match, state) for part in route.key if part.through)
        return Collection(collection.type_id, collection.path, {}, complete and parents_held, part=name)
    if (slot := ("sub-list", name)) not in collection.cache:
        collection.cache[slot] = Collection(route.type_id, collection.path, _by_id(members), complete, part=name)
    narrowed: Collection = collection.cache[slot]
    return narrowed


def _for_viewer(collection: Collection, route: Route, viewer: str) -> Collection:
    """Without the entities that the list keeps from this viewer."""
    audience = route.audience
    if audience is None or viewer not in audience.hidden:
        return collection
    if (name := viewer_part(route, viewer)) not in collection.cache:
        members = {own: entity for own, entity in collection.entities.items() if audience.admits(viewer, entity)}
        complete = collection.complete or name in collection.complete_parts
        collection.cache[name] = replace(collection, entities=members, complete=complete, part=name, unseen=0)
    narrowed: Collection = collection.cache[name]
    return narrowed


def viewer_part(route: Route, viewer: str) -> tuple[Hashable, ...]:
    """Names what a list gives one viewer."""
    return route.tool, viewer


def find(route: Route, match: Match, state: State) -> Entity | None:
    """The entity that an item call names."""
    collection = reach(route, match, state)
    if collection is None:
        return None
    if len(route.key) == 1 and (named := _by_its_id(collection, route.key[0], match)):
        return named
    found = _holding(collection, route.key, match, state)
    if not found and collection.unlisted:
        found = _holding(Collection(route.type_id, collection.path, collection.unlisted), route.key, match, state)
    return next(iter(found), None)


def _by_its_id(collection: Collection, part: KeyPart, match: Match) -> Entity | None:
    """Most calls name an entity by the id that it is filed under, which needs no index."""
    entity = None if part.through or part.linked else collection.entities.get(key_value(part, match) or "")
    held = resolve(entity.fields, part.field) if entity else None
    return entity if entity and type(held) in (str, int) and str(held) == entity.id else None


def holders(state: State, type_id: str, field: Pointer, text: str) -> Sequence[Entity]:
    """The entities of a type that hold the text in a field, in state order."""
    collection = _spanning(type_id, state)
    return _index(collection, field).get(text, ()) if collection else ()


def texts_at(holder: Json, field: Pointer, linked: bool = False) -> list[str]:
    """The scalars at a field, looking into every array on the way."""
    texts = (as_text(value) for value in values_at(holder, field) if type(value) is not dict)
    return list(map(link_tail, texts) if linked else texts)


def _spanning(type_id: str, state: State) -> Collection | None:
    parts = state.collections_of(type_id)
    if len(parts) < 2:
        return next(iter(parts), None)
    known, whole = parts[0].cache.get("spanning", ((), None))
    if len(known) != len(parts) or any(one is not other for one, other in zip(known, parts, strict=True)):
        members = _by_id([entity for part in parts for entity in part.entities.values()])
        unlisted = _by_id([entity for part in parts for entity in part.unlisted.values()])
        # Parents that were never opened may hold more, so the parts never prove the whole.
        whole = Collection(type_id, parts[0].path, members, False, unlisted)
        parts[0].cache["spanning"] = parts, whole
    return whole  # type: ignore[no-any-return]


def _by_id(entities: Sequence[Entity]) -> dict[str, Entity]:
    """Ids may repeat across collections; a repeat is filed under its path."""
    members: dict[str, Entity] = {}
    for entity in entities:
        members[f"{entity.collection}/{entity.id}" if entity.id in members else entity.id] = entity
    return members


def _holding(collection: Collection, key: Sequence[KeyPart], match: Match, state: State) -> Sequence[Entity]:
    found: Sequence[Entity] | None = None
    for part in key:
        value = held_value(part, match, state)
        indexes = (_index(collection, field, part.linked) for field in (part.field, *part.other_fields))
        holding = next((index[value] for index in indexes if value in index), []) if value is not None else []
        if found is None:
            found = holding
        else:
            also = set(map(id, holding))
            found = [entity for entity in found if id(entity) in also]
    return found or ()


def _index(collection: Collection, field: Pointer, linked: bool = False) -> _Index:
    index: _Index | None = collection.cache.get(("key", field, linked))
    if index is None:
        entities = collection.entities.values()
        index = (None if linked else _unique_index(entities, field)) or _any_index(entities, field, linked)
        collection.cache["key", field, linked] = index
    return index


def _unique_index(entities: ValuesView[Entity], field: Pointer) -> _Index | None:
    """The quick way, for a member that tells all entities apart. Every write makes it necessary again."""
    names = split(field)
    values = [entity.fields.get(names[0]) for entity in entities] if len(names) == 1 else [None]
    if not set(map(type, values)) <= {str, int}:
        return None
    index = dict(zip(map(str, values), zip(entities), strict=True))
    return index if len(index) == len(values) else None


def _any_index(entities: Iterable[Entity], field: Pointer, linked: bool) -> _Index:
    index: dict[str, list[Entity]] = {}
    for entity in entities:
        value = None if linked else resolve(entity.fields, field)
        texts = (str(value),) if type(value) in (str, int) else dict.fromkeys(texts_at(entity.fields, field, linked))
        for text in texts:
            index.setdefault(text, []).append(entity)
    return index
