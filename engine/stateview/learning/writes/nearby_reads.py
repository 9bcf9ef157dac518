"""How the reads around one write show the entities of one type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from stateview.learning.writes.events import Event, History
from stateview.learning.writes.targets.wrappers import objects_in
from stateview.model.plans import missing_ordinal_of
from stateview.model.state import Collection, Entity, State
from stateview.model.timeline import Part
from stateview.serving.entity_lookup import find, reach
from stateview.serving.expressions.lookups import entity_index, label
from stateview.serving.items import ABSENCES
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, resolve


def alone(entity: Entity) -> State:
    """A state in which `find` tells whether a call names this entity."""
    return State({entity.collection: Collection(entity.type_id, entity.collection, {entity.id: entity})})


def says_absent(history: History, event: Event) -> bool:
    """An item read that answered as its tool does for an entity that is not there."""
    if event.route is None or event.route.kind != "item" or (event.reading and event.reading.objects):
        return False
    missing = missing_ordinal_of(history.model.plans[event.tool])
    usual = None if missing is None else history.model.capture.records[missing].status
    return event.record.status in (*ABSENCES, usual)


def shown_in(event: Event, entity: Entity) -> JsonObject | None:
    if event.reading is None or event.route is None or entity.id not in event.reading.ids:
        return None
    if event.route.type_id != entity.type_id or reach(event.route, event.match, alone(entity)) is None:
        return None
    return event.reading.objects[event.reading.ids.index(entity.id)]


def denied_by(history: History, event: Event, entity: Entity) -> bool:
    route = event.route
    if route is None or route.type_id != entity.type_id or not says_absent(history, event):
        return False
    return find(route, event.match, alone(entity)) is not None


class NearbyReads(NamedTuple):
    history: History
    write: Event
    type_id: str

    def was_known(self, entity_id: str) -> bool:
        """An initial read, or one before the write, showed it."""
        if any(entity_id in held.entities for held in self._initial()):
            return True
        earlier = self._of_the_type(self.history.preceding(self.write))
        return any(event.reading and entity_id in event.reading.ids for event in earlier)

    def new(self) -> Iterator[tuple[str, JsonObject]]:
        """The entities that reads show for the first time after the write, with the first such object."""
        known = {one for event in self._of_the_type(self.history.preceding(self.write)) for one, _ in event.shown()}
        initial = self._initial()
        for event in self._of_the_type(self.history.following(self.write)):
            for entity_id, shown in event.shown():
                if entity_id not in known and not any(entity_id in held.entities for held in initial):
                    known.add(entity_id)
                    yield entity_id, shown

    def before(self, field: Pointer, name: str) -> Entity | None:
        """The entity with this value, as last shown by a read, by the initial state or by a write's answer."""
        for event in self._of_the_type(self.history.preceding(self.write)):
            for entity_id, shown in event.shown() if event.plain and event.reading else ():
                if label(resolve(shown, field)) == name and event.reading:
                    return Entity(self.type_id, event.reading.collection or self._home(), entity_id, shown)
        held = next(filter(None, (entity_index(one, field).get(name) for one in self._initial())), None)
        return held or self._answered(field, name)

    def after(self, entity: Entity) -> Json:
        """Its next object; ABSENT if a read says that it is gone; None if no read tells."""
        for event in self._of_the_type(self.history.following(self.write)):
            if denied_by(self.history, event, entity):
                return ABSENT
            if event.plain and (shown := shown_in(event, entity)) is not None:
                return shown
        return None

    def is_gone(self, entity: Entity) -> bool:
        after = self.after(entity)
        return after is ABSENT or (after is None and self.left_a_list(entity))

    def left_a_list(self, entity: Entity) -> bool:
        """No later read shows it, and a call that listed it before the write no longer does."""
        later = [event for event in self._of_the_type(self.history.following(self.write)) if event.reading]
        if any(event.reading and entity.id in event.reading.ids for event in later):
            return False
        for event in later:
            reads = self.history.structure.reads[event.tool]
            listing = (one for one in (*reads.initial, *reads.later) if entity.id in one.ids)
            if (
                event.route
                and event.route.kind == "list"
                and any(one.match.line == event.match.line for one in listing)
            ):
                return True
        return False

    def _answered(self, field: Pointer, name: str) -> Entity | None:
        members = self.history.members(self.type_id)
        for event in self.history.preceding(self.write):
            for _, shown in objects_in(event.record.response.value) if event.part is Part.WRITE else ():
                entity_id = self.history.model.types[self.type_id].identify(shown)
                if (
                    entity_id
                    and label(resolve(shown, field)) == name
                    and 2 * len(members & shown.keys()) > len(members)
                ):
                    return Entity(self.type_id, self._home(), entity_id, shown)
        return None

    def _of_the_type(self, events: Iterator[Event]) -> Iterator[Event]:
        return (event for event in events if event.route and event.route.type_id == self.type_id)

    def _initial(self) -> list[Collection]:
        return self.history.model.initial.collections_of(self.type_id)

    def _home(self) -> str:
        return next((held.path for held in self._initial()), self.history.model.types[self.type_id].collection_template)
