"""A recorded root field becomes plain calls with their answers: its own, and those for what is nested in it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from stateview.dialects.invocations import TYPENAME, FieldResult, Selected
from stateview.dialects.plain_calls import (
    FIRST_CURSOR,
    LAST_CURSOR,
    PlainCall,
    keyed_calls,
    list_call,
    plain_call,
    selects_rows,
    unkeyed_call,
)
from stateview.dialects.shapes.relations import rows_in, sole_object
from stateview.dialects.shapes.schema import Link, Listing, RootField, Schema
from stateview.dialects.shapes.sightings import Seen, SeenObject, Step, objects_at, objects_in
from stateview.dialects.shapes.types import as_key
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar
from stateview.values.partial import combined, conflicts, narrowed
from stateview.values.pointers import join, replaced, resolve


class PlainExchange(NamedTuple):
    plain: PlainCall
    asked: Selected | None
    """None for an entity that was nested in another."""
    status: int
    body: Json


def failure_body(result: FieldResult, value: Json) -> JsonObject:
    """All that is needed to fail in the same way again."""
    told = {"data": value, "errors": list(result.errors) or ABSENT, "fatal": result.fatal or ABSENT}
    return {name: one for name, one in told.items() if one is not ABSENT} | {"status": result.status}


class Lowering:
    """Takes the steps in order of time. What is nested again with no write between is not repeated."""

    def __init__(self, schema: Schema, steps: list[Step]) -> None:
        self._schema = schema
        self._nested: list[PlainExchange] = []
        self._shown: dict[Hashable, Json] = {}
        self._known: set[tuple[object, str]] = set()
        self._owners = _owners(schema, steps)

    def lower(self, step: Step) -> list[PlainExchange]:
        if step.writes:
            self._shown.clear()
        self._nested = []
        own = self._root(self._schema.roots[step.endpoint.path, step.asked.name], step)
        return [*filter(None, [own]), *self._nested]

    def _root(self, root: RootField, step: Step) -> PlainExchange | None:
        listing, asked = root.link.listing, step.asked
        subjects = objects_at(step.seen, (*root.subject.path, root.subject.node)) if root.subject else []
        subjects = [one for one in subjects if one.type.key]
        keyed = [
            pair for pair in keyed_calls(self._schema, root, asked) if all(one.type is pair[0].type for one in subjects)
        ]
        if listing:
            plain = list_call(self._schema, listing, asked, rows=selects_rows(listing, asked))
        else:
            plain = keyed[0][1] if keyed else unkeyed_call(self._schema, root, asked)
        is_about_one = root.subject is not None and (root.writes or bool(keyed))
        lacks_its_subject = is_about_one and not subjects and _selects(asked, root)
        if (
            step.result.errors
            or lacks_its_subject
            or (keyed and root.writes and not subjects and _says_no(step.result.value))
        ):
            is_known = root.writes and bool(keyed) and (keyed[0][0].type, plain.call.segments[-1]) in self._known
            status = step.result.status if step.result.status >= 400 else 404 if keyed and not is_known else 422
            value = step.result.value if step.result.value is ABSENT else self._stored(step.seen, root.link)
            return PlainExchange(plain, asked, status, failure_body(step.result, _without_echoes(value, root)))
        if listing:
            return self._list(listing, root.link, plain, asked, step.seen, None)
        path = (*root.subject.path, root.subject.node) if root.subject and is_about_one else None
        if path is not None and not root.writes and not all(is_scalar(one.key) for one in subjects):
            return None
        body = self._stored(step.seen, root.link, None if path is None else tuple(filter(None, path)))
        if keyed and not root.writes and root.subject:
            key, at = keyed[0][0], join("", *root.subject.path)
            sent = as_key(resolve(self._schema.plain(asked.arguments), key.pointer), key.type.members.get(key.member))
            body = replaced(body, at, combined(resolve(body, at), {key.member: sent}))
        return PlainExchange(plain, asked, 200, _without_echoes(body, root))

    def _list(
        self, listing: Listing, link: Link, plain: PlainCall, asked: Selected, seen: Seen, parent: JsonObject | None
    ) -> PlainExchange | None:
        """None if its rows cannot be told apart."""
        rows = rows_in(seen, listing.places)
        if seen is None or not all(is_scalar(row.key) for row in rows):
            return None
        flat = [combined(self._entity(row), parent or {}) for row in rows]
        body = self._wrapper(seen, link, {place.path for place in listing.places})
        for pointer, is_last in listing.cursors.ends.items():
            if type(resolve(body, pointer)) is str:
                body = replaced(body, pointer, LAST_CURSOR if is_last else FIRST_CURSOR)
        if plain.route is listing.count_route:
            listing.counted.update(body)
            return PlainExchange(plain, asked, 200, body)
        if not rows and any(objects_at(seen, place.path) for place in listing.places):
            return None
        return PlainExchange(plain, asked, 200, replaced(body, listing.route.pointer or "", flat))

    def _wrapper(self, seen: Seen, link: Link, rows: set[tuple[str, ...]]) -> Json:
        """Without its rows."""
        if type(seen) is not SeenObject:
            return {}
        body = dict(seen.members)
        for asked, below in (pair for pair in seen.links if (pair[0].name,) not in rows):
            inner, own = {path[1:] for path in rows if path[:1] == (asked.name,)}, seen.type.links[asked.name]
            body[asked.stored_name] = self._wrapper(below, own, inner) if inner else self._stored(below, own)
        return body

    def _stored(self, seen: Seen, link: Link, whole_at: tuple[str, ...] | None = None) -> Json:
        """Entities become their keys, but for those at the path `whole_at`."""
        if type(seen) is list:
            return [self._stored(item, link, whole_at) for item in seen]
        if type(seen) is not SeenObject:
            return seen
        is_usual = link.usual is None or link.usual.type is seen.type
        label = {} if is_usual else {TYPENAME: seen.typename}
        if not seen.type.key or not is_scalar(seen.key):
            return label | self._value(seen, whole_at)
        if whole_at == ():
            return self._entity(seen)
        assert seen.type.by_key
        self._nest(PlainExchange(plain_call(seen.type.by_key, {}, seen.key), None, 200, self._entity(seen)))
        return seen.key if is_usual else label | {seen.type.key: seen.key}

    def _value(self, seen: SeenObject, whole_at: tuple[str, ...] | None) -> JsonObject:
        stored = dict(seen.members)
        for asked, below in seen.links:
            inner = whole_at[1:] if whole_at and whole_at[0] == asked.name else None
            value = self._stored(below, seen.type.links[asked.name], inner)
            stored[asked.stored_name] = combined(stored.get(asked.stored_name, value), value)
        return stored

    def _entity(self, seen: SeenObject) -> JsonObject:
        self._known.add((seen.type, as_text(seen.key)))
        flat = dict(seen.members) | self._owners.get((seen.type, as_text(seen.key)), {})
        if seen.type.is_mixed:
            flat[TYPENAME] = seen.typename
        for asked, below in seen.links:
            link = seen.type.links[asked.name]
            if link.listing:
                self._nested_list(link.listing, link, asked, below, seen)
                continue
            if link.key_places:
                flat[asked.name] = self._stored(rows_in(below, link.key_places), Link())
                continue
            value = self._stored(sole_object(below, link), Link()) if link.through else self._stored(below, link)
            name = asked.stored_name
            if link.holder and type(value) is not dict:
                value, name = as_key(value, seen.type.members.get(link.holder)), link.holder
            flat[name] = combined(flat.get(name, value), value)
        return flat

    def _nested_list(self, listing: Listing, link: Link, asked: Selected, seen: Seen, parent: SeenObject) -> None:
        plain = list_call(self._schema, listing, asked, parent.key, rows=selects_rows(listing, asked))
        holder = {link.holder: as_key(parent.key, listing.type.members.get(link.holder))}
        if exchange := self._list(listing, link, plain, asked, seen, holder):
            self._nest(exchange)

    def _nest(self, exchange: PlainExchange) -> None:
        line = exchange.plain.call.line
        earlier = self._shown.get(line, ABSENT)
        is_known = earlier is not ABSENT and not conflicts(earlier, exchange.body)
        if not is_known or narrowed(earlier, exchange.body) != exchange.body:
            self._shown[line] = combined(exchange.body, earlier) if is_known else exchange.body
            self._nested.append(exchange)


def _without_echoes(value: Json, root: RootField) -> Json:
    return {name: one for name, one in value.items() if name not in root.echoes} if type(value) is dict else value


def _says_no(value: Json) -> bool:
    """`false`, `{"ok": false}` or `{"count": 0}`."""
    told = [one for one in value.values() if type(one) in (bool, int)] if type(value) is dict else [value]
    is_bare = type(value) is not dict or not any(type(one) is dict for one in value.values())
    return is_bare and bool(told) and all(one is False or (one == 0 and type(value) is dict) for one in told)


def _selects(asked: Selected, root: RootField) -> bool:
    """A write may ask for its payload's `ok` alone."""
    path = root.subject.path if root.subject else ()
    return not path or asked.whole or any(one.name == path[0] for one in asked.selection)


def _owners(schema: Schema, steps: list[Step]) -> dict[tuple[object, str], JsonObject]:
    """For each entity that several parents list, the member with all of their keys."""
    owners: dict[tuple[object, str], JsonObject] = {}
    pending = [one for step in steps for one in objects_in(step.seen)]
    for parent in pending:
        for asked, seen in parent.links:
            pending += objects_in(seen)
            link = parent.type.links[asked.name]
            for row in rows_in(seen, link.listing.places) if link.listing and link.has_several_parents else ():
                keys = owners.setdefault((row.type, as_text(row.key)), {}).setdefault(link.holder, [])
                keys += [parent.key] if parent.key not in keys else []
    return owners
