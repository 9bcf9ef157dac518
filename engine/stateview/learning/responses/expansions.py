"""Explains each recorded expansion as a relation between the state's entities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.learning.copies import is_copy
from stateview.learning.responses.shaped_readings import ShapedReading
from stateview.learning.responses.shaping_roles import member_for, opened_members
from stateview.model.model import Model
from stateview.model.relations import Relation
from stateview.model.shaping import Expansion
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
class RecordedExpansion:
    type_id: str
    name: str
    member: Pointer
    examples: list[_ExpandedValue] = field(default_factory=list)
    starred: bool = False
    is_named: bool = False
    """The plain form has the member too. Otherwise the state may hold it only because another route shows it."""

    @property
    def many(self) -> bool:
        return any(type(example.value) is list for example in self.examples)


def gather(asked: Sequence[tuple[ShapedReading, ShapingRequest]]) -> list[RecordedExpansion]:
    """Those with one relative come first, since a list of children may be their reverse."""
    found: dict[tuple[str, str], RecordedExpansion] = {}
    for sample, request in asked:
        for name, member, selection, starred in _expanded(sample, request.own):
            recorded = found.setdefault(
                (sample.type_id, noun_of(name)), RecordedExpansion(sample.type_id, name, member)
            )
            recorded.starred |= starred
            recorded.is_named |= split(member)[0] in sample.plan.fields
            partial = bool(selection.expanded) or not (selection.selected.keys() <= {EVERY})
            recorded.examples += [
                _ExpandedValue(entity, resolve(shown, member), sample.reading.record.ordinal, partial)
                for entity, shown in zip(sample.entities, sample.objects, strict=True)
            ]
    return sorted(found.values(), key=lambda recorded: (recorded.many, -len(recorded.examples)))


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


def explain(model: Model, recorded: RecordedExpansion, implied: Sequence[Expansion]) -> tuple[Expansion, State]:
    """By a field of either side if one gives every example. Otherwise the state keeps what the examples showed."""
    state, examples = model.initial, recorded.examples[:_COMPARED]
    target = _type_of_copies(model, examples)
    for candidate in (*implied, *(_joins(model, recorded, target) if target else ())):
        if all(_gives(candidate, example, state) for example in examples):
            return _as_seen(candidate, recorded), state
    if recorded.is_named and any(split(recorded.member)[0] in example.entity.fields for example in examples):
        return _as_seen(_by_recorded_copies(recorded), recorded), state
    held = Expansion(recorded.name, member=recorded.member, held=recorded.member)
    if target:
        linked = replace(
            held, relation=Relation(recorded.type_id, recorded.member, target.id, target.key[0], embedded=True)
        )
        kept = _keeping(model, recorded)
        now = (replace(one, entity=kept.get(one.entity.collection, one.entity.id) or one.entity) for one in examples)
        held = linked if all(_gives(linked, example, kept) for example in now) else held
    return _as_seen(held, recorded), _keeping(model, recorded)


def _type_of_copies(model: Model, examples: Sequence[_ExpandedValue]) -> EntityType | None:
    copy = next((copy for example in examples for copy in example.copies if type(copy) is dict), None)
    if copy is None:
        return None
    for kind in model.types.values():
        keys = texts_at(copy, kind.key[0]) if len(kind.key) == 1 else []
        named = (entity for key in keys for entity in holders(model.initial, kind.id, kind.key[0], key))
        if any(is_copy(copy, entity.fields, kind.key) for entity in named):
            return kind
    return None


def _is_served_as(copy: Json, entity: Entity) -> bool:
    """The values are equal. Members that the entity lacks, or has in another form, may be expansions."""
    if type(copy) is not dict:
        return False
    shared = [name for name, value in copy.items() if name in entity.fields and type(value) not in (dict, list)]
    if not shared:
        return any(same(value, entity.fields.get(name, ABSENT)) for name, value in copy.items())
    needed = min(len(copy), 2) - any(type(value) is dict for value in copy.values())
    return len(shared) >= needed and all(same(copy[name], entity.fields[name]) for name in shared)


def _gives(expansion: Expansion, example: _ExpandedValue, state: State) -> bool:
    found, copies = relatives(expansion, example.entity, state), example.copies
    return len(found) == len(copies) and all(map(_is_served_as, copies, found))


def _joins(model: Model, recorded: RecordedExpansion, target: EntityType) -> Iterator[Expansion]:
    """A field of the entity that holds the target's key, or a field of the target that holds the entity's."""
    example = next(one for one in recorded.examples if one.copies and type(one.copies[0]) is dict)
    entity, (target_key,), own_key = example.entity, target.key, model.types[recorded.type_id].key[0]
    for key in texts_at(example.copies[0], target_key):
        for pointer in _holding(entity.fields, key, recorded.name):
            if pointer != own_key:
                yield Expansion(recorded.name, Relation(entity.type_id, pointer, target.id, target_key))
        for relative in holders(model.initial, target.id, target_key, key):
            for pointer in _holding(relative.fields, as_text(resolve(entity.fields, own_key)), ""):
                if pointer != target_key and _all_hold(model.initial, target.id, pointer):
                    yield Expansion(
                        recorded.name, Relation(target.id, pointer, entity.type_id, own_key), to_children=True
                    )


def _holding(fields: JsonObject, text: str, name: str) -> list[Pointer]:
    """Those named like the relation first."""
    pointers = sorted(pointer for pointer, _ in leaves(fields) if text in texts_at(fields, pointer))
    return sorted(pointers, key=lambda pointer: noun_of(name) not in noun_of(pointer))


def _all_hold(state: State, type_id: str, pointer: Pointer) -> bool:
    return all(split(pointer)[0] in entity.fields for entity in state.entities(type_id))


def _as_seen(expansion: Expansion, recorded: RecordedExpansion) -> Expansion:
    whole = [copy for one in recorded.examples if not one.partial for copy in one.copies if type(copy) is dict]
    members = tuple(dict.fromkeys(name for copy in whole[:_COMPARED] for name in copy)) if whole else None
    usual: Json = [] if recorded.many else None
    nothing = next((example.value for example in recorded.examples if not example.copies), usual)
    return replace(
        expansion,
        name=recorded.name,
        member=recorded.member,
        many=recorded.many,
        members=members,
        nothing=nothing,
        partial=expansion.target_type is None and any(example.partial for example in recorded.examples),
        starred=recorded.starred,
    )


def _by_recorded_copies(recorded: RecordedExpansion) -> Expansion:
    """The member names entities that the state does not hold, and the expansion put them in its place."""
    copies: dict[str, Json] = {}
    for example in sorted(recorded.examples, key=lambda one: not one.partial):
        keys = texts_at(example.entity.fields, recorded.member)
        copies.update(zip(keys, example.copies, strict=False))
    return Expansion(recorded.name, member=recorded.member, copies=copies)


def _keeping(model: Model, recorded: RecordedExpansion) -> State:
    """The examples become fields that no plain view shows, so that filters and writes can reach them."""
    state, name = model.initial, split(recorded.member)[0]
    showing = [view.tool for view in model.views_of(recorded.type_id) if name in view.fields]
    changed: dict[str, dict[str, Entity]] = {}
    for example in sorted(recorded.examples, key=lambda one: not one.partial):
        entity = state.get(example.entity.collection, example.entity.id) or example.entity
        fields = replaced(entity.fields, recorded.member, None if example.value is ABSENT else example.value)
        sources: Mapping[str, int | None] = {**entity.field_sources, split(recorded.member)[0]: example.ordinal}
        own = {
            tool: {name: entity.fields[name], **entity.view_fields.get(tool, {})}
            for tool in showing
            if name in entity.fields
        }
        kept = replace(entity, fields=fields, field_sources=sources, view_fields={**entity.view_fields, **own})
        changed.setdefault(entity.collection, {})[entity.id] = kept
    for path, entities in changed.items():
        collection = state.collections[path]
        state = state.with_collection(replace(collection, entities={**collection.entities, **entities}))
    return state
