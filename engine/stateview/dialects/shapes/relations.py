"""Which member holds each relation, and which nested fields are lists of their own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, TypeAlias

import inflection

from stateview.dialects.routes import nested_listing
from stateview.dialects.shapes.nouns import nouns_in
from stateview.dialects.shapes.schema import Link, ObjectType, RowsPlace, Schema
from stateview.dialects.shapes.sightings import SeenObject, Step, all_objects, objects_at
from stateview.values.exact import Json, as_text, is_scalar
from stateview.values.pointers import last_name, walk
from stateview.values.words import KEY_WORDS, singular, words

_DEEPEST_WRAPPER: Final = 3
_ENOUGH_KEYS: Final = 3
_Naming: TypeAlias = tuple[SeenObject, Json]
"""An entity, and the key of another that it is related to."""


class Values:
    """Every value that each member of each entity was seen with, as text."""

    def __init__(self, objects: Sequence[SeenObject]) -> None:
        self._held: dict[tuple[ObjectType, str], dict[str, set[str]]] = {}
        self.written: dict[ObjectType, list[SeenObject]] = {}
        """The entities that the answers to writes show."""
        for one in objects:
            if one.step.writes:
                self.written.setdefault(one.type, []).append(one)
            row = self._held.setdefault((one.type, as_text(one.key)), {})
            for name, value in one.members.items():
                if value is None or is_scalar(value):
                    row.setdefault(name, set()).add(as_text(value))

    def of(self, entity: SeenObject) -> dict[str, set[str]]:
        return self._held.get((entity.type, as_text(entity.key)), {})


def entities_in(steps: Sequence[Step]) -> list[SeenObject]:
    return [one for step in steps for one in all_objects(step.seen) if one.type.key and is_scalar(one.key)]


def rows_places(link: Link, path: tuple[str, ...] = ()) -> list[tuple[RowsPlace, ObjectType]]:
    """The arrays of entities in what a field gives: itself, or in its wrapper, bare or on edges."""
    own = link.only_type if link.many else link.usual.type if link.usual else None
    if own is None or (own.key and not link.many):
        return []
    if link.many:
        nodes = [(name, below.only_type) for name, below in own.links.items() if not below.many]
        is_edge = len(nodes) == 1 and (nodes[0][0] == "node" or all("cursor" in words(name) for name in own.members))
        node, rows = ("", own) if own.key else nodes[0] if is_edge else ("", None)
        return [(RowsPlace(path, node), rows)] if rows and rows.key else []
    inner = (pair for pair in own.links.items() if not pair[1].takes_arguments and len(path) < _DEEPEST_WRAPPER)
    return [found for name, below in inner for found in rows_places(below, (*path, name))]


def listed_type(link: Link) -> tuple[list[RowsPlace], ObjectType] | None:
    """`edges` and `nodes` show one list. `recent` and `popular` are two."""
    found = sorted(rows_places(link), key=lambda pair: bool(pair[0].node))
    places = [place for place, _ in found]
    is_one = len({own for _, own in found}) == 1 and len({bool(place.node) for place in places}) == len(places)
    return (places, found[0][1]) if is_one else None


def learn_relations(schema: Schema, steps: Sequence[Step]) -> None:
    entities = entities_in(steps)
    values = Values(entities)
    showings: dict[Link, list[tuple[SeenObject, Json]]] = {}
    for one in entities:
        for asked, seen in one.links:
            showings.setdefault(one.type.links[asked.name], []).append((one, seen))
    links = [(own, name, link) for own in schema.types if own.key for name, link in own.links.items()]
    named: dict[Link, list[_Naming]] = {}
    for own, name, link in links:
        _look_through_its_wrapper(link)
        target = link.related
        if target and target.key and not link.many and not link.takes_arguments:
            shown = [(one, sole_object(seen, link)) for one, seen in showings.get(link, [])]
            named[link] = [(one, seen and seen.key) for one, seen in shown if seen is None or is_scalar(seen.key)]
            link.holder = _holder(own, name, target, named[link], values, schema) or name
            own.added |= {link.holder} - own.members.keys()
    for own, name, link in links:
        if listed := listed_type(link):
            places, child = listed
            rows = [(row, one.key) for one, seen in showings.get(link, []) for row in rows_in(seen, places)]
            _as_listing(own, name, link, [pair for pair in rows if is_scalar(pair[0].key)], values, named, schema)
            if link.holder:
                child.added |= {link.holder} - child.members.keys()
                link.listing = nested_listing(own, name, child, places, link.holder)
            elif places[0] != RowsPlace(()) and all(_is_whole(seen, places) for _, seen in showings.get(link, [])):
                link.key_places, link.wrapped = places, child


def _look_through_its_wrapper(link: Link) -> None:
    wrapper = link.only_type
    if (
        wrapper
        and not (wrapper.key or wrapper.members or link.many or link.takes_arguments)
        and len(wrapper.links) == 1
    ):
        ((name, inner),) = wrapper.links.items()
        if inner.only_type and inner.only_type.key and not (inner.many or inner.takes_arguments):
            link.through, link.wrapped = name, inner.only_type


def sole_object(seen: Json, link: Link) -> SeenObject | None:
    return next(iter(objects_at(seen, (link.through,))), None)


def _is_whole(seen: Json, places: Sequence[RowsPlace]) -> bool:
    """The wrapper has its rows, and beside them at most their number."""
    rows = rows_in(seen, places)
    names = {place.path[0] for place in places if len(place.path) == 1}
    if type(seen) is not SeenObject or {asked.name for asked, _ in seen.links} - names or not seen.links:
        return False
    return all(is_scalar(row.key) for row in rows) and all(value == len(rows) for value in seen.members.values())


def rows_in(seen: Json, places: Sequence[RowsPlace]) -> list[SeenObject]:
    return max((objects_at(seen, (*place.path, place.node)) for place in places), key=len)


def _as_listing(
    own: ObjectType,
    name: str,
    link: Link,
    rows: Sequence[_Naming],
    values: Values,
    named: dict[Link, list[_Naming]],
    schema: Schema,
) -> None:
    """Children that name their parent are looked up by that. Otherwise only arguments call for a list of its own."""
    if not rows:
        return
    child = rows[0][0].type
    parents: dict[str, set[str]] = {}
    for row, parent in rows:
        parents.setdefault(as_text(row.key), set()).add(as_text(parent))
    back = [
        one.holder
        for one in child.links.values()
        if one.related is own and one in named and _agree(parents, named[one])
    ]
    back.sort(key=lambda holder: -len(set(nouns_in(holder)) & set(map(singular, words(name)))))
    link.holder = next(iter(back), None) or _holder(child, own.name, own, rows, values, schema) or ""
    if not link.holder and link.takes_arguments:
        link.has_several_parents = any(len(keys) > 1 for keys in parents.values())
        link.holder = inflection.camelize(f"{own.name}_{name}", False) + (
            "Owners" if link.has_several_parents else "Owner"
        )


def _agree(parents: dict[str, set[str]], named: Sequence[_Naming]) -> bool:
    """A child that was moved agrees if it ever named one of its parents."""
    told: dict[str, set[str]] = {}
    for one, key in named:
        told.setdefault(as_text(one.key), set()).add(as_text(key))
    return all(keys & told[child] for child, keys in parents.items() if child in told)


def _holder(
    own: ObjectType, name: str, target: ObjectType, named: Sequence[_Naming], values: Values, schema: Schema
) -> str | None:
    """The member that repeats the related key, or else the argument by which a write set it."""
    nouns = {*nouns_in(name), *nouns_in(target.name), *map(singular, words(name))} - KEY_WORDS
    fitting = []
    for member in own.members.keys() - {own.key}:
        told = [(as_text(key), held) for one, key in named if (held := values.of(one).get(member))]
        is_named = not nouns.isdisjoint(map(singular, words(member))) and words(member)[-1] in KEY_WORDS
        keys = {key for key, _ in told} - {"null"}
        is_telling = len(keys) >= _ENOUGH_KEYS or any(not key.isdecimal() for key in keys)
        if all(key in held for key, held in told) and ((is_named and keys) or is_telling):
            fitting.append((-len(set(words(member)) & set(words(name))), not is_named, member))
    if fitting:
        return min(fitting)[-1]
    sent = _sent_as(own, named, values.written.get(own, ()), schema)
    return next((one for one in sent if not nouns.isdisjoint(map(singular, words(one)))), None)


def _sent_as(own: ObjectType, named: Sequence[_Naming], written: Sequence[SeenObject], schema: Schema) -> Iterator[str]:
    related = {(as_text(one.key), as_text(key)) for one, key in named if key is not None}
    for entity in written:
        for pointer, value in walk(schema.plain(entity.step.asked.arguments)):
            sent = last_name(pointer)
            is_new = sent not in own.members and sent not in own.links and len(words(sent)) > 1
            if is_new and (as_text(entity.key), as_text(value)) in related:
                yield sent
