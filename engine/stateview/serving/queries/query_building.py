"""Binds a call's terms into a query tree. A parameter that the list never recorded is guessed at, with a doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple, TypeVar

from stateview.model.bindings import (
    COMMA,
    DEFAULT_FILTERS,
    Binding,
    Cursor,
    Direction,
    Filter,
    Inert,
    Joiner,
    Paging,
    Sort,
    parameter_slot,
    value_slot,
)
from stateview.model.query_tree import EVERYTHING, Condition, Group, Query, grouped, leaves_of
from stateview.serving.hidden_entities import names_a_state
from stateview.serving.queries.filters import WILDCARDS, condition_for
from stateview.serving.queries.name_hints import FilterGuess, guess_filters, guess_search
from stateview.serving.queries.orders import order_for
from stateview.serving.queries.sentences import describe_binding
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.sort_spellings import direction_in
from stateview.serving.queries.terms import Node, Term, terms_of
from stateview.serving.queries.vocabulary import asks_for_the_last, hints
from stateview.serving.queries.weights import NameCost
from stateview.serving.queries.windows import LAST_ROWS, window_for
from stateview.values.scalars import to_integer, to_truth
from stateview.values.words import letters, words

_PAGING: Final = {"limit": Paging("limit"), "offset": Paging("offset"), "page": Paging("page", 1), "end": Paging("end")}
Kind = TypeVar("Kind", bound=Binding)

_NONCE_VALUES: Final = 3


class Interpretation(NamedTuple):
    query: Query
    parameters: tuple[str | None, ...]
    """Beside the query's conditions, the key that gave each; None for a default."""
    sorted_by: str | None = None
    paged_by: str | None = None


def joins_every(text: str) -> bool | None:
    """True for `all` and `and`, False for `any` and `or`."""
    return next((word in ("all", "and") for word in words(text) if word in ("all", "and", "any", "or")), None)


def interpret(nodes: Sequence[Node], slots: SlotReader) -> Interpretation:
    bound = {term: _binding(term, slots) for term in terms_of(nodes)}

    by_kind: dict[type, list[tuple[Term, Any]]] = {}
    for term, binding in bound.items():
        by_kind.setdefault(type(binding), []).append((term, binding))

    def those(kind: type[Kind]) -> Sequence[tuple[Term, Kind]]:
        return by_kind.get(kind, ())

    every = {joiner.target: joins_every(term.text) for term, joiner in those(Joiner)}
    found = [(_key_of(node), _condition(node, bound, every, slots)) for node in nodes]
    found = [(key, condition) for key, condition in found if condition != EVERYTHING]
    if every.get("") is False and found:
        found = [(found[0][0], grouped("or", [condition for _, condition in found]))]
    steps = [*((None, it) for it in _defaults([it for _, it in found], list(bound), slots)), *found]
    sorts, paging = those(Sort), those(Paging)
    order = order_for(sorts, those(Direction), slots)
    if not sorts and (first := _relevance(those(Filter), slots)):
        order = order._replace(first=first)
    query = Query(tuple(it for _, it in steps), order, window_for(paging, those(Cursor), slots))
    sorted_by, paged_by = sorts[0][0].key if sorts else None, paging[0][0].key if paging else None
    return Interpretation(query, tuple(key for key, _ in steps), sorted_by, paged_by)


def _binding(term: Term, slots: SlotReader) -> Binding:
    binding = slots.get(parameter_slot(term.key))
    if term.broken and not (isinstance(binding, Filter) or slots.recorded(term.key, term.text)):
        slots.unknown(f"The expression in {term.key} could not be read, so it was ignored.")
        return Inert()
    if binding is None:
        return guess_binding(term, slots) if term.text else Inert()
    return binding


def _key_of(node: Node) -> str | None:
    return node.key if isinstance(node, Term) else next((term.key for term in terms_of([node])), None)


def _condition(node: Node, bound: dict[Term, Binding], every: dict[str, bool | None], slots: SlotReader) -> Condition:
    if isinstance(node, Term):
        binding = bound[node]
        if isinstance(binding, Filter):
            return condition_for(node, binding, slots, every=every.get(node.key))
        return _switch(node, slots) if isinstance(binding, Inert) else EVERYTHING
    parts = [it for part in node.parts if (it := _condition(part, bound, every, slots)) != EVERYTHING]
    if not parts:
        return EVERYTHING
    if node.kind == "not":
        return Group("not", tuple(parts))
    return grouped("or" if (slots.get(COMMA) if node.kind == "comma" else node.kind) == "or" else "and", parts)


def _switch(term: Term, slots: SlotReader) -> Condition:
    """A parameter without a field is known value by value."""
    alias = slots.get(value_slot(term.key, term.text))
    recorded = slots.grammar.recorded.get(term.key)
    if term.text and recorded and term.text not in recorded:
        switches = any(slots.get(value_slot(term.key, text)) for text in sorted(recorded)[:_NONCE_VALUES])
        if switches or len(recorded) < _NONCE_VALUES or not all(text[-1:].isdigit() for text in recorded):
            slots.unknown(f"{term.key}={term.text} was never recorded, so it was ignored.")
    return alias or EVERYTHING


def _defaults(conditions: list[Condition], terms: list[Term], slots: SlotReader) -> list[Condition]:
    defaults = slots.get(DEFAULT_FILTERS)
    if not defaults:
        return []
    for term in (term for term in terms if term.text.lower() in WILDCARDS and term.key not in slots.grammar.recorded):
        # To ask for every state says nothing, unless it is to lift a default.
        if names_a_state(term.subject.removesuffix("_id")):
            slots.unknown(f"{term.key}={term.text} was never recorded, and was read as lifting the default filter.")
            return []
    tested = {test.field for condition in conditions for test in leaves_of(condition)}
    given = {term.key for term in terms if term.text and to_truth(term.text) is not False}
    return [
        default.condition
        for default in defaults
        if given.isdisjoint(default.lifted_by)
        and not any(test.field in tested for test in leaves_of(default.condition))
    ]


def _relevance(filters: Sequence[tuple[Term, Filter]], slots: SlotReader) -> tuple[Condition, ...]:
    return tuple(
        condition_for(term, replace(binding, fields=(field,)), slots)
        for term, binding in filters
        if binding.ranked and term.text
        for field in binding.fields[:1]
    )


def guess_binding(term: Term, slots: SlotReader) -> Binding:
    grammar = slots.grammar
    if (shared := grammar.shared_conventions.parameters.get(term.key)) is not None:
        if isinstance(shared, Filter):
            shared = replace(shared, fields=guess_search(slots.fields).fields, ranked=False)
        slots.borrowed(f"Only other lists recorded {term.key}. As there, it {describe_binding(shared)}.")
        return shared
    named = next(iter(guess_filters(term, slots.fields, grammar.shared_conventions.idioms)), None)
    if named and _spoken_before(term, named, slots):
        return named.filter
    binding = None if named and named.cost <= NameCost.EXACT else _by_hint(term, slots)
    if binding is None and named and named.cost <= NameCost.PLAUSIBLE:
        binding = named.filter
        if named.idiom in grammar.shared_conventions.idioms:
            slots.borrowed(f"{term.key} was never recorded. Like names that were, it {describe_binding(binding)}.")
            return binding
    if binding is None:
        slots.unknown(f"{term.key} has no known role, so it was ignored.")
        return Inert()
    slots.unknown(f"{term.key} has no known role. Going by its name, it {describe_binding(binding)}.")
    return binding


def _spoken_before(term: Term, guess: FilterGuess, slots: SlotReader) -> bool:
    """An expression names a field exactly, with an operator that this list's expressions were recorded with."""
    grammar, (start, _, _) = slots.grammar, term.key.rpartition(f"[{term.subject}]")
    if (
        start not in grammar.syntax.expressions
        or guess.cost > NameCost.EXACT
        or guess.idiom not in grammar.shared_conventions.idioms
    ):
        return False
    return any(key.startswith(start) and key.endswith(f"[{term.operator}]") for key in grammar.recorded)


def _by_hint(term: Term, slots: SlotReader) -> Binding | None:
    hinted = hints(term.key)
    if "direction" in hinted and direction_in(term.texts[0]) is not None:
        return Direction(inverted="asc" in letters(term.key))
    if "sort" in hinted:
        return Sort()
    if "search" in hinted:
        return guess_search(slots.fields)
    if to_integer(term.text) is not None and asks_for_the_last(term.key):
        return LAST_ROWS
    if to_integer(term.text) is not None and (role := next((it for it in hinted if it in _PAGING), None)):
        return _PAGING[role]
    side = next((word for word in words(term.key) if word in ("after", "before")), None)
    if "cursor" in hinted and side and term.text in slots.table.column(slots.table.identity).texts("exact"):
        return Cursor(side, slots.table.identity)
    return None
