"""Writes that name no entity, and change all that hold a value, or all: `DELETE /tags/old`, `POST /read-all`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import NearbyReads
from stateview.learning.writes.targets.by_values import KeyPlace, removes, route_within
from stateview.learning.writes.targets.routes import aligned_routes
from stateview.manifest.tools import Tool
from stateview.model.state import Entity
from stateview.model.types import KeyPart, Route
from stateview.model.writes import Target
from stateview.serving.entity_lookup import key_value, reach, texts_at
from stateview.serving.expressions.lookups import label
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT
from stateview.values.pointers import resolve, scalars

_EACH: Final = "(each)"
"""The path value under which each entity's key is handed on."""
_LARGEST_TYPE: Final = 2000
"""Each entity is written on its own, and a write costs as much as its type is large."""
_WITNESSES: Final = 12


def by_holders(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    for type_id, kind in history.model.types.items() if calls and history.model.profile.models_write_idioms else ():
        route = route_within(history, tool, type_id)
        collection = route and reach(route, calls[0].match, history.model.initial)
        if not (route and collection and len(kind.key) == 1 and 1 < len(collection.entities) <= _LARGEST_TYPE):
            continue
        keyed = replace(route, kind="item", key=(KeyPart("path", _EACH, kind.key[0]),))
        for holding in _holdings(history, tool, calls[0], route):
            nearby_reads = NearbyReads(history, calls[0], type_id)
            if effect := _effect(nearby_reads, list(collection.entities.values()), holding, removes(tool)):
                return Target(
                    "delete" if effect == "delete" else "update", keyed, action=True, every=True, holding=holding
                )
    return None


def _holdings(history: History, tool: Tool, call: Event, route: Route) -> Iterator[KeyPart | None]:
    """Each value of the call that a field holds; then, for a path below the type's own list, none."""
    sent: list[tuple[KeyPlace, str]] = [("path", name) for name in list(call.match.path_values)[-1:]]
    sent += [("query", name) for name, _ in call.match.call.query]
    sent += [("body", pointer) for pointer, _ in scalars(call.match.call.body, 3 if tool.plain else 1)]
    for place, name in sent:
        value = key_value(KeyPart(place, name, ""), call.match)
        yield from (KeyPart(place, name, field) for field in sorted(history.fields_holding(route.type_id, value)))
    if any(
        one.type_id == route.type_id and one.kind == "list" and len(tail) < 2
        for one, tail in aligned_routes(history, tool)
    ):
        yield None


def _effect(
    nearby_reads: NearbyReads, entities: Sequence[Entity], holding: KeyPart | None, removes: bool
) -> str | None:
    """At least two entities were seen to go, or to change alike, and none that it names was seen to stay as it was."""
    value = holding and key_value(holding, nearby_reads.write.match)
    named = [one for one in entities if not holding or value in texts_at(one.fields, holding.field)][:_WITNESSES]
    key = nearby_reads.history.model.types[nearby_reads.type_id].key[0]
    befores = [nearby_reads.before(key, label(resolve(one.fields, key)) or "") or one for one in named]
    pairs = [
        (before.fields, after) for before in befores if (after := nearby_reads.after(before)) not in (None, ABSENT)
    ]
    if not pairs:
        return "delete" if removes and sum(map(nearby_reads.is_gone, befores)) > 1 else None
    changes = [
        {(name, freeze(own)) for name, own in after.items() if name in before and not same(before[name], own)}
        for before, after in pairs
    ]
    if holding and len(pairs) > 1 and not any(value in texts_at(after, holding.field) for _, after in pairs):
        return "update"
    for name, own in set().union(*changes):
        if sum((name, own) in one for one in changes) > 1 and all(freeze(after.get(name)) == own for _, after in pairs):
            return "update"
    return None
