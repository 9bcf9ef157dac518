"""Gathers the facts of an item read or a list read, for its envelope."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Final

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.state import Entity, State
from stateview.serving.answers import Selection
from stateview.serving.entity_lookup import reach
from stateview.serving.expressions.facts import Facts, Related
from stateview.serving.queries import next_cursor
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.vocabulary import hints_at_paging
from stateview.values.exact import Json

_NOT_CONDITIONS: Final = frozenset({"limit", "offset", "page", "end", "cursor", "sort", "direction", "inert", "shape"})


def item_facts(match: Match, entity: Entity, related: Sequence[Related]) -> Facts:
    return Facts(match, [entity], [entity], 1, related=related)


def list_facts(
    model: Model,
    plan: ListPlan,
    match: Match,
    plain: Match,
    selection: Selection,
    state: State,
    related: Sequence[Related],
) -> Facts:
    """`plain` is the call without the parameters that reshape entities."""
    assert plan.response
    route, response = plan.route, plan.response
    total, limit = len(selection.matches), selection.limit
    if response.shortfalls:
        total += response.shortfalls.get(conditions_of(plan, plain), 0)
    if limit is None and response.page_size and len(selection.entities) <= response.page_size:
        limit = response.page_size

    def count_all() -> int:
        collection = reach(route, match, state)
        return (len(collection.entities) if collection else 0) + response.shortfalls.get((match.call.segments,), 0)

    def make_cursor() -> Json:
        return next_cursor(plan, plain, selection) if plan.query else None

    return Facts(
        match, selection.entities, selection.matches, total, selection.offset, limit, related, count_all, make_cursor
    )


def conditions_of(plan: ListPlan, plain: Match) -> Hashable:
    """Equal for calls that match the same entities, whatever their order and window."""
    roles = plan.query.roles if plan.query else {}
    narrowing = [
        (name, argument.texts)
        for name, argument in arguments(plain.call).items()
        if not (roles[name].role in _NOT_CONDITIONS if name in roles else hints_at_paging(name))
    ]
    return (plain.call.segments, *sorted(narrowing))
