"""Where a request or an answer holds the entity's members."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.field_rules.name_hints import stem
from stateview.learning.writes.events import Event, History
from stateview.model.writes import Target
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import Pointer, nodes, resolve

_DEEPEST: Final = 3


def objects_in(body: Json, elements: int = 1) -> Iterator[tuple[Pointer, JsonObject]]:
    """The outermost first."""
    found = [(pointer, value) for pointer, value in nodes(body, elements=elements) if type(value) is dict]
    return (pair for pair in sorted(found, key=lambda pair: pair[0].count("/")) if pair[0].count("/") <= _DEEPEST)


def overlap(shown: JsonObject, members: Collection[str]) -> int:
    stems = {"".join(stem(name)) for name in members}
    return sum("".join(stem(name)) in stems for name in shown)


def with_wrapper(history: History, target: Target, calls: Sequence[Event]) -> Target:
    """The object that has the most members named like the entity's: `{"book": {…}}`, `{"books": [{…}]}` or `[{…}]`."""
    bodies = [call.match.call.body for call in calls[:8]]
    if target.many or not bodies:
        return target
    if target.route:
        members = history.members(target.route.type_id)
    else:
        values = (one.value for one in history.model.initial.documents.values() if one.tool == target.document)
        members = frozenset().union(*(value for value in values if type(value) is dict))
    scores: dict[Pointer, int] = {}
    for body in bodies:
        for pointer, shown in objects_in(body):
            scores[pointer] = scores.get(pointer, 0) + overlap(shown, members)
    outer = [pointer for pointer in scores if not any(step in members for step in pointer.split("/")[1:])]
    best = max(outer, key=lambda pointer: (scores[pointer], bool(scores[pointer] and pointer)), default="")
    holder = best.rpartition("/")[0]
    if target.action:
        return replace(target, wrapper=best if "/0" not in best else "")
    if best and any(type(resolve(body, holder)) is list for body in bodies) and target.route:
        return replace(target, wrapper=holder, many=True)
    return replace(target, wrapper=best if target.route or "/0" not in best else "")
