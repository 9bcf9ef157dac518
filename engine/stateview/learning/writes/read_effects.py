"""Finds the item reads that change their entity, as opening a message marks it read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from stateview.basis.evidence import Evidence
from stateview.learning.field_rules.generated import stamp_like
from stateview.learning.structure import Reading, Structure
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ItemPlan, Plan
from stateview.model.timeline import Part
from stateview.model.writes import ReadEffect
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject, as_text
from stateview.values.pointers import join


class _Sighting(NamedTuple):
    place: int
    writes: int
    """How many writes had been made."""
    ordinal: int
    fields: JsonObject


class _Interval(NamedTuple):
    """Two reads of one list tool that show an entity, with no write between them."""

    entity_id: str
    earlier: _Sighting
    later: _Sighting
    opened_by: _Sighting | None

    def changes(self, name: str) -> bool:
        return not same(self.earlier.fields.get(name, ABSENT), self.later.fields.get(name, ABSENT))


def learn_read_effects(model: Model, structure: Structure) -> Model:
    items = (
        [plan for plan in model.plans.values() if isinstance(plan, ItemPlan)]
        if model.profile.models_write_idioms
        else []
    )
    places = _places(model) if items else {}
    for plan in items:
        reads = structure.reads[plan.tool]
        opened = _sightings([*reads.initial, *reads.later], places)
        lists = [
            [*own.representations.plain, *own.later]
            for own in structure.reads.values()
            if own.route and (own.route.kind, own.route.type_id) == ("list", plan.route.type_id)
        ]
        # The entities that were opened are few, so the others are looked at only to test what those suggest.
        suggesting = [one for own in lists for one in _intervals(_sightings(own, places, opened), opened)]
        if values := dict(_candidates(suggesting)):
            every = [one for own in lists for one in _intervals(_sightings(own, places), opened)]
            values = {name: value for name, value in values.items() if _holds(name, value, every)}
        if values:
            model = _with_effect(model, plan, values, opened, lists=[_sightings(own, places, opened) for own in lists])
    return model


def _places(model: Model) -> dict[int, tuple[int, int]]:
    """By ordinal, its place in the timeline and the number of writes before it. A new recording counts as a write."""
    places, writes, recording = {}, 0, 0
    for at, (ordinal, entry) in enumerate(model.timeline.entries.items()):
        is_write = (
            entry.part is Part.WRITE and model.manifest.matches[ordinal].tool.name not in model.timeline.harmless_tools
        )
        writes += is_write or model.capture.records[ordinal].recording != recording
        places[ordinal], recording = (at, writes), model.capture.records[ordinal].recording
    return places


_Sightings = dict[str, list[_Sighting]]


def _sightings(
    readings: Sequence[Reading], places: dict[int, tuple[int, int]], of: _Sightings | None = None
) -> _Sightings:
    found: _Sightings = {}
    for reading in sorted(readings, key=lambda one: places[one.record.ordinal]):
        ordinal = reading.record.ordinal
        for entity_id, shown in reading.identified():
            if entity_id is not None and (of is None or entity_id in of):
                found.setdefault(entity_id, []).append(_Sighting(*places[ordinal], ordinal, shown))
    return found


def _intervals(listed: _Sightings, opened: _Sightings) -> Iterator[_Interval]:
    for entity_id, own in listed.items():
        for earlier, later in (pair for pair in pairwise(own) if pair[0].writes == pair[1].writes):
            between = (one for one in opened.get(entity_id, ()) if earlier.place < one.place < later.place)
            yield _Interval(entity_id, earlier, later, next(between, None))


def _candidates(intervals: Sequence[_Interval]) -> Iterator[tuple[str, Json]]:
    for interval in (one for one in intervals if one.opened_by):
        for name, value in interval.later.fields.items():
            if name in interval.earlier.fields and interval.changes(name) and type(value) in (bool, str, int):
                yield name, value


def _holds(name: str, value: Json, intervals: Sequence[_Interval]) -> bool:
    """Every opened entity then has the value, and no other changed. A word needs two: a job may have just ended."""
    showing = [one for one in intervals if name in one.earlier.fields and name in one.later.fields]
    opened, others = [one for one in showing if one.opened_by], [one for one in showing if not one.opened_by]
    changed = {one.entity_id for one in opened if one.changes(name)}
    return (
        stamp_like(value) is None
        and len(changed) >= (1 if type(value) is bool else 2)
        and all(same(one.later.fields[name], value) for one in opened)
        and not any(one.changes(name) for one in others)
        and any(not same(one.later.fields[name], value) for one in others)
    )


def _with_effect(
    model: Model, plan: ItemPlan, values: JsonObject, opened: _Sightings, lists: Sequence[_Sightings]
) -> Model:
    """An opening had an effect where the last read before it showed other values."""
    effective: set[int] = set()
    for entity_id, openings in opened.items():
        listed = [one for own in lists for one in own.get(entity_id, ()) if values.keys() <= one.fields.keys()]
        for earlier, later in pairwise(sorted([*listed, *openings], key=lambda one: one.place)):
            old = {name: earlier.fields.get(name, value) for name, value in values.items()}
            if later in openings and earlier not in openings and not same(old, values):
                effective.add(later.ordinal)
    answers = [one.fields for own in opened.values() for one in own if one.ordinal in effective]
    is_shown = all(same(fields.get(name, value), value) for fields in answers for name, value in values.items())
    effect = ReadEffect(
        tuple((join("", name), value) for name, value in values.items()), frozenset(effective), is_shown
    )
    becomes = " and ".join(f"{name} becomes {as_text(value)}" for name, value in values.items())
    evidence = Evidence("read-effect", f"Reading an entity changes it: {becomes}.", tuple(sorted(effective)[:3]))
    plans = {tool: _no_longer_volatile(own, plan.route.type_id, effect) for tool, own in model.plans.items()}
    plans[plan.tool] = replace(plans[plan.tool], evidence=(*plan.evidence, evidence))
    kind = model.types[plan.route.type_id]
    volatile = tuple(one for one in kind.volatile_fields if one not in dict(effect.values))
    return replace(
        model,
        types={**model.types, kind.id: replace(kind, volatile_fields=volatile)},
        plans=plans,
        read_effects={**model.read_effects, plan.tool: effect},
    )


def _no_longer_volatile(plan: Plan, type_id: str, effect: ReadEffect) -> Plan:
    if not isinstance(plan, EntityPlan) or plan.route.type_id != type_id:
        return plan
    return replace(plan, volatile_fields=tuple(one for one in plan.volatile_fields if one not in dict(effect.values)))
