"""Learns the envelope of every item and list tool."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import VolatileMember
from stateview.learning.responses.errors_and_summaries import with_missing, with_past_end, with_summaries
from stateview.learning.responses.examples import observe_lines, page_size, shortfalls
from stateview.learning.responses.member_rules import MemberRules, member_rules
from stateview.learning.responses.parameter_order import fixed_parameter_order
from stateview.learning.responses.sentences import evidence_for
from stateview.learning.responses.shared_envelopes import envelope_of, settle
from stateview.learning.structure import Reading, Structure
from stateview.manifest.plain_routes import template_of
from stateview.model.expressions import (
    Condition,
    Constant,
    Doubted,
    Link,
    NextCursor,
    Recorded,
    Rivalled,
    unrivalled,
    when,
)
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ListPlan, Plan
from stateview.model.responses import Address, Envelope, EnvelopePart, ResponsePlan
from stateview.serving.responses.parts import BODY, Placeholder, take_apart
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.pointers import join, leaves, split

_MOST_READINGS: Final = 200
_MOST_REPEATS: Final = 12


def learn_envelopes(model: Model, structure: Structure, context: Context) -> Model:
    if not model.profile.guesses:
        return model
    plans = dict(model.plans)
    rules_by_tool: dict[str, list[MemberRules]] = {"item": [], "list": []}
    sized: dict[str, EntityPlan] = {}
    observed = {}
    for plan in model.served(EntityPlan):
        context.progress.check()
        plan = plans[plan.tool] = sized[plan.tool] = _with_sizes(model, plan)
        observed[plan.tool] = observe_lines(model, plan)
    order = fixed_parameter_order(chain.from_iterable(observed.values()))
    for plan in context.progress.each("Explaining responses", sized.values()):
        if observations := observed[plan.tool]:
            volatile = _volatile(plan, structure.reads[plan.tool].initial)
            rules_by_tool[plan.shape].append(member_rules(plan.tool, observations, volatile, order))
    for own, envelope in (pair for alike in rules_by_tool.values() for pair in settle(alike)):
        context.progress.check()
        plans[own.tool] = _with_envelope(model, sized[own.tool], envelope, context)
    model = replace(model, plans=plans)
    for learn_special_answer in (with_missing, with_past_end, with_summaries):
        model = replace(model, plans={**model.plans, **learn_special_answer(model, context)})
    return model


def with_envelope_revised(model: Model, plan: ListPlan, structure: Structure, context: Context) -> ListPlan:
    """For a list that has gained lines. A part that another route lent it stays while they bear it out."""
    old = plan.response and plan.response.envelope
    sized = _with_sizes(model, plan)
    observations = observe_lines(model, sized)
    if not observations:
        return plan
    nodes = (node for part in (old.parts if old else ()) for node in part.expression.walk())
    order = next((node.names for node in nodes if isinstance(node, Link)), ())
    rules = member_rules(plan.tool, observations, _volatile(plan, structure.reads[plan.tool].initial), order)
    envelope = envelope_of(rules)
    if old:
        standing = {part.address: part for part in old.parts if _stands(part, rules)}
        parts = {part.address: part for part in (*old.parts, *envelope.parts)} | standing
        own = standing.keys() | {part.address for part in envelope.parts}
        unseen = tuple(name for name in old.unseen if name in envelope.unseen)
        envelope = replace(envelope, parts=tuple(part for at, part in parts.items() if at in own), unseen=unseen)
        assert sized.response
        outdated = {(one.rule, one.pointer) for one in evidence_for(old)}
        evidence = tuple(one for one in sized.response.evidence if (one.rule, one.pointer) not in outdated)
        sized = replace(sized, response=replace(sized.response, evidence=evidence))
    revised = _with_envelope(model, sized, envelope, context)
    assert isinstance(revised, ListPlan)
    return revised


def _stands(part: EnvelopePart, rules: MemberRules) -> bool:
    is_open = any(isinstance(node, Rivalled | Doubted | Recorded) for node in part.expression.walk())
    return (part.lender is not None or not is_open) and rules.bears_out(part.address, part.expression)


def _leaving_out_empty(model: Model, envelope: Envelope) -> Envelope:
    """An application whose entities never hold an empty array, and leave it out instead, does so with a list too."""
    if "empty" not in envelope.unseen:
        return envelope
    tools = model.manifest.tools.values()
    selected = {str(template_of(tool.plain.home)) for tool in tools if tool.plain}
    collections = (held for path, held in model.initial.collections.items() if path not in selected)
    sample = [one.fields for held in collections for one in islice(held.entities.values(), 60)]
    if any(value == [] for fields in sample for _, value in leaves(fields)):
        return envelope
    shown = Constant(Placeholder.SHOWN)
    omitted = when(Condition("empty"), Constant(ABSENT), shown)
    parts = (
        replace(part, expression=omitted) if unrivalled(part.expression) == shown and part.address[1:] else part
        for part in envelope.parts
    )
    has_arrays = any(type(value) is list for fields in sample for _, value in leaves(fields))
    omits_cursor = any(NextCursor() in part.expression.walk() for part in envelope.parts)
    return replace(envelope, parts=tuple(parts)) if has_arrays and omits_cursor else envelope


def _with_sizes(model: Model, plan: EntityPlan) -> EntityPlan:
    response = plan.response or ResponsePlan()
    if isinstance(plan, ListPlan):
        response = replace(response, page_size=page_size(plan), shortfalls=shortfalls(model, plan))
    return replace(plan, response=response)


def _with_envelope(model: Model, plan: EntityPlan, envelope: Envelope, context: Context) -> EntityPlan:
    assert plan.response
    envelope = _leaving_out_empty(model, envelope)
    if plan.shape == "item" and all(isinstance(unrivalled(part.expression), Constant) for part in envelope.parts):
        return plan
    evidence = tuple(_overridden(model, plan, found, context) for found in evidence_for(envelope))
    response = replace(plan.response, envelope=envelope, evidence=(*plan.response.evidence, *evidence))
    return replace(plan, response=response)


def _overridden(model: Model, plan: Plan, evidence: Evidence, context: Context) -> Evidence:
    for override in context.overrides_of(VolatileMember):
        tool = model.manifest.tool_for(override)
        if tool and tool.name == plan.tool and override.field == evidence.pointer:
            return replace(override.evidence(evidence.sentence, evidence.ordinals), pointer=evidence.pointer)
    return evidence


def _volatile(plan: EntityPlan, readings: Sequence[Reading]) -> set[Address]:
    """What the analyst called volatile, and what differed between repeats of one call."""
    declared = [*plan.volatile_members, *(join("", name) for name in plan.per_response_members)]
    return {(*BODY, *split(pointer)) for pointer in declared}.union(_unsteady(plan, readings))


def _unsteady(plan: EntityPlan, readings: Sequence[Reading]) -> Iterator[Address]:
    earlier: dict[Hashable, Reading] = {}
    repeats = 0
    for reading in readings[:_MOST_READINGS] if plan.route.pointer else ():
        before = earlier.setdefault((reading.match.line, reading.ids), reading)
        if before is not reading and (repeats := repeats + 1) <= _MOST_REPEATS:
            one, other = (take_apart(it.record, {}, plan.route.pointer) for it in (before, reading))
            # A count may have moved with the entities, and then it does not change by itself.
            steady = (dict,) if same(list(before.objects), list(reading.objects)) else (dict, int)
            for address, value in one.items():
                if type(value) not in steady and address in other and not same(value, other[address]):
                    yield address
