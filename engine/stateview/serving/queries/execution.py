"""Runs a query tree on a table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from operator import neg
from typing import NamedTuple

from stateview.model.query_tree import POSITION, Condition, CursorPosition, Group, Order, Query, SortKey, Test, Window
from stateview.serving.queries.columns import Rows
from stateview.serving.queries.matching import matching
from stateview.serving.queries.table import Table


class QueryResult(NamedTuple):
    matches: Rows
    ordered: Sequence[int]
    offset: int
    page: Sequence[int]


def run(table: Table, query: Query) -> QueryResult:
    condition, order, window = Group("and", query.conditions), query.order, query.window
    matches = matching(table, condition)
    ordered = _ordered(table, condition, order)
    start, end = _bounds(table, ordered, order, window)
    if window.last is not None:
        end = len(ordered) if end is None else min(end, len(ordered))
        start = max(start, end - window.last)
    return QueryResult(matches, ordered, start, ordered[start:end])


def _ordered(table: Table, condition: Condition, order: Order) -> list[int]:
    return table.cached((condition, order), partial(_order_anew, table, condition, order))


def _order_anew(table: Table, condition: Condition, order: Order) -> list[int]:
    """Rival hypotheses mostly differ in ways that these entities do not show, and then share one result."""
    keys = tuple(_plainest(table, key) for key in order.keys)
    if keys != order.keys:
        return _ordered(table, condition, order._replace(keys=keys))
    return arranged(table, matching(table, condition), order)


def _plainest(table: Table, key: SortKey) -> SortKey:
    if key.collation == "binary" or key.field == POSITION:
        return key
    column = table.column(key.field)
    return key._replace(collation=column.plainest(key.collation)) if key.as_text or column.kind == "text" else key


def arranged(table: Table, rows: Rows, order: Order) -> list[int]:
    ordered = sorted(rows)
    for key in reversed(order.keys + order.ties):
        ordered.sort(key=ranks(table, key).__getitem__)
    for condition in reversed(order.first):
        ordered.sort(key=matching(table, condition).__contains__, reverse=True)
    return ordered


def ranks(table: Table, key: SortKey) -> Sequence[int]:
    """By position, a number that is lower for an entity that the key puts earlier."""
    if key.field == POSITION:
        return range(len(table.rows), 0, -1) if key.descending else range(len(table.rows))
    return table.cached(key, partial(_ranks, table, key))


def levels(table: Table, rows: Sequence[int], order: Order) -> list[tuple[int, ...]]:
    """For each row, its ranks under the order's keys: equal for rows that tie."""
    by_key = [map(ranks(table, key).__getitem__, rows) for key in order.keys]
    return list(zip(*by_key, strict=True)) if by_key else [()] * len(rows)


def _ranks(table: Table, key: SortKey) -> list[int]:
    column = table.column(key.field)
    rising = column.ranks(key.collation if key.as_text or column.kind == "text" else None)
    if not key.descending and (key.nulls_first or not column.nulls):
        return rising
    if key.descending and 0 not in rising:
        return list(map(neg, rising))
    beyond = len(column.values) + 1
    sign, null = -1 if key.descending else 1, -beyond if key.nulls_first else beyond
    return [sign * rank if rank else null for rank in rising]


def _bounds(table: Table, ordered: Sequence[int], order: Order, window: Window) -> tuple[int, int | None]:
    start = window.offset
    if window.anchor:
        ahead, held = _place(table, ordered, order, window.anchor)
        if window.anchor.side == "before":
            return (0 if window.limit is None else max(ahead - window.limit, 0)), ahead
        start += ahead + (held and window.anchor.side == "after")
    return start, None if window.limit is None else start + window.limit


def _place(table: Table, ordered: Sequence[int], order: Order, anchor: CursorPosition) -> tuple[int, bool]:
    """How many matches come before the anchor, and whether it is a match itself."""
    holders = matching(table, Test(anchor.field, "eq", (anchor.value,)))
    if holders:
        row, members = min(holders), frozenset(ordered)
        return (ordered if row in members else arranged(table, members | {row}, order)).index(row), row in members
    # The entity is gone. If the list is ordered by the anchor's field, its value still marks the place.
    for key in order.keys[:1] or (SortKey(anchor.field),):
        if key.field == anchor.field:
            passed = matching(table, Test(anchor.field, "gt" if key.descending else "lt", (anchor.value,)))
            return len(passed.intersection(ordered)), False
    return len(ordered), False
