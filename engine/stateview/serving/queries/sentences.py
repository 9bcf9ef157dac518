"""A query in words: `37 → genre = poetry 6 → year ↓ → first 3`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.model.bindings import Binding, Cursor, Direction, Filter, Inert, Joiner, Paging
from stateview.model.query_tree import EVERYTHING, POSITION, Condition, Field, SortKey, Test, Window, names_in

_OPERATORS: Final = {
    "eq": ("=", "≠"),
    "spelled": ("=", "≠"),
    "gt": (">", "not >"),
    "gte": ("≥", "not ≥"),
    "lt": ("<", "not <"),
    "lte": ("≤", "not ≤"),
    "between": ("between", "not between"),
    "contains": ("contains", "lacks"),
    "glob": ("contains", "lacks"),
    "pattern": ("contains", "lacks"),
    "starts": ("starts with", "does not start with"),
    "ends": ("ends with", "does not end with"),
    "like": ("like", "not like"),
    "regex": ("matches", "does not match"),
    "word": ("has the word", "lacks the word"),
    "word-start": ("has a word starting", "has no word starting"),
    "null": ("is null", "is not null"),
    "empty": ("is empty", "is not empty"),
    "absent": ("is absent", "is present"),
}
_WILDCARD_NOTES: Final = {"glob": "with * as a wildcard", "pattern": "with % and _ as wildcards"}
_FIELDS_NAMED: Final = 4


def describe_field(field: Field) -> str:
    return "order of addition" if field == POSITION else ".".join(names_in(field))


def describe_fields(fields: Sequence[Field], joint: str = " or ") -> str:
    names = list(dict.fromkeys(map(describe_field, fields)))
    return joint.join(names if len(names) <= _FIELDS_NAMED else [*names[:2], f"{len(names) - 2} more fields"])


def describe_condition(condition: Condition, *, nested: bool = False) -> str:
    if isinstance(condition, Test):
        return _describe_test(condition, describe_field(condition.field))
    if condition == EVERYTHING:
        return "everything"
    tests = [part for part in condition.parts if isinstance(part, Test)]
    if condition.kind == "or" and len(tests) == len(condition.parts) and len({test[1:4] for test in tests}) == 1:
        fields = [test.field for test in tests]
        return _describe_test(tests[0], describe_fields([it for it in fields if it[:-1] not in fields]))
    parts = [describe_condition(part, nested=True) for part in condition.parts]
    if condition.kind == "not":
        return f"not ({' and '.join(parts)})"
    text = f" {condition.kind} ".join(parts)
    return f"({text})" if nested else text


def _describe_test(test: Test, subject: str) -> str:
    values = (" and " if test.operator == "between" else " or ").join(test.values[:_FIELDS_NAMED])
    more = " or …" if len(test.values) > _FIELDS_NAMED else ""
    return f"{subject} {_OPERATORS[test.operator][test.negated]} {values}{more}".rstrip()


def describe_keys(keys: Sequence[SortKey]) -> str:
    return ", ".join(f"{describe_field(key.field)} {'↓' if key.descending else '↑'}" for key in keys)


def describe_window(window: Window, offset: int) -> str:
    if window.last is not None:
        return f"last {window.last}"
    if window.limit is None:
        return f"skip {offset}"
    return f"skip {offset}, next {window.limit}" if offset else f"first {window.limit}"


def describe_binding(binding: Binding) -> str:
    """Completes a sentence that starts with the parameter."""
    if isinstance(binding, Filter):
        return _describe_filter(binding)
    if isinstance(binding, Paging):
        last = "last row" if binding.base else "row after the last"
        return {
            "limit": "keeps that many of the last rows" if binding.base else "sets the page size",
            "offset": "names the first row, counting from 1" if binding.base else "skips that many rows",
            "page": f"picks a page, counting from {binding.base}",
            "end": f"names the {last}",
            "range": f"names the first row and the {last}",
        }[binding.meaning]
    if isinstance(binding, Cursor):
        places = {"offset": "an offset", "page": "a page number", "opaque": "a place, in a form that was not learned"}
        side = f"the {describe_field(binding.field)} that the page lies {binding.meaning}"
        return f"is a cursor that holds {places.get(binding.meaning, side.replace('lies from', 'starts from'))}"
    if isinstance(binding, Joiner):
        subject = f"values of {binding.target}" if binding.target else "conditions"
        return f"says whether all or any of the {subject} must hold"
    if isinstance(binding, Direction):
        return "sets the direction of the order"
    if isinstance(binding, Inert):
        return "does not change which entities are listed"
    return "sorts by the field that it names" + (", downwards unless told otherwise" if binding.descending else "")


def _describe_filter(binding: Filter) -> str:
    relation = _OPERATORS[binding.operator][binding.negated]
    quantity = "each" if binding.every else "any"
    if binding.operator in ("null", "empty", "absent"):
        value = ""
    elif binding.operator == "between":
        value = " its two values"
    elif binding.separator == " ":
        value = f" {quantity} of its words"
    elif binding.separator:
        value = f" {quantity} of its values, split at '{binding.separator}'"
    else:
        value = " each of its values" if binding.every else " its value"
    notes = (
        _WILDCARD_NOTES.get(binding.operator),
        "ignoring case" if binding.ignore_case else None,
        "by the day" if binding.by_day else None,
        f"matches in {describe_fields(binding.fields[:1])} first" if binding.ranked else None,
    )
    return ", ".join(
        [f"keeps entities whose {describe_fields(binding.fields)} {relation}{value}", *filter(None, notes)]
    )
