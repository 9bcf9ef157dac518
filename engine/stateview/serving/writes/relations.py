"""Keeps counters, lists of children and embedded copies in step with a written entity."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.calls import split_path
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.model import Model
from stateview.model.relations import ChildCount, ChildList, Relation
from stateview.model.state import Entity, State
from stateview.serving.expressions.computing import compute
from stateview.serving.expressions.lookups import entity_index, label, nearest_first
from stateview.serving.expressions.scope import Scope
from stateview.serving.writes.state_draft import Draft, rewritten
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, leaves, replaced, resolve, split, values_at
from stateview.values.scalars import order_key

_DEEPEST_CASCADE: Final = 4


def maintained(model: Model) -> Sequence[Relation]:
    """The relations that writes keep in step."""
    return model.relations if model.profile.models_write_idioms else ()


def names_in(relation: Relation, fields: JsonObject) -> list[str]:
    """The keys of the parents that a child's field names."""
    names = (
        label(resolve(held, relation.key) if relation.embedded else held) for held in values_at(fields, relation.field)
    )
    return [name for name in dict.fromkeys(names) if name is not None]


def parents(relation: Relation, child: Entity | None, state: State) -> list[Entity]:
    if child is None:
        return []
    collections = nearest_first(state, relation.parent, child.collection)
    if not relation.field:
        own = split_path(child.collection)
        above = ((held, split_path(held.path)) for held in collections[:1])
        found = [
            entity_index(held, relation.key).get(own[len(path)])
            for held, path in above
            if len(path) < len(own) and own[: len(path)] == path
        ]
    else:
        found = [
            next(filter(None, (entity_index(held, relation.key).get(name) for held in collections)), None)
            for name in names_in(relation, child.fields)
        ]
    return list(filter(None, found))


def children(relation: Relation, parent: Entity, state: State) -> Iterator[Entity]:
    name = label(resolve(parent.fields, relation.key))
    if name is None:
        return
    prefix = (*split_path(parent.collection), name)
    for held in state.collections.values():
        if held.type_id != relation.child:
            continue
        if not relation.field:
            if split_path(held.path)[: len(prefix)] == prefix:
                yield from held.entities.values()
        elif _may_refer(relation, held.path, parent, state):
            yield from (child for child in held.entities.values() if name in names_in(relation, child.fields))


def _may_refer(relation: Relation, path: str, parent: Entity, state: State) -> bool:
    """Where a key repeats under several paths, a child means the nearest."""
    name = label(resolve(parent.fields, relation.key))
    for held in nearest_first(state, relation.parent, path):
        if held.path == parent.collection or name in entity_index(held, relation.key):
            return held.path == parent.collection
    return True


def counts(child_count: ChildCount, child: Entity) -> bool:
    return child_count.condition is None or same(
        resolve(child.fields, child_count.condition[0]), child_count.condition[1]
    )


def keep_in_step(
    relations: Sequence[Relation], draft: Draft, before: Entity | None, after: Entity | None, depth: int = 0
) -> None:
    """`before` is None for a new entity and `after` for a deleted one. The draft already holds the change."""
    entity = after or before
    assert entity
    for relation in relations:
        if relation.child == entity.type_id and (relation.upkeep.child_counts or relation.upkeep.child_lists):
            _update_parents(relations, relation, draft, before, after)
        if relation.parent != entity.type_id:
            continue
        if before and after:
            _update_children(relation, draft, before, after)
        elif before:
            _orphan_children(relations, relation, draft, before, depth)


def share_of(child_count: ChildCount, child: Entity | None) -> int:
    """What the child adds to its parent's count or sum."""
    if child is None or not counts(child_count, child):
        return 0
    amount = resolve(child.fields, child_count.summed) if child_count.summed else 1
    return amount if type(amount) is int else 0


def update_parent(relations: Sequence[Relation], draft: Draft, parent: Entity, fields: JsonObject) -> None:
    if same(parent.fields, fields):
        return
    changed = rewritten(parent, fields)
    draft.update([(parent, changed)])
    for relation in relations:
        if relation.parent == parent.type_id:
            _update_children(relation, draft, parent, changed)


def _update_parents(
    relations: Sequence[Relation], relation: Relation, draft: Draft, before: Entity | None, after: Entity | None
) -> None:
    old, new = (
        {(one.collection, one.id) for one in parents(relation, child, draft.state)} for child in (before, after)
    )
    for address in sorted(old | new):
        parent = draft.held(*address)
        assert parent
        was, now = before if address in old else None, after if address in new else None
        fields = parent.fields
        for child_count in relation.upkeep.child_counts:
            if type(number := resolve(fields, child_count.field)) is int:
                step = share_of(child_count, now) - share_of(child_count, was)
                fields = replaced(fields, child_count.field, max(number + step, 0))
        for child_list in relation.upkeep.child_lists:
            if type(entries := resolve(fields, child_list.field)) is list:
                fields = replaced(fields, child_list.field, _relisted(child_list, entries, was, now, draft.state))
        update_parent(relations, draft, parent, fields)


def _relisted(
    child_list: ChildList, entries: list[Json], was: Entity | None, now: Entity | None, state: State
) -> list[Json]:
    if was and now:
        return entries
    child = was or now
    assert child
    name = label(resolve(child.fields, child_list.child_key))
    kept = [entry for entry in entries if label(resolve(entry, child_list.entry_key)) != name]
    if now is None:
        return kept
    entry = compute(child_list.entry, Scope(state, item=now.fields))
    if child_list.order == "key":
        return sorted([*kept, entry], key=lambda one: order_key(resolve(one, child_list.entry_key)))
    return [entry, *kept] if child_list.order == "first" else [*kept, entry]


def _update_children(relation: Relation, draft: Draft, before: Entity, after: Entity) -> None:
    moved = [
        (pointer, old, new)
        for pointer, new in leaves(after.fields)
        if not same(old := resolve(before.fields, pointer), new)
    ]
    mirrored = [(own, new) for own, theirs in relation.upkeep.mirrors for pointer, _, new in moved if pointer == theirs]
    renamed = any(pointer == relation.key for pointer, _, _ in moved)
    if not relation.field or not (mirrored or renamed or (relation.embedded and moved)):
        return

    def refresh(held: Json) -> Json:
        if not relation.embedded:
            return resolve(after.fields, relation.key)
        # A member that differed before is not a copy of the parent's, whatever its name.
        for pointer, old, new in moved:
            if old is not ABSENT and same(resolve(held, pointer), old):
                held = replaced(held, pointer, new)
        return held

    _edit_children(relation, draft, before, refresh, mirrored)


def _orphan_children(
    relations: Sequence[Relation], relation: Relation, draft: Draft, parent: Entity, depth: int
) -> None:
    orphans = list(children(relation, parent, draft.state))
    if not orphans:
        return
    if relation.upkeep.doubt:
        draft.leave_doubts([(relation.child, Doubt(DoubtCode.UNMODELLED_EFFECT, relation.upkeep.doubt))])
    if relation.upkeep.on_delete == "clear":
        _edit_children(relation, draft, parent, lambda _: ABSENT, [(own, None) for own, _ in relation.upkeep.mirrors])
    elif relation.upkeep.on_delete == "cascade":
        draft.update([(orphan, None) for orphan in orphans])
        for orphan in orphans if depth < _DEEPEST_CASCADE else ():
            keep_in_step(relations, draft, orphan, None, depth + 1)


def _edit_children(
    relation: Relation,
    draft: Draft,
    parent: Entity,
    edit: Callable[[Json], Json],
    values: Sequence[tuple[Pointer, Json]],
) -> None:
    name, steps = label(resolve(parent.fields, relation.key)), split(relation.field)

    def edit_named(held: Json) -> Json:
        return edit(held) if label(resolve(held, relation.key) if relation.embedded else held) == name else held

    pairs = []
    for child in children(relation, parent, draft.state):
        fields = _edited(child.fields, steps, edit_named)
        for pointer, value in values:
            fields = fields if resolve(fields, pointer) is ABSENT else replaced(fields, pointer, value)
        if not same(fields, child.fields):
            views = {tool: _edited(own, steps, edit_named) for tool, own in child.view_fields.items()}
            pairs.append((child, replace(rewritten(child, fields), view_fields=views)))
    draft.update(pairs)


def _edited(value: Json, steps: Sequence[str], edit: Callable[[Json], Json]) -> Json:
    """Edits what `values_at` would give. ABSENT takes an element out of its array, and makes a member null."""
    if type(value) is list:
        return [made for element in value if (made := _edited(element, steps, edit)) is not ABSENT]
    if not steps:
        return edit(value)
    if type(value) is not dict or steps[0] not in value:
        return value
    member = _edited(value[steps[0]], steps[1:], edit)
    return {**value, steps[0]: None if member is ABSENT else member}
