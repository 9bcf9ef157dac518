"""The one evaluator. Plan checks, the write gate, the console and every transport answer calls through it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from stateview.basis.calls import Call
from stateview.model.model import Model
from stateview.model.state import State
from stateview.serving.answers import Answer, refusal
from stateview.serving.reads import answer_head, answer_read, answer_without_doubts
from stateview.serving.writes import apply_write
from stateview.serving.writes.read_effects import after_read

Evaluator: TypeAlias = Callable[[State, Call], tuple[Answer, State]]


def evaluate(model: Model, state: State, call: Call, *, doubting: bool = True) -> tuple[Answer, State]:
    """The answer, and the state after the call. A fault of ours is raised, so that no check can blame the capture.

    A check that looks only at the response passes `doubting=False`, and a read then lacks most of its doubts.
    """
    match = model.manifest.route(call)
    if match is None:
        # An unrecorded HEAD has the status and headers of the GET on its path.
        head = answer_head(model, call, state) if call.method == "HEAD" and model.profile.guesses else None
        return head or _no_such_tool(model, call), state
    plan = model.plans.get(match.tool.name)
    if plan is None:
        return apply_write(model, state, match)
    read = answer_read if doubting else answer_without_doubts
    answer, after = after_read(model, state, plan.tool, read(model, plan, match, state))
    if answer.changes and (effect := model.read_effects.get(plan.tool)) and effect.is_shown:
        answer = replace(read(model, plan, match, after), changes=answer.changes)
    return answer, after


def _no_such_tool(model: Model, call: Call) -> Answer:
    methods = sorted({tool.method for tool in model.manifest.tools.values()})
    others = [method for method in methods if model.manifest.route(replace(call, method=method))]
    hint = f"That path was recorded with {', '.join(others)}." if others else "Record a call to it first."
    return refusal("no-such-tool", f"No recorded route fits {call.method} {call.path}. {hint}")
