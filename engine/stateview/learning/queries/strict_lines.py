"""The first combination of roles that lists exactly what one line recorded."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product
from typing import Final, NamedTuple

from stateview.learning.queries.recorded_lines import RecordedLine
from stateview.learning.queries.refutations import refute
from stateview.learning.queries.role_overrides import RoleOverride
from stateview.model.bindings import Binding, Direction, Filter, Inert, Paging, Sort
from stateview.model.queries import Refutation, UnexplainedLine
from stateview.model.query_tree import Field
from stateview.serving.queries.execution import run
from stateview.serving.queries.matching import matching
from stateview.serving.queries.sentences import describe_binding
from stateview.serving.queries.strict import looks_like_syntax, single_values, strict_condition, strict_query
from stateview.serving.queries.vocabulary import is_direction, is_reversal, is_search, is_sort, paging_role
from stateview.values.exact import JsonObject
from stateview.values.scalars import to_integer
from stateview.values.words import letters

MOST_PARAMETERS: Final = 12

_MOST_COMBINATIONS: Final = 5000
_CLOSEST: Final = 3
_URL = re.compile(r"[a-z][a-z0-9+.-]*://|/\S*\Z", re.IGNORECASE)
_PAGING: Final[Mapping[str | None, tuple[Binding, ...]]] = {
    "limit": (Paging("limit"),),
    "offset": (Paging("offset"),),
    "page": (Paging("page", 1), Paging("page", 0)),
}


class LineRoles(NamedTuple):
    line: RecordedLine
    values: Mapping[str, str]
    bindings: Mapping[str, Binding]
    open_questions: frozenset[str] = frozenset()
    """The page parameters that this line would fit counted from either 1 or 0."""


def is_named_like(name: str, field: Field) -> bool:
    """`shelf` and `shelf_id` are named like the field `shelf`."""
    return len(field) == 1 and letters(name).removesuffix("id") == letters(str(field[0])).removesuffix("id")


def explain(line: RecordedLine, overrides: Mapping[str, RoleOverride]) -> LineRoles | UnexplainedLine:
    values = single_values(line.line.match.call.query)
    if values is None:
        return UnexplainedLine(line.ordinal, "It repeats a parameter with different values.")
    if len(values) > MOST_PARAMETERS:
        return UnexplainedLine(line.ordinal, f"It has more than {MOST_PARAMETERS} parameters, so no roles were tried.")
    options = {name: _options(line, name, text, overrides.get(name)) for name, text in values.items()}
    closest: list[Refutation] = []
    for combination in islice(product(*options.values()), _MOST_COMBINATIONS):
        bindings = dict(zip(options, combination, strict=True))
        if lists_exactly(line, bindings, values):
            pages = (name for name, it in bindings.items() if it == Paging("page", 1))
            either = (name for name in pages if lists_exactly(line, {**bindings, name: Paging("page", 0)}, values))
            return LineRoles(line, values, bindings, frozenset(either))
        if len(closest) < _CLOSEST and (found := strict_query(bindings, values, line.table)):
            candidate = "; ".join(f"{name} {describe_binding(it)}" for name, it in bindings.items())
            closest.append(refute(candidate, line, found.query, run(line.table, found.query)))
    sentence = "No combination of roles lists exactly what it recorded."
    return UnexplainedLine(line.ordinal, sentence if closest else "No role can apply its values.", tuple(closest))


def lists_exactly(line: RecordedLine, bindings: Mapping[str, Binding], values: Mapping[str, str]) -> bool:
    found = strict_query(bindings, values, line.table)
    return found is not None and run(line.table, found.query).page == line.listed


def is_flag(line: RecordedLine, name: str, text: str) -> bool:
    """It may be inert, and neither its name nor a field that is named like it suggests more."""
    options = _options(line, name, text, None)
    named = any(isinstance(it, Filter) and not it.search and is_named_like(name, it.fields[0]) for it in options)
    return Inert() in options and not named and paging_role(name) is None


def _options(line: RecordedLine, name: str, text: str, role_override: RoleOverride | None) -> list[Binding]:
    """In the order in which they are tried."""
    if role_override:
        bindings = role_override.bindings(line.fields)
        return [replace(it, separator="", every=False) if isinstance(it, Filter) else it for it in bindings]
    if is_direction(name, text):
        return [Direction()]
    if is_sort(name, text):
        return [Sort()]
    if is_search(name):
        return [] if looks_like_syntax(text) else [_search(line, text), *_filters(line, name, text), Inert()]
    if paging := _PAGING.get(paging_role(name)):
        position = to_integer(text)
        malformed = position is None or (position < 0 and paging_role(name) != "limit")
        return [*paging, *_filters(line, name, text), *([] if malformed else [Inert()])]
    return [*_filters(line, name, text), *([] if is_reversal(name, text) else [Inert()])]


def _filters(line: RecordedLine, name: str, text: str) -> Iterator[Filter]:
    """On each field in which every listed entity holds the value; the field named like the parameter first."""
    objects = line.shown.objects[:1] or line.fields.sample.objects
    fields: list[Field] = sorted({(member,) for shown in objects for member in shown})
    for field in sorted(fields, key=lambda field: (field != (name,), not is_named_like(name, field))):
        held = matching(line.shown, strict_condition(Filter((field,)), text)) == line.shown.rows
        if held and (line.listed or is_named_like(name, field)):
            yield Filter((field,))


def _search(line: RecordedLine, text: str) -> Filter:
    """Over the string fields that the term matched. A link counts only for an entity that nothing else matched."""
    shown = (line.table.objects[row] for row in line.listed if text)
    matched = {member for one in shown for member in _matched_members(one, text.lower())}
    fields = tuple((member,) for member in sorted(matched))
    return Filter(fields, "contains", ignore_case=True, search=True)


def _matched_members(shown: JsonObject, term: str) -> list[str]:
    members = [name for name, value in shown.items() if type(value) is str and term in value.lower()]
    return [name for name in members if not _URL.match(shown[name])] or members
