"""From a call's paging values to a window."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.model.bindings import (
    DEFAULT_LIMIT,
    MAX_LIMIT,
    NEGATIVE_LIMIT,
    NUMBERED_LIMIT,
    ZERO_LIMIT,
    Cursor,
    Paging,
)
from stateview.model.query_tree import CursorPosition, Window
from stateview.serving.queries.cursors import read_cursor
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.terms import Term
from stateview.values.scalars import to_integer

UNLIMITED: Final = frozenset({"all", "*", "none", "false", "unlimited"})
LAST_ROWS: Final = Paging("limit", 1)
_USUAL_MAXIMUM: Final = 100


def window_for(
    paging: Sequence[tuple[Term, Paging]], cursors: Sequence[tuple[Term, Cursor]], slots: SlotReader
) -> Window:
    numbers: dict[str, int] = {}
    for term, binding in paging:
        numbers.update(_numbers(term, binding, slots))
    anchor = None
    for term, cursor in cursors:
        value = read_cursor(cursor, term.text) if term.text else None
        if value is not None and cursor.meaning in ("after", "before", "from"):
            anchor = CursorPosition(cursor.field, value, cursor.meaning)
        elif value is not None and (number := to_integer(value)) is not None:
            numbers.update({"page": number - 1} if cursor.meaning == "page" else {"offset": number})
        elif term.text and not slots.recorded(term.key, term.text):
            slots.unknown(f"The value of {term.key} is no cursor of this list, so the first page was given.")
    if "last" in numbers:
        limit = _limit(numbers, slots) if numbers.keys() & {"limit", "end"} else None
        return Window(max(numbers.get("offset", 0), 0), limit, anchor, max(numbers["last"], 0))
    offset, limit = max(numbers.get("offset", 0), 0), _limit(numbers, slots)
    if limit is not None and (largest := slots.get(MAX_LIMIT)) is not None:
        limit = min(limit, largest)
    elif limit is not None and limit > _USUAL_MAXIMUM and limit > _largest_recorded(paging, slots):
        slots.unknown(f"No recording asks for a page of {limit}; the application may have a smaller maximum.")
    if limit is not None and "offset" not in numbers:
        offset = max(numbers.get("page", 0), 0) * limit
    return Window(offset, limit, anchor)


def _largest_recorded(paging: Sequence[tuple[Term, Paging]], slots: SlotReader) -> int:
    keys = [term.key for term, binding in paging if binding.meaning in ("limit", "end")]
    sizes = (to_integer(text) or 0 for key in keys for text in slots.grammar.recorded.get(key, ()))
    return max(sizes, default=0) if keys else slots.get(DEFAULT_LIMIT) or 0


def _numbers(term: Term, binding: Paging, slots: SlotReader) -> dict[str, int]:
    """Pages and rows counted from zero, and the end excluded."""
    texts = term.text.replace("-", ",").split(",") if binding.meaning == "range" else term.texts[-1:]
    if binding.meaning == "limit" and term.text.lower() in UNLIMITED:
        return {"limit": -1}
    numbers = [number for number in map(to_integer, texts) if number is not None]
    if len(numbers) != (2 if binding.meaning == "range" else 1):
        if term.text and not slots.recorded(term.key, term.text):
            slots.unknown(f"{term.key}={term.text} is not a whole number, so it was ignored.")
        return {}
    if binding.meaning == "range":
        return {"offset": numbers[0], "end": numbers[1] + binding.base}
    if binding == LAST_ROWS:
        return {"last": numbers[0]}
    number = numbers[0] + (binding.base if binding.meaning == "end" else -binding.base)
    unusual = len(term.texts) > 1 or (number < 0 and binding.meaning != "limit")
    if unusual and not slots.recorded(term.key, term.text):
        slots.unknown(f"{term.key}={term.text} is no ordinary position; the application may refuse it.")
    return {binding.meaning: number}


def _limit(numbers: dict[str, int], slots: SlotReader) -> int | None:
    if "end" in numbers:
        return max(numbers["end"] - numbers.get("offset", 0), 0)
    limit = numbers.get("limit")
    if limit is not None and limit > 0:
        return limit
    meaning = "default" if limit is None else slots.get(NEGATIVE_LIMIT if limit else ZERO_LIMIT)
    if meaning != "default":
        return 0 if meaning == "nothing" else slots.get(MAX_LIMIT)
    default = slots.get(DEFAULT_LIMIT)
    return slots.get(NUMBERED_LIMIT) if default is None and "page" in numbers else default
