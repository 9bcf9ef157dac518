"""The conservative reading of a call: flat parameters, one role each, and no guess."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Final

from stateview.basis.calls import Pairs
from stateview.model.bindings import Binding, Direction, Filter, Grammar, Inert, Paging, Sort, parameter_slot
from stateview.model.query_tree import EVERYTHING, Condition, Group, Order, Query, SortKey, Test, Window, grouped
from stateview.serving.queries.matching import matching
from stateview.serving.queries.query_building import Interpretation
from stateview.serving.queries.table import Table
from stateview.serving.queries.vocabulary import descends
from stateview.values.scalars import to_integer

OBJECT_NAMES: Final = ("id", "slug", "name")
"""The members by which a filter names an object."""

_SYNTAX = re.compile(r"""[:=<>"*?#|~^()\[\]{}%]|(?:^|\s)(?:[-+!@'](?=\S)|(?:AND|OR|NOT)(?=\s|$))|'(?=\s|$)|&&""")
_SUFFIX = re.compile(r"(.+?)[:\-.,_ ](asc|desc)", re.IGNORECASE | re.DOTALL)


def single_values(pairs: Pairs) -> dict[str, str] | None:
    """Identical repeats count once. None when repeats conflict."""
    values = dict(pairs)
    return values if len(values) == len(set(pairs)) else None


def interpret_strictly(pairs: Pairs, grammar: Grammar, table: Table) -> Interpretation | None:
    values = single_values(pairs)
    if not values:
        return None
    bindings: dict[str, Binding] = {}
    for name, text in sorted(values.items()):
        binding = grammar.choices.get(parameter_slot(name))
        if binding is None or (isinstance(binding, Inert) and text not in grammar.recorded[name]):
            return None
        bindings[name] = binding
    return strict_query(bindings, values, table)


def strict_query(bindings: Mapping[str, Binding], values: Mapping[str, str], table: Table) -> Interpretation | None:
    """None when a role cannot apply its value, or two parameters take the same sort, direction or paging role."""
    conditions: dict[str, Condition] = {}
    names: dict[str, str] = {}
    for name, binding in bindings.items():
        if isinstance(binding, Filter):
            if binding.search and looks_like_syntax(values[name]):
                return None
            if (condition := strict_condition(binding, values[name])) != EVERYTHING:
                conditions[name] = condition
        elif not isinstance(binding, Inert) and names.setdefault(binding.role, name) != name:
            return None
    texts = {role: values[name] for role, name in names.items()}
    page = bindings.get(names.get("page", ""))
    order, window = _order(texts, table), _window(texts, page.base if isinstance(page, Paging) else 0)
    if order is None and not matching(table, Group("and", tuple(conditions.values()))):
        order = Order()  # An empty selection needs no sort.
    if order is None or window is None:
        return None
    query = Query(tuple(conditions.values()), order, window)
    paged_by = next((names[role] for role in ("limit", "offset", "page") if role in names), None)
    return Interpretation(query, tuple(conditions), names.get(Sort.role) or names.get(Direction.role), paged_by)


def looks_like_syntax(term: str) -> bool:
    """`tag:x`, `"a b"`, `-old`, `a OR b` and `ti*` do; `tide`, `o'clock` and `well-known` do not."""
    return _SYNTAX.search(term) is not None


def strict_condition(binding: Filter, text: str) -> Condition:
    if binding.search:
        tests: list[Condition] = [Test(it, "contains", (text,), folding="unicode") for it in binding.fields]
        return grouped("or", tests) if text else EVERYTHING
    (field,) = binding.fields
    return grouped("or", [Test(it, "spelled", (text,)) for it in (field, *((*field, it) for it in OBJECT_NAMES))])


def _order(texts: Mapping[str, str], table: Table) -> Order | None:
    direction = descends(texts.get("direction", "asc"))
    if direction is None:
        return None
    if "sort" not in texts:
        return Order((SortKey((), True),) if direction else ())
    name, descending = texts["sort"], direction
    if not _is_field(name, table):
        if found := _SUFFIX.fullmatch(name):
            name, descending = found[1], bool(descends(found[2]))
        elif name.startswith("-"):
            name, descending = name[1:], True
        if not _is_field(name, table):
            return None
        descending = direction if "direction" in texts else descending
    as_text = table.column((name,)).strings
    return Order((SortKey((name,), descending, descending, "caseless", as_text),))


def _is_field(name: str, table: Table) -> bool:
    return len(table.column((name,)).absent) < len(table.rows)


def _window(texts: Mapping[str, str], first_page: int) -> Window | None:
    limit, offset, page = (
        to_integer(texts[role]) if role in texts else unset
        for role, unset in (("limit", 0), ("offset", 0), ("page", first_page))
    )
    if limit is None or offset is None or page is None or offset < 0 or page < first_page:
        return None
    if "limit" not in texts:
        # Without a page size, nothing tells where a later page starts.
        return Window(offset) if page == first_page else None
    if limit <= 0:
        return Window()
    return Window(offset + (page - first_page) * limit, limit)
