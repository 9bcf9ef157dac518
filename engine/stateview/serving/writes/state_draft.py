"""A state in the making, with the list of what changed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import gt, lt

from stateview.basis.evidence import Doubt
from stateview.model.state import Collection, Document, Entity, Job, State
from stateview.model.writes import Position
from stateview.serving.answers import Change
from stateview.serving.summaries import carry_summaries, summary
from stateview.values.equality import same
from stateview.values.exact import ABSENT, JsonObject
from stateview.values.pointers import resolve
from stateview.values.scalars import Number, order_key


def changed_members(before: JsonObject, after: JsonObject) -> list[str]:
    return [name for name in {**before, **after} if not same(before.get(name, ABSENT), after.get(name, ABSENT))]


def rewritten(entity: Entity, fields: JsonObject) -> Entity:
    """The entity with new fields. What a view showed otherwise of a changed field no longer holds."""
    changed = changed_members(entity.fields, fields)
    views = {
        tool: {name: value for name, value in own.items() if name not in changed}
        for tool, own in entity.view_fields.items()
    }
    sources = {**entity.field_sources, **dict.fromkeys(changed)}
    return replace(entity, fields=fields, view_fields=views, field_sources=sources)


class Draft:
    """Each step makes a new state, so the one that it began with is never touched."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._changes: dict[tuple[str, str], Change] = {}

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(self._changes.values())

    def held(self, collection: str, entity_id: str) -> Entity | None:
        found = self.state.collections.get(collection)
        return found.entities.get(entity_id) or found.unlisted.get(entity_id) if found else None

    def put(self, before: Entity | None, after: Entity, position: Position) -> None:
        """Stores a new or changed entity, whose id may have changed too."""
        held = self.state.collections.get(after.collection) or Collection(after.type_id, after.collection, {})
        old_id = before.id if before else after.id
        unlisted = _without(held.unlisted, old_id)
        if before and old_id in held.unlisted and position.kind == "same":
            self._store(replace(held, unlisted={**unlisted, after.id: after}))
        else:
            written = replace(held, entities=_placed(held, old_id, after, position), unlisted=unlisted)
            if after.id == old_id:
                carry_summaries(held, written, held.entities.get(old_id), after)
            self._store(written)
        self._note(before, after)

    def unlist(self, before: Entity, after: Entity) -> None:
        held = self.state.collections[before.collection]
        unlisted = {**_without(held.unlisted, before.id), after.id: after}
        self._store(replace(held, entities=_without(held.entities, before.id), unlisted=unlisted))
        self._note(before, after)

    def update(self, pairs: Sequence[tuple[Entity, Entity | None]]) -> None:
        """Replaces each entity where it stands, or with None removes it. A collection is copied once."""
        copies: dict[str, tuple[dict[str, Entity], dict[str, Entity]]] = {}
        for before, after in pairs:
            held = self.state.collections[before.collection]
            if held.path not in copies:
                copies[held.path] = dict(held.entities), dict(held.unlisted)
            members = copies[held.path][before.id in held.unlisted]
            if after is None:
                members.pop(before.id, None)
            else:
                members[before.id] = after
            self._note(before, after)
        for path, (entities, unlisted) in copies.items():
            self._store(replace(self.state.collections[path], entities=entities, unlisted=unlisted))

    def put_document(self, before: Document, after: Document) -> None:
        self.state = self.state.with_document(after)
        self._changes[after.path, ""] = Change("document", None, after.path, after.tool, before.value, after.value)

    def leave_doubts(self, doubts: Iterable[tuple[str, Doubt]]) -> None:
        for type_id, doubt in doubts:
            left = self.state.doubts.get(type_id, ())
            if doubt not in left:
                self.state = replace(self.state, doubts={**self.state.doubts, type_id: (*left, doubt)})

    def follow(self, entity: Entity, job: Job | None) -> None:
        """With None, the entity no longer moves on by itself."""
        address = entity.collection, entity.id
        if job or address in self.state.jobs:
            others = {one: own for one, own in self.state.jobs.items() if one != address}
            self.state = replace(self.state, jobs={**others, address: job} if job else others)

    def draw(self, serials: Mapping[str, int]) -> None:
        if serials:
            self.state = replace(self.state, sequences={**self.state.sequences, **serials})

    def _store(self, collection: Collection) -> None:
        self.state = self.state.with_collection(collection)

    def _note(self, before: Entity | None, after: Entity | None) -> None:
        entity = after or before
        assert entity
        earlier = self._changes.get((entity.collection, entity.id))
        old = earlier.before if earlier else before.fields if before else ABSENT
        new = after.fields if after else ABSENT
        self._changes[entity.collection, entity.id] = Change(
            "created" if old is ABSENT else "deleted" if new is ABSENT else "updated",
            entity.type_id,
            entity.collection,
            entity.id,
            old,
            new,
        )


def _without(entities: Mapping[str, Entity], entity_id: str) -> dict[str, Entity]:
    kept = dict(entities)
    kept.pop(entity_id, None)
    return kept


def _placed(held: Collection, old_id: str, entity: Entity, position: Position) -> dict[str, Entity]:
    if position.kind == "same" and old_id == entity.id:
        return {**held.entities, entity.id: entity}
    others = _without(held.entities, old_id)
    place = None if position.kind in ("first", "last") else _place(held, old_id, entity, position)
    if position.kind == "first" or place == 0:
        return {entity.id: entity, **others}
    if place is None:
        others[entity.id] = entity
        return others
    members = list(others.items())
    members.insert(place, (entity.id, entity))
    return dict(members)


def _place(held: Collection, old_id: str, entity: Entity, position: Position) -> int | None:
    """None for the end."""

    def key(one: Entity) -> tuple[int, Number, str]:
        return order_key(resolve(one.fields, position.field), position.folded)

    old, own = held.entities.get(old_id), key(entity)
    if old and (position.kind == "same" or key(old) == own):
        return list(held.entities).index(old_id)
    follows, last = (lt, min) if position.descending else (gt, max)
    # Most new entities go at the end, which takes no walk to find.
    if held.entities and not follows(summary(held, position, lambda some: last(map(key, some)), last), own):
        return None
    others = (other for other in held.entities.values() if other is not old)
    return next((at for at, other in enumerate(others) if follows(key(other), own)), None)
