"""Calls to try, made from the capture."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Final

from stateview.basis.calls import Call
from stateview.model.model import Model
from stateview.model.plans import Plan, query_of
from stateview.review.subjects import parameters_of
from stateview.review.summary import passes
from stateview.review.wording import readable
from stateview.serving.queries.arguments import arguments, with_argument
from stateview.workspace.call_parsing import as_typed
from stateview.workspace.console.values import values_for
from stateview.workspace.faults import evaluate_or_refuse

_PURPOSES: Final = {
    "filter": "filter by a value that was never recorded",
    "search": "search for a new term",
    "sort": "sort in a new way",
}
_PLANS_TRIED: Final = 8
_VALUES_TRIED: Final = 4


@dataclass(frozen=True, slots=True)
class ExampleCall:
    text: str
    purpose: str


def example_calls(model: Model) -> list[ExampleCall]:
    """One of each kind that the state can answer, from the most recorded tools."""
    nested = {tool.name for tool in model.manifest.tools.values() if tool.plain and tool.plain.is_only_nested}
    callable_plans = (plan for plan in model.plans.values() if passes(plan) and plan.tool not in nested)
    plans = sorted(callable_plans, key=lambda plan: (not query_of(plan), -len(plan.lines)))
    found: dict[str, Call | None] = {}
    for shape, purpose in (("list", "list entities"), ("item", "read one entity"), ("document", "read a document")):
        calls = (call_for_plan(model, plan.tool) for plan in plans if plan.shape == shape and plan.result != "untested")
        found[purpose] = next(calls, None)
    for role, purpose in _PURPOSES.items():
        found[purpose] = next((call for plan in plans[:_PLANS_TRIED] for call in _new_calls(model, plan, role)), None)
    for effect in ("create", "update", "delete"):
        found[f"{effect} an entity (on Enter)"] = next(_served_writes(model, effect), None)
    return [ExampleCall(as_typed(call, model), purpose) for purpose, call in found.items() if call]


def call_for_plan(model: Model, tool: str) -> Call | None:
    """The simplest of a tool's recorded calls, whether it reads or writes."""
    records = (model.capture.records[ordinal] for ordinal in model.manifest.tools[tool].ordinals)
    simplest = min(records, key=lambda record: (not record.succeeded, len(record.call.query)), default=None)
    return simplest.call if simplest else None


def call_for_role(model: Model, tool: str, parameter: str) -> Call | None:
    """The simplest recorded call that gives the parameter; failing that, one with a value from the state."""
    plan = model.plans.get(tool)
    role = parameters_of(plan).get(parameter) if plan else None
    ordinals = (*(role.evidence.ordinals if role else ()), *model.manifest.tools[tool].ordinals)
    matches = (model.manifest.matches.get(ordinal) for ordinal in ordinals)
    calls = (match.call for match in matches if match and match.tool.name == tool)
    giving = (call for call in calls if parameter in dict(call.query) or parameter in arguments(call))
    if recorded := min(islice(giving, 20), key=lambda call: len(call.query), default=None):
        return recorded
    if role and role.evidence.ordinals and readable(parameter, model) != parameter:
        return model.capture.records[role.evidence.ordinals[0]].call  # A condition inside a filter language.
    plain = call_for_plan(model, tool)
    values = values_for(model.initial, plan, role) if plan and role else []
    return with_argument(plain, parameter, values[0]) if plain and values else plain


def _new_calls(model: Model, plan: Plan, kind: str) -> Iterator[Call]:
    """Calls that were never recorded, and for which the state lists something."""
    for name, role in parameters_of(plan).items():
        recorded = call_for_role(model, plan.tool, name) if role.role == kind else None
        if recorded is None or name not in arguments(recorded):
            continue
        fresh = (value for value in values_for(model.initial, plan, role) if value not in role.values)
        for value in islice(fresh, _VALUES_TRIED):
            call = with_argument(recorded, name, value)
            answer, _ = evaluate_or_refuse(model, model.initial, call)
            if answer.source == "state" and answer.selection and answer.selection.entities:
                yield call


def _served_writes(model: Model, effect: str) -> Iterator[Call]:
    """Recorded writes that also succeed on the initial state."""
    for write in model.writes.values():
        for ordinal in model.manifest.tools[write.tool].ordinals[:4] if write.served and write.effect == effect else ():
            call = replace(model.capture.records[ordinal].call, headers={})
            if evaluate_or_refuse(model, model.initial, call)[0].changes:
                yield call
