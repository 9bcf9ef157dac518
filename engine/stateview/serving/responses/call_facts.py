"""Gathers the facts of an item read or a list read, for its envelope."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.state import Entity, State
from stateview.serving.answers import Selection
from stateview.serving.entity_lookup import reach
from stateview.serving.expressions.facts import Facts, Related
from stateview.serving.queries import next_cursor
from stateview.values.exact import Json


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
    response, collection = plan.response, reach(plan.route, match, state)
    total, limit = len(selection.matches), selection.limit
    if response.shortfalls:
        total += response.shortfalls.get(conditions_of(plain, selection), 0)
        if (
            collection
            and state.writes
            and not selection.narrowed
            and (first := reach(plan.route, match, model.initial))
        ):
            # A write may have named one of those that nobody saw.
            total -= first.unseen - collection.unseen
    if limit is None and response.page_size and len(selection.entities) <= response.page_size:
        limit = response.page_size

    def count_all() -> int:
        return len(collection.entities) + collection.unseen if collection else 0

    def make_cursor() -> Json:
        return next_cursor(plan, plain, selection) if plan.query else None

    held = collection.entities.values() if collection else ()
    return Facts(
        match,
        selection.entities,
        selection.matches,
        total,
        selection.offset,
        limit,
        related,
        count_all,
        make_cursor,
        held,
        {name: found.role for name, found in plan.query.roles.items()} if plan.query else {},
    )


def conditions_of(match: Match, selection: Selection) -> Hashable:
    """Equal for calls that match the same entities, whatever their spelling, order and window."""
    conditions = frozenset(step.label for step in selection.steps if step.kind == "condition")
    return tuple(match.path_values.values()), conditions
