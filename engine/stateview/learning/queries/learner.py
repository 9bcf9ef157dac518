"""Learns all the lists of an application together, each as one hypothesis that must fit all its lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

from stateview.basis.context import Context
from stateview.basis.memory import recalled
from stateview.basis.progress import Progress
from stateview.learning.queries.filter_candidates import unnamed_filters
from stateview.learning.queries.guesses import with_guesses
from stateview.learning.queries.hypothesis import AnySlot, Candidate, Hypothesis
from stateview.learning.queries.hypothesis_search import Search, search
from stateview.learning.queries.query_plan import QueryPlanBuilder
from stateview.learning.queries.recorded_lines import gather_samples
from stateview.learning.queries.role_overrides import RoleOverride, role_overrides_for, spell_choice, target_of
from stateview.learning.queries.shared_conventions import (
    agree_on_conventions,
    find_rivals,
    gather_shared_conventions,
    joined_conventions,
    keep_settled,
)
from stateview.learning.structure import Structure
from stateview.model.bindings import DEFAULT_ORDER, parameter_slot
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.queries import QueryPlan
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.table import Table
from stateview.serving.queries.vocabulary import hints
from stateview.serving.queries.weights import RANK
from stateview.values.sampling import spread

_LATER_LISTS: Final = 12
_LATER_ROWS: Final = 100


def fit_lists(
    model: Model, plans: Sequence[ListPlan], structure: Structure, context: Context, fit: Search = search
) -> dict[str, QueryPlan]:
    overrides = role_overrides_for(model, context)
    hypotheses = {
        plan.tool: found
        for plan in context.progress.each("Learning parameters", plans)
        if (found := _searched(fit, model, plan, structure, overrides.get(plan.tool, {}), context.progress))
    }
    rivals = {
        tool: find_rivals(hypotheses[tool]) for tool in context.progress.each("Looking for other readings", hypotheses)
    }
    agree_on_conventions(list(hypotheses.values()), list(rivals.values()))
    shared_conventions = gather_shared_conventions(list(hypotheses.values()), list(rivals.values()))
    # A list that is learned again, with later calls, keeps what the application's other lists had settled for it.
    for earlier in (plan.query for plan in model.served(ListPlan) if plan.query):
        shared_conventions = joined_conventions(earlier.grammar.shared_conventions, shared_conventions)
    for plan in plans:
        if plan.query and plan.tool in hypotheses:
            keep_settled(hypotheses[plan.tool], rivals[plan.tool], plan.query.grammar)
    queries = {}
    for plan in plans:
        if plan.route and plan.tool in hypotheses:
            context.progress.check()
            builder = QueryPlanBuilder(
                hypotheses[plan.tool], plan.route, rivals[plan.tool], overrides.get(plan.tool, {})
            )
            queries[plan.tool] = _with_unsampled(builder.plan(shared_conventions), plan)
    return with_guesses(queries, hypotheses)


def _searched(
    fit: Search,
    model: Model,
    plan: ListPlan,
    structure: Structure,
    overrides: Mapping[str, RoleOverride],
    progress: Progress,
) -> Hypothesis | None:
    """What the list's own lines say, before the other lists are heard. None if the state holds none of them."""
    samples, syntax = gather_samples(model, plan)
    if not samples:
        return None
    later = [(it.match, it.objects) for it in structure.reads[plan.tool].later]
    used = {term.key for it in samples for term in it.terms}.union(*(arguments(match.call) for match, _ in later))
    roles = {key: role for key, role in _found_roles(structure, plan).items() if key in used and not hints(key)}

    def afresh() -> Hypothesis:
        hypothesis = Hypothesis(samples, syntax, progress, roles)
        _search_as_overridden(fit, hypothesis, overrides, _listed_later(hypothesis, structure, plan))
        return hypothesis

    kind = model.types[samples[0].table.type_id]
    lines = [
        (it.line, it.collection, [it.table.state.collections_of(one.parent) for one in kind.references])
        for it in samples
    ]
    inputs = fit, [one.override for one in overrides.values()], roles, plan.route, kind.outline, lines, later
    found = recalled(model.memory, ("list", plan.tool), inputs, afresh)
    return found.copy(progress)


def _found_roles(structure: Structure, plan: ListPlan) -> Mapping[str, str]:
    reads = structure.reads[plan.tool]
    return next((reading.found_roles for reading in (*reads.initial[:1], *reads.later[:1])), {})


def _search_as_overridden(
    fit: Search, hypothesis: Hypothesis, overrides: Mapping[str, RoleOverride], later: Sequence[Table]
) -> None:
    for key in filter(overrides.__contains__, hypothesis.uses):
        role_override, slot, fields = overrides[key], parameter_slot(key), hypothesis.uses[key][0][0].fields
        overridden = [Candidate(RANK * rank, it) for rank, it in enumerate(role_override.bindings(fields))]
        if role_override.role == "filter":
            overridden += unnamed_filters(hypothesis, key, role_override.fields_in(fields))
        hypothesis.pins[slot], hypothesis.overridden[slot] = role_override.allows, overridden
    set_order = overrides.get(target_of(DEFAULT_ORDER))
    if set_order and (order := set_order.order(hypothesis.samples[0].fields)):
        hypothesis.pins[DEFAULT_ORDER] = lambda keys: keys == order
        hypothesis.offer(DEFAULT_ORDER, [Candidate(0, order)])
        hypothesis.choose({DEFAULT_ORDER: order})
    fit(hypothesis, later)
    # A default or a convention is named by its text, so it can be pinned only once its candidates are known.
    unpinned = (slot for slot in hypothesis.costs if slot.kind != "parameter" and slot not in hypothesis.pins)
    pinned = [slot for slot in unpinned if target_of(slot) in overrides]
    for slot in pinned:
        hypothesis.pins[slot] = partial(_is_spelled, slot, overrides[target_of(slot)].override.role)
        hypothesis.improve(slot, [Candidate(cost, value) for value, cost in hypothesis.costs[slot].items()])
    if pinned:
        search(hypothesis, later)


def _is_spelled(slot: AnySlot, text: str, value: Any) -> bool:
    return spell_choice(slot, value) == text


def _listed_later(hypothesis: Hypothesis, structure: Structure, plan: ListPlan) -> list[Table]:
    """What calls that name no order and no search listed after writes."""
    later = [it for it in spread(structure.reads[plan.tool].later, 4 * _LATER_LISTS) if len(it.objects) > 1]
    plain = [it for it in later if not any(_may_order(hypothesis.hints(name)) for name in arguments(it.match.call))]
    return [hypothesis.samples[0].table.showing(it.objects[:_LATER_ROWS]) for it in spread(plain, _LATER_LISTS)]


def _may_order(roles: Sequence[str]) -> bool:
    return not {"sort", "direction", "search"}.isdisjoint(roles)


def _with_unsampled(query: QueryPlan, plan: ListPlan) -> QueryPlan:
    """The lines outside the sample are claimed too. Checking the plan answers each, and takes back those that fail."""
    unexplained = {line.ordinal for line in query.unexplained}
    ordinals = (line.record.ordinal for line in plan.lines)
    return replace(query, ordinals=tuple(sorted(it for it in ordinals if it not in unexplained)))
