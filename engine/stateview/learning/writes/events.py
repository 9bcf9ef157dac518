"""The timeline as the write learners need it: what was read after each write."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Final, NamedTuple

from stateview.capture.records import Record
from stateview.learning.field_rules.name_hints import member_name
from stateview.learning.state.resource_paths import Shape, shape_of
from stateview.learning.structure import Reading, Structure
from stateview.learning.writes.rejections.declined import declined_writes
from stateview.manifest.templates import Segment
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import State
from stateview.model.timeline import Part
from stateview.model.types import Route
from stateview.serving.entity_lookup import texts_at
from stateview.serving.evaluator import evaluate
from stateview.serving.expressions.lookups import label
from stateview.serving.variants import matching_keys
from stateview.values.exact import JsonObject
from stateview.values.pointers import Pointer, join, nodes, resolve

_HORIZON: Final = 200
"""How many records after a write are searched for its effect."""
_SAMPLE: Final = 40


class Event(NamedTuple):
    record: Record
    match: Match
    part: Part
    route: Route | None = None
    reading: Reading | None = None
    plain: bool = False
    """The reading shows its entities in their usual form."""

    @property
    def ordinal(self) -> int:
        return self.record.ordinal

    @property
    def tool(self) -> str:
        return self.match.tool.name

    def shown(self) -> Iterator[tuple[str, JsonObject]]:
        if self.reading:
            pairs = self.reading.identified()
            yield from ((entity_id, shown) for entity_id, shown in pairs if entity_id is not None)


class History:
    def __init__(self, model: Model, structure: Structure) -> None:
        self.model = model
        self.structure = structure
        self.routes = [reads.route for reads in structure.reads.values() if reads.route]
        self.declined = declined_writes(model) if model.profile.models_write_idioms else frozenset()
        self.events = list(self._events()) if len(structure.reads) < len(model.manifest.tools) else []
        self._positions = {event.ordinal: at for at, event in enumerate(self.events)}
        self._by_shape: dict[int, dict[Shape, list[int]]] = {}
        self._holders: dict[str, dict[str | None, set[Pointer]]] = {}
        self._samples: dict[str, list[JsonObject]] = {}

    def routes_along(self, segments: Sequence[Segment], without: int) -> list[Route]:
        """In their order, the routes whose literals this path begins with, `without` their last segments."""
        if without not in self._by_shape:
            self._by_shape[without] = {}
            for at, route in enumerate(self.routes):
                own = self.model.manifest.tools[route.tool].template.segments
                self._by_shape[without].setdefault(shape_of(own[: len(own) - without]), []).append(at)
        starts = (shape_of(segments[:end]) for end in range(len(segments) + 1))
        return [self.routes[at] for at in sorted(at for one in starts for at in self._by_shape[without].get(one, ()))]

    def fields_holding(self, type_id: str, text: str | None) -> set[Pointer]:
        """Those of the sample's own members in which some entity has the text."""
        if type_id not in self._holders:
            index = self._holders[type_id] = {}
            for fields in self.sample(type_id):
                for name, value in fields.items():
                    for held in texts_at(value, ""):
                        index.setdefault(held, set()).add(join("", name))
        return self._holders[type_id].get(text, set())

    def _events(self) -> Iterator[Event]:
        """From the first write of each recording on."""
        model, reads = self.model, self.structure.reads
        readings = {one.record.ordinal: one for own in reads.values() for one in (*own.initial, *own.later)}
        reshaped = {one.record.ordinal for own in reads.values() for one in own.representations.projected}
        written: set[int] = set()
        for ordinal, timeline_entry in model.timeline.entries.items():
            record, match = model.capture.records[ordinal], model.manifest.matches.get(ordinal)
            if match is None or timeline_entry.part is Part.LEFT_OUT or ordinal in self.declined:
                continue
            if match.tool.name not in reads:
                written.add(record.recording)
                yield Event(record, match, Part.WRITE)
            elif record.recording in written or timeline_entry.part is Part.LATER:
                route = reads[match.tool.name].route
                keys = matching_keys(reads[match.tool.name].representations.query_keys, record.call)
                plain = ordinal not in reshaped and not keys
                yield Event(record, match, timeline_entry.part, route, readings.get(ordinal), plain)

    @cached_property
    def writes(self) -> dict[str, list[Event]]:
        """By tool, the calls that succeeded."""
        found: dict[str, list[Event]] = {}
        for event in self.events:
            if event.part is Part.WRITE and 200 <= event.record.status < 400:
                found.setdefault(event.tool, []).append(event)
        return found

    @cached_property
    def leaves_unsent_out(self) -> bool:
        """Some entity that a write made lacks a member that most others have, and none has a null that no call sent."""
        bodies = (call.record.call.body for calls in self.writes.values() for call in calls)
        nulled = {member_name(pointer) for body in bodies for pointer, value in nodes(body) if value is None}
        lacking = filled = False
        for event in self.events:
            if event.route and event.route.kind == "item" and event.plain and event.reading:
                held = self.sample(event.route.type_id)
                for entity_id, shown in event.shown():
                    if not self.model.initial.get(event.reading.collection or "", entity_id):
                        absent = self.members(event.route.type_id) - shown.keys()
                        lacking |= any(2 * sum(name in one for one in held) > len(held) for name in absent)
                        filled |= any(value is None and name not in nulled for name, value in shown.items())
        return lacking and not filled

    def start(self, recording: int) -> State:
        """The state before a recording's first event, by when it may have opened some entities."""
        state = self.model.initial
        for ordinal in sorted(one for effect in self.model.read_effects.values() for one in effect.ordinals):
            record = self.model.capture.records[ordinal]
            if record.recording == recording and ordinal not in self._positions:
                state = evaluate(self.model, state, record.call, doubting=False)[1]
        return state

    def following(self, write: Event) -> Iterator[Event]:
        at = self._positions[write.ordinal]
        ahead = self.events[at + 1 : at + 1 + _HORIZON]
        return (event for event in ahead if event.record.recording == write.record.recording)

    def preceding(self, write: Event) -> Iterator[Event]:
        """The latest first."""
        at = self._positions[write.ordinal]
        behind = reversed(self.events[max(at - _HORIZON, 0) : at])
        return (event for event in behind if event.record.recording == write.record.recording)

    def sample(self, type_id: str) -> list[JsonObject]:
        """Some of the type's entities, as the state and each of its tools show them."""
        if type_id not in self._samples:
            found = [entity.fields for entity in islice(self.model.initial.entities(type_id), _SAMPLE)]
            for reads in self.structure.reads.values():
                if reads.route and reads.route.type_id == type_id:
                    found += [shown for one in (*reads.initial[:3], *reads.later[:8]) for shown in one.objects[:3]]
            self._samples[type_id] = found
        return self._samples[type_id]

    def members(self, type_id: str) -> frozenset[str]:
        """The members that reads of the type have shown."""
        plans = self.model.views_of(type_id)
        return frozenset().union(*self.sample(type_id), *(plan.fields for plan in plans))

    def unique_fields(self, type_id: str) -> list[Pointer]:
        """The identity, then the other fields that name an entity in some route or differ in every one."""
        entities = [entity.fields for entity in islice(self.model.initial.entities(type_id), _SAMPLE)]
        keys = [part.field for one in self.routes if (one.type_id, one.kind) == (type_id, "item") for part in one.key]
        columns = {
            pointer: {label(resolve(fields, pointer)) for fields in entities} - {None}
            for pointer in (join("", name) for name in sorted(entities[0] if entities else ()))
        }
        unique = [pointer for pointer, values in columns.items() if len(values) == len(entities)]
        return list(dict.fromkeys((self.model.types[type_id].key[-1], *keys, *unique)))
