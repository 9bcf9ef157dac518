"""Merges what the reads showed into one entity for each collection and identity."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from stateview.learning.state.changes import changed_fields
from stateview.learning.structure import Reading
from stateview.model.state import Entity
from stateview.model.types import Route
from stateview.values.equality import same
from stateview.values.exact import ABSENT, JsonObject
from stateview.values.pointers import Pointer, replaced, resolve, within

Merged: TypeAlias = dict[str, dict[str, Entity]]
"""By collection and id, in the order first shown."""


@dataclass(slots=True)
class _LastShown:
    """An entity as one tool last showed it."""

    fields: JsonObject
    source: int
    time: int
    tool: str
    older: dict[str, int] | None = None
    """The members that only an earlier line showed, with that line."""


def merge(
    type_id: str,
    readings: Sequence[Reading],
    latest: set[int],
    routes: Mapping[str, Route],
    volatile: Sequence[Pointer],
    *,
    counts_lead: bool = False,
) -> Merged:
    """`readings` are in order of time. Only those in `latest`, each line's last recording, give values."""
    ordinals: dict[str, dict[str | None, list[int]]] = {}
    views: dict[str, dict[str, dict[str | None, _LastShown]]] = {}
    for time, reading in enumerate(readings):
        collection, ordinal = reading.collection or "", reading.record.ordinal
        showings = ordinals.setdefault(collection, {})
        for entity_id in reading.ids:
            if entity_id in showings:
                showings[entity_id].append(ordinal)
            else:
                showings[entity_id] = [ordinal]
        if ordinal in latest:
            _observe(views.setdefault(collection, {}).setdefault(reading.match.tool.name, {}), reading, time)
    items = {tool for tool, route in routes.items() if route.kind == "item"}
    merged: Merged = {}
    for collection, by_tool in views.items():
        entities = merged[collection] = {}
        tools = list(by_tool.values())
        for entity_id, cited in ordinals[collection].items():
            own = [shown[entity_id] for shown in tools if entity_id in shown]
            if entity_id is None or not own:
                continue
            entity = entities[entity_id] = Entity(
                type_id, collection, entity_id, own[0].fields, tuple(cited), own[0].source
            )
            if len(own) > 1 or own[0].older:
                own.sort(key=lambda view: (view.tool in items, view.time), reverse=True)
                _combine(entity, own, volatile, counts_lead)
    return merged


def _observe(shown: dict[str | None, _LastShown], reading: Reading, time: int) -> None:
    ordinal, tool = reading.record.ordinal, reading.match.tool.name
    for entity_id, fields in reading.identified():
        view = shown.get(entity_id)
        if view is None:
            shown[entity_id] = _LastShown(fields, ordinal, time, tool)
            continue
        if view.fields.keys() <= fields.keys():
            view.fields, view.older = fields, None
        else:
            # A line that omits a member does not erase what another line showed.
            omitted = {name: value for name, value in view.fields.items() if name not in fields}
            view.older = {name: (view.older or {}).get(name, view.source) for name in omitted}
            view.fields = {**fields, **omitted}
        view.source, view.time = ordinal, time


def _combine(entity: Entity, views: Sequence[_LastShown], volatile: Sequence[Pointer], counts_lead: bool) -> None:
    """The first view wins. Another adds its own members, and keeps for itself the values that differ."""
    first = views[0]
    fields, sources = first.fields, dict(first.older or {})
    view_fields: dict[str, JsonObject] = {}
    for view in views[1:]:
        if same(view.fields, first.fields):
            continue
        added = {name: value for name, value in view.fields.items() if name not in fields}
        sources.update((name, (view.older or {}).get(name, view.source)) for name in added)
        fields = {**fields, **added} if added else fields
        shared = {name: fields[name] for name in view.fields}
        if not same(shared, view.fields):
            differing = {name: value for name, value in view.fields.items() if not same(value, fields[name])}
            if own := _without_volatile(differing, fields, volatile):
                view_fields[view.tool] = own
    for tool, own in list(view_fields.items()) if counts_lead else ():
        # The list counts the attachments that the item lists. Queries go by the count, which every entity has.
        for name in [name for name, value in own.items() if type(value) is int and type(fields[name]) is list]:
            view_fields[first.tool] = {**view_fields.get(first.tool, {}), name: fields[name]}
            fields = {**fields, name: view_fields[tool].pop(name)}
    view_fields = {tool: own for tool, own in view_fields.items() if own}
    for pointer in volatile:
        newest = max(
            (own for own in views if resolve(own.fields, pointer) is not ABSENT),
            key=lambda own: own.time,
            default=first,
        )
        if newest is not first:
            fields = replaced(fields, pointer, resolve(newest.fields, pointer))
            sources[pointer.split("/")[1]] = newest.source
    entity.fields, entity.source = fields, first.source
    if sources:
        entity.field_sources = sources
    if view_fields:
        entity.view_fields = view_fields


def _without_volatile(differing: JsonObject, fields: JsonObject, volatile: Sequence[Pointer]) -> JsonObject:
    def is_stable(name: str) -> bool:
        changes = changed_fields({name: differing[name]}, {name: fields[name]})
        return not all(any(within(changed, own) for own in volatile) for changed, _, _ in changes)

    return {name: value for name, value in differing.items() if is_stable(name)} if volatile else differing
