"""From a filter and the values that a call gives it to a condition."""

from __future__ import annotations

from typing import Final

from stateview.model.bindings import COMPARED_NULLS, FOLDING, NEGATED_NULLS, Filter, parameter_slot, value_slot
from stateview.model.query_tree import EVERYTHING, Condition, Field, Test, grouped, names_in
from stateview.serving.hidden_entities import names_a_state
from stateview.serving.queries.columns import Column
from stateview.serving.queries.matching import COMPARISONS, PRESENCE, measure_of
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.terms import Term
from stateview.serving.queries.vocabulary import hints
from stateview.values.scalars import to_truth

WILDCARDS: Final = frozenset({"all", "any", "*", "both", "_all", "__all__"})
_NULL_WORDS: Final = frozenset({"null", "none", "nil", "isnull", "~null"})
_NULLS_PASS: Final = {"dropped": (), "low": ("lt", "lte"), "high": ("gt", "gte")}
_MOST_PIECES: Final = 1000


def condition_for(term: Term, binding: Filter, slots: SlotReader, *, every: bool | None = None) -> Condition:
    """EVERYTHING for an empty value or a wildcard. `every` overrules the filter's own way to join values."""
    if (alias := slots.get(value_slot(term.key, term.text))) is not None:
        return alias
    if binding.operator in PRESENCE:
        wanted = to_truth(term.text) is not False
        return grouped("or", [Test(it, binding.operator, (), binding.negated == wanted) for it in binding.fields])
    pieces = _pieces(term, binding, slots)
    if not pieces or not binding.fields:
        return EVERYTHING
    if len(binding.fields) == 1 and (special := _special(term, binding, pieces, slots)):
        return special
    if len(binding.fields) == 1 and len(pieces) == 1:
        return _test(binding.fields[0], binding, pieces, slots)
    every = (binding.every if every is None else every) and binding.operator != "between"
    values = [(piece,) for piece in pieces] if every else [pieces]
    inner, outer = ("and", "or") if binding.negated else ("or", "and")
    tests = [[_test(field, binding, group, slots) for field in binding.fields] for group in values]
    return grouped(outer, [grouped(inner, list(group)) for group in tests])  # type: ignore[arg-type]


def _pieces(term: Term, binding: Filter, slots: SlotReader) -> tuple[str, ...]:
    texts = term.texts
    whole = binding.separator == "," and (term.listed or "," not in term.text or _is_held(term, binding, slots))
    if binding.separator and not whole:
        texts = tuple(piece.strip() for text in texts for piece in text.split(binding.separator))
    if binding.operator == "between":
        return texts if any(texts) else ()
    return tuple(dict.fromkeys(filter(None, texts)))[:_MOST_PIECES]


def _is_held(term: Term, binding: Filter, slots: SlotReader) -> bool:
    """`Paris, Texas` is one value where an entity has it."""
    return any(term.text in slots.table.column(field).values for field in binding.fields)


def _special(term: Term, binding: Filter, pieces: tuple[str, ...], slots: SlotReader) -> Condition | None:
    """A value that no entity holds may be a word for everything or for nothing, or simply not fit the field."""
    field = binding.fields[0]
    column = slots.table.column(field)
    if binding.operator not in ("eq", "between", *COMPARISONS):
        return None
    new = not slots.recorded(term.key, term.text)
    word = pieces[0].lower()
    if binding.operator == "eq" and len(pieces) == 1 and (word in WILDCARDS or word in _NULL_WORDS):
        if word in column.texts("unicode"):
            return None
        if new and not (term.operator and word == "null"):
            meaning = "no condition" if word in WILDCARDS else "no value"
            slots.unknown(f"{term.key}={term.text} was never recorded, and was read as {meaning}.")
        return EVERYTHING if word in WILDCARDS else Test(field, "null", negated=binding.negated)
    if new and _is_part_of_a_text(term, binding, slots):
        slots.unknown(f"No entity has the {term.subject} {term.text}, so it was looked for as part of a text.")
        beside = (it for it in slots.fields.own if it[:-1] == field[:-1] and slots.table.column(it).kind == "text")
        searched = beside if len(field) > 1 else [field]
        return grouped("or", [Test(it, "contains", pieces, folding="unicode") for it in (field, *searched)])
    if new and binding.operator == "eq" and column.kind == "text" and names_a_state(names_in(field)[-1]):
        for piece in (piece for piece in pieces if piece.lower() not in column.texts("unicode")):
            slots.unknown(f"No entity is {piece}. The application may have some that its lists leave out unasked.")
    if new and not all(_fits(column, piece) for piece in pieces):
        slots.unknown(f"{term.key}={term.text} is not a {column.kind}; the application may refuse it.")
    return None


def _is_part_of_a_text(term: Term, binding: Filter, slots: SlotReader) -> bool:
    """People type `to:ann` into a search box, and mean any recipient with that in the name or the address."""
    if term.operator != ":" or binding.operator != "eq" or binding.negated:
        return False
    box, column = slots.grammar.choices.get(parameter_slot(term.parameter)), slots.table.column(binding.fields[0])
    searches = box.search if isinstance(box, Filter) else "search" in hints(term.parameter)
    return searches and column.kind == "text" and term.text not in column.texts("exact")


def _fits(column: Column, piece: str) -> bool:
    if column.kind == "boolean":
        return to_truth(piece) is not None
    return column.kind == "nothing" or piece in ("", "*") or measure_of(column, piece) is not None


def _test(field: Field, binding: Filter, values: tuple[str, ...], slots: SlotReader) -> Test:
    """A convention is consulted only where it can matter, so that other calls do not depend on it."""
    column = slots.table.column(field)
    folding, nulls = "exact", False
    if binding.ignore_case:
        folding = "unicode" if column.ascii and all(map(str.isascii, values)) else slots.get(FOLDING)
    if binding.negated and column.nulls:
        nulls = column.many or slots.get(NEGATED_NULLS) == "kept"
    elif binding.operator in COMPARISONS and column.nulls:
        nulls = binding.operator in _NULLS_PASS[slots.get(COMPARED_NULLS)]
    return Test(field, binding.operator, values, binding.negated, nulls, folding, binding.by_day)
