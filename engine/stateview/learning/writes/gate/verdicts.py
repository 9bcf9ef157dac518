"""A write is served when a read confirms it and nothing speaks against it."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode, Evidence
from stateview.basis.profile import Tier
from stateview.learning.writes.gate.playback import GateResult
from stateview.learning.writes.gate.write_log import ReadEvidence
from stateview.learning.writes.reasons import withheld
from stateview.model.model import Model
from stateview.model.plans import Reason
from stateview.model.timeline import Part, TimelineEntry
from stateview.model.writes import WritePlan
from stateview.serving.rules import Rule, first_result
from stateview.values.pointers import split


def with_verdicts(outcome: GateResult) -> Model:
    model = outcome.model
    writes = {tool: _judged(model, plan, outcome.evidence_by_tool[tool]) for tool, plan in model.writes.items()}
    checked = {ordinal: TimelineEntry(ordinal, Part.CHECKED, note) for ordinal, note in outcome.notes.items()}
    timeline = replace(model.timeline, entries={**model.timeline.entries, **checked})
    return replace(model, writes=writes, timeline=timeline)


def _judged(model: Model, plan: WritePlan, reads: ReadEvidence) -> WritePlan:
    if not (plan.served and plan.operations):
        return plan
    plan = replace(
        plan,
        reason=first_result(model.profile, _OBJECTIONS, model, plan, reads),
        checked_ordinals=tuple(reads.confirmed_by),
        contradiction=reads.contradiction,
    )
    return _doubting(model, plan, reads) if plan.served else plan


def _doubting(model: Model, plan: WritePlan, reads: ReadEvidence) -> WritePlan:
    """Where a side effect does not withhold the write, later reads of what it may have changed say so."""
    label = model.manifest.tools[plan.tool].label
    doubts = [
        (
            subject,
            Doubt(
                DoubtCode.UNMODELLED_EFFECT, f"After {label}, #{ordinal} showed a change here that no rule explains."
            ),
        )
        for subject, ordinal in reads.side_effects.items()
    ]
    evidence = [
        Evidence("side-effect", f"It may also change {subject}, so reads of that name a doubt after it.", (ordinal,))
        for subject, ordinal in reads.side_effects.items()
    ]
    operations = tuple(replace(one, later_doubts=(*one.later_doubts, *doubts)) for one in plan.operations)
    return replace(plan, operations=operations, evidence=(*plan.evidence, *evidence))


def _calls(plan: WritePlan) -> list[int]:
    return sorted(ordinal for operation in plan.operations for ordinal in operation.ordinals)


def _contradicted(model: Model, plan: WritePlan, reads: ReadEvidence) -> Reason | None:
    return withheld("contradicted", [reads.contradiction.ordinal]) if reads.contradiction else None


def _side_effect(model: Model, plan: WritePlan, reads: ReadEvidence) -> Reason | None:
    found = reads.side_effects
    return withheld("side-effect", found.values(), ", ".join(found)) if found else None


def _unconfirmed(model: Model, plan: WritePlan, reads: ReadEvidence) -> Reason | None:
    if reads.confirmed_by:
        return None
    assert plan.target
    reader = plan.target.route.tool if plan.target.route else plan.target.document
    return withheld("unconfirmed", _calls(plan), model.manifest.tools[reader or ""].label)


def _incomplete_entities(model: Model, plan: WritePlan, reads: ReadEvidence) -> Reason | None:
    """The answer to an update is made from the held entity, so one must have all that it shows."""
    for operation in plan.operations if plan.type_id else ():
        needed = set(operation.reply.members) - {split(rule.pointer)[0] for rule in operation.rules if rule.pointer}
        lacks = (needed - entity.fields.keys() for entity in model.initial.entities(plan.type_id))
        if operation.kind != "create" and (fewest := min(lacks, key=len, default=set())):
            return withheld("incomplete-entities", operation.ordinals, ", ".join(sorted(fewest)))
    return None


def _unknown_clock(model: Model, plan: WritePlan, reads: ReadEvidence) -> Reason | None:
    rules = [rule for operation in plan.operations for rule in (*operation.rules, *operation.reply.rules)]
    stamps = any(rule.stamps for rule in rules)
    return withheld("unknown-clock", _calls(plan)) if stamps and model.timeline.end is None else None


_OBJECTIONS: Final = (
    Rule(Tier.CORE, _contradicted),
    Rule(Tier.STRICT, _side_effect),
    Rule(Tier.CORE, _unconfirmed),
    Rule(Tier.STRICT, _incomplete_entities),
    Rule(Tier.CORE, _unknown_clock),
)
