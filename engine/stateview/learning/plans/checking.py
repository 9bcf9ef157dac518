"""Answers every line of every plan, and keeps the plans that reproduce their recordings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.evidence import Evidence
from stateview.basis.faults import describe_fault
from stateview.basis.profile import Tier
from stateview.basis.progress import Cancelled
from stateview.capture.records import Record
from stateview.learning.plans.answer_comparison import STATUS, differences, reason_code, sort_out
from stateview.learning.plans.count_tools import as_count, as_head
from stateview.learning.plans.reasons import reason
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.plans import Check, EntityPlan, ItemPlan, ListPlan, Plan, Reason
from stateview.model.queries import UnexplainedLine
from stateview.model.timeline import Part
from stateview.serving.answers import Answer
from stateview.serving.documents import document_of
from stateview.serving.evaluator import evaluate
from stateview.serving.rules import Rule
from stateview.serving.variants import selects_some_fields
from stateview.values.pointers import replaced, resolve
from stateview.values.text import counted

_PASSING_PER_ODD_LINE: Final = 3


def check_plans(model: Model, structure: Structure, context: Context) -> Model:
    plans = dict(model.plans)
    documents = [document_of(plan, line) for plan in plans.values() if plan.shape == "document" for line in plan.lines]
    model = replace(model, plans=plans, initial=replace(model.initial, documents={one.key: one for one in documents}))
    # What counts a list, or gives its headers, is checked after it.
    for tool in context.progress.each("Checking plans", sorted(plans, key=lambda name: plans[name].route is None)):
        try:
            for step in model.profile.pick(_STEPS):
                # Serving finds the plan through the model, so each step's result is put in place at once.
                plans[tool] = step.apply(model, plans[tool], context)
        except (Cancelled, InputError, MemoryError):
            raise
        except Exception as error:
            sentence = f"stateview failed while checking {model.manifest.tools[tool].label} ({describe_fault(error)})."
            fault = Reason("internal-error", sentence, remedy="The capture is not at fault. Please report this.")
            plans[tool] = replace(plans[tool], reason=fault, checks=())
            model = replace(model, limitations=(*model.limitations, sentence))
    return model


def _check(model: Model, plan: Plan, record: Record, context: Context) -> Check:
    context.progress.check()
    answer = evaluate(model, plan.state_at(record.ordinal) or model.initial, record.call, doubting=False)[0]
    return sort_out(plan, record, answer, differences(model, plan, record, answer))


def _answer_lines(model: Model, plan: Plan, context: Context) -> Plan:
    return replace(plan, checks=tuple(_check(model, plan, line.record, context) for line in plan.lines))


def _keep_recorded_members(model: Model, plan: Plan, context: Context) -> Plan:
    """The query keeps only the lines that it reproduces, envelope and fields included."""
    failed = {check.ordinal for check in plan.checks if not check.passed}
    failed &= {line.record.ordinal for line in plan.lines if line.membership == "query"}
    if not failed or not isinstance(plan, ListPlan) or plan.query is None:
        return plan
    lines = [replace(line, membership="recorded") if line.record.ordinal in failed else line for line in plan.lines]
    sentence = (
        "The learned roles answer this call otherwise than its recording, so it keeps the entities that were recorded."
    )
    query = replace(
        plan.query,
        ordinals=tuple(ordinal for ordinal in plan.query.ordinals if ordinal not in failed),
        unexplained=(*plan.query.unexplained, *(UnexplainedLine(ordinal, sentence) for ordinal in sorted(failed))),
    )
    plan = replace(plan, lines=tuple(lines), query=query)
    trial = replace(model, plans={**model.plans, plan.tool: plan})
    checks = [
        _check(trial, plan, line.record, context) if check.ordinal in failed else check
        for line, check in zip(lines, plan.checks, strict=True)
    ]
    return replace(plan, checks=tuple(checks))


def _share_one_envelope(model: Model, plan: Plan, context: Context) -> Plan:
    """Every item must fit the envelope of the first."""
    if not isinstance(plan, ItemPlan) or not plan.route.pointer or model.manifest.tools[plan.tool].plain:
        return plan
    pointer, shared = plan.route.pointer, plan.lines[0].record.response.value
    checks = []
    for line, check in zip(plan.lines, plan.checks, strict=True):
        record = line.record
        answer = Answer(record.status, replaced(shared, pointer, resolve(record.response.value, pointer)))
        in_shared = sort_out(plan, record, answer, differences(model, plan, record, answer))
        checks.append(in_shared if in_shared.differences or (in_shared.waived and check.passed) else check)
    return replace(plan, checks=tuple(checks))


def _replay_unreproduced_forms(model: Model, plan: Plan, context: Context) -> Plan:
    """A projected or expanded line that the state cannot give answers with its recording, and costs nothing else."""
    if not isinstance(plan, EntityPlan):
        return plan
    checks = {check.ordinal: check for check in plan.checks}
    shaped = {line.record.ordinal for line in plan.lines if line.shaped} | set(plan.projected_ordinals)
    records = [model.capture.records[ordinal] for ordinal in sorted(shaped)]
    replayed = {
        record.ordinal: reason("projection" if selects_some_fields(record.call) else "variant", [record.ordinal])
        for record in records
        if model.timeline.entries[record.ordinal].part is Part.INITIAL
        and not (checks.get(record.ordinal) or _check(model, plan, record, context)).passed
    }
    if not replayed or all(line.record.ordinal in replayed for line in plan.lines):
        return plan
    return replace(
        plan,
        lines=tuple(line for line in plan.lines if line.record.ordinal not in replayed),
        checks=tuple(check for check in plan.checks if check.ordinal not in replayed),
        replayed=replayed,
    )


def _replay_odd_lines(model: Model, plan: Plan, context: Context) -> Plan:
    """A few lines that fail among many that pass are replayed, and the plan's other answers name a doubt."""
    failed = [check for check in plan.checks if not check.passed]
    if not failed or len(failed) * _PASSING_PER_ODD_LINE > len(plan.checks) - len(failed):
        return plan
    odd = {check.ordinal: _why(plan, [check]) for check in failed}
    sentence = (
        f"It does not reproduce {counted(len(odd), 'call')} of {len(plan.checks)}. "
        "Each is answered with its recording, and new calls are computed with a doubt."
    )
    evidence = Evidence("odd-lines", sentence, tuple(odd))
    return replace(plan, replayed={**plan.replayed, **odd}, evidence=(*plan.evidence, evidence))


def _record_if_failed(model: Model, plan: Plan, context: Context) -> Plan:
    failed = [check for check in plan.checks if not check.passed and check.ordinal not in plan.replayed]
    return replace(plan, reason=_why(plan, failed)) if failed else plan


def _why(plan: Plan, failed: Sequence[Check]) -> Reason:
    found = [difference for check in failed for difference in check.differences]
    codes = [reason_code(plan.route, difference) if plan.route else "fields-differ" for difference in found]
    code = next(code for code in ("envelope-varies", "list-differs", "fields-differ") if code in codes)
    places = Counter(one.pattern for one, its in zip(found, codes, strict=True) if its == code)
    place = min(places, key=lambda pattern: (-places[pattern], pattern))
    where = "in the status" if place == STATUS else f"at {place}" if place else "as a whole"
    verb = "differs" if len(failed) == 1 else "differ"
    detail = f"{len(failed)} of {counted(len(plan.checks), 'call')} {verb} {where}"
    return reason(code, [check.ordinal for check in failed], detail + (" and elsewhere" if len(places) > 1 else ""))


_STEPS: Final = (
    Rule(Tier.EXTENDED, as_count),
    Rule(Tier.EXTENDED, as_head),
    Rule(Tier.CORE, _answer_lines),
    Rule(Tier.CORE, _keep_recorded_members),
    Rule(Tier.STRICT, _share_one_envelope),
    Rule(Tier.EXTENDED, _replay_unreproduced_forms),
    Rule(Tier.EXTENDED, _replay_odd_lines),
    Rule(Tier.CORE, _record_if_failed),
)
