"""Clusters become object types, and objects that were selected without their key get it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stateview.dialects.invocations import Selected
from stateview.dialects.shapes.clusters import Cluster, Traits, gather
from stateview.dialects.shapes.nouns import nouns_along
from stateview.dialects.shapes.schema import Alternative, Link, ObjectType, Schema
from stateview.dialects.shapes.sightings import Seen, SeenObject, Step, all_objects, objects_in
from stateview.manifest.tree import unused
from stateview.values.exact import Json, as_text, is_scalar
from stateview.values.partial import combined
from stateview.values.pointers import scalars, split


def learn_types(schema: Schema, steps: Sequence[Step]) -> dict[tuple[str, str], Link]:
    """Fills the schema's types and gives each seen object its own. Returns the link of each root field."""
    found = gather(steps)
    used: set[str] = set()
    types = {traits.cluster: _object_type(traits, used) for traits in sorted(found, key=lambda one: not one.key)}
    schema.types = list(types.values())
    _assign(types, schema)
    roots: dict[tuple[str, str], Link] = {}
    for step in steps:
        _note(roots.setdefault((step.endpoint.path, step.asked.name), Link()), step.asked, step.seen)
    for link in (*roots.values(), *(link for own in schema.types for link in own.links.values())):
        link.alternatives = dict(sorted(link.alternatives.items(), key=lambda pair: not _shows_entities(pair[1].type)))
    _identify(steps, schema)
    return roots


def _object_type(traits: Traits, used: set[str]) -> ObjectType:
    """What no read shows, such as `{id, ok}` in a write's answer, is no entity."""
    read = [one for one in traits.objects if not one.step.writes] or traits.objects
    names = Counter(one.typename for one in read if one.typename and not traits.cluster.is_mixed)
    names = names or Counter(name for one in read for name in one.meets if not one.misses)
    names = names or Counter("".join(map(str.title, nouns_along(one.path))) for one in read)
    name = unused(min(names, key=lambda one: (-names[one], len(one), one)) or "Object", used, 200)
    return ObjectType(name, traits.key if traits.is_read else "", is_mixed=traits.cluster.is_mixed)


def _assign(types: Mapping[Cluster, ObjectType], schema: Schema) -> None:
    for cluster, own in types.items():
        for one in cluster.objects:
            one.type = own
            own.members.update((name, value) for name, value in one.members.items() if own.members.get(name) is None)
            for name, wrapping in one.global_ids.items():
                own.global_ids.setdefault((name, one.typename if own.is_mixed else ""), wrapping)
                schema.global_prefixes.add(wrapping.before)
            if one.frame:
                own.frame_typename = one.frame.typename or own.frame_typename or ""
            if one.typename:
                schema.typenames[one.path] = one.typename


def _note(link: Link, asked: Selected, seen: Seen) -> None:
    link.many |= type(seen) is list
    if asked.arguments:
        known, given = link.example, {name: value for name, value in asked.arguments.items() if value is not None}
        types, enums = {**asked.argument_types, **known.argument_types}, known.enums | asked.enums
        link.example = replace(known, arguments=combined(known.arguments, given), argument_types=types, enums=enums)
    for one in objects_in(seen):
        if one.typename and "" in link.alternatives:
            link.alternatives[one.typename] = link.alternatives.pop("")
            link.alternatives[one.typename].typename = one.typename
        same = (own for own in link.alternatives.values() if own.type is one.type and not one.typename)
        alternative = next(same, None) or link.alternatives.setdefault(
            one.typename, Alternative(one.type, one.typename)
        )
        alternative.unasked.update(dict.fromkeys(one.unasked))
        if one.unasked:
            alternative.always = set(one.unasked).intersection(alternative.always or one.unasked)
        alternative.meets |= one.meets
        alternative.misses |= one.misses
        for below, value in one.links:
            _note(one.type.links.setdefault(below.name, Link()), below, value)


def assign_known_types(seen: Seen, link: Link) -> None:
    """For a result that the schema was not learned from."""
    for one in objects_in(seen):
        alternative = link.alternatives.get(one.typename) or link.usual
        one.type = alternative.type if alternative else ObjectType(one.typename)
        for asked, below in one.links:
            assign_known_types(below, one.type.links.setdefault(asked.name, Link()))


def _shows_entities(own: ObjectType) -> bool:
    return bool(own.key) or any(one.type.key for link in own.links.values() for one in link.alternatives.values())


def _identify(steps: Sequence[Step], schema: Schema) -> None:
    """By the argument that asked for it, by what the same field of the same entity gave elsewhere, or by a text."""
    objects = [one for step in steps for one in all_objects(step.seen) if one.type.key]
    if all(is_scalar(one.key) for one in objects):
        return
    by_text = _keys_by_text(objects)
    given: dict[tuple[ObjectType, Json, str], set[Json]] = {}
    for one in (one for one in objects if is_scalar(one.key)):
        for asked, below in one.links:
            if type(below) is SeenObject and is_scalar(below.key):
                given.setdefault((one.type, one.key, asked.stored_name), set()).add(below.key)

    def visit(seen: Seen, asked: Selected, elsewhere: set[Json]) -> None:
        for one in objects_in(seen):
            if one.type.key and not is_scalar(one.key):
                named = set(_named_keys(schema.plain(asked.arguments), one.type)) if seen is one else set()
                holding = {by_text[text] for text in _texts(one) if text in by_text}
                for keys in (named, elsewhere if seen is one else set(), holding):
                    if len(keys) == 1:
                        one.members = {one.type.key: next(iter(keys)), **one.members}
                        break
            for below, value in one.links:
                visit(
                    value,
                    below,
                    given.get((one.type, one.key, below.stored_name), set()) if is_scalar(one.key) else set(),
                )

    for step in steps:
        visit(step.seen, step.asked, set())


def _texts(one: SeenObject) -> Iterator[tuple[ObjectType, str, str]]:
    return ((one.type, name, value) for name, value in one.members.items() if is_scalar(value))


def _keys_by_text(objects: Sequence[SeenObject]) -> dict[tuple[ObjectType, str, str], Json]:
    """Only for the members that no two entities share. A number needs many entities to show that."""
    holders: dict[tuple[ObjectType, str, str], set[Json]] = {}
    for one in (one for one in objects if is_scalar(one.key)):
        for text in _texts(one):
            holders.setdefault(text, set()).add(one.key)
    shared = {text[:2] for text, keys in holders.items() if len(keys) > 1}
    counts = Counter(text[:2] for text in holders)
    telling = (text for text in holders if text[:2] not in shared and (type(text[2]) is str or counts[text[:2]] >= 8))
    return {text: next(iter(holders[text])) for text in telling}


def _named_keys(arguments: Json, own: ObjectType) -> Iterator[Json]:
    for pointer, value in scalars(arguments, 3):
        if split(pointer)[-2:].count(own.key) and len(arguments) == 1:
            yield as_key(value, own.members.get(own.key))


def as_key(value: Json, like: Json) -> Json:
    """An id that is sent as a number may be answered as a text, and the other way round."""
    if type(like) is str and is_scalar(value):
        return as_text(value)
    return int(value) if type(like) is int and type(value) is str and value.isdecimal() and len(value) < 19 else value
