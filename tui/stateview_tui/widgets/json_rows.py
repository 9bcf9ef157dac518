"""JSON as rows, each made when it comes into view."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Final

from stateview.values.exact import ABSENT, Json, JsonObject, as_text, kind_of
from stateview.values.pointers import Pointer, join
from stateview.values.text import counted
from stateview_tui.display import Part, Parts, Span, muted
from stateview_tui.widgets.bar import width_of
from stateview_tui.widgets.rows import Cell, Column, Columns, Lazy, Row, Topic, table_row

INDENT: Final = "  "
_PREVIEW_PARTS: Final = 60
_LONGEST_TEXT: Final = 20_000
_NEAR_START: Final = 200
_SAMPLED_ROWS: Final = 50
_WIDEST_COLUMN: Final = 28
_MOST_COLUMNS: Final = 200
_TONES: Final = {"string": "string", "number": "number"}


def json_rows(value: Json) -> list[Row]:
    row = json_row(value)
    row.topic["body"] = value
    return [row]


def json_row(value: Json, pointer: Pointer = "", name: str | None = None, depth: int = 0) -> Row:
    lead, topic = [INDENT * depth], Topic(value=value, pointer=pointer)
    label = label_of(name)
    if type(value) not in (dict, list) or not value:
        return Row([Cell([*label, *preview(value)], lead)], topic=topic)
    opening, closing = brackets(value)
    member = members_of(value)

    def child(position: int) -> Row:
        if position == len(value):
            return Row([Cell([closing], lead)])
        step, inner = member(position)
        return json_row(inner, join(pointer, step), step if isinstance(step, str) else None, depth + 1)

    size = [muted(f"  {counted(len(value), 'item')}")] if type(value) is list and len(value) > 3 else []
    folded = Lazy(1, lambda _: Cell([*label, *preview(value)], lead))
    return Row([Cell([*label, opening, *size], lead)], children=Lazy(len(value) + 1, child), folded=folded, topic=topic)


def label_of(name: str | None) -> list[Part]:
    return [] if name is None else [Span(_quoted(name), "name"), muted(": ")]


def brackets(value: Json) -> tuple[Span, Span]:
    opening, closing = "{}" if type(value) is dict else "[]"
    return muted(opening), muted(closing)


def members_of(value: Json) -> Callable[[int], tuple[str | int, Json]]:
    """The name or index, and the value, at a position of an object or array."""
    if type(value) is list:
        return lambda position: (position, value[position])
    names = cache(lambda: list(value))

    def member(position: int) -> tuple[str, Json]:
        name = next(islice(value, position, None)) if position < _NEAR_START else names()[position]
        return name, value[name]

    return member


def preview(value: Json) -> list[Part]:
    """The start of the value, on one line."""
    parts: list[Part] = list(islice(_spelled(value), _PREVIEW_PARTS + 1))
    return parts if len(parts) <= _PREVIEW_PARTS else [*parts, muted("…")]


def bare(value: Json) -> Parts:
    """For a table, where quotes would only be in the way."""
    return [] if value is ABSENT else [value] if type(value) is str else preview(value)


def _spelled(value: Json) -> Iterator[Part]:
    if type(value) not in (dict, list):
        spelling = _quoted(value) if type(value) is str else "absent" if value is ABSENT else as_text(value)
        yield Span(spelling, _TONES.get(kind_of(value), "constant"))
        return
    opening, closing = brackets(value)
    yield opening
    for position, member in enumerate(value):
        if position:
            yield muted(", ")
        yield from label_of(member) if type(value) is dict else ()
        yield from _spelled(value[member] if type(value) is dict else member)
    yield closing


def _quoted(text: str) -> str:
    return json.dumps(text[:_LONGEST_TEXT], ensure_ascii=False)


def object_columns(objects: Sequence[JsonObject], first: Sequence[str] = ()) -> Columns:
    """A column for each member, sized by a sample from both ends. Nested values go last."""
    sample = [*objects[:_SAMPLED_ROWS], *objects[_SAMPLED_ROWS:][-5:]]
    names = list(dict.fromkeys([*first, *(name for one in sample for name in islice(one, _MOST_COLUMNS))]))
    nested = {
        name for name in names if name not in first and any(type(one.get(name)) in (dict, list) for one in sample)
    }
    names.sort(key=nested.__contains__)
    return Columns([_column(name, sample) for name in names[:_MOST_COLUMNS]] or [Column()])


def _column(name: str, sample: Sequence[JsonObject]) -> Column:
    values = [one[name] for one in sample if name in one]
    widths = (
        _WIDEST_COLUMN if type(value) in (dict, list) and value else width_of(bare(value)[:1]) for value in values
    )
    # The title keeps room for a sort arrow.
    return Column(name, min(_WIDEST_COLUMN, max([len(name) + 2, *widths])))


def object_row(columns: Columns, value: JsonObject, topic: Topic) -> Row:
    row = table_row(columns, topic=topic)
    row.cells = Lazy(len(columns.members), lambda at: Cell(bare(value.get(columns.members[at].title, ABSENT))))
    return row
