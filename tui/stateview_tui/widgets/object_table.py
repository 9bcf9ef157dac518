"""JSON objects as a table, with the columns that tell its rows apart first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Final

from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview_tui.widgets.bar import width_of
from stateview_tui.widgets.json_rows import bare
from stateview_tui.widgets.rows import Cell, Column, Columns, Lazy, Row, Topic, table_row

_SAMPLED_ROWS: Final = 50
_WIDEST_COLUMN: Final = 28
_WIDEST_TITLE: Final = 60
_MOST_COLUMNS: Final = 200
_FEW_COLUMNS: Final = 8
_LABEL: Final = re.compile(r"(?i)(display|full|user)?_?name|title|subject|summary|label|slug|login")


def object_columns(objects: Sequence[JsonObject], first: Sequence[str] = ()) -> Columns:
    """A column for each member, sized by a sample from both ends. A few keep the objects' own order."""
    sample = [*objects[:_SAMPLED_ROWS], *objects[_SAMPLED_ROWS:][-5:]]
    names = list(dict.fromkeys(name for one in sample for name in islice(one, _MOST_COLUMNS)))
    values = {name: [one[name] for one in sample if name in one] for name in names}
    if len(names) > _FEW_COLUMNS:
        names.sort(key=lambda name: _rank(name, values[name], first))
    else:
        names.sort(key=lambda name: (name not in first[:1], _is_nested(values[name])))
    return Columns([_column(name, values[name]) for name in names[:_MOST_COLUMNS]] or [Column()])


def _rank(name: str, values: Sequence[Json], first: Sequence[str]) -> tuple[int, ...]:
    """The leading column, a name to know the row by, the others asked for, and then the most telling."""
    if name in first:
        return (0,) if name == first[0] else (2, first.index(name))
    if _is_nested(values):
        return (6,)
    if _LABEL.fullmatch(name) and any(values):
        return (1,)
    if len(values) > 1 and all(same(value, values[0]) for value in values):
        return (5,)
    is_bulky = any(type(value) is str and (len(value) > 3 * _WIDEST_COLUMN or "://" in value) for value in values)
    return (4,) if is_bulky else (3,)


def _is_nested(values: Sequence[Json]) -> bool:
    return any(type(value) in (dict, list) for value in values)


def _column(name: str, values: Sequence[Json]) -> Column:
    widths = (
        _WIDEST_COLUMN if type(value) in (dict, list) and value else width_of(bare(value)[:1]) for value in values
    )
    # The title keeps room for a sort arrow.
    return Column(name, max(min(len(name) + 2, _WIDEST_TITLE), min(_WIDEST_COLUMN, max(widths, default=0))))


def object_row(columns: Columns, value: JsonObject, topic: Topic) -> Row:
    row = table_row(columns, topic=topic)
    row.cells = Lazy(len(columns.members), lambda at: Cell(bare(value.get(columns.members[at].title, ABSENT))))
    return row
