"""Which field of the entities ties a parent's sub-list to the parent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from stateview.learning.state.entity_sources import Source
from stateview.learning.state.identity import identity_rank
from stateview.learning.state.resource_paths import Shape, last_noun, resource_of
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.manifest.templates import Parameter
from stateview.model.relations import Relation
from stateview.model.types import KeyPart
from stateview.serving.entity_lookup import texts_at
from stateview.values.exact import Json, JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, join, resolve, scalars
from stateview.values.words import noun_of

_OBJECTS_JUDGED: Final = 30


class KnownEntities(NamedTuple):
    known: Sequence[JsonObject]
    """Entities of the type that other routes show."""
    identity: Sequence[Pointer]
    by_resource: Mapping[Shape, Sequence[Source]]


def narrowing(source: Source, around: KnownEntities) -> tuple[KeyPart, ...] | None:
    """A key part for each parameter that the entities hold. None unless they hold the last one."""
    parts = [_part(source, name, around) for name in source.scope]
    return tuple(filter(None, parts)) if not parts or parts[-1] else None


def _part(source: Source, name: str, around: KnownEntities) -> KeyPart | None:
    segments = source.tool.template.segments
    position = next(at for at, own in enumerate(segments) if isinstance(own, Parameter) and own.name == name)
    parent = resource_of(segments[: position + 1])[:-1]
    noun = last_noun(parent)
    for part, held in _ways(source, name, around.by_resource.get(parent, ())):
        fields = [own for own in _candidates(source, part, held, around) if (own,) != tuple(around.identity)]
        for field in sorted(fields, key=lambda own: (noun not in noun_of(own), identity_rank(own)))[:8]:
            found = replace(part, field=field)
            named_so = noun in noun_of(field) and not _leaves_out(source, found, held, around)
            if named_so or _is_no_accident(source, found, held, around):
                return found
    return None


def _ways(source: Source, name: str, parents: Sequence[Source]) -> Iterator[tuple[KeyPart, Mapping[str, str]]]:
    """How entities may hold a parent, and what they then hold for each path value: itself, a link, the parent's id."""
    given = {match.path_values[name]: match.path_values[name] for match, _ in source.shown}
    direct, indirect = KeyPart("path", name, ""), []
    for named_by, key, held in _parent_names(set(given), parents):
        # Types have no ids yet, so each goes by a tool's name.
        relation = Relation(source.tool.name, "", parents[0].tool.name, key)
        part = KeyPart("path", name, "", through=relation, parent_field=named_by)
        if key != named_by:
            indirect.append((part, held))
        elif not direct.through:
            direct = part
    yield direct, given
    yield replace(direct, linked=True), given
    yield from indirect


def _parent_names(given: set[str], parents: Sequence[Source]) -> Iterator[tuple[Pointer, Pointer, dict[str, str]]]:
    """A field of the parents that holds the given values, another of their fields, and its value for each."""
    objects = [item for parent in parents for _, shown in parent.shown for item in shown]
    named = (own for item in objects[:1] for own, _ in scalars(item, 2))
    fields = sorted(filter(sounds_like_identity, named), key=identity_rank)
    for named_by in fields[:8]:
        by_name = {as_text(value): item for item in objects if is_scalar(value := resolve(item, named_by))}
        for gives in dict.fromkeys((named_by, *fields[:2])) if given <= by_name.keys() else ():
            held = {value: resolve(by_name[value], gives) for value in given}
            if all(map(is_scalar, held.values())):
                yield named_by, gives, {own: as_text(held[own]) for own in held}


def _candidates(source: Source, part: KeyPart, held: Mapping[str, str], around: KnownEntities) -> list[Pointer]:
    """The fields in which every listed object holds the parent. Empty lists rule out none."""
    shown = [
        (held[match.path_values[part.name]], item)
        for match, objects in source.shown
        for item in objects[:_OBJECTS_JUDGED]
    ]
    examples = [item for _, item in shown[:1]] or around.known[:1]
    fields = dict.fromkeys(field for item in examples for field in _fields(item, 4))
    return [field for field in fields if all(value in texts_at(item, field, part.linked) for value, item in shown)]


def _fields(value: Json, depth: int, pointer: Pointer = "") -> Iterator[Pointer]:
    if type(value) is list:
        for item in value[:1]:
            yield from _fields(item, depth, pointer)
    elif type(value) is dict:
        for name in sorted(value) if depth else ():
            yield from _fields(value[name], depth - 1, join(pointer, name))
    elif is_scalar(value):
        yield pointer


def _leaves_out(source: Source, part: KeyPart, held: Mapping[str, str], around: KnownEntities) -> bool:
    """An empty sub-list, whose parent is nevertheless held by known entities."""
    filled = {match.path_values[part.name] for match, objects in source.shown if objects or match.call.query}
    empty = {held[value] for value in held.keys() - filled}
    return sum(not empty.isdisjoint(texts_at(item, part.field, part.linked)) for item in around.known) > 1


def _is_no_accident(source: Source, part: KeyPart, held: Mapping[str, str], around: KnownEntities) -> bool:
    """A field not named like the parent needs several entities, and must not hold the parent in unlisted ones."""
    listed: dict[str, set[tuple[Json, ...]]] = {}
    for match, objects in source.shown:
        names = (tuple(str(resolve(item, own)) for own in around.identity) for item in objects)
        listed.setdefault(held[match.path_values[part.name]], set()).update(names)
    count = sum(map(len, listed.values()))
    if count < (3 if all(map(str.isdigit, listed)) else 1):
        return False
    unlisted = sum(
        tuple(str(resolve(item, own)) for own in around.identity) not in listed[value]
        for item in around.known
        for value in texts_at(item, part.field, part.linked)
        if value in listed
    )
    return source.kind == "item" or not unlisted or count >= 10
