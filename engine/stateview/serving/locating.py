"""Which entities a route gives a call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stateview.manifest.tools import Match
from stateview.model.state import Collection, Entity, State
from stateview.model.types import KeyPart, Route
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, resolve, split


def key_value(part: KeyPart, match: Match) -> str | None:
    if part.place == "path":
        return match.path_values.get(part.name)
    if part.place == "query":
        return dict(match.call.query).get(part.name)
    value = resolve(match.call.body, part.name)
    return None if value is ABSENT else as_text(value)


def collection_path(route: Route, match: Match) -> str | None:
    return route.collection.fill(match.path_values) if route.collection else None


def reach(route: Route, match: Match, state: State) -> Collection | None:
    """The entities that the route offers before any query; None when the state knows no such collection.

    The result is the same object while the collection is unchanged, so its cache holds for later calls.
    """
    path = collection_path(route, match)
    collection = _spanning(route.type_id, state) if path is None else state.collections.get(path)
    if collection is None or route.kind == "item" or not route.key:
        return collection
    members = _holding(collection, route.key, match)
    if not members:
        return Collection(collection.type_id, collection.path, {}, collection.complete)
    slot = ("sub-list", route.key, *(key_value(part, match) for part in route.key))
    if slot not in collection.cache:
        collection.cache[slot] = Collection(route.type_id, collection.path, _by_id(members), collection.complete)
    narrowed: Collection = collection.cache[slot]
    return narrowed


def find(route: Route, match: Match, state: State) -> Entity | None:
    """The entity that an item call names."""
    collection = reach(route, match, state)
    return next(iter(_holding(collection, route.key, match)), None) if collection else None


def _spanning(type_id: str, state: State) -> Collection | None:
    parts = [collection for collection in state.collections.values() if collection.type_id == type_id]
    if len(parts) < 2:
        return next(iter(parts), None)
    known, whole = parts[0].cache.get("spanning", ((), None))
    if len(known) != len(parts) or any(one is not other for one, other in zip(known, parts, strict=True)):
        members = _by_id([entity for part in parts for entity in part.entities.values()])
        whole = Collection(type_id, parts[0].path, members, all(part.complete for part in parts))
        parts[0].cache["spanning"] = parts, whole
    return whole  # type: ignore[no-any-return]


def _by_id(entities: Sequence[Entity]) -> dict[str, Entity]:
    """Ids may repeat across collections; a repeat is filed under its path."""
    members: dict[str, Entity] = {}
    for entity in entities:
        members[f"{entity.collection}/{entity.id}" if entity.id in members else entity.id] = entity
    return members


def _holding(collection: Collection, key: Sequence[KeyPart], match: Match) -> Sequence[Entity]:
    found: Sequence[Entity] | None = None
    for part in key:
        value = key_value(part, match)
        holders = () if value is None else _index(collection, part.field).get(value, ())
        if found is None:
            found = holders
        else:
            also = set(map(id, holders))
            found = [entity for entity in found if id(entity) in also]
    return found or ()


def _index(collection: Collection, field: Pointer) -> dict[str, list[Entity]]:
    index: dict[str, list[Entity]] | None = collection.cache.get(("key", field))
    if index is None:
        index, names = {}, split(field)
        for entity in collection.entities.values():
            for text in dict.fromkeys(_texts(entity.fields, names)):
                index.setdefault(text, []).append(entity)
        collection.cache["key", field] = index
    return index


def _texts(value: Json, names: Sequence[str]) -> Iterator[str]:
    """The scalars at a field, looking into every array on the way."""
    if type(value) is list:
        for item in value:
            yield from _texts(item, names)
    elif type(value) is dict:
        if names and names[0] in value:
            yield from _texts(value[names[0]], names[1:])
    elif not names and value is not None:
        yield as_text(value)
