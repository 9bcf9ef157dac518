"""Puts the analyst's rules for members and headers into the envelopes."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.context import Context
from stateview.basis.overrides import SetMemberRule
from stateview.learning.expression_sentences import describe
from stateview.learning.overrides.rule_texts import member_expression
from stateview.learning.structure import Structure
from stateview.model import expressions as x
from stateview.model.model import Model
from stateview.model.plans import EntityPlan
from stateview.model.responses import Address, Envelope, EnvelopePart, ResponsePlan
from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.parts import BODY, HEADERS, label, outline, take_apart
from stateview.values.pointers import split


def with_member_rules(model: Model, structure: Structure, context: Context) -> Model:
    for override in context.overrides_of(SetMemberRule):
        tool = model.manifest.tool_for(override)
        if tool and (plan := model.view(tool.name)) and plan.lines:
            model = model.with_plan(_with_rule(plan, override))
    return model


def address_of_member(member: str) -> Address:
    return (*BODY, *split(member)) if member.startswith("/") else (*HEADERS, member.lower())


def _with_rule(plan: EntityPlan, override: SetMemberRule) -> EntityPlan:
    response = plan.response or ResponsePlan()
    envelope = response.envelope or _as_recorded(plan)
    address, expression = address_of_member(override.member), member_expression(override.rule)
    if not can_set(plan, override.member):
        return plan
    parts = {part.address: part for part in envelope.parts} | {address: EnvelopePart(address, expression)}
    pointer = override.member if address[:1] == BODY else None
    evidence = replace(override.evidence(f"{label(address)} is {describe(expression)}."), pointer=pointer)
    others = [one for one in response.evidence if not one.sentence.lower().startswith(f"{label(address)} is ".lower())]
    envelope = replace(envelope, parts=tuple(parts.values()))
    return replace(plan, response=replace(response, envelope=envelope, evidence=(*others, evidence)))


def can_set(plan: EntityPlan, member: str) -> bool:
    """The entities, and what leads to them, are no part of the envelope."""
    own, entities = f"{member}/", f"{plan.route.pointer}/"
    return not (own.startswith(entities) or entities.startswith(own))


def _as_recorded(plan: EntityPlan) -> Envelope:
    """For a plan that has no envelope of rules: each part as the nearest recording has it, and its counters."""
    record = plan.lines[0].record
    recorded = take_apart(record, served_headers(record), plan.route.pointer)
    counters = set(map(address_of_member, plan.count_pointers))
    parts = (
        EnvelopePart(at, x.Quantity("total") if at in counters else x.Recorded(outline(recorded, at), volatile=True))
        for at in recorded
    )
    return Envelope(tuple(parts), (record.ordinal,))
