"""The words of a search box that name a state and not a field: `is:unread`, `is:open`, `has:attachment`."""

from __future__ import annotations

import re
from typing import Final

from stateview.model.query_tree import Field, names_in
from stateview.serving.queries.field_names import Fields
from stateview.serving.queries.filter_parser import Clause
from stateview.serving.queries.weights import NameCost
from stateview.values.words import words

_NEGATION: Final = re.compile(r"(?:un|not?[-_]?)(.+)")
_MOST_STATES: Final = 12


def as_field_test(clause: Clause, fields: Fields) -> Clause:
    """The clause that tests the field which such a word names. Any other comes back as it is."""
    kind = clause.field.lower()
    if kind not in ("is", "has", "no") or clause.operator != ":" or len(clause.values) != 1:
        return clause
    word, wanted = clause.values[0].lower(), kind != "no"
    field = _named(word, fields)
    if field is None and (negated := _NEGATION.fullmatch(word)):
        field, wanted = _named(negated[1], fields), not wanted
    if field is None:
        return _by_value(word, fields) or clause
    name, column = ".".join(names_in(field)), fields.sample.column(field)
    if column.kind == "boolean":
        return Clause(name, "is", (str(wanted).lower(),))
    if column.kind == "number" and not column.nulls:
        return Clause(name, ">" if wanted else "=", ("0",))
    return Clause(name, "empty", (str(not wanted).lower(),))


def _named(word: str, fields: Fields) -> Field | None:
    return next((fit.field for fit in fields.fitting(words(word))[:1] if fit.cost <= NameCost.MINOR * 2), None)


def _by_value(word: str, fields: Fields) -> Clause | None:
    """`is:open` where one field takes few values, and `open` is one of them."""
    for field in fields.own:
        held = fields.sample.column(field).texts("exact")
        if len(held) <= _MOST_STATES and (value := next((text for text in held if text.lower() == word), None)):
            return Clause(".".join(names_in(field)), "is", (value,))
    return None
