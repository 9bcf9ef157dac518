"""Offers about a list's parameters and its order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Final

from stateview.basis.overrides import GiveRole, SetDefaultOrder, SetOperator
from stateview.model.model import Model
from stateview.model.plans import Line, Plan, query_of
from stateview.model.queries import Role
from stateview.review.offers.offer import SAMPLE, Proposal, TypedValue, noted, on_tool, sample, scalar_fields, to_type
from stateview.review.subjects import parameters_of
from stateview.review.wording import readable
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.operators import meanings
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, dotted, join, resolve
from stateview.values.scalars import order_key
from stateview.values.words import letters, words

_PAGES_READ: Final = 8
_LEADING_RIVALS: Final = 3
_SEARCHED_TOGETHER: Final = 6
_FIELDS_HELP: Final = "Fields with commas between them, such as title, author.name."
_FIELDLESS_ROLES: Final = ("inert", "sort", "direction", "limit", "offset", "page", "none")
_FOR_TEXT: Final = ("eq", "contains any-case", "starts any-case", "eq any-case", "eq commas", "not eq", "ends any-case")
_FOR_THE_REST: Final = ("eq", "gte", "lte", "gt", "lt", "eq commas", "not eq", "between commas", "null", "not null")


def about_parameter(model: Model, plan: Plan, parameter: str) -> Iterator[Proposal]:
    """What its name and its values suggest, then other readings that fit, its filter's operators, and any role."""
    role, objects = parameters_of(plan).get(parameter), sample(model, plan)

    def give(value: str) -> GiveRole:
        return on_tool(model, plan.tool, GiveRole, parameter, value)

    current = role.role if role else ""
    yield from (
        noted(give(hint), "as its name suggests")
        for hint in hints(parameter)
        if hint in _FIELDLESS_ROLES and hint != current
    )
    fields = sorted(scalar_fields(objects, arrays=True), key=lambda field: letters(field) not in letters(parameter))
    for field in _fields_holding_its_values(model, plan, parameter, fields):
        if not role or (current, role.fields) != ("filter", (field,)):
            yield noted(give(f"filter:{field}"), "every entity listed has the value there")
    own = (one for one in (role.rivals if role else ()) if one.override_target in (None, parameter))
    note = "" if current == "none" else "fits the recordings too"
    rivals = [noted(give(rival.override_value), note) for rival in own if rival.override_value]
    yield from rivals[:_LEADING_RIVALS]
    if role and role.role == "filter" and role.fields:
        yield from _operators(model, plan, role, objects)
    texts = [field for field in fields if any(type(resolve(shown, field)) is str for shown in objects)]
    named = [field for field in fields[:1] if letters(field) in letters(parameter)]
    yield from (give(f"filter:{field}") for field in named if not role or role.fields != (field,))
    yield from (give(other) for other in _FIELDLESS_ROLES if other != current)
    yield from rivals[_LEADING_RIVALS:]
    yield from (give(f"filter:{field}") for field in fields)
    together = ",".join([field for field in texts if field.count("/") == 1][:_SEARCHED_TOGETHER])
    yield from (give(f"search:{field}") for field in dict.fromkeys([*texts, together]) if field)
    typed = TypedValue(
        _FIELDS_HELP,
        ",".join(map(dotted, role.fields if role and role.fields else texts[:1])) or "name",
        partial(_search, give),
    )
    yield to_type(f"Treat {readable(parameter, model)} as a search on fields that you type…", typed)


def _search(give: Callable[[str], GiveRole], text: str) -> GiveRole:
    names = text.replace(",", " ").split()
    if not names:
        raise ValueError("name at least one field")
    return give("search:" + ",".join(join("", *name.split(".")) for name in names))


def _fields_holding_its_values(model: Model, plan: Plan, parameter: str, fields: Sequence[Pointer]) -> list[Pointer]:
    """Those in which each entity that a call listed has the value that the call gave."""
    given = [(line, argument.text) for line in plan.lines if (argument := arguments(line.match.call).get(parameter))]
    shown = [(one, text) for line, text in given[:_PAGES_READ] for one in _listed(model, line)[:SAMPLE]]

    def holds(field: Pointer) -> bool:
        return all(is_scalar(value := resolve(one, field)) and as_text(value) == text for one, text in shown)

    return list(filter(holds, fields))[:_LEADING_RIVALS] if shown else []


def _operators(model: Model, plan: Plan, role: Role, objects: Sequence[JsonObject]) -> Iterator[Proposal]:
    is_text = any(type(value := resolve(one, role.fields[0])) is str and not value[:1].isdigit() for one in objects)
    tests = dict.fromkeys((*_FOR_TEXT, *_FOR_THE_REST) if is_text else (*_FOR_THE_REST, *_FOR_TEXT))
    suggested = {meaning.operator for word in words(role.parameter) for meaning in meanings(word)}
    for test in sorted(tests, key=lambda test: test.split()[0] not in suggested):
        yield on_tool(model, plan.tool, SetOperator, role.parameter, f"{test}:{','.join(role.fields)}")


def default_orders(model: Model, plan: Plan) -> Iterator[Proposal]:
    """By how far the calls that name no order were recorded in it."""
    if not query_of(plan):
        return
    ordering = {name for name, role in parameters_of(plan).items() if role.role in ("sort", "direction")}
    plain = [line for line in plan.lines if ordering.isdisjoint(dict(line.match.call.query))]
    objects, pages = sample(model, plan), [_listed(model, line) for line in plain[:_PAGES_READ]]
    varying = [field for field in scalar_fields(objects) if len({*_keys(objects, field)}) > 1]
    orders = [(field, way) for field in varying for way in ("ascending", "descending")]
    longest = max(pages, key=len, default=[])
    shares = {order: _share_in_order(longest, *order) for order in orders}
    leads = {order: sum(_leads(page[0], objects, *order) for page in pages if page) for order in orders}
    for field, way in sorted(orders, key=lambda order: (-shares[order], -leads[order])):
        note = "fits the longest list" if shares[field, way] == 1 else ""
        yield noted(on_tool(model, plan.tool, SetDefaultOrder, field, way), note)


def _listed(model: Model, line: Line) -> list[JsonObject]:
    entities = (model.initial.get(line.collection or "", one) for one in line.member_ids)
    return [entity.fields for entity in entities if entity]


def _keys(objects: Sequence[JsonObject], field: Pointer) -> list[Any]:
    return [order_key(value) for one in objects if is_scalar(value := resolve(one, field))]


def _leads(first: JsonObject, objects: Sequence[JsonObject], field: Pointer, way: str) -> float:
    """The share of the others that would come after it. Even a page of one entity tells so much."""
    own, keys = _keys([first], field), _keys(objects, field)
    return sum(own[0] < key if way == "ascending" else own[0] > key for key in keys) / len(keys) if own else 0


def _share_in_order(listed: Sequence[JsonObject], field: Pointer, way: str) -> float:
    """Of the neighbours that differ in the field."""
    keys = _keys(listed, field)
    steps = [(left < right) == (way == "ascending") for left, right in pairwise(keys) if left != right]
    return sum(steps) / len(steps) if steps else 0
