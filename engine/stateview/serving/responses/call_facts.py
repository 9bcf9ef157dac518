"""What is known of one call and its result: all that an expression may depend on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.state import Entity, State
from stateview.serving.answers import Selection
from stateview.serving.entity_lookup import reach
from stateview.serving.queries import next_cursor
from stateview.serving.queries.arguments import Argument, arguments
from stateview.serving.queries.vocabulary import hints, hints_at_paging
from stateview.values.exact import Json, JsonObject

STEERING_HEADERS: Final = ("prefer", "range")
"""The request headers that are known to change a list's envelope."""

_NOT_CONDITIONS: Final = frozenset({"limit", "offset", "page", "end", "cursor", "sort", "direction", "inert", "shape"})


@dataclass(frozen=True, slots=True)
class Related:
    """An entity that is side-loaded beside those listed."""

    relation: str
    entity: Entity
    shown: JsonObject


@dataclass
class Facts:
    match: Match
    entities: Sequence[Entity] = ()
    """Those shown."""
    matches: Sequence[Entity] = ()
    total: int = 0
    offset: int = 0
    limit: int | None = None
    related: Sequence[Related] = ()
    count_all: Callable[[], int] = field(default=int)
    make_cursor: Callable[[], Json] = field(default=lambda: None)

    @property
    def listed(self) -> int:
        return len(self.entities)

    @cached_property
    def arguments(self) -> Mapping[str, Argument]:
        """The call's arguments, its path values as `{name}` and its steering headers as `name:`."""
        call = self.match.call
        others = {f"{{{name}}}": value for name, value in self.match.path_values.items()}
        others |= {f"{name}:": call.headers[name] for name in STEERING_HEADERS if name in call.headers}
        return {name: Argument(name, (name,), (value,)) for name, value in others.items()} | arguments(call)

    @cached_property
    def cursor(self) -> Json:
        return self.make_cursor()

    def gives(self, role: str) -> bool:
        """A parameter is given whose name suggests the role."""
        return any(role in hints(name) for name in self.arguments)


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
