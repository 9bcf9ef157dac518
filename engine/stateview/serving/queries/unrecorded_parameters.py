"""The best guess at a parameter that its list never recorded. Each guess is a doubt."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.model.bindings import Binding, Cursor, Direction, Filter, Inert, Paging, Sort
from stateview.serving.queries.name_hints import FilterGuess, guess_filters, guess_search
from stateview.serving.queries.sentences import describe_binding
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.sort_spellings import direction_in
from stateview.serving.queries.terms import Term
from stateview.serving.queries.vocabulary import hints
from stateview.serving.queries.weights import NameCost
from stateview.values.scalars import to_integer
from stateview.values.words import letters, words

_PAGING: Final = {"limit": Paging("limit"), "offset": Paging("offset"), "page": Paging("page", 1), "end": Paging("end")}


def guess_binding(term: Term, slot_reader: SlotReader) -> Binding:
    grammar = slot_reader.grammar
    if (shared_convention := grammar.shared_conventions.parameters.get(term.key)) is not None:
        if isinstance(shared_convention, Filter):
            shared_convention = replace(shared_convention, fields=guess_search(slot_reader.fields).fields, ranked=False)
        slot_reader.borrowed(
            f"Only other lists recorded {term.key}. As there, it {describe_binding(shared_convention)}."
        )
        return shared_convention
    named = next(iter(guess_filters(term, slot_reader.fields, grammar.shared_conventions.idioms)), None)
    if named and _spoken_before(term, named, slot_reader):
        return named.filter
    binding = None if named and named.cost <= NameCost.EXACT else _by_hint(term, slot_reader)
    if binding is None and named and named.cost <= NameCost.PLAUSIBLE:
        binding = named.filter
        if named.idiom in grammar.shared_conventions.idioms:
            slot_reader.borrowed(
                f"{term.key} was never recorded. Like names that were, it {describe_binding(binding)}."
            )
            return binding
    if binding is None:
        slot_reader.unknown(f"{term.key} has no known role, so it was ignored.")
        return Inert()
    slot_reader.unknown(f"{term.key} has no known role. Going by its name, it {describe_binding(binding)}.")
    return binding


def _spoken_before(term: Term, guess: FilterGuess, slot_reader: SlotReader) -> bool:
    """An expression names a field exactly, with an operator that this list's expressions were recorded with."""
    grammar, (start, _, _) = slot_reader.grammar, term.key.rpartition(f"[{term.subject}]")
    if (
        start not in grammar.syntax.expressions
        or guess.cost > NameCost.EXACT
        or guess.idiom not in grammar.shared_conventions.idioms
    ):
        return False
    return any(key.startswith(start) and key.endswith(f"[{term.operator}]") for key in grammar.recorded)


def _by_hint(term: Term, slot_reader: SlotReader) -> Binding | None:
    hinted = hints(term.key)
    if "direction" in hinted and direction_in(term.texts[0]) is not None:
        return Direction(inverted="asc" in letters(term.key))
    if "sort" in hinted:
        return Sort()
    if "search" in hinted:
        return guess_search(slot_reader.fields)
    if to_integer(term.text) is not None and (role := next((it for it in hinted if it in _PAGING), None)):
        return _PAGING[role]
    side = next((word for word in words(term.key) if word in ("after", "before")), None)
    if "cursor" in hinted and side and term.text in slot_reader.table.column(slot_reader.table.identity).texts("exact"):
        return Cursor(side, slot_reader.table.identity)
    return None
