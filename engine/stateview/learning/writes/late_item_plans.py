"""Item tools that were first read after a write. Their plans are drawn from those reads, and the gate checks them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from stateview.basis.evidence import Evidence
from stateview.learning.plans.missing_answers import missing_ordinal
from stateview.learning.state.variants import members_of
from stateview.learning.structure import Structure, ToolReads
from stateview.model.model import Model
from stateview.model.plans import Check, ItemPlan, Line, Plan
from stateview.serving.variants import names_projection
from stateview.values.equality import same
from stateview.values.pointers import replaced


def late_plans(model: Model, structure: Structure) -> dict[str, Plan]:
    waiting = [plan for plan in model.plans.values() if plan.reason and plan.reason.code == "no-init-recording"]
    found = (
        (_from_later_reads(model, structure.reads[plan.tool]) if model.profile.uses_later_reads else None)
        for plan in waiting
    )
    return {plan.tool: plan for plan in found if plan}


def _from_later_reads(model: Model, reads: ToolReads) -> Plan | None:
    route = reads.route
    plainest = min((len(one.match.call.query) for one in reads.later), default=0)
    readings = [one for one in reads.later if one.objects and len(one.match.call.query) == plainest]
    readings = [one for one in readings if not names_projection(one.match.call)]
    if route is None or route.kind != "item" or not readings:
        return None
    envelopes = [replaced(one.record.response.value, route.pointer, None) for one in readings]
    if not all(same(envelope, envelopes[0]) for envelope in envelopes):
        return None
    some, every = members_of([reading.objects[0] for reading in readings])
    first = readings[0]
    records = [model.capture.records[ordinal] for ordinal in model.manifest.tools[route.tool].ordinals]
    sentence = "It was first read after a write, so it is checked on the state as the writes left it."
    return ItemPlan(
        tool=route.tool,
        route=route,
        lines=(Line(first.record, first.match),),
        fields=tuple(sorted(some)),
        required_fields=tuple(sorted(every)),
        missing_ordinal=missing_ordinal(model, route, records),
        evidence=(Evidence("late-item", sentence, (first.record.ordinal,)),),
    )


def kept_if_checked(model: Model, before: Model, checks: Mapping[str, Sequence[Check]]) -> Model:
    """`checks` has an entry for each late plan. One that fails a check, or had none, is a recording again."""
    plans = dict(model.plans)
    for tool, own in checks.items():
        passes = bool(own) and all(check.passed for check in own)
        plans[tool] = replace(plans[tool], checks=tuple(own)) if passes else before.plans[tool]
    return replace(model, plans=plans)
