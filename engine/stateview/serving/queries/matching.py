"""Which rows meet a condition."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Final

from stateview.model.query_tree import Condition, Group, Test
from stateview.serving.queries.columns import Column, Rows, united
from stateview.serving.queries.table import Table
from stateview.values.clocks import read_clock
from stateview.values.scalars import FOLDINGS, to_instant, to_number, to_truth

COMPARISONS: Final = ("gte", "lte", "gt", "lt")
PRESENCE: Final = ("null", "empty", "absent")

_LITERAL: Final = ("contains", "starts", "ends", "word", "word-start")
"""A text passes these only if it holds the value as it is."""

_DAY: Final = 86400
# Scripts that are written without spaces have no word boundaries to find.
_LETTER = re.compile(r"[0-9a-zA-Z\u00c0-\u052f]")
# A client's pattern must not stall the server, so groups may not repeat and few other things may.
_REPEATED_GROUP = re.compile(r"\)[*+{?]|\\\d")
_MOST_REPEATS: Final = 3


def matching(table: Table, condition: Condition) -> Rows:
    if isinstance(condition, Group):
        return table.cached(condition, partial(_group, table, condition))
    return table.cached(condition, partial(_test, table, condition))


def _group(table: Table, group: Group) -> Rows:
    parts = [matching(table, part) for part in group.parts]
    if group.kind == "or":
        return frozenset().union(*parts)
    smallest, *others = sorted(parts, key=len) or [table.rows]
    common = smallest.intersection(*others) if others else smallest
    return table.rows - common if group.kind == "not" else common


def _test(table: Table, test: Test) -> Rows:
    column = table.column(test.field)
    if test.operator in PRESENCE:
        found = column.absent if test.operator == "absent" else column.nulls
        found = found.union(column.holders.get("", ())) if test.operator == "empty" else found
        return table.rows - found if test.negated else found
    if test.operator == "between":
        found = _between(column, test)
    elif len(test.values) == 1:
        found = united(_holders(column, test, test.values[0]))
    else:
        found = united(rows for value in test.values for rows in _holders(column, test, value))
    found = table.rows - found - column.nulls if test.negated else found
    return found | column.nulls if test.nulls else found


def _holders(column: Column, test: Test, value: str) -> Iterable[Iterable[int]]:
    if test.operator in COMPARISONS:
        return _span(column, test, value, test.operator)
    wanted = FOLDINGS[test.folding](value)
    if test.operator in _LITERAL:
        found = column.containing(wanted, test.folding)
        texts = column.texts(test.folding) if found else {}
        passing = filter(_TEXT_TESTS[test.operator](wanted), found) if found and test.operator != "contains" else found
        return map(texts.__getitem__, passing)
    texts = column.texts(test.folding)
    if test.operator == "spelled":
        return [texts.get(wanted, ())]
    if test.operator == "eq":
        if column.kind == "boolean" and (truth := to_truth(value)) is not None:
            wanted = str(truth).lower()
        if column.kind in ("number", "instant") and (test.by_day or wanted not in texts):
            return _span(column, test, value, "eq")
        return [texts.get(wanted, ())]
    if test.operator == "regex":
        passes = _regex(value, re.IGNORECASE if test.folding != "exact" else re.NOFLAG)
    else:
        passes = _TEXT_TESTS[test.operator](wanted)
    return [rows for text, rows in texts.items() if passes(text)]


def measure_of(column: Column, value: str) -> Any:
    """A call's value on the column's scale, though one counts from the epoch and the other spells dates."""
    measure = column.measure(value)
    if measure is not None or column.kind not in ("number", "instant"):
        return measure
    if column.kind == "instant":
        clock = read_clock(to_number(value))
        return float(clock.seconds) if clock else None
    clock, seconds = read_clock(column.scale[0][-1]), to_instant(value)
    return seconds * (clock.spelling.epoch_unit or 1) if clock and seconds is not None else None


def _span(column: Column, test: Test, value: str, operator: str) -> list[list[int]]:
    measure = measure_of(column, value)
    if measure is None:
        return []
    measures, holders = column.scale
    if test.by_day and column.kind == "instant":
        midnight = measure - measure % _DAY
        start, end = bisect_left(measures, midnight), bisect_left(measures, midnight + _DAY)
    else:
        start, end = bisect_left(measures, measure), bisect_right(measures, measure)
    spans = {"eq": (start, end), "gte": (start, None), "gt": (end, None), "lte": (0, end), "lt": (0, start)}
    return holders[slice(*spans[operator])]


def _between(column: Column, test: Test) -> Rows:
    """An empty or starred end is open."""
    found = united(column.holders.values())
    for value, operator in zip(test.values, ("gte", "lte"), strict=False):
        if value not in ("", "*"):
            found &= united(_span(column, test, value, operator))
    return found


def _wildcards(pattern: str, *, single: bool) -> Callable[[str], object]:
    """The whole text must fit. `%` and `*` stand for any run, and with `single`, `_` for one character."""
    pieces = [re.escape(piece).replace("_", "." if single else "_") for piece in re.split(r"[%*]+", pattern)]
    middle = "".join(f"(?>.*?{piece})" for piece in pieces[1:-1])
    return re.compile(pieces[0] + middle + (f".*{pieces[-1]}" if pieces[1:] else ""), re.DOTALL).fullmatch


def _glob(pattern: str) -> Callable[[str], object]:
    """A substring, unless wildcards or anchors say where it stands."""
    if "*" not in pattern and "%" not in pattern:
        pattern = f"*{pattern}*".removeprefix("*^").removesuffix("$*")
    return _wildcards(pattern, single=False)


def _regex(pattern: str, flags: re.RegexFlag) -> Callable[[str], object]:
    if not _REPEATED_GROUP.search(pattern) and sum(map(pattern.count, "*+{?")) <= _MOST_REPEATS:
        try:
            return re.compile(pattern, flags).search
        except (re.error, OverflowError, RecursionError):
            pass
    return re.compile(re.escape(pattern), flags).search


def _word(term: str, *, whole: bool) -> Callable[[str], object]:
    def passes(text: str) -> bool:
        at = text.find(term)
        while at >= 0 and ((at and _LETTER.match(text, at - 1)) or (whole and _LETTER.match(text, at + len(term)))):
            at = text.find(term, at + 1)
        return at >= 0

    return passes


_TEXT_TESTS: Final[Mapping[str, Callable[[str], Callable[[str], object]]]] = {
    "starts": lambda term: lambda text: text.startswith(term),
    "ends": lambda term: lambda text: text.endswith(term),
    "like": partial(_wildcards, single=True),
    "pattern": lambda term: _wildcards(f"%{term}%", single=True),
    "glob": _glob,
    "word": partial(_word, whole=True),
    "word-start": partial(_word, whole=False),
}
TEXT_OPERATORS: Final = ("contains", "regex", *_TEXT_TESTS)
OPERATORS: Final = ("eq", "between", *COMPARISONS, *PRESENCE, *TEXT_OPERATORS)
