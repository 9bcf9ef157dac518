"""Explains each recorded expansion as a relation between the state's entities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.learning.responses.purposes import member_for, opened_members
from stateview.learning.responses.samples import Sample
from stateview.manifest.words import noun_of
from stateview.model.model import Model
from stateview.model.shaping import Relation
from stateview.model.state import Entity, State
from stateview.model.types import EntityType
from stateview.serving.locating import holders, texts_at
from stateview.serving.responses.relations import relatives
from stateview.serving.responses.wishes import EVERY, Wish, Wishes
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject, as_text
from stateview.values.pointers import Pointer, leaves, replaced, resolve, split

_COMPARED: Final = 200


@dataclass(frozen=True, slots=True)
class _Sighting:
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
    sightings: list[_Sighting] = field(default_factory=list)
    starred: bool = False

    @property
    def many(self) -> bool:
        return any(type(sighting.value) is list for sighting in self.sightings)


def gather(asked: Sequence[tuple[Sample, Wishes]]) -> list[Expansion]:
    """Those with one relative come first, since a list of children may be their reverse."""
    found: dict[tuple[str, str], Expansion] = {}
    for sample, wishes in asked:
        for name, member, wish, starred in _expanded(sample, wishes.own):
            expansion = found.setdefault((sample.type_id, noun_of(name)), Expansion(sample.type_id, name, member))
            expansion.starred |= starred
            partial = bool(wish.expanded) or not (wish.selected.keys() <= {EVERY})
            expansion.sightings += [
                _Sighting(entity, resolve(shown, member), sample.reading.record.ordinal, partial)
                for entity, shown in zip(sample.entities, sample.objects, strict=True)
            ]
    return sorted(found.values(), key=lambda expansion: (expansion.many, -len(expansion.sightings)))


def _expanded(sample: Sample, wish: Wish) -> Iterator[tuple[str, Pointer, Wish, bool]]:
    asked = {name: inner for name, inner in wish.selected.items() if inner} | wish.expanded
    members = {name: member_for(name, sample) for name in asked if name != EVERY}
    placed = [member for member in members.values() if member]
    others = [one for one in opened_members(sample) if not any(f"{it}/".startswith(f"{one}/") for it in placed)]
    lost = [name for name, member in members.items() if member is None and name in wish.expanded]
    if len(lost) == len(others) == 1 and EVERY not in asked:
        members[lost[0]] = others[0]
    for name, member in members.items():
        if member and sample.certain:
            yield asked[name].source or name, member, asked[name], False
    for member in others if EVERY in asked and sample.certain else ():
        yield split(member)[-1], member, asked[EVERY], True


def explain(model: Model, expansion: Expansion, implied: Sequence[Relation]) -> tuple[Relation, State]:
    """By a field of either side if one gives every sighting. Otherwise the state keeps what the sightings showed."""
    state, sightings = model.initial, expansion.sightings[:_COMPARED]
    target = _type_of_copies(model, sightings)
    for candidate in (*implied, *(_joins(model, expansion, target) if target else ())):
        if all(_gives(candidate, sighting, state) for sighting in sightings):
            return _as_seen(candidate, expansion), state
    if any(split(expansion.member)[0] in sighting.entity.fields for sighting in sightings):
        return _as_seen(_by_recorded_copies(expansion), expansion), state
    held = Relation(expansion.name, expansion.member, held=expansion.member)
    if target:
        linked = replace(held, field=held.field + target.key[0], target_type=target.id, target_field=target.key[0])
        kept = _keeping(state, expansion)
        now = (replace(one, entity=kept.get(one.entity.collection, one.entity.id) or one.entity) for one in sightings)
        held = linked if all(_gives(linked, sighting, kept) for sighting in now) else held
    return _as_seen(held, expansion), _keeping(state, expansion)


def _type_of_copies(model: Model, sightings: Sequence[_Sighting]) -> EntityType | None:
    copy = next((copy for sighting in sightings for copy in sighting.copies if type(copy) is dict), None)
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
    return len(shared) >= min(len(copy), 2) - any(type(value) is dict for value in copy.values()) and all(
        same(copy[name], entity.fields[name]) for name in shared
    )


def _gives(relation: Relation, sighting: _Sighting, state: State) -> bool:
    found, copies = relatives(relation, sighting.entity, state), sighting.copies
    return len(found) == len(copies) and all(map(_agrees, copies, found))


def _joins(model: Model, expansion: Expansion, target: EntityType) -> Iterator[Relation]:
    """A field of the entity that holds the target's key, or a field of the target that holds the entity's."""
    sighting = next(one for one in expansion.sightings if one.copies and type(one.copies[0]) is dict)
    entity, (target_key,), own_key = sighting.entity, target.key, model.types[expansion.type_id].key[0]
    for key in texts_at(sighting.copies[0], target_key):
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
    whole = [copy for one in expansion.sightings if not one.partial for copy in one.copies if type(copy) is dict]
    members = tuple(dict.fromkeys(name for copy in whole[:_COMPARED] for name in copy)) if whole else None
    usual: Json = [] if expansion.many else None
    nothing = next((sighting.value for sighting in expansion.sightings if not sighting.copies), usual)
    return replace(
        relation,
        name=expansion.name,
        member=expansion.member,
        many=expansion.many,
        members=members,
        nothing=nothing,
        partial=relation.target_type is None and any(sighting.partial for sighting in expansion.sightings),
        starred=expansion.starred,
    )


def _by_recorded_copies(expansion: Expansion) -> Relation:
    """The member names entities that the state does not hold, and the expansion put them in its place."""
    copies: dict[str, Json] = {}
    for sighting in sorted(expansion.sightings, key=lambda one: not one.partial):
        keys = texts_at(sighting.entity.fields, expansion.member)
        copies.update(zip(keys, sighting.copies, strict=False))
    return Relation(expansion.name, expansion.member, copies=copies)


def _keeping(state: State, expansion: Expansion) -> State:
    """The sightings become fields that no plain view shows, so that filters and writes can reach them."""
    changed: dict[str, dict[str, Entity]] = {}
    for sighting in sorted(expansion.sightings, key=lambda one: not one.partial):
        entity = state.get(sighting.entity.collection, sighting.entity.id) or sighting.entity
        fields = replaced(entity.fields, expansion.member, None if sighting.value is ABSENT else sighting.value)
        sources: Mapping[str, int | None] = {**entity.field_sources, split(expansion.member)[0]: sighting.ordinal}
        changed.setdefault(entity.collection, {})[entity.id] = replace(entity, fields=fields, field_sources=sources)
    for path, entities in changed.items():
        collection = state.collections[path]
        state = state.with_collection(replace(collection, entities={**collection.entities, **entities}))
    return state
