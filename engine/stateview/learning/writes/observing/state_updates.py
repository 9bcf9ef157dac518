"""Brings a copy of the state up to date with what a later read showed."""

from __future__ import annotations

from dataclasses import replace

from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import says_absent
from stateview.model.plans import EntityPlan, ListPlan, Plan
from stateview.model.state import Collection, Entity, State
from stateview.serving.answers import Answer
from stateview.serving.entity_lookup import collection_path, find, reach
from stateview.serving.rendering import render
from stateview.serving.writes.state_draft import Draft, changed_members, rewritten
from stateview.values.equality import same
from stateview.values.exact import JsonObject
from stateview.values.partial import combined


def adopt(history: History, event: Event, state: State, served: Answer | None = None) -> State:
    """What was `served` for a whole list, and the read lacks, is gone."""
    if event.route is None:
        return _adopt_document(event, state)
    draft = Draft(state)
    if says_absent(history, event):
        draft.update([(gone, None)] if (gone := find(event.route, event.match, state)) else [])
    if event.reading is None or not event.plain:
        return draft.state
    plan = history.model.plans[event.tool]
    reached = reach(replace(event.route, key=()), event.match, state)
    held = {**reached.unlisted, **reached.entities} if reached and reached.unlisted else reached and reached.entities
    pairs: list[tuple[Entity, Entity | None]] = []
    new = {}
    path = event.reading.collection or collection_path(event.route, event.match) or (reached and reached.path)
    for entity_id, shown in event.shown():
        if held and (entity := held.get(entity_id)):
            whole = combined(shown, entity.fields) if event.record.lowered else shown
            pairs += [(entity, changed)] if (changed := _updated(plan, entity, whole)) else []
        elif path:
            new[entity_id] = Entity(event.route.type_id, path, entity_id, shown, (event.ordinal,), event.ordinal)
    if served and served.selection and served.membership == "all":
        listed = set(event.reading.ids)
        pairs += [(entity, None) for entity in served.selection.entities if entity.id not in listed]
    draft.update(pairs)
    if not (new and path):
        return draft.state
    collection = draft.state.collections.get(path) or Collection(event.route.type_id, path, {})
    return draft.state.with_collection(replace(collection, entities={**collection.entities, **new}))


def _updated(plan: Plan, entity: Entity, shown: JsonObject) -> Entity | None:
    view = plan if isinstance(plan, EntityPlan) else None
    served = render(view, entity) if view and view.fields else entity.fields
    if same(served, shown):
        return None
    changed = [name for name in changed_members(served, shown) if name in shown or (view and name in view.fields)]
    divergent = view.divergent_fields if isinstance(view, ListPlan) else ()
    own = [name for name in changed if name in divergent and name in shown]
    fields = {name: value for name, value in entity.fields.items() if name in shown or name not in changed}
    entity = rewritten(entity, fields | {name: shown[name] for name in changed if name in shown and name not in own})
    own_view = {**entity.view_fields.get(plan.tool, {}), **{name: shown[name] for name in own}}
    return replace(entity, view_fields={**entity.view_fields, plan.tool: own_view})


def _adopt_document(event: Event, state: State) -> State:
    own = (one for one in state.documents.values() if one.tool == event.tool and not one.line)
    document = next((one for one in own if one.viewer == event.match.viewer), None)
    if document is None or not (event.record.succeeded and event.record.response.usable):
        return state
    value = event.record.response.value
    return state.with_document(
        replace(document, value=combined(value, document.value) if event.record.lowered else value)
    )
