"""Chooses each read tool's shape, and drafts its plan."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.profile import Tier
from stateview.capture.records import Record
from stateview.learning.plans.lines import entity_lines, latest_readings, list_evidence
from stateview.learning.plans.missing_answers import missing_ordinal
from stateview.learning.plans.moments import with_moments
from stateview.learning.plans.per_response_members import with_minted_members
from stateview.learning.plans.reasons import reason
from stateview.learning.plans.shown_fields import with_fields
from stateview.learning.plans.waivers import with_waivers
from stateview.learning.structure import Structure, ToolReads
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import DocumentPlan, ItemPlan, Line, ListPlan, Plan, Reason, RecordedPlan
from stateview.model.types import Route
from stateview.serving.rules import Rule, first_result
from stateview.values.equality import same
from stateview.values.exact import Json, dumps
from stateview.values.pointers import split
from stateview.values.text import counted

# `1e20` is the shortest JSON that renders this many times longer.
_MOST_GROWTH: Final = 6


class _ToolInputs(NamedTuple):
    model: Model
    tool: Tool
    reads: ToolReads

    @property
    def records(self) -> list[Record]:
        return self.tool.records_in(self.model.capture)

    @property
    def initial_ordinals(self) -> list[int]:
        return [reading.record.ordinal for reading in self.reads.initial]


def draft_plans(model: Model, structure: Structure, context: Context) -> Model:
    plans = {
        name: _draft(_ToolInputs(model, model.manifest.tools[name], reads))
        for name, reads in context.progress.each("Drafting plans", structure.reads.items())
    }
    model = replace(model, plans=plans)
    for refine in (with_fields, with_minted_members, with_waivers, with_moments):
        model = replace(model, plans={**model.plans, **refine(model, structure, context)})
    return model


def _draft(subject: _ToolInputs) -> Plan:
    found = first_result(subject.model.profile, _OBSTACLES, subject)
    route = subject.reads.route
    if found:
        return RecordedPlan(tool=subject.tool.name, reason=found, route=route)
    return _entity_plan(subject, route) if route else _document_plan(subject)


def _entity_plan(subject: _ToolInputs, route: Route) -> Plan:
    representations = subject.reads.representations
    lines = entity_lines(subject.model, route, subject.reads)
    if not lines:
        return RecordedPlan(tool=route.tool, reason=reason("no-init-recording", subject.tool.ordinals), route=route)
    plan = (ItemPlan if route.kind == "item" else ListPlan)(
        tool=route.tool,
        route=route,
        lines=lines,
        projected_ordinals=tuple(reading.record.ordinal for reading in representations.projected),
        projected_query_keys=representations.query_keys,
    )
    if plan.projected_ordinals:
        sentence = f"{counted(len(plan.projected_ordinals), 'call')} showed only some fields, or another form."
        plan = replace(plan, evidence=(Evidence("representations", sentence, plan.projected_ordinals),))
    if isinstance(plan, ItemPlan):
        return replace(plan, missing_ordinal=missing_ordinal(subject.model, route, subject.records))
    return replace(
        plan,
        membership="all" if any(line.membership == "all" for line in lines) else "recorded",
        counters=tuple(sorted({_member_name(pointer) for line in lines for pointer in line.counters})),
        evidence=(*plan.evidence, *list_evidence(lines)),
    )


def _member_name(pointer: str) -> str:
    """A top-level member goes by its name, a nested one by its pointer."""
    names = split(pointer)
    return names[0] if len(names) == 1 else pointer


def _document_plan(subject: _ToolInputs) -> Plan:
    lines = tuple(Line(reading.record, reading.match) for reading in latest_readings(subject.reads.initial))
    sentence = "Its answers hold no entities, so each call keeps its last answer before the writes as a document."
    evidence = Evidence("document", sentence, tuple(line.record.ordinal for line in lines))
    return DocumentPlan(
        tool=subject.tool.name, lines=lines, follows_writes=_follows_writes(subject), evidence=(evidence,)
    )


def _follows_writes(subject: _ToolInputs) -> bool:
    """A document that the capture read again after its writes shows whether it moves; for others, a count may."""
    before = {reading.match.line: reading.record.response.value for reading in subject.reads.initial}
    again = [(before.get(one.match.line), one.record.response.value) for one in subject.reads.later]
    if kept := [same(old, new) for old, new in again if old is not None]:
        return not all(kept)
    return any(map(_may_count, before.values()))


def _may_count(value: Json) -> bool:
    return type(value) in (int, list) or (type(value) is dict and any(map(_may_count, value.values())))


def _shows_no_data(subject: _ToolInputs) -> Reason | None:
    replays = subject.tool.method in ("HEAD", "OPTIONS", "TRACE")
    return reason("method-replay", subject.tool.ordinals) if replays else None


def _reads_by_body(subject: _ToolInputs) -> Reason | None:
    return None if subject.tool.method == "GET" else reason("query-body", subject.tool.ordinals)


def _found_by_the_state(subject: _ToolInputs) -> Reason | None:
    return subject.reads.reason


def _nothing_to_read(subject: _ToolInputs) -> Reason | None:
    if subject.reads.initial:
        return None
    records = subject.records
    telling = [record for record in records if record.succeeded] or records
    if any(record.response.usable for record in telling):
        return reason("no-init-recording", subject.tool.ordinals)
    problem = next((record.response.problem for record in telling if record.response.problem), "")
    return reason("body-unusable", subject.tool.ordinals, problem.rstrip("."))


def _no_identity(subject: _ToolInputs) -> Reason | None:
    unidentified = subject.reads.route is None and subject.tool.template.ends_in_parameter
    return reason("no-identity", subject.initial_ordinals) if unidentified and subject.tool.method == "GET" else None


def _several_lines(subject: _ToolInputs) -> Reason | None:
    if subject.reads.route:
        return None
    calls = [reading.match.call for reading in subject.reads.initial]
    if len({call.segments for call in calls}) > 1:
        return reason("path-varies", subject.initial_ordinals)
    return reason("query-varies", subject.initial_ordinals) if len({call.line for call in calls}) > 1 else None


def _oversize(subject: _ToolInputs) -> Reason | None:
    limit = subject.model.profile.limits.max_body
    readings = () if subject.reads.route else latest_readings(subject.reads.initial)
    large = [reading.record for reading in readings if reading.record.response.size * _MOST_GROWTH > limit]
    over = [record.ordinal for record in large if len(dumps(record.response.value)) > limit]
    return reason("rendered-oversize", over) if over else None


_OBSTACLES: Final = (
    Rule(Tier.CORE, _shows_no_data),
    Rule(Tier.STRICT, _reads_by_body),
    Rule(Tier.CORE, _found_by_the_state),
    Rule(Tier.CORE, _nothing_to_read),
    Rule(Tier.CORE, _no_identity),
    Rule(Tier.STRICT, _several_lines),
    Rule(Tier.CORE, _oversize),
)
