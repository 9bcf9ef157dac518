"""Hides some calls of one tool, learns that tool again from the rest, and sees whether they are predicted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain
from typing import Final

from stateview.basis.context import Context
from stateview.learning.one_route import learn_one_route
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, SelfTest
from stateview.model.timeline import Part
from stateview.review.forecast.hiding import deal, recorded_calls, teaching_reads, with_related, witnesses
from stateview.review.forecast.results import Prediction
from stateview.review.forecast.trials import Trial, run_trial

_MOST_HIDDEN: Final = 12
"""In one round."""
_ROUNDS: Final = 3
_ENOUGH_TO_PASS: Final = 4
"""So many predicted calls end the test, unless an answer misled."""
_RELATED_ITEMS: Final = 6
_ENTITY_BUDGET: Final = 20_000
"""The entities that all rounds together may learn again."""


def self_test(model: Model, tool: str, context: Context) -> SelfTest | None:
    """None when there is nothing to hide, when the type is too large, or in a profile that has no self-test."""
    plan = model.view(tool)
    if plan is None or plan.reason or not model.profile.guesses:
        return None
    types = with_related(model, {plan.route.type_id})
    held = sum(len(one.entities) for one in model.initial.collections.values() if one.type_id in types)
    rounds = min(_ROUNDS, _ENTITY_BUDGET // max(held, 1))
    calls = [call for call in recorded_calls(model, plan) if _is_initial(model, call.record.ordinal)]
    hands = [hand for hand in deal(calls, witnesses(calls), rounds, _MOST_HIDDEN) if hand]
    teaching = _teaching(model, plan, types) if hands else set()
    trials: list[Collection[Prediction]] = []
    for hand in context.progress.each("Self-test", hands):
        trial = Trial(teaching, [call.record.ordinal for call in hand])
        trials.append(run_trial(model, trial, partial(learn_one_route, model, plan), context).values())
        result = _result(trials)
        if len(result.predicted) >= _ENOUGH_TO_PASS and not result.misled:
            break
    return _result(trials) if any(trials) else None


def _result(trials: Sequence[Collection[Prediction]]) -> SelfTest:
    ordered = sorted(chain.from_iterable(trials), key=lambda one: one.ordinal)
    return SelfTest(
        tuple(one.ordinal for one in ordered if one.agreed),
        tuple(one.ordinal for one in ordered if not one.agreed),
        tuple(one.ordinal for one in ordered if one.misled),
        recurs=sum(any(one.misled for one in trial) for trial in trials) > 1,
    )


def _teaching(model: Model, tested: EntityPlan, types: set[str | None]) -> set[int]:
    """The tool's own initial reads, and those that show the entities of the related types."""
    teaching = teaching_reads(model, tested, recorded_calls(model, tested))
    for plan in model.plans.values():
        if plan is not tested and plan.route and plan.route.type_id in types:
            most = 0 if plan.route.kind == "list" else _RELATED_ITEMS
            teaching |= teaching_reads(model, plan, recorded_calls(model, plan), most)
    return {ordinal for ordinal in teaching if _is_initial(model, ordinal)}


def _is_initial(model: Model, ordinal: int) -> bool:
    return model.timeline.entries[ordinal].part is Part.INITIAL
