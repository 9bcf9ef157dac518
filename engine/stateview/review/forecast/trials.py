"""One experiment: learn from some of a capture's records, and ask the calls of others."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget
from stateview.capture.records import Capture
from stateview.dialects.captures import with_records
from stateview.learning.plans.coverage import unsteady_members
from stateview.model.model import Model
from stateview.model.timeline import Part
from stateview.review.compare import Outcome, compare
from stateview.review.forecast.hiding import type_of
from stateview.review.forecast.results import Prediction

Learner: TypeAlias = Callable[[Capture, Context], Model]


class Trial(NamedTuple):
    teaching: Collection[int]
    """The records that may be learned from."""
    asked: Collection[int]
    """The records to predict. No record of a read among them is learned from, so the state lacks what they showed."""


def run_trial(model: Model, trial: Trial, learn: Learner, context: Context) -> dict[int, Prediction]:
    """By ordinal. A call is missing from it when hiding took its route or its collection away, which tests nothing."""
    matches, entries = model.manifest.matches, model.timeline.entries
    hidden = {matches[ordinal].line for ordinal in trial.asked if entries[ordinal].part is not Part.WRITE}
    kept = (at for at in trial.teaching if at not in trial.asked and not (at in matches and matches[at].line in hidden))
    try:
        taught = learn(_part_of(model, kept), replace(context, budget=Budget(context.budget.limit)))
    except InputError:  # What is left holds no API, or not the one that an override names.
        return {}
    return {
        outcome.record.ordinal: Prediction(outcome.record.ordinal, outcome.agrees, outcome.sure, outcome.sentence)
        for outcome in _outcomes(model, taught, trial, context)
        if outcome.record.ordinal in trial.asked
    }


def _outcomes(model: Model, taught: Model, trial: Trial, context: Context) -> Iterator[Outcome]:
    """An initial read is asked of the initial state, and anything else after the writes that came before it."""
    entries, matches = model.timeline.entries, model.manifest.matches
    asked = [ordinal for ordinal in trial.asked if _has_route(model, taught, ordinal)]
    upset = _upset_types(model, taught, len(asked))
    asked = [ordinal for ordinal in asked if type_of(model, matches[ordinal].tool.name) not in upset]
    initial = [ordinal for ordinal in asked if entries[ordinal].part is Part.INITIAL]
    later = set(asked).difference(initial)
    writes = [at for at in {*trial.teaching, *later} if at in matches and entries[at].part is Part.WRITE]
    ignored = {name for plan in model.plans.values() for name in (*plan.per_response_members, *unsteady_members(plan))}
    for ordinals in (initial, later and later.union(writes)):
        if ordinals:
            yield from compare(taught, [_part_of(model, ordinals)], ignored=ignored, progress=context.progress).outcomes


def _upset_types(model: Model, taught: Model, hidden: int) -> set[str]:
    """The calls that stayed list every entity. If a collection shrank all the same, its misses tell of the hiding."""
    held = {path: len(collection.entities) for path, collection in taught.initial.collections.items()}
    return {
        collection.type_id
        for path, collection in model.initial.collections.items()
        if path in held and len(collection.entities) - held[path] > min(hidden, max(len(collection.entities) // 2, 3))
    }


def _has_route(model: Model, taught: Model, ordinal: int) -> bool:
    """Its tool's other records may now stand under literal paths, with one value too few to show a parameter."""
    own = model.manifest.matches[ordinal]
    match = taught.manifest.route(own.call)
    return match is not None and any(at in own.tool.ordinals for at in match.tool.ordinals[:3])


def _part_of(model: Model, ordinals: Iterable[int]) -> Capture:
    return with_records(model.capture, ordinals)
