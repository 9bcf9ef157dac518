"""Examples of updates that neither their answer nor the next read shows. They count only where no other does."""

from __future__ import annotations

from dataclasses import replace

from stateview.learning.field_rules.shapes import is_telling
from stateview.learning.writes.events import History
from stateview.learning.writes.nearby_reads import shown_in
from stateview.learning.writes.observing.examples import Example
from stateview.model.state import Entity
from stateview.model.timeline import Part
from stateview.serving.writes.patches import without
from stateview.values.equality import same
from stateview.values.exact import ABSENT, JsonObject
from stateview.values.pointers import nodes


def seen_after_other_writes(history: History, example: Example, entity: Entity) -> Example | None:
    """The entity was written again before it was read. What then holds a value that only this call sent is its work."""
    if example.kind != "update":
        return None
    sent = [value for _, value in nodes(example.match.call.body) if is_telling(value)]
    for event in history.following(example.event):
        if event.part is Part.WRITE:
            others = [value for _, value in nodes(event.match.call.body)]
            sent = [value for value in sent if not any(same(value, other) for other in others)]
        elif event.plain and (shown := shown_in(event, entity)) is not None:
            changed = {
                name: value for name, value in shown.items() if not same(value, example.before.get(name, ABSENT))
            }
            stored = {name: value for name, value in changed.items() if any(same(value, one) for one in sent)}
            return _storing(history, example, entity, stored) if stored else None
    return None


def assumed_as_sent(history: History, example: Example, entity: Entity) -> Example | None:
    """A PUT or a PATCH that sends the entity's own members, and is only acknowledged."""
    sent, target = example.scope().sent, example.target
    if example.kind != "update" or target.action or target.effect != "update" or type(sent) is not dict:
        return None
    members = history.members(entity.type_id)
    stored = {name: value for name, value in sent.items() if name in members}
    kinds = ({type(value), type(example.before.get(name))} - {type(None)} for name, value in stored.items())
    if example.match.call.method not in ("PUT", "PATCH") or 2 * len(stored) <= len(sent) - (target.listed is not None):
        return None
    return _storing(history, example, entity, stored) if all(len(one) < 2 for one in kinds) else None


def _storing(history: History, example: Example, entity: Entity, stored: JsonObject) -> Example | None:
    after = without(example.before, example.removed) | stored
    if history.model.types[entity.type_id].identify(after) not in (None, entity.id):
        return None
    return replace(example, after=after, seen=frozenset(stored), assumed=True, written=replace(entity, fields=after))
