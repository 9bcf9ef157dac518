"""Gives each list its query."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.context import Context
from stateview.learning.queries.learner import fit_lists
from stateview.learning.queries.strict_merge import merge_lines
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.queries import QueryPlan


def learn_queries(model: Model, structure: Structure, context: Context) -> Model:
    lists = model.served(ListPlan)
    learn_lists = fit_lists if context.profile.goes_by_values else merge_lines
    queries = learn_lists(model, lists, structure, context)
    learned = {plan.tool: with_query(plan, queries[plan.tool]) for plan in lists if plan.tool in queries}
    return replace(model, plans={**model.plans, **learned})


def with_query(plan: ListPlan, query: QueryPlan) -> ListPlan:
    """A line that lists the whole collection stays a whole line."""
    claimed = set(query.ordinals)
    lines = tuple(
        replace(line, membership="query") if line.membership != "all" and line.record.ordinal in claimed else line
        for line in plan.lines
    )
    return replace(plan, lines=lines, query=query)
