"""Learns from the lists that were read after writes, each on the state as the writes had left it.

People write early, and search, sort and page afterwards. Some lists are first opened then.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import DoubtCode, Evidence
from stateview.learning.overrides.member_rules import with_member_rules
from stateview.learning.plans.answer_comparison import differences, sort_out
from stateview.learning.queries.learner import fit_lists
from stateview.learning.queries.stage import with_query
from stateview.learning.responses.envelopes import with_envelope_revised
from stateview.learning.responses.shaping_roles import shaping_request_of
from stateview.learning.state.variants import members_of
from stateview.learning.structure import Reading, Structure
from stateview.model.model import Model
from stateview.model.plans import Line, ListPlan, Plan
from stateview.model.state import State
from stateview.serving.entity_lookup import collection_path, reach
from stateview.serving.evaluator import evaluate
from stateview.serving.responses.reads import plain_match
from stateview.values.sampling import spread
from stateview.values.text import counted

_MOST_LINES: Final = 24
_WELL_RECORDED: Final = 16
"""A list with so many initial lines is learned again only for a later one that it gets wrong."""
_OPEN_QUESTIONS: Final = frozenset(
    {DoubtCode.UNKNOWN_PARAMETER, DoubtCode.BORROWED_CONVENTION, DoubtCode.UNEXPLAINED_RESPONSE, DoubtCode.RIVAL}
)


def from_later_lists(
    model: Model, structure: Structure, states: Mapping[int, State], context: Context
) -> dict[str, ListPlan]:
    """The plans that improve. `states` holds, by ordinal, the state before each later read."""
    improved = {}
    for tool, plan in model.plans.items() if model.profile.uses_later_reads else ():
        context.progress.check()
        later = [reading for reading in structure.reads[tool].later if reading.record.ordinal in states]
        known = _as_a_list(model, plan, later)
        lines = _new_lines(known, later, states) if known else []
        if known and lines and (better := _learned_with(model, known, lines, structure, context)):
            improved[tool] = better
    return improved


def _as_a_list(model: Model, plan: Plan, later: Sequence[Reading]) -> ListPlan | None:
    if plan.reason is None:
        return plan if isinstance(plan, ListPlan) else None
    if plan.reason.code != "no-init-recording" or not plan.route or plan.route.kind != "list" or not later:
        return None
    some, every = members_of([shown for reading in later for shown in reading.objects])
    elsewhere = {name for view in model.views_of(plan.route.type_id) for name in view.required_fields}
    return ListPlan(
        tool=plan.tool,
        route=plan.route,
        fields=tuple(sorted(some)),
        required_fields=tuple(sorted(every)),
        hidden_fields=frozenset(elsewhere - some),
    )


def _new_lines(plan: ListPlan, later: Sequence[Reading], states: Mapping[int, State]) -> list[Line]:
    """The calls that no initial read made, where the state holds all that they list."""
    shaper = plan.response and plan.response.shaper
    asked = {line.match.line_of(line.record.call) for line in plan.lines}
    lines = []
    for reading in later:
        state, match = states[reading.record.ordinal], reading.match
        collection = reach(plan.route, match, state)
        request = shaping_request_of(shaper.parameters if shaper else (), match.call)
        if (
            request
            and collection
            and match.line not in asked
            and all(one in collection.entities for one in reading.ids)
        ):
            asked.add(match.line)
            ids, path = tuple(filter(None, reading.ids)), collection_path(plan.route, match)
            lines.append(Line(reading.record, plain_match(match, request), path, ids, state=state))
    return list(spread(lines, _MOST_LINES))


def _learned_with(
    model: Model, plan: ListPlan, lines: Sequence[Line], structure: Structure, context: Context
) -> ListPlan | None:
    """None unless it still gives every line that it gave, and one more, or the same with fewer doubts."""
    before = _reproduced(model, plan, lines) if plan.lines else {}
    if len(before) == len(lines) and (len(plan.lines) >= _WELL_RECORDED or not any(before.values())):
        return None
    wider = replace(plan, lines=(*plan.lines, *lines))
    query = fit_lists(model, [wider], structure, context).get(plan.tool)
    if query is None or (plan.query and not set(plan.query.ordinals) <= set(query.ordinals)):
        return None
    wider = with_envelope_revised(model, with_query(wider, query), structure, context)
    used = tuple(line.record.ordinal for line in wider.lines if line.state and line.membership == "query")
    sentence = f"It also learned from {counted(len(used), 'call')} after writes, on the state as those had left it."
    kept = plan.lines or tuple(line for line in wider.lines if line.record.ordinal in used)
    revised = replace(wider, lines=kept, evidence=(*plan.evidence, Evidence("later-lists", sentence, used)))
    after = _reproduced(model, revised, lines) if kept else {}
    gains = after.keys() > before.keys() or (
        after.keys() == before.keys() and sum(after.values()) < sum(before.values())
    )
    if not gains or not _reproduced(model, plan, plan.lines).keys() <= _reproduced(model, revised, plan.lines).keys():
        return None
    ruled = with_member_rules(model.with_plan(revised), structure, context)
    result = ruled.plans[plan.tool]
    assert isinstance(result, ListPlan)
    return result


def _reproduced(model: Model, plan: ListPlan, lines: Sequence[Line]) -> dict[int, int]:
    """By the ordinal of each line that the plan gives, how many questions its answer leaves open."""
    trial, found = model.with_plan(plan), {}
    for line in lines:
        record = line.record
        answer = evaluate(trial, line.state or model.initial, record.call, doubting=line.state is not None)[0]
        if answer.source == "state" and sort_out(plan, record, answer, differences(trial, plan, record, answer)).passed:
            found[record.ordinal] = sum(doubt.code in _OPEN_QUESTIONS for doubt in answer.doubts)
    return found
