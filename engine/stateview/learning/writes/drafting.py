"""A plan for each write tool, before the gate has judged it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from stateview.basis.profile import Profile
from stateview.basis.progress import Progress
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.observing.examples import Example, Examples
from stateview.learning.writes.operations.building import LearnedOperation, learn_operations
from stateview.learning.writes.operations.sentences import describe_target
from stateview.learning.writes.operations.shared_conventions import in_agreement
from stateview.learning.writes.reasons import withheld
from stateview.learning.writes.rejections.learner import with_rejections, with_shared_constraints
from stateview.manifest.tools import Tool
from stateview.model.plans import Reason
from stateview.model.writes import Effect, RecordedOutcome, Target, WritePlan
from stateview.serving.writes.call_checks import member_names
from stateview.serving.writes.relations import maintained
from stateview.values.pointers import dotted


def draft_writes(
    history: History, targets: Mapping[str, Target], examples: Examples, progress: Progress
) -> Mapping[str, WritePlan]:
    model = history.model
    observed = [one for own in examples.values() for one in own if one]
    tools = [tool for tool in model.manifest.tools.values() if tool.name not in model.timeline.read_tools]
    plans = {}
    for tool in progress.each("Learning writes", tools):
        target = targets.get(tool.name)
        plan = _draft(history, tool, target, observed) if target else _without_target(history, tool)
        if target and (plan.operations or model.profile.guesses):
            plan = with_rejections(history, plan, observed)
        rejected = (one for one in tool.ordinals if model.capture.records[one].status >= 400 or one in history.declined)
        plans[tool.name] = replace(
            plan, outcomes=_outcomes(tool, target, examples), rejected_ordinals=frozenset(rejected)
        )
    return in_agreement(model.profile, with_shared_constraints(model, plans))


def _outcomes(tool: Tool, target: Target | None, examples: Examples) -> dict[int, tuple[RecordedOutcome, ...]]:
    """Of a call that writes every entity, reads seldom show them all."""
    enough = any if target and target.every else all
    observed = {ordinal: own for ordinal in tool.ordinals if (own := examples.get(ordinal)) and enough(own)}
    return {ordinal: tuple(one.outcome() for one in own if one) for ordinal, own in observed.items()}


def _without_target(history: History, tool: Tool) -> WritePlan:
    if evidence := history.structure.harmless.get(tool.name):
        return WritePlan(tool.name, "none", evidence=(evidence,))
    return WritePlan(tool.name, "none", reason=withheld("no-state-target", tool.ordinals))


def _draft(history: History, tool: Tool, target: Target, observed: Sequence[Example]) -> WritePlan:
    model, type_id = history.model, target.type_id
    plan = WritePlan(tool.name, target.effect, type_id, target=target, evidence=(describe_target(model, tool, target),))
    own = [example for example in observed if example.event.tool == tool.name]
    own = [example for example in own if not example.assumed] or own
    if reason := _unobservable(history, tool, own):
        return replace(plan, reason=reason)
    kin = [one for one in observed if type_id and one.target.type_id == type_id and not one.assumed]
    learned = learn_operations(history, own, kin)
    operations = tuple(each.operation for each in learned)
    evidence = [one for each in learned for one in each.evidence]
    relations = [one for one in maintained(model) if type_id in (one.child, one.parent)]
    related = [one for relation in relations for one in relation.upkeep.evidence]
    return replace(
        plan,
        effect=_effect(target, learned),
        reason=None if model.profile.guesses else _unexplained_change(learned),
        accepted_members=tuple(member_names(target, [one for operation in operations for one in operation.accepted])),
        evidence=tuple(dict.fromkeys((*plan.evidence, *evidence, *related))),
        operations=operations,
    )


def _effect(target: Target, learned: Sequence[LearnedOperation]) -> Effect:
    """A verb that was seen to remove its entity is a delete, whatever its method."""
    return "delete" if all(each.operation.kind == "delete" for each in learned) else target.effect


def _unobservable(history: History, tool: Tool, examples: Sequence[Example]) -> Reason | None:
    calls = history.writes.get(tool.name, [])
    if not calls:
        return withheld("no-call", tool.ordinals)
    if all(_is_unusable(call, history.model.profile) for call in calls):
        return withheld("body-unusable", (call.ordinal for call in calls))
    return None if examples else withheld("no-observation", (call.ordinal for call in calls))


def _is_unusable(call: Event, profile: Profile) -> bool:
    """By default an answer such as `OK` is given as recorded, so only the request must be JSON."""
    needed = [call.record.request] if profile.guesses else [call.record.request, call.record.response]
    return any(body.size and not body.usable for body in needed)


def _unexplained_change(learned: Sequence[LearnedOperation]) -> Reason | None:
    fields = [dotted(pointer) for each in learned for pointer in each.unexplained]
    ordinals = (ordinal for each in learned for ordinal in each.operation.ordinals)
    return withheld("unexplained-change", ordinals, ", ".join(fields)) if fields else None
