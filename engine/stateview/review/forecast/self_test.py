"""Hides some of one tool's recorded calls, learns from the rest, and sees whether they are predicted."""

from __future__ import annotations

from typing import Final

from stateview.basis.context import Context
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, SelfTest
from stateview.model.timeline import Part
from stateview.review.forecast.hiding import deal, recorded_calls, teaching_reads, with_related, witnesses
from stateview.review.forecast.results import Prediction
from stateview.review.forecast.trials import Trial, run_trial

_MOST_HIDDEN: Final = 6
"""In one round."""
_ROUNDS: Final = 4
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
    found: dict[int, Prediction] = {}
    for hand in context.progress.each("Self-test", hands):
        found |= run_trial(model, Trial(teaching, [call.record.ordinal for call in hand]), context)
    if not found:
        return None
    ordered = [found[ordinal] for ordinal in sorted(found)]
    return SelfTest(
        tuple(one.ordinal for one in ordered if one.agreed),
        tuple(one.ordinal for one in ordered if not one.agreed),
        tuple(one.ordinal for one in ordered if one.sure and not one.agreed),
    )


def _teaching(model: Model, tested: EntityPlan, types: set[str | None]) -> set[int]:
    """The tool's own initial reads, and those that show the entities of the related types."""
    teaching = teaching_reads(model, tested, recorded_calls(model, tested))
    for plan in model.plans.values():
        if plan is not tested and plan.route and plan.route.type_id in types:
            most = 0 if plan.route.kind == "list" else _MOST_HIDDEN
            teaching |= teaching_reads(model, plan, recorded_calls(model, plan), most)
    return {ordinal for ordinal in teaching if _is_initial(model, ordinal)}


def _is_initial(model: Model, ordinal: int) -> bool:
    return model.timeline.entries[ordinal].part is Part.INITIAL
