"""Answers a write by its tool's plan."""

from __future__ import annotations

from dataclasses import replace

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import State
from stateview.model.writes import WritePlan
from stateview.serving.answers import Answer, refusal
from stateview.serving.expressions.scope import Refused
from stateview.serving.replay import replay_record, same_request
from stateview.serving.sign_in import sign_in_for
from stateview.serving.writes.performing import perform, rejection_of

__all__ = ["apply_write"]


def apply_write(model: Model, state: State, match: Match) -> tuple[Answer, State]:
    """The answer and the state after it. A call that is refused or rejected leaves the state as it was."""
    try:
        answer, state = _apply(model, model.writes.get(match.tool.name), state, match)
    except Refused as refused:
        answer = refusal(refused.reason, refused.message)
    return replace(answer, tool=match.tool.name), state


def _apply(model: Model, plan: WritePlan | None, state: State, match: Match) -> tuple[Answer, State]:
    if plan is None:
        raise Refused("no-state-target", f"{match.tool.label} has no write plan.")
    if plan.reason:
        if model.profile.guesses and (rejection := rejection_of(model, plan, state, match)):
            return rejection, state
        raise Refused(plan.reason.code, f"This write is withheld. {plan.reason.sentence} {plan.reason.remedy}".strip())
    if not plan.operations:
        return _harmless(model, match), state
    return perform(model, plan, state, match)


def _harmless(model: Model, match: Match) -> Answer:
    """The recording of this very call, else the first that succeeded."""
    records = match.tool.records_in(model.capture)
    if model.profile.guesses and (sign_in := sign_in_for(model, match.call, records)):
        return replace(replay_record(sign_in[0], match, "harmless-write"), doubts=sign_in[1])
    rejected = model.writes[match.tool.name].rejected_ordinals
    record = max(records, key=lambda one: (one.status != 0, same_request(one, match), one.ordinal not in rejected))
    return replay_record(record, match, "harmless-write")
