"""Explains each recorded expansion as a relation between the state's entities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.learning.responses.shaped_readings import ShapedReading
from stateview.learning.responses.shaping_roles import member_for, opened_members
from stateview.model.model import Model
from stateview.model.shaping import Relation
from stateview.model.state import Entity, State
from stateview.model.types import EntityType
from stateview.serving.entity_lookup import holders, texts_at
from stateview.serving.responses.field_selection import EVERY, FieldSelection, ShapingRequest
from stateview.serving.responses.relations import relatives
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject, as_text
from stateview.values.pointers import Pointer, leaves, replaced, resolve, split
from stateview.values.words import noun_of

_COMPARED: Final = 200


@dataclass(frozen=True, slots=True)
class _ExpandedValue:
    entity: Entity
    value: Json
    ordinal: int
    partial: bool
    """The call selected fields of the expansion, or expanded it further."""

    @property
    def copies(self) -> list[Json]:
        return self.value if type(self.value) is list else [] if self.value in (None, ABSENT) else [self.value]


@dataclass(slots=True)
class Expansion:
    type_id: str
    name: str
    member: Pointer
    examples: list[_ExpandedValue] = field(default_factory=list)
    starred: bool = False

    @property
    def many(self) -> bool:
        return any(type(example.value) is list for example in self.examples)


def gather(asked: Sequence[tuple[ShapedReading, ShapingRequest]]) -> list[Expansion]:
    """Those with one relative come first, since a list of children may be their reverse."""
    found: dict[tuple[str, str], Expansion] = {}
    for sample, request in asked:
        for name, member, selection, starred in _expanded(sample, request.own):
            expansion = found.setdefault((sample.type_id, noun_of(name)), Expansion(sample.type_id, name, member))
            expansion.starred |= starred
            partial = bool(selection.expanded) or not (selection.selected.keys() <= {EVERY})
            expansion.examples += [
                _ExpandedValue(entity, resolve(shown, member), sample.reading.record.ordinal, partial)
                for entity, shown in zip(sample.entities, sample.objects, strict=True)
            ]
    return sorted(found.values(), key=lambda expansion: (expansion.many, -len(expansion.examples)))


def _expanded(sample: ShapedReading, selection: FieldSelection) -> Iterator[tuple[str, Pointer, FieldSelection, bool]]:
    asked = {name: inner for name, inner in selection.selected.items() if inner} | selection.expanded
    members = {name: member_for(name, sample) for name in asked if name != EVERY}
    placed = [member for member in members.values() if member]
    others = [one for one in opened_members(sample) if not any(f"{it}/".startswith(f"{one}/") for it in placed)]
    lost = [name for name, member in members.items() if member is None and name in selection.expanded]
    if len(lost) == len(others) == 1 and EVERY not in asked:
        members[lost[0]] = others[0]
    for name, member in members.items():
        if member and sample.certain:
            yield asked[name].source or name, member, asked[name], False
    for member in others if EVERY in asked and sample.certain else ():
        yield split(member)[-1], member, asked[EVERY], True


def explain(model: Model, expansion: Expansion, implied: Sequence[Relation]) -> tuple[Relation, State]:
    """By a field of either side if one gives every example. Otherwise the state keeps what the examples showed."""
    state, examples = model.initial, expansion.examples[:_COMPARED]
    target = _type_of_copies(model, examples)
    for candidate in (*implied, *(_joins(model, expansion, target) if target else ())):
        if all(_gives(candidate, example, state) for example in examples):
            return _as_seen(candidate, expansion), state
    if any(split(expansion.member)[0] in example.entity.fields for example in examples):
        return _as_seen(_by_recorded_copies(expansion), expansion), state
    held = Relation(expansion.name, expansion.member, held=expansion.member)
    if target:
        linked = replace(held, field=held.field + target.key[0], target_type=target.id, target_field=target.key[0])
        kept = _keeping(state, expansion)
        now = (replace(one, entity=kept.get(one.entity.collection, one.entity.id) or one.entity) for one in examples)
        held = linked if all(_gives(linked, example, kept) for example in now) else held
    return _as_seen(held, expansion), _keeping(state, expansion)


def _type_of_copies(model: Model, examples: Sequence[_ExpandedValue]) -> EntityType | None:
    copy = next((copy for example in examples for copy in example.copies if type(copy) is dict), None)
    for kind in model.types.values() if copy and len(copy) > 1 else ():
        keys = texts_at(copy, kind.key[0]) if len(kind.key) == 1 else []
        if any(_agrees(copy, entity) for key in keys for entity in holders(model.initial, kind.id, kind.key[0], key)):
            return kind
    return None


def _agrees(copy: Json, entity: Entity) -> bool:
    """Members that the entity lacks, or has in another form, may be expansions of its own."""
    if type(copy) is not dict:
        return False
    shared = [name for name, value in copy.items() if name in entity.fields and type(value) not in (dict, list)]
    if not shared:
        return any(same(value, entity.fields.get(name, ABSENT)) for name, value in copy.items())
    needed = min(len(copy), 2) - any(type(value) is dict for value in copy.values())
    return len(shared) >= needed and all(same(copy[name], entity.fields[name]) for name in shared)


def _gives(relation: Relation, example: _ExpandedValue, state: State) -> bool:
    found, copies = relatives(relation, example.entity, state), example.copies
    return len(found) == len(copies) and all(map(_agrees, copies, found))


def _joins(model: Model, expansion: Expansion, target: EntityType) -> Iterator[Relation]:
    """A field of the entity that holds the target's key, or a field of the target that holds the entity's."""
    example = next(one for one in expansion.examples if one.copies and type(one.copies[0]) is dict)
    entity, (target_key,), own_key = example.entity, target.key, model.types[expansion.type_id].key[0]
    for key in texts_at(example.copies[0], target_key):
        for pointer in _holding(entity.fields, key, expansion.name):
            if pointer != own_key:
                yield Relation(expansion.name, pointer, None, target.id, target_key)
        for relative in holders(model.initial, target.id, target_key, key):
            for pointer in _holding(relative.fields, as_text(resolve(entity.fields, own_key)), ""):
                if pointer != target_key and _all_hold(model.initial, target.id, pointer):
                    yield Relation(expansion.name, own_key, None, target.id, pointer)


def _holding(fields: JsonObject, text: str, name: str) -> list[Pointer]:
    """Those named like the relation first."""
    pointers = sorted(pointer for pointer, _ in leaves(fields) if text in texts_at(fields, pointer))
    return sorted(pointers, key=lambda pointer: noun_of(name) not in noun_of(pointer))


def _all_hold(state: State, type_id: str, pointer: Pointer) -> bool:
    return all(split(pointer)[0] in entity.fields for entity in state.entities(type_id))


def _as_seen(relation: Relation, expansion: Expansion) -> Relation:
    whole = [copy for one in expansion.examples if not one.partial for copy in one.copies if type(copy) is dict]
    members = tuple(dict.fromkeys(name for copy in whole[:_COMPARED] for name in copy)) if whole else None
    usual: Json = [] if expansion.many else None
    nothing = next((example.value for example in expansion.examples if not example.copies), usual)
    return replace(
        relation,
        name=expansion.name,
        member=expansion.member,
        many=expansion.many,
        members=members,
        nothing=nothing,
        partial=relation.target_type is None and any(example.partial for example in expansion.examples),
        starred=expansion.starred,
    )


def _by_recorded_copies(expansion: Expansion) -> Relation:
    """The member names entities that the state does not hold, and the expansion put them in its place."""
    copies: dict[str, Json] = {}
    for example in sorted(expansion.examples, key=lambda one: not one.partial):
        keys = texts_at(example.entity.fields, expansion.member)
        copies.update(zip(keys, example.copies, strict=False))
    return Relation(expansion.name, expansion.member, copies=copies)


def _keeping(state: State, expansion: Expansion) -> State:
    """The examples become fields that no plain view shows, so that filters and writes can reach them."""
    changed: dict[str, dict[str, Entity]] = {}
    for example in sorted(expansion.examples, key=lambda one: not one.partial):
        entity = state.get(example.entity.collection, example.entity.id) or example.entity
        fields = replaced(entity.fields, expansion.member, None if example.value is ABSENT else example.value)
        sources: Mapping[str, int | None] = {**entity.field_sources, split(expansion.member)[0]: example.ordinal}
        changed.setdefault(entity.collection, {})[entity.id] = replace(entity, fields=fields, field_sources=sources)
    for path, entities in changed.items():
        collection = state.collections[path]
        state = state.with_collection(replace(collection, entities={**collection.entities, **entities}))
    return state
