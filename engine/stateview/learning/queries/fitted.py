"""Learns all the lists of an application together, each as one hypothesis that must fit all its lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

from stateview.basis.context import Context
from stateview.learning.queries.customs import find_rivals, gather_customs, pool
from stateview.learning.queries.filter_candidates import unnamed_filters
from stateview.learning.queries.fitting import AnySlot, Candidate, Fit
from stateview.learning.queries.reporting import Report
from stateview.learning.queries.samples import gather_samples, spread
from stateview.learning.queries.searching import search
from stateview.learning.queries.wishes import Wish, spell_choice, target_of, wishes_for
from stateview.learning.structure import Structure
from stateview.model.bindings import parameter_slot
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.queries import QueryPlan
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.table import Table
from stateview.serving.queries.vocabulary import hints

_LATER_LISTS: Final = 12
_LATER_ROWS: Final = 100


def fit_lists(model: Model, plans: Sequence[Plan], structure: Structure, context: Context) -> dict[str, QueryPlan]:
    wishes = wishes_for(model, context)
    fits = {}
    for plan in context.progress.each("Queries", plans):
        samples, syntax = gather_samples(model, plan)
        if samples:
            fits[plan.tool] = fit = Fit(samples, syntax, context.progress)
            _search_as_wished(fit, wishes.get(plan.tool, {}), _listed_later(fit, structure, plan))
    rivals = {tool: find_rivals(fits[tool]) for tool in context.progress.each("Rival queries", fits)}
    pool(list(fits.values()), list(rivals.values()))
    customs = gather_customs(list(fits.values()), list(rivals.values()))
    queries = {}
    for plan in plans:
        if plan.route and plan.tool in fits:
            context.progress.check()
            query = Report(fits[plan.tool], plan.route, rivals[plan.tool], wishes.get(plan.tool, {})).plan(customs)
            queries[plan.tool] = _with_unsampled(query, plan)
    return queries


def _search_as_wished(fit: Fit, wishes: Mapping[str, Wish], later: Sequence[Table]) -> None:
    for key in filter(wishes.__contains__, fit.uses):
        wish, slot, fields = wishes[key], parameter_slot(key), fit.uses[key][0][0].fields
        wished = [Candidate(0.01 * rank, it) for rank, it in enumerate(wish.bindings(fields))]
        if wish.role == "filter":
            wished += unnamed_filters(fit, key, wish.fields_in(fields))
        fit.pins[slot], fit.wished[slot] = wish.allows, wished
    search(fit, later)
    # A default or a convention is named by its text, so it can be pinned only once its candidates are known.
    pinned = [slot for slot in fit.costs if slot.kind != "parameter" and target_of(slot) in wishes]
    for slot in pinned:
        fit.pins[slot] = partial(_is_spelled, slot, wishes[target_of(slot)].override.value)
        fit.improve(slot, [Candidate(cost, value) for value, cost in fit.costs[slot].items()])
    if pinned:
        search(fit, later)


def _is_spelled(slot: AnySlot, text: str, value: Any) -> bool:
    return spell_choice(slot, value) == text


def _listed_later(fit: Fit, structure: Structure, plan: Plan) -> list[Table]:
    """What calls that name no order and no search listed after writes."""
    later = [it for it in spread(structure.reads[plan.tool].later, 4 * _LATER_LISTS) if len(it.objects) > 1]
    plain = [it for it in later if not any(_may_order(name) for name in arguments(it.match.call))]
    return [fit.samples[0].table.showing(it.objects[:_LATER_ROWS]) for it in spread(plain, _LATER_LISTS)]


def _may_order(name: str) -> bool:
    return not {"sort", "direction", "search"}.isdisjoint(hints(name))


def _with_unsampled(query: QueryPlan, plan: Plan) -> QueryPlan:
    """The lines outside the sample are claimed too. Checking the plan answers each, and takes back those that fail."""
    unexplained = {line.ordinal for line in query.unexplained}
    ordinals = (line.record.ordinal for line in plan.lines)
    return replace(query, ordinals=tuple(sorted(it for it in ordinals if it not in unexplained)))
