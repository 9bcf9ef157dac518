"""Finds the relations between types: by fields that name or copy entities, by sub-lists, and by nested paths."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.copies import is_copy
from stateview.learning.state.identity import SELF_LINKS, identity_rank
from stateview.learning.state.initial_state import Extracted
from stateview.learning.state.resource_paths import shape_of
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.manifest.tools import Manifest
from stateview.model.relations import Relation, Upkeep
from stateview.model.state import Entity, State
from stateview.model.types import EntityType, Route
from stateview.serving.entity_lookup import holders
from stateview.values.exact import Json, JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, dotted, join, last_name, resolve, scalars, split
from stateview.values.sampling import spread
from stateview.values.words import KEY_WORDS, noun_of

_SAMPLED: Final = 60
_INDEXED: Final = 200
_DEEPEST: Final = 4
_RIVALS: Final = 6
_NO_NOUN: Final = KEY_WORDS | {"url", "data", "href"}
_PEOPLE: Final = ("user", "person", "member", "account", "employee")
_ROLES: Final = frozenset(
    {"author", "owner", "assignee", "creator", "reporter", "reviewer", "manager", "by", "to", "sender", "recipient"}
)


@dataclass(frozen=True, eq=False)
class _TargetType:
    type: EntityType
    noun: str
    sample: Sequence[Entity]
    handles: tuple[Pointer, ...]
    """The fields by which others may name its entities, the likeliest first."""
    complete: bool


def with_relations(
    extracted: Sequence[Extracted], state: State, manifest: Manifest, declared: Iterable[Relation]
) -> dict[str, EntityType]:
    """The types, each with the relations in which it is the child."""
    entities: dict[str, list[Entity]] = {own.type.id: [] for own in extracted}
    for collection in state.collections.values():
        entities[collection.type_id] += collection.entities.values()
    incomplete = {collection.type_id for collection in state.collections.values() if not collection.complete}
    targets = [
        _target(own.type, own.found.type_group.noun, entities[own.type.id], own.type.id not in incomplete)
        for own in extracted
    ]
    finder = _ReferenceFinder(targets, state)
    routes = [route for own in extracted for route in own.found.routes.values()]
    by_fields = [*declared, *(relation for target in targets for relation in finder.references(target))]
    found: dict[str, dict[Hashable, Relation]] = {type_id: {} for type_id in entities}
    for relation in (*by_fields, *_of_sub_lists(routes, by_fields), *_by_paths(routes, manifest)):
        found[relation.child].setdefault(relation.field or (relation.parent, relation.key), relation)
    return {own.type.id: replace(own.type, relations=tuple(found[own.type.id].values())) for own in extracted}


def _of_sub_lists(routes: Sequence[Route], known: Sequence[Relation]) -> Iterator[Relation]:
    """`/authors/12/books` shows that `writer` names an author, though neither its name nor its numbers tell."""
    for route in routes:
        taken = [relation.field for relation in known if relation.child == route.type_id]
        for part in route.key:
            plain = not part.linked and len(split(part.field)) == 1 and part.field not in taken
            if part.through and part.through.parent and plain:
                evidence = next(own for own in route.evidence if (own.rule, own.pointer) == ("sub-list", part.field))
                yield replace(part.through, evidence=evidence)


def _by_paths(routes: Sequence[Route], manifest: Manifest) -> Iterator[Relation]:
    """`/issues/{number}/comments` stand under the issue."""
    collections = [(route, shape_of(route.collection.segments)) for route in routes if route.collection]
    for parent, home in collections:
        item = shape_of(manifest.tools[parent.tool].template.segments)
        if parent.kind != "item" or home != item[:-1]:
            continue
        for child, below in collections:
            if len(below) > len(item) and below[: len(item)] == item:
                sentence = f"Its collections stand under the entities of {parent.type_id}."
                evidence = Evidence("nested-path", sentence, manifest.tools[child.tool].ordinals[:3])
                key, upkeep = parent.key[-1].field, Upkeep(on_delete="cascade")
                yield Relation(child.type_id, "", parent.type_id, key, evidence=evidence, upkeep=upkeep)


def _target(entity_type: EntityType, noun: str, entities: Sequence[Entity], complete: bool) -> _TargetType:
    sample = spread(entities, _INDEXED, dense_start=True)
    named = (own for own, _ in scalars(sample[0].fields, 3)) if sample else ()
    fields = [own for own in named if own in SELF_LINKS or (own.count("/") == 1 and sounds_like_identity(own))]
    unique = [own for own in fields if len({str(resolve(entity.fields, own)) for entity in sample}) == len(sample)]
    own = [field for field in unique if _noun_in(field) in ("", noun, "name", "login", "self", "link", "document")]
    key = entity_type.key if len(entity_type.key) == 1 else ()
    handles = sorted({*key, *own}, key=lambda field: (field not in key, identity_rank(field)))
    return _TargetType(entity_type, noun, sample, tuple(handles[:5]), complete)


def _noun_in(field: Pointer) -> str:
    """`authorId`, `author_ids` and `relationships.author.data` all speak of `author`."""
    for name in reversed(split(field)):
        if words := [word for word in noun_of(name).split("_") if word not in _NO_NOUN]:
            return "_".join(words)
    return ""


class _ReferenceFinder:
    def __init__(self, targets: Sequence[_TargetType], state: State) -> None:
        self._state = state
        self._by_noun: dict[str, list[_TargetType]] = {}
        self._by_text: dict[str, dict[_TargetType, None]] = {}
        for target in targets:
            for noun in dict.fromkeys((target.noun, target.noun.rpartition("_")[2])):
                self._by_noun.setdefault(noun, []).append(target)
            for entity in target.sample:
                for value in (*entity.fields.values(), *(resolve(entity.fields, own) for own in target.handles)):
                    if type(value) is str and not value.isdigit():
                        self._by_text.setdefault(value, {})[target] = None

    def references(self, own: _TargetType) -> Iterator[Relation]:
        sample = spread(own.sample, _SAMPLED, dense_start=True)
        cited = tuple(dict.fromkeys(entity.source for entity in sample[:4] if entity.source is not None))
        return self._within(own, [entity.fields for entity in sample], "", cited)

    def _within(
        self, own: _TargetType, objects: Sequence[JsonObject], pointer: Pointer, cited: tuple[int, ...]
    ) -> Iterator[Relation]:
        for name in sorted(frozenset().union(*objects))[:200]:
            field = join(pointer, name)
            held = [item[name] for item in objects if item.get(name) not in (None, "", 0)]
            many = any(type(value) is list for value in held)
            values = [item for value in held for item in (value[:5] if type(value) is list else (value,))]
            copies = [value for value in values if type(value) is dict]
            if field in own.handles or not values:
                continue
            found = self._copied(own, field, copies) if copies else self._named(own, field, values)
            if found:
                target, handle = found
                verb = "holds copies of" if copies else "names"
                sentence = f"`{dotted(field)}` {verb} {target.type.name} by their `{dotted(handle)}`."
                evidence = Evidence("reference", sentence, cited, field)
                yield Relation(own.type.id, field, target.type.id, handle, bool(copies), many, evidence)
            elif copies and not many and len(split(field)) < _DEEPEST:
                yield from self._within(own, copies, field, cited)

    def _called(self, own: _TargetType, noun: str) -> list[_TargetType]:
        """The types that a field's name suggests."""
        last = noun.rpartition("_")[2]
        found = [*self._by_noun.get(noun, ()), *self._by_noun.get(last, ())]
        if last == "parent":
            found.append(own)
        if not found and last in _ROLES:
            found += [target for people in _PEOPLE for target in self._by_noun.get(people, ())]
        return found[:_RIVALS]

    def _holding(self, values: Sequence[Json]) -> list[_TargetType]:
        sharing = (self._by_text.get(value, {}) for value in values if type(value) is str)
        return list(dict.fromkeys(target for own in sharing if len(own) <= _RIVALS for target in own))[:_RIVALS]

    def _named(self, own: _TargetType, field: Pointer, values: Sequence[Json]) -> tuple[_TargetType, Pointer] | None:
        """Numbers need a name that suggests the type, since `rating` is always among the ids. Long ids do not."""
        if not all(map(is_scalar, values)):
            return None
        texts = list(dict.fromkeys(map(as_text, values)))[:20]
        called = [] if "count" in noun_of(last_name(field)) else self._called(own, _noun_in(field))
        for target in dict.fromkeys((*called, *self._holding(values[:20]))):
            for handle in target.handles:
                found = sum(bool(holders(self._state, target.type.id, handle, text)) for text in texts)
                if target in called and found and (found * 5 >= len(texts) * 4 or not target.complete):
                    return target, handle
                telling = handle in (*target.type.key, *SELF_LINKS) and (len(texts) > 2 or len(texts[0]) > 11)
                if telling and found == len(texts) and not (target is own and len(texts) == min(len(values), 20)):
                    return target, handle
        return None

    def _copied(
        self, own: _TargetType, field: Pointer, copies: Sequence[JsonObject]
    ) -> tuple[_TargetType, Pointer] | None:
        """`{"id": 3, "name": "Ada"}` copies the entity that has both. A bare `{"id": 3}` needs a fitting name."""
        copies = copies[:10]
        kinds = [noun_of(kind) for name in ("type", "__type", "className") if type(kind := copies[0].get(name)) is str]
        called = [target for noun in (*kinds, _noun_in(field)) for target in self._called(own, noun)]
        texts = [value for copy in copies[:3] for _, value in sorted(scalars(copy, 1))]
        for target in dict.fromkeys((*called, *self._holding(texts))):
            for handle in (own for own in target.handles if is_scalar(resolve(copies[0], own))):
                held = (
                    holders(self._state, target.type.id, handle, as_text(resolve(copy, handle)))
                    for copy in copies
                    if is_scalar(resolve(copy, handle))
                )
                pairs = [(copy, found[0].fields) for copy, found in zip(copies, held, strict=False) if found]
                verdicts = [is_copy(copy, original, (handle,)) for copy, original in pairs]
                if pairs and verdicts.count(False) * 4 <= len(pairs) and (target in called or all(verdicts)):
                    return target, handle
        return None
