"""Recorded responses, each beside the facts that serving would have for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Final, NamedTuple, TypeVar

from stateview.capture.records import Record
from stateview.learning.state.totals import match_totals
from stateview.manifest.tools import Match
from stateview.model.expressions import Expression
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Line, ListPlan, Plan
from stateview.model.responses import Address
from stateview.model.state import State
from stateview.serving.answers import Selection
from stateview.serving.entity_lookup import find, reach
from stateview.serving.expressions.computing import compute
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.page_measures import QUANTITIES
from stateview.serving.expressions.scope import Scope
from stateview.serving.queries import select
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.vocabulary import hints
from stateview.serving.responses.call_facts import conditions_of, item_facts, list_facts
from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.parts import Parts, is_container, outline, take_apart
from stateview.serving.responses.reads import shape
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer
from stateview.values.sampling import spread
from stateview.values.words import letters

Item = TypeVar("Item")

_SAMPLE: Final = 64
_ITEM_SAMPLE: Final = 16


class Observation(NamedTuple):
    record: Record
    facts: Facts
    parts: Parts
    outlines: Parts
    """The parts, with marks for containers."""

    def shows(self, address: Address) -> bool:
        """The address has a place here, be it empty. A member that the caller did not select has none."""
        if self.record.lowered and address not in self.outlines:
            return False
        return len(address) == 1 or is_container(self.outlines.get(address[:-1]))

    def bears_out(self, address: Address, expression: Expression) -> bool:
        value = computed(expression, self.facts)
        return same(value, self.outlines.get(address, ABSENT)) or same(value, self.parts.get(address, ABSENT))


def observe(record: Record, facts: Facts, pointer: Pointer | None) -> Observation:
    parts = take_apart(record, served_headers(record), pointer)
    return Observation(record, facts, parts, {address: outline(parts, address) for address in parts})


def computed(expression: Expression, facts: Facts) -> Json:
    return compute(expression, Scope.of_read(facts))


def varied_sample(items: Sequence[Item], kind_of: Callable[[Item], Hashable], size: int = _SAMPLE) -> list[Item]:
    """At most `size` items, in their order: the first and last of each kind, then others at even steps."""
    if len(items) <= size:
        return list(items)
    first: dict[Hashable, int] = {}
    last: dict[Hashable, int] = {}
    for position, item in enumerate(items):
        kind = kind_of(item)
        first.setdefault(kind, position)
        last[kind] = position
    others = spread(range(len(items)), size // 4)
    chosen = list(dict.fromkeys([*first.values(), *last.values(), *others]))[:size]
    return [items[position] for position in sorted(chosen)]


def merged_order(orders: Iterable[Iterable[Item]]) -> list[Item]:
    """One order that agrees with each as far as it can: a new item goes after its predecessor."""
    merged: list[Item] = []
    for order in dict.fromkeys(map(tuple, orders)):
        place = 0
        for item in order:
            if item in merged:
                place = max(place, merged.index(item) + 1)
            else:
                merged.insert(place, item)
                place += 1
    return merged


def observe_lines(model: Model, plan: EntityPlan) -> list[Observation]:
    """A bounded sample of the lines whose entities the state gives."""
    if isinstance(plan, ListPlan):
        lines = varied_sample([line for line in plan.lines if line.membership != "recorded"], _kind)
        found = (_observe_list(model, plan, line) for line in lines)
    else:
        lines = varied_sample(plan.lines, _kind, _ITEM_SAMPLE)
        found = (_observe_item(model, plan, line) for line in lines)
    return [observation for observation in found if observation]


def _kind(line: Line) -> Hashable:
    """Lines of one kind differ in little but their values."""
    record, body = line.record, line.record.response.value
    members = zip(body, map(type, body.values()), strict=True) if type(body) is dict else ()
    names = tuple(name for name, _ in record.call.query)
    return names, record.status, not line.member_ids, frozenset(members), len(record.response_headers)


def _observe_item(model: Model, plan: EntityPlan, line: Line) -> Observation | None:
    entity, match = find(plan.route, line.match, model.initial), model.manifest.matches[line.record.ordinal]
    if entity is None or not _is_understood(plan, line):
        return None
    related = shape(model, plan, match, [entity], [entity.fields], model.initial).related
    return observe(line.record, item_facts(match, entity, related), plan.route.pointer)


def _observe_list(model: Model, plan: ListPlan, line: Line) -> Observation | None:
    selection = _selection(model, plan, line) if _is_understood(plan, line) else None
    if selection is None:
        return None
    match, entities, state = (
        model.manifest.matches[line.record.ordinal],
        selection.entities,
        line.state or model.initial,
    )
    related = shape(model, plan, match, entities, [entity.fields for entity in entities], state).related
    facts = list_facts(model, plan, match, line.match, selection, state, related)
    return observe(line.record, facts, plan.route.pointer)


def _is_understood(plan: Plan, line: Line) -> bool:
    """A line in a form that was not learned may have anything in its envelope."""
    return not line.shaped or line.match.call is not line.record.call


def _selection(model: Model, plan: ListPlan, line: Line) -> Selection | None:
    selection = selection_for(model, plan, line.match, line.state)
    if selection and tuple(entity.id for entity in selection.entities) == line.member_ids:
        return selection
    return _everything(model, plan, line.match) if line.membership == "all" else None


def selection_for(model: Model, plan: ListPlan, plain: Match, state: State | None = None) -> Selection | None:
    if plan.query:
        return select(model, plan, plain, state or model.initial)
    return None if arguments(plain.call) else _everything(model, plan, plain)


def _everything(model: Model, plan: ListPlan, match: Match) -> Selection:
    collection = reach(plan.route, match, model.initial)
    entities = list(collection.entities.values()) if collection else []
    return Selection(entities, entities)


def page_size(plan: ListPlan) -> int | None:
    """`pageSize: 25` beside seven entities, on a call that gave no size."""
    line = next((it for it in plan.lines if not any("limit" in hints(name) for name in arguments(it.match.call))), None)
    if line is None:
        return None
    for address, value in take_apart(line.record, served_headers(line.record), plan.route.pointer).items():
        named = re.fullmatch(QUANTITIES["limit"].names, letters(address[-1])) and type(value) in (int, str)
        if named and as_text(value).isdecimal() and len(as_text(value)) < 10 and int(value) > len(line.member_ids):
            return int(value)
    return None


def shortfalls(model: Model, plan: ListPlan) -> dict[Hashable, int]:
    """When only the first pages were recorded, the total still counts the entities on the others."""
    lacking: dict[Hashable, int] = {}
    totals = match_totals(plan.lines, plan.route.pointer, model.profile)
    for line in plan.lines:
        collection, total = reach(plan.route, line.match, line.state or model.initial), totals[line.record.ordinal]
        if collection is None or collection.complete or total is None or not plan.query:
            continue
        selection = selection_for(model, plan, line.match, line.state)
        if selection is None or (conditions := conditions_of(line.match, selection)) in lacking:
            continue
        if {entity.id for entity in selection.matches}.issuperset(line.member_ids):
            lacking[conditions] = max(total - len(selection.matches), 0)
    return {key: count for key, count in lacking.items() if count}
