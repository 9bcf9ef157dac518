"""The trials behind a forecast. There are three, each on less than the capture, which bounds their cost."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final

from stateview.basis.context import Context
from stateview.learning.driver import learn
from stateview.model.model import Model
from stateview.review.forecast.hiding import (
    RecordedCall,
    before_too_many_writes,
    deal,
    last_writes,
    teaching_reads,
    type_of,
    with_related,
    witnesses,
)
from stateview.review.forecast.results import Prediction
from stateview.review.forecast.trials import Trial, run_trial
from stateview.values.sampling import spread

_READ_ROUNDS: Final = 2
_MOST_HIDDEN: Final = 20
"""Of one tool, in one round."""
_MOST_ENTITIES: Final = 15_000
_MOST_TYPES: Final = 60


def predictions(model: Model, calls: Mapping[str, Sequence[RecordedCall]], context: Context) -> dict[int, Prediction]:
    """`calls` holds each read tool's."""
    found: dict[int, Prediction] = {}
    for trial in context.progress.each("Forecast", [trial for trial in _trials(model, calls) if trial.asked]):
        found |= run_trial(model, trial, learn, context)
    return found


def _trials(model: Model, calls: Mapping[str, Sequence[RecordedCall]]) -> list[Trial]:
    types = _sampled_types(model)
    tools = [name for name in model.manifest.tools if type_of(model, name) in types]
    teaching: set[int] = set()
    for name in tools:
        own = model.manifest.tools[name].ordinals
        teaching.update(teaching_reads(model, model.plans[name], calls[name]) if name in calls else own)
    teaching = before_too_many_writes(model, teaching)
    asked: list[set[int]] = [set() for _ in range(_READ_ROUNDS)]
    for name in filter(calls.__contains__, tools):
        taught = [call for call in calls[name] if call.record.ordinal in teaching]
        for hand in sorted(deal(taught, witnesses(taught), _READ_ROUNDS, _MOST_HIDDEN), key=len, reverse=True):
            # Each hand goes to a round of its own, the largest to the round that hides least.
            free = (one for one in asked if one.isdisjoint(model.manifest.tools[name].ordinals))
            min(free, key=len).update(call.record.ordinal for call in hand)
    writes, hidden = last_writes(model, teaching)
    matches = model.manifest.matches
    written = with_related(model, {type_of(model, matches[ordinal].tool.name) for ordinal in writes})
    bearing = {ordinal for ordinal in teaching - hidden if type_of(model, matches[ordinal].tool.name) in written}
    return [*(Trial(teaching, hand) for hand in asked), Trial(bearing, writes)]


def _sampled_types(model: Model) -> set[str | None]:
    """All of them, unless the capture is large. None stands for the tools that show no type."""
    sizes = model.initial.sizes()
    chosen: set[str | None] = {None}
    room = _MOST_ENTITIES
    for type_id in spread(list(model.types), _MOST_TYPES):
        if sizes[type_id] <= room or len(chosen) == 1:
            chosen.add(type_id)
            room = max(room - sizes[type_id], 0)
    return chosen
