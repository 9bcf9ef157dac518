"""Gives each line of a list the state of its own moment, where a flag or a status moved with no write."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.learning.structure import Reading, Structure
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.state import State
from stateview.serving.hidden_entities import names_a_state
from stateview.values.exact import ABSENT
from stateview.values.pointers import Pointer, replaced, resolve

_MOST_READINGS: Final = 200


def with_moments(model: Model, structure: Structure, context: Context) -> dict[str, ListPlan]:
    """`is:unread` and the count of unread messages fit their recordings only as the messages were at the time."""
    plans = {}
    for kind in model.types.values() if model.profile.uses_later_reads else ():
        views = model.views_of(kind.id) if kind.volatile_fields else []
        readings = [reading for view in views for reading in structure.reads[view.tool].representations.plain]
        if not 0 < len(readings) <= _MOST_READINGS:
            continue
        places = model.timeline.places()
        readings.sort(key=lambda reading: places[reading.record.ordinal])
        states = _states(model.initial, readings, kind.volatile_fields)
        for view in views:
            if isinstance(view, ListPlan) and states:
                lines = tuple(replace(line, state=states.get(line.record.ordinal)) for line in view.lines)
                plans[view.tool] = replace(view, lines=lines)
    return plans


def _states(initial: State, readings: Sequence[Reading], fields: Sequence[Pointer]) -> dict[int, State]:
    """By ordinal, for the reads after the first that showed another value than the initial state has."""
    state, states = initial, {}
    for reading in readings:
        for entity_id, shown in reading.identified():
            for field in fields:
                value, entity = resolve(shown, field), state.get(reading.collection or "", entity_id or "")
                is_a_state = type(value) is bool or (type(value) is str and names_a_state(field))
                if entity and is_a_state and resolve(entity.fields, field) not in (value, ABSENT):
                    state = state.with_entity(replace(entity, fields=replaced(entity.fields, field, value)))
        if state is not initial:
            states[reading.record.ordinal] = state
    return states
