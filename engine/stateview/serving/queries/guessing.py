"""The best guess at a parameter that its list never recorded. Each guess is a doubt."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.model.bindings import Binding, Cursor, Direction, Filter, Inert, Paging, Sort
from stateview.serving.queries.fields import EXACT
from stateview.serving.queries.funnel import describe_binding
from stateview.serving.queries.lookup import Lookup
from stateview.serving.queries.naming import PLAUSIBLE, Guess, guess_filters, guess_search
from stateview.serving.queries.scalars import to_integer
from stateview.serving.queries.sorts import direction_in
from stateview.serving.queries.terms import Term
from stateview.serving.queries.vocabulary import hints, letters, words

_PAGING: Final = {"limit": Paging("limit"), "offset": Paging("offset"), "page": Paging("page", 1), "end": Paging("end")}


def guess_binding(term: Term, lookup: Lookup) -> Binding:
    grammar = lookup.grammar
    if (custom := grammar.customs.parameters.get(term.key)) is not None:
        if isinstance(custom, Filter):
            custom = replace(custom, fields=guess_search(lookup.fields).fields, ranked=False)
        lookup.borrowed(f"Only other lists recorded {term.key}. As there, it {describe_binding(custom)}.")
        return custom
    named = next(iter(guess_filters(term, lookup.fields, grammar.customs.idioms)), None)
    if named and _spoken_before(term, named, lookup):
        return named.filter
    binding = None if named and named.cost <= EXACT else _by_hint(term, lookup)
    if binding is None and named and named.cost <= PLAUSIBLE:
        binding = named.filter
        if named.idiom in grammar.customs.idioms:
            lookup.borrowed(f"{term.key} was never recorded. Like names that were, it {describe_binding(binding)}.")
            return binding
    if binding is None:
        lookup.unknown(f"{term.key} has no known role, so it was ignored.")
        return Inert()
    lookup.unknown(f"{term.key} has no known role. Going by its name, it {describe_binding(binding)}.")
    return binding


def _spoken_before(term: Term, guess: Guess, lookup: Lookup) -> bool:
    """An expression names a field exactly, with an operator that this list's expressions were recorded with."""
    grammar, (start, _, _) = lookup.grammar, term.key.rpartition(f"[{term.subject}]")
    if start not in grammar.syntax.expressions or guess.cost > EXACT or guess.idiom not in grammar.customs.idioms:
        return False
    return any(key.startswith(start) and key.endswith(f"[{term.operator}]") for key in grammar.recorded)


def _by_hint(term: Term, lookup: Lookup) -> Binding | None:
    hinted = hints(term.key)
    if "direction" in hinted and direction_in(term.texts[0]) is not None:
        return Direction(inverted="asc" in letters(term.key))
    if "sort" in hinted:
        return Sort()
    if "search" in hinted:
        return guess_search(lookup.fields)
    if to_integer(term.text) is not None and (role := next((it for it in hinted if it in _PAGING), None)):
        return _PAGING[role]
    side = next((word for word in words(term.key) if word in ("after", "before")), None)
    if "cursor" in hinted and side and term.text in lookup.table.column(lookup.table.identity).texts("exact"):
        return Cursor(side, lookup.table.identity)
    return None
