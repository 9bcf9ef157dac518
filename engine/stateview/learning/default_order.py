"""The field by which entities are in order when no call asks for one.

The initial state, a list's query and the place of a written entity all go by it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from stateview.serving.queries.columns import Column
from stateview.values.exact import Absent, JsonObject
from stateview.values.pointers import Pointer, resolve_each
from stateview.values.scalars import COLLATIONS

_COLLATIONS: Final = ("caseless", "binary", "dictionary", "letters-only")
_GLANCE: Final = 5


class Trend(NamedTuple):
    """Values that go one way."""

    descending: bool
    collation: str | None
    """None unless they are text."""
    changes: int
    """How many differ from the one before. With few, the order may be chance."""


def trend_in(
    column: Column,
    pages: Sequence[Sequence[int]] = (),
    collations: Sequence[str] = _COLLATIONS,
    *,
    nulls_low: bool = False,
) -> Trend | None:
    """The way that each page of rows goes, or else the whole column. Nulls may stand anywhere, unless `nulls_low`."""
    if column.many:
        return None
    for collation in collations if column.kind == "text" else (None,):
        if collation and _starts_both_ways(column, pages[0] if pages else range(len(column.cells)), collation):
            continue
        ranks = column.ranks(collation)
        runs = [[ranks[row] for row in page] for page in pages] or [ranks]
        steps = (pair for run in runs for pair in pairwise(run if nulls_low else filter(None, run)))
        falls = [one > other for one, other in steps if one != other]
        if all(falls) or not any(falls):
            return Trend(any(falls), collation, len(falls))
    return None


def _starts_both_ways(column: Column, rows: Sequence[int], collation: str) -> bool:
    """The first few texts show that most columns are in no order, which saves ranking them all."""
    keys = [COLLATIONS[collation](cell) for row in rows[:_GLANCE] if type(cell := column.cells[row]) is str]
    return len({one > other for one, other in pairwise(keys) if one != other}) > 1


def fields_in_order(
    pages: Sequence[Sequence[JsonObject]], fields: Iterable[Pointer], collations: Sequence[str] = _COLLATIONS
) -> Iterator[tuple[Pointer, Trend]]:
    """Those of the fields in which every object holds a scalar or null, and by which all the pages go one way."""
    objects: list[JsonObject] = []
    rows = []
    for page in pages:
        rows.append(range(len(objects), len(objects) + len(page)))
        objects += page
    for field in fields:
        cells = resolve_each(objects, field)
        if not {Absent, dict}.isdisjoint(map(type, cells)):
            continue
        if trend := trend_in(Column(cells), rows, collations, nulls_low=True):
            yield field, trend
