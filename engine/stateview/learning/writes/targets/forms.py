"""The calls that name several entities at once, and those that send a patch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import NearbyReads
from stateview.learning.writes.targets.wrappers import objects_in
from stateview.model.writes import Target
from stateview.serving.entity_lookup import key_value
from stateview.serving.expressions.lookups import label
from stateview.serving.writes.patches import is_json_patch
from stateview.serving.writes.targets import named_entity
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import Pointer, leaves, resolve

SEPARATORS: Final = (",", ";", "|", " ")
_CALLS: Final = 8


def with_several_keys(history: History, target: Target, calls: Sequence[Event]) -> Target:
    route = target.route
    if route is None or target.many or target.listed is not None or target.separator:
        return target
    if route.kind != "item":
        return replace(target, listed=_names_of_new_entities(history, route.type_id, calls[:_CALLS]))
    part = route.key[-1] if route.key else None
    for call in calls[:_CALLS] if part and part.place == "path" else ():
        assert part
        nearby, key = NearbyReads(history, call, route.type_id), key_value(part, call.match) or ""
        for separator in (one for one in SEPARATORS if one in key and not nearby.before(part.field, key)):
            if all(nearby.before(part.field, one) for one in key.split(separator)):
                return replace(target, separator=separator)
    return target


def _names_of_new_entities(history: History, type_id: str, calls: Sequence[Event]) -> Pointer | None:
    """`{"usernames": ["ada", "bo"]}` makes a user of each name."""
    for pointer, value in leaves(calls[0].match.call.body) if calls else ():
        if type(value) is list and all(_makes_one_of_each(history, type_id, call, pointer) for call in calls):
            return pointer
    return None


def _makes_one_of_each(history: History, type_id: str, call: Event, pointer: Pointer) -> bool:
    names = resolve(call.match.call.body, pointer)
    if type(names) is not list or not names or not all(type(name) is str for name in names):
        return False
    kind = history.model.types[type_id]
    made = [shown for _, shown in objects_in(call.record.response.value, len(names)) if kind.identify(shown)]
    made = made or [shown for _, shown in NearbyReads(history, call, type_id).new()]
    holders = [next((one for one in made if name in one.values()), None) for name in names]
    is_stored_whole = any(names in one.values() for one in holders if one)
    return all(holders) and len(set(map(id, holders))) == len(names) and not is_stored_whole


def as_json_patch(target: Target, calls: Sequence[Event]) -> Target | None:
    is_patch = bool(calls) and all(is_json_patch(call.match.call.body) for call in calls[:_CALLS])
    return replace(target, patch="json") if is_patch and target.effect in ("update", "document") else None


def with_merge_patch(history: History, target: Target, calls: Sequence[Event]) -> Target:
    """What became of a null that was sent decides. Where none was, the media type does."""
    if target.effect != "update" or target.action or target.many or target.route is None:
        return target
    removals = [removed for call in calls[:_CALLS] for removed in _nulls_removed(history, target, call)]
    declared = any("merge-patch" in call.record.request.media_type for call in calls)
    is_patch = bool(calls) and calls[0].match.call.method == "PATCH"
    return replace(target, patch="merge") if (all(removals) and is_patch if removals else declared) else target


def _nulls_removed(history: History, target: Target, call: Event) -> list[bool]:
    """For each member that the entity had and the call set to null, whether it is gone afterwards."""
    assert target.route
    sent, held = resolve(call.match.call.body, target.wrapper), named_entity(target, call.match, history.model.initial)
    if held is None or type(sent) is not dict:
        return []
    nulled = [name for name, value in sent.items() if value is None and held.fields.get(name) is not None]
    if not nulled:
        return []
    after: Json = NearbyReads(history, call, held.type_id).after(held) or _answered(
        history, call, held.type_id, held.id
    )
    return [name not in after for name in nulled] if type(after) is dict else []


def _answered(history: History, call: Event, type_id: str, entity_id: str) -> JsonObject | None:
    shown = (one for _, one in objects_in(call.record.response.value))
    return next((one for one in shown if label(history.model.types[type_id].identify(one)) == entity_id), None)
