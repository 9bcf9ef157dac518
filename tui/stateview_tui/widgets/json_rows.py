"""JSON as rows, each made when it comes into view."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Final

from stateview.values.exact import ABSENT, Json, as_text, kind_of
from stateview.values.pointers import Pointer, join
from stateview.values.text import counted
from stateview_tui.display import Part, Parts, Span, muted
from stateview_tui.widgets.rows import Cell, Lazy, Row, Topic

INDENT: Final = "  "
_PREVIEW_PARTS: Final = 60
_LONGEST_TEXT: Final = 20_000
_NEAR_START: Final = 200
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
