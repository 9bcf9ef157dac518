"""Hides some of a tool's recorded lines, learns from the rest, and sees whether they are predicted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.limits import Budget
from stateview.capture.records import Capture
from stateview.learning.driver import learn
from stateview.learning.plans.answer_comparison import differences, sort_out
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Line, Plan, SelfTest
from stateview.model.timeline import Part
from stateview.serving.evaluator import evaluate
from stateview.serving.nearest_call import named_values
from stateview.serving.queries.vocabulary import hints_at_paging
from stateview.values.sampling import spread

_MOST_HIDDEN: Final = 24
_ROUNDS: Final = 4
_MOST_SPARE_LINES: Final = 120
"""Beyond the lines that the state needs."""
_ENTITY_BUDGET: Final = 20_000
"""The entities that all rounds together may learn again."""


def self_test(model: Model, tool: str, context: Context) -> SelfTest | None:
    """None when there is nothing to hide, when the type is too large, or in a profile that has no self-test."""
    plan = model.view(tool)
    return _hide_and_predict(model, plan, context) if plan and not plan.reason and model.profile.guesses else None


def _hide_and_predict(model: Model, plan: EntityPlan, context: Context) -> SelfTest | None:
    types = _related_types(model, plan)
    held = sum(len(one.entities) for one in model.initial.collections.values() if one.type_id in types)
    spare = [line for line in _spare_lines(plan) if line.record.ordinal not in plan.replayed]
    rounds = min(_ROUNDS, len(spare), _ENTITY_BUDGET // max(held, 1))
    if not rounds:
        return None
    hidden = spread(spare, _MOST_HIDDEN * rounds // _ROUNDS)
    teaching = _teaching_ordinals(model, plan, types)
    outcomes: dict[int, tuple[bool, bool]] = {}
    for turn in context.progress.each("Self-test", range(rounds)):
        outcomes |= _predict(model, plan, hidden[turn::rounds], teaching, context)
    ordered = sorted(outcomes.items())
    return SelfTest(
        tuple(ordinal for ordinal, (right, _) in ordered if right),
        tuple(ordinal for ordinal, (right, _) in ordered if not right),
        tuple(ordinal for ordinal, (right, sure) in ordered if sure and not right),
    )


def _predict(
    model: Model, plan: EntityPlan, hidden: Sequence[Line], teaching: Collection[int], context: Context
) -> dict[int, tuple[bool, bool]]:
    """By ordinal, whether the line was computed right, and whether its answer named no doubt."""
    requests = {line.record.call.line for line in hidden}
    records = (model.capture.records[ordinal] for ordinal in sorted(teaching))
    capture = Capture(model.capture.name, {one.ordinal: one for one in records if one.call.line not in requests})
    pupil = learn(capture, replace(context, budget=Budget(context.budget.limit)))
    outcomes = {}
    for line in hidden:
        answer = evaluate(pupil, pupil.initial, line.record.call)[0]
        check = sort_out(plan, line.record, answer, differences(model, plan, line.record, answer))
        computed = answer.source == "state"
        outcomes[line.record.ordinal] = (computed and check.passed, computed and not answer.doubts)
    return outcomes


def _related_types(model: Model, plan: EntityPlan) -> set[str]:
    """A filter or an expansion may reach into the types that this one refers to, or that refer to it."""
    own = plan.route.type_id
    links = [(relation.child, relation.parent) for relation in model.relations if relation.field]
    return {own}.union(*(link for link in links if own in link))


def _teaching_ordinals(model: Model, tested: EntityPlan, types: Collection[str]) -> set[int]:
    """The lines that show the types' entities, and a bounded number of the tested tool's other initial reads."""
    teaching: set[int] = set()
    for plan in model.plans.values():
        if plan.route and plan.route.type_id in types:
            spare = [line.record.ordinal for line in _spare_lines(plan)]
            lines = {line.record.ordinal for line in plan.lines}
            ordinals = model.manifest.tools[plan.tool].ordinals
            others = [one for one in ordinals if one not in lines and model.timeline.entries[one].part is Part.INITIAL]
            teaching |= lines.difference(spare)
            if plan is tested:
                teaching.update(spread(spare, _MOST_SPARE_LINES), spread(others, _MOST_SPARE_LINES))
    return teaching


def _spare_lines(plan: Plan) -> list[Line]:
    """The lines that the state can do without. Hiding the only page that shows an entity would test nothing."""
    if plan.route and plan.route.kind == "item":
        return list(plan.lines[1:])
    seen: set[tuple[str | None, str]] = set()
    spare = []
    for line in sorted(plan.lines, key=lambda line: (_conditions(line), line.record.ordinal)):
        members = {(line.collection, member) for member in line.member_ids}
        if members <= seen and named_values(line.record.call):
            spare.append(line)
        if not line.shaped:
            seen |= members
    return sorted(spare, key=lambda line: line.record.ordinal)


def _conditions(line: Line) -> int:
    return sum(not hints_at_paging(name) for name, _ in named_values(line.record.call))
