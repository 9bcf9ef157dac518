"""The doubts that only a capture with GraphQL or RPC has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.dialects.shapes.schema import Schema
from stateview.manifest.plain_routes import template_of
from stateview.manifest.tools import Match, Tool
from stateview.model.model import Model
from stateview.model.plans import DocumentPlan, ListPlan, Plan
from stateview.model.state import Collection, Entity, State
from stateview.serving.answers import Answer, Selection
from stateview.serving.entity_lookup import collection_path, part_name, reach
from stateview.serving.lists import all_matches
from stateview.values.pointers import split


def unselected_members(model: Model, plan: Plan, match: Match, answer: Answer, state: State) -> Iterator[Doubt]:
    """A list takes an entity whose member nobody selected for one that has none, and may misplace it."""
    lists = [model.plans[count.tool] for count in plan.counts] if isinstance(plan, DocumentPlan) else [plan]
    for listing in (one for one in lists if isinstance(one, ListPlan)):
        selection = answer.selection or all_matches(model, listing, match, state)
        if selection and (name := next(_unknown_members(listing, match, selection, state), None)):
            yield Doubt(
                DoubtCode.MISSING_FIELD, f"This list goes by {name}, which no recording shows of some entities."
            )


def _unknown_members(plan: ListPlan, match: Match, selection: Selection, state: State) -> Iterator[str]:
    route = plan.route
    whole, own = state.collections.get(collection_path(route, match) or ""), reach(route, match, state)
    if whole and route.key and not _was_listed(plan, match, state):
        yield from (name for part in route.key for name in split(part.field)[:1] if _is_lacking(whole, name))
    sorted_by = (name for field, _ in selection.sort_fields for name in split(field)[:1])
    yield from (name for name in (*sorted(selection.tested_members), *sorted_by) if own and _is_lacking(own, name))


def _was_listed(plan: ListPlan, match: Match, state: State) -> bool:
    """This parent's children were recorded whole, so no other entity can be among them."""
    name = part_name(plan.route, match, state)
    return any(line.membership == "all" and part_name(plan.route, line.match, state) == name for line in plan.lines)


def _is_lacking(collection: Collection, name: str) -> bool:
    if (slot := ("lacking", name)) not in collection.cache:
        collection.cache[slot] = any(name not in entity.fields for entity in collection.entities.values())
    return bool(collection.cache[slot])


def written_in_another_dialect(
    model: Model, schema: Schema, tool: Tool, shown: Sequence[Entity], state: State
) -> list[Doubt]:
    """REST and GraphQL name their members differently, so what both show is two types, and a write changes one."""
    homes = {template_of(own.home).fill({}) for own in schema.types} if state.writes else set()
    for path, before in model.initial.collections.items() if homes else ():
        now = state.collections.get(path, before)
        for entity in shown if now is not before and (path in homes) != bool(tool.plain) else ():
            twin = before.entities.get(entity.id)
            if twin and now.entities.get(entity.id) is not twin and _share_a_text(twin, entity):
                name = model.types[before.type_id].name
                return [
                    Doubt(DoubtCode.OUTDATED, f"A write changed {entity.id} among the {name}, which may be the same.")
                ]
    return []


def _share_a_text(one: Entity, other: Entity) -> bool:
    texts = [{value for value in own.fields.values() if type(value) is str and value != own.id} for own in (one, other)]
    return any(texts[0] & texts[1])
