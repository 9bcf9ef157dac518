"""Finds the entity, or the copy of one, that a value names."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import commonprefix

from stateview.model.expressions import Children, Lookup, LookupPlace
from stateview.model.state import Collection, Entity, State
from stateview.serving.entity_lookup import holders
from stateview.values.exact import ABSENT, Json, JsonObject, as_text
from stateview.values.pointers import Pointer, resolve, values_at
from stateview.values.scalars import order_key

_LONGEST_NUMBER = 19


def label(value: Json) -> str | None:
    """A value that can name something, as text, since 7 and "7" name the same entity."""
    return as_text(value) if type(value) in (str, int) else None


def nearest_first(state: State, type_id: str, path: str) -> list[Collection]:
    """A name may repeat under several parents, and means the one that shares most of the path."""
    collections = state.collections_of(type_id)
    return sorted(collections, key=lambda collection: -len(commonprefix([f"{collection.path}/", f"{path}/"])))


def entity_index(collection: Collection, key: Pointer) -> dict[str | None, Entity]:
    index: dict[str | None, Entity] | None = collection.cache.get(("named", key))
    if index is None:
        index = {label(resolve(entity.fields, key)): entity for entity in reversed([*collection.entities.values()])}
        index.pop(None, None)
        collection.cache["named", key] = index
    return index


def _copy_index(collection: Collection, field: Pointer, key: Pointer) -> dict[str | None, JsonObject]:
    index: dict[str | None, JsonObject] | None = collection.cache.get(("copies", field, key))
    if index is None:
        index = {}
        for entity in collection.entities.values():
            for held in values_at(entity.fields, field):
                index.setdefault(label(resolve(held, key)), held)
        index.pop(None, None)
        collection.cache["copies", field, key] = index
    return index


def look_up(lookup: Lookup, name: str, state: State, path: str) -> Json:
    """ABSENT when nothing has that name. A recorded copy fills in what a place's object lacks."""
    placed = [(place, held) for place in lookup.places if (held := _held_in(place, lookup.key, name, state, path))]
    found = [held for _, held in placed]
    found += [copy for copy in lookup.recorded if label(resolve(copy, lookup.key)) == name]
    taken = [value for held in found if (value := resolve(held, lookup.take)) is not ABSENT]
    if not taken or lookup.like is None:
        return next(iter(taken), ABSENT)
    copy = taken[0] if placed and placed[0][0].field else _cut(taken, lookup.like)
    if lookup.respells and type(copy) is dict:
        return {name: _spelled_like(value, lookup.like.get(name)) for name, value in copy.items()}
    return copy


def _spelled_like(value: Json, like: Json) -> Json:
    if type(value) is int and type(like) is str:
        return str(value)
    is_number = type(value) is str and value.isascii() and value.isdecimal() and len(value) < _LONGEST_NUMBER
    return int(value) if is_number and type(like) is int else value


def _held_in(place: LookupPlace, key: Pointer, name: str, state: State, path: str) -> JsonObject | None:
    for collection in nearest_first(state, place.type_id, path):
        if place.field and (copy := _copy_index(collection, place.field, key).get(name)):
            return copy
        if not place.field and (entity := entity_index(collection, key).get(name)):
            return entity.fields
    return None


def _cut(sources: Sequence[Json], like: Json) -> Json:
    if type(like) is not dict or type(sources[0]) is not dict:
        return sources[0]
    offers = {name: [held[name] for held in sources if type(held) is dict and name in held] for name in like}
    return {name: _cut(offered, like[name]) for name, offered in offers.items() if offered}


def children(rows: Children, parent: str, state: State) -> list[JsonObject]:
    held = (entity.fields for entity in holders(state, rows.type_id, rows.field, parent))
    found = [row for row in held if all(resolve(row, field) is not ABSENT for field in rows.having)]
    if rows.precedence:
        places = {values: place for place, values in enumerate(rows.precedence)}
        found.sort(key=lambda row: places.get(signature(row, rows.by, parent), len(places)))
    else:
        found.sort(key=lambda row: [order_key(resolve(row, field), False) for field in rows.by])
    return found[::-1] if rows.falling else found


def signature(row: JsonObject, fields: Sequence[Pointer], parent: str) -> tuple[str, ...]:
    """What rows of one kind have in common under different parents."""
    return tuple(as_text(resolve(row, field)).removeprefix(parent).removesuffix(parent) for field in fields)
