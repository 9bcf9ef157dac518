"""Binds a call's terms into a query tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple, TypeVar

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
from stateview.serving.queries.filters import condition_for
from stateview.serving.queries.orders import order_for
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.terms import Node, Term, terms_of
from stateview.serving.queries.unrecorded_parameters import guess_binding
from stateview.serving.queries.windows import window_for
from stateview.values.scalars import to_truth
from stateview.values.words import words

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


def interpret(nodes: Sequence[Node], slot_reader: SlotReader) -> Interpretation:
    bound = {term: _binding(term, slot_reader) for term in terms_of(nodes)}

    def those(kind: type[Kind]) -> list[tuple[Term, Kind]]:
        return [(term, binding) for term, binding in bound.items() if isinstance(binding, kind)]

    every = {joiner.target: joins_every(term.text) for term, joiner in those(Joiner)}
    found = [(_key_of(node), _condition(node, bound, every, slot_reader)) for node in nodes]
    found = [(key, condition) for key, condition in found if condition != EVERYTHING]
    if every.get("") is False and found:
        found = [(found[0][0], grouped("or", [condition for _, condition in found]))]
    steps = [*((None, it) for it in _defaults([it for _, it in found], list(bound), slot_reader)), *found]
    sorts, paging = those(Sort), those(Paging)
    order = order_for(sorts, those(Direction), slot_reader)
    if not sorts:
        order = order._replace(first=_relevance(those(Filter), slot_reader))
    query = Query(tuple(it for _, it in steps), order, window_for(paging, those(Cursor), slot_reader))
    sorted_by, paged_by = (next((term.key for term, _ in it), None) for it in (sorts, paging))
    return Interpretation(query, tuple(key for key, _ in steps), sorted_by, paged_by)


def _binding(term: Term, slot_reader: SlotReader) -> Binding:
    binding = slot_reader.get(parameter_slot(term.key))
    if term.broken and not (isinstance(binding, Filter) or slot_reader.recorded(term.key, term.text)):
        slot_reader.unknown(f"The expression in {term.key} could not be read, so it was ignored.")
        return Inert()
    if binding is None:
        return guess_binding(term, slot_reader) if term.text else Inert()
    return binding


def _key_of(node: Node) -> str | None:
    return next((term.key for term in terms_of([node])), None)


def _condition(
    node: Node, bound: dict[Term, Binding], every: dict[str, bool | None], slot_reader: SlotReader
) -> Condition:
    if isinstance(node, Term):
        binding = bound[node]
        if isinstance(binding, Filter):
            return condition_for(node, binding, slot_reader, every=every.get(node.key))
        return _switch(node, slot_reader) if isinstance(binding, Inert) else EVERYTHING
    parts = [it for part in node.parts if (it := _condition(part, bound, every, slot_reader)) != EVERYTHING]
    if not parts:
        return EVERYTHING
    if node.kind == "not":
        return Group("not", tuple(parts))
    return grouped("or" if (slot_reader.get(COMMA) if node.kind == "comma" else node.kind) == "or" else "and", parts)


def _switch(term: Term, slot_reader: SlotReader) -> Condition:
    """A parameter without a field is known value by value."""
    alias = slot_reader.get(value_slot(term.key, term.text))
    recorded = slot_reader.grammar.recorded.get(term.key)
    if term.text and recorded and term.text not in recorded:
        switches = any(slot_reader.get(value_slot(term.key, text)) for text in sorted(recorded)[:_NONCE_VALUES])
        if switches or len(recorded) < _NONCE_VALUES or not all(text[-1:].isdigit() for text in recorded):
            slot_reader.unknown(f"{term.key}={term.text} was never recorded, so it was ignored.")
    return alias or EVERYTHING


def _defaults(conditions: list[Condition], terms: list[Term], slot_reader: SlotReader) -> list[Condition]:
    defaults = slot_reader.get(DEFAULT_FILTERS)
    if not defaults:
        return []
    tested = {test.field for condition in conditions for test in leaves_of(condition)}
    given = {term.key for term in terms if term.text and to_truth(term.text) is not False}
    return [
        default.condition
        for default in defaults
        if given.isdisjoint(default.lifted_by)
        and not any(test.field in tested for test in leaves_of(default.condition))
    ]


def _relevance(filters: list[tuple[Term, Filter]], slot_reader: SlotReader) -> tuple[Condition, ...]:
    return tuple(
        condition_for(term, replace(binding, fields=(field,)), slot_reader)
        for term, binding in filters
        if binding.ranked and term.text
        for field in binding.fields[:1]
    )
