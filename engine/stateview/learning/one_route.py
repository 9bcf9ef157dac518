"""Learns one read tool again from a part of the capture, at a fraction of what a whole learning costs."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from stateview.basis.context import Context
from stateview.capture.garbage_collection import collector_paused
from stateview.capture.records import Capture
from stateview.learning.derived_views import learn_derived_views
from stateview.learning.driver import learn_types
from stateview.learning.findings import found_roles
from stateview.learning.overrides.member_rules import with_member_rules
from stateview.learning.plans.checking import check_plans
from stateview.learning.plans.drafting import draft_plans
from stateview.learning.queries.hypothesis_search import search_from
from stateview.learning.queries.learner import fit_lists
from stateview.learning.queries.stage import with_query
from stateview.learning.responses.envelopes import learn_envelopes
from stateview.learning.responses.shaping import learn_shaping
from stateview.learning.structure import Findings, Structure
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ItemPlan, ListPlan, query_of


@collector_paused()
def learn_one_route(whole: Model, known: EntityPlan, part: Capture, context: Context) -> Model:
    """`known` is the tool's plan in the model of the `whole` capture. The other tools only lend their entities."""
    model, structure = learn_types(part, context, Findings(found_roles(whole)))
    model = learn_shaping(draft_plans(model, structure, context), structure, context)
    # With fewer records the tool may have another name.
    matches = (model.manifest.matches.get(ordinal) for ordinal in whole.manifest.tools[known.tool].ordinals)
    names = {match.tool.name for match in matches if match}
    own = replace(model, plans={tool: plan for tool, plan in model.plans.items() if tool in names})
    own = learn_envelopes(_with_queries(own, known, structure, context), structure, context)
    model = with_member_rules(replace(model, plans={**model.plans, **own.plans}), structure, context)
    model = check_plans(model, structure, context)
    return learn_derived_views(model, structure, context) if isinstance(known, ItemPlan) else model


def _with_queries(model: Model, known: EntityPlan, structure: Structure, context: Context) -> Model:
    query = query_of(known)
    if query is None:
        return model
    lists = model.served(ListPlan)
    queries = fit_lists(model, lists, structure, context, partial(search_from, query.grammar))
    learned = {plan.tool: with_query(plan, queries[plan.tool]) for plan in lists if plan.tool in queries}
    return replace(model, plans={**model.plans, **learned})
