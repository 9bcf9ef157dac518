"""Entities that a write leaves behind in another type, such as the task that carries it out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.learning.field_rules.examples import ExampleSet, Row, population
from stateview.learning.field_rules.recalling import solved
from stateview.learning.field_rules.solver import as_rules
from stateview.learning.writes.events import History
from stateview.learning.writes.nearby_reads import NearbyReads
from stateview.learning.writes.observing.examples import Example
from stateview.learning.writes.operations.positions import usual_position
from stateview.model.state import Entity
from stateview.model.timeline import Part
from stateview.model.writes import SideEntity
from stateview.serving.expressions.lookups import label
from stateview.values.exact import ABSENT
from stateview.values.pointers import nodes


def find_side_entity(history: History, example: Example) -> Entity | None:
    return _named_by_the_answer(history, example) if history.model.profile.models_write_idioms else None


def _named_by_the_answer(history: History, example: Example) -> Entity | None:
    """The answer shows no entity but an id, and before the next write an item read of another type asks for it."""
    if example.answer_pointer is not None or example.target.route is None:
        return None
    location = example.event.record.response_headers.get("location", "")
    named = {label(value) for _, value in nodes(example.answer)} | {location.rpartition("/")[2]}
    found = None
    for event in history.following(example.event):
        if event.part is Part.WRITE:
            break
        route = event.route
        if route and route.kind == "item" and route.type_id != example.target.route.type_id and event.reading:
            for entity_id, shown in event.shown():
                if entity_id in named and not NearbyReads(history, example.event, route.type_id).was_known(entity_id):
                    # A client that polls sees the task finish, so the last read counts.
                    found = Entity(route.type_id, event.reading.collection or "", entity_id, shown)
    return found


def learn_side_entity(history: History, examples: Sequence[Example]) -> SideEntity | None:
    side_entities = [(example, example.side_entity) for example in examples if example.side_entity]
    if not side_entities:
        return None
    type_id, collection = side_entities[0][1].type_id, side_entities[0][1].collection
    rows = []
    for example, side_entity in side_entities:
        scope = example.scope()
        own = replace(scope, collection=collection, own=side_entity.fields, sent=ABSENT, body=ABSENT, before=ABSENT)
        rows.append(Row(replace(own, item=scope.own), side_entity.fields, {}))
    example_set = ExampleSet(history.model, "create", rows, type_id, population=population(history.model, type_id))
    return SideEntity(type_id, collection, as_rules(solved(example_set)), usual_position(history.model, collection))
