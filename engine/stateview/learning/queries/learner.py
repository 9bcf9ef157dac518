"""Learns all the lists of an application together, each as one hypothesis that must fit all its lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

from stateview.basis.context import Context
from stateview.learning.queries.filter_candidates import unnamed_filters
from stateview.learning.queries.hypothesis import AnySlot, Candidate, Hypothesis
from stateview.learning.queries.hypothesis_search import search
from stateview.learning.queries.query_plan import QueryPlanBuilder
from stateview.learning.queries.recorded_lines import gather_samples
from stateview.learning.queries.role_overrides import RoleChoice, role_choices_for, spell_choice, target_of
from stateview.learning.queries.shared_conventions import find_rivals, gather_shared_conventions, pool
from stateview.learning.structure import Structure
from stateview.model.bindings import parameter_slot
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


def fit_lists(model: Model, plans: Sequence[ListPlan], structure: Structure, context: Context) -> dict[str, QueryPlan]:
    role_choices = role_choices_for(model, context)
    fits = {}
    for plan in context.progress.each("Queries", plans):
        samples, syntax = gather_samples(model, plan)
        if samples:
            fits[plan.tool] = hypothesis = Hypothesis(samples, syntax, context.progress)
            _search_as_overridden(
                hypothesis, role_choices.get(plan.tool, {}), _listed_later(hypothesis, structure, plan)
            )
    rivals = {tool: find_rivals(fits[tool]) for tool in context.progress.each("Rival queries", fits)}
    pool(list(fits.values()), list(rivals.values()))
    shared_conventions = gather_shared_conventions(list(fits.values()), list(rivals.values()))
    queries = {}
    for plan in plans:
        if plan.route and plan.tool in fits:
            context.progress.check()
            query = QueryPlanBuilder(
                fits[plan.tool], plan.route, rivals[plan.tool], role_choices.get(plan.tool, {})
            ).plan(shared_conventions)
            queries[plan.tool] = _with_unsampled(query, plan)
    return queries


def _search_as_overridden(
    hypothesis: Hypothesis, role_choices: Mapping[str, RoleChoice], later: Sequence[Table]
) -> None:
    for key in filter(role_choices.__contains__, hypothesis.uses):
        role_choice, slot, fields = role_choices[key], parameter_slot(key), hypothesis.uses[key][0][0].fields
        overridden = [Candidate(RANK * rank, it) for rank, it in enumerate(role_choice.bindings(fields))]
        if role_choice.role == "filter":
            overridden += unnamed_filters(hypothesis, key, role_choice.fields_in(fields))
        hypothesis.pins[slot], hypothesis.overridden[slot] = role_choice.allows, overridden
    search(hypothesis, later)
    # A default or a convention is named by its text, so it can be pinned only once its candidates are known.
    pinned = [slot for slot in hypothesis.costs if slot.kind != "parameter" and target_of(slot) in role_choices]
    for slot in pinned:
        hypothesis.pins[slot] = partial(_is_spelled, slot, role_choices[target_of(slot)].override.role)
        hypothesis.improve(slot, [Candidate(cost, value) for value, cost in hypothesis.costs[slot].items()])
    if pinned:
        search(hypothesis, later)


def _is_spelled(slot: AnySlot, text: str, value: Any) -> bool:
    return spell_choice(slot, value) == text


def _listed_later(hypothesis: Hypothesis, structure: Structure, plan: ListPlan) -> list[Table]:
    """What calls that name no order and no search listed after writes."""
    later = [it for it in spread(structure.reads[plan.tool].later, 4 * _LATER_LISTS) if len(it.objects) > 1]
    plain = [it for it in later if not any(_may_order(name) for name in arguments(it.match.call))]
    return [hypothesis.samples[0].table.showing(it.objects[:_LATER_ROWS]) for it in spread(plain, _LATER_LISTS)]


def _may_order(name: str) -> bool:
    return not {"sort", "direction", "search"}.isdisjoint(hints(name))


def _with_unsampled(query: QueryPlan, plan: ListPlan) -> QueryPlan:
    """The lines outside the sample are claimed too. Checking the plan answers each, and takes back those that fail."""
    unexplained = {line.ordinal for line in query.unexplained}
    ordinals = (line.record.ordinal for line in plan.lines)
    return replace(query, ordinals=tuple(sorted(it for it in ordinals if it not in unexplained)))
