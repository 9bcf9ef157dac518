"""A choice, said in a sentence for the analyst."""

from __future__ import annotations

from typing import Any

from stateview.learning.queries.conventions import CONVENTIONS
from stateview.model.bindings import (
    DEFAULT_FILTERS,
    DEFAULT_ORDER,
    MAX_LIMIT,
    NUMBERED_LIMIT,
    DefaultFilter,
    Slot,
    SortWord,
)
from stateview.serving.queries.sentences import describe_binding, describe_condition, describe_fields, describe_keys


def describe_choice(slot: Slot[Any], value: Any) -> str:
    """Without its full stop."""
    if slot.kind == "parameter":
        return f"{slot.name} {describe_binding(value)}"
    if slot.kind == "value":
        return f"{slot.name} " + (f"stands for {describe_condition(value)}" if value else "is an ordinary value")
    if slot.kind == "word":
        return f"The order {slot.name} {_word(value)}"
    if slot.kind == "convention":
        return CONVENTIONS[slot][value]
    if slot is DEFAULT_FILTERS:
        return "; ".join(map(_default, value)) or "No condition applies by default"
    if slot is DEFAULT_ORDER:
        return "Without a sort, entities come " + (f"by {describe_keys(value)}" if value else "as they were added")
    if slot is MAX_LIMIT:
        return f"A page holds at most {value}" if value else "A page may be of any size"
    subject = "a numbered page" if slot is NUMBERED_LIMIT else "a page"
    return f"Without a size, {subject} holds {value or 'every match'}"


def _word(word: SortWord) -> str:
    if not word.fields:
        return "is ignored"
    direction = {None: "", True: ", downwards", False: ", upwards"}[word.descending]
    return f"goes by {describe_fields(word.fields, ' and then ')}{direction}" + (", as text" if word.as_text else "")


def _default(default: DefaultFilter) -> str:
    unless = f", unless {' or '.join(default.lifted_by)} is given" if default.lifted_by else ""
    return f"By default only entities with {describe_condition(default.condition)} are listed{unless}"
