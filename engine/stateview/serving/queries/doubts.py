"""Why a selection may differ from the application's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.bindings import TIES, Choices, Grammar, Inert, Slot, Sort, parameter_slot
from stateview.model.query_tree import POSITION, Query, Test, pointer_to
from stateview.model.state import Collection
from stateview.serving.queries.execution import QueryResult, levels, run
from stateview.serving.queries.query_building import interpret
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.table import Table
from stateview.serving.queries.terms import Node, terms_of
from stateview.values.exact import as_text
from stateview.values.pointers import resolve

_MOST_RIVAL_DOUBTS: Final = 3


def doubts_about(
    nodes: Sequence[Node], query: Query, outcome: QueryResult, slots: SlotReader, collection: Collection
) -> tuple[Doubt, ...]:
    grammar = slots.grammar
    if not slots.doubts and not slots.table.state.writes and (collection.name, query) in grammar.reproduced:
        # The recording may have named the direction that this call leaves to a default.
        is_open = any(isinstance(grammar.choices.get(slot), Sort) for slot in slots.used if slot in grammar.rivals)
        return tuple(islice(_rival_doubts(nodes, query, outcome, slots), 1)) if is_open else ()
    weak_points = (grammar.weak_points[slot] for slot in slots.used if slot in grammar.weak_points)
    doubts = [
        *slots.doubts,
        *(it for it in weak_points if it != grammar.weak_points.get(TIES) or _tied(query, outcome, slots)),
    ]
    doubts += _guessed_roles(nodes, slots)
    doubts += _unseen_order(query, outcome, slots)
    doubts += islice(_rival_doubts(nodes, query, outcome, slots), _MOST_RIVAL_DOUBTS)
    return tuple(dict.fromkeys((*doubts, *_incomplete(query, grammar, collection))))


def doubts_about_matches(
    nodes: Sequence[Node], query: Query, outcome: QueryResult, slots: SlotReader, collection: Collection
) -> tuple[Doubt, ...]:
    """For a count, which no order and no page size changes."""
    grammar, doubts = slots.grammar, list(slots.doubts)
    doubts += (grammar.weak_points[slot] for slot in slots.used if slot in grammar.weak_points and slot != TIES)
    doubts += _guessed_roles(nodes, slots)
    doubts += islice(_rival_doubts(nodes, query, outcome, slots, in_number=True), _MOST_RIVAL_DOUBTS)
    return tuple(dict.fromkeys((*doubts, *_incomplete(query, grammar, collection))))


def _incomplete(query: Query, grammar: Grammar, collection: Collection) -> Iterator[Doubt]:
    if not _all_recorded(query, grammar, collection):
        yield Doubt(DoubtCode.INCOMPLETE_STATE, "The application may hold matches that no recording showed.")


def answers_otherwise(
    nodes: Sequence[Node],
    query: Query,
    outcome: QueryResult,
    grammar: Grammar,
    choices: Choices,
    table: Table,
    *,
    in_number: bool = False,
) -> bool:
    """Whether other choices would list other entities for the call, or count other matches."""
    other = interpret(nodes, SlotReader(grammar, choices, table)).query
    if other == query:
        return False
    rival = run(table, other)
    if in_number:
        return rival.matches != outcome.matches
    return len(rival.matches) != len(outcome.matches) or rival.page != outcome.page


def _guessed_roles(nodes: Sequence[Node], slots: SlotReader) -> Iterator[Doubt]:
    """A parameter that is ignored has a doubt of its own for a new value."""
    for term in terms_of(nodes) if slots.grammar.guesses else ():
        why = slots.grammar.guesses.get(term.key)
        is_new = term.text and not slots.recorded(term.key, term.text)
        if why and is_new and not isinstance(slots.grammar.choices.get(parameter_slot(term.key)), Inert):
            yield Doubt(DoubtCode.UNTESTED_ROLE, f"The role of {term.key} is a guess: {why}.")
            return


def _unseen_order(query: Query, outcome: QueryResult, slots: SlotReader) -> Iterator[Doubt]:
    """An order that no recording shows, where the fields alone cannot give it."""
    if len(outcome.ordered) < 2 or not outcome.page:
        return
    keys, recorded = query.order.keys, (known.order.keys for _, known in slots.grammar.reproduced)
    by_time = keys and keys[-1].field != POSITION and slots.table.column(keys[-1].field).kind == "instant"
    if not keys and slots.grammar.reproduced and all(recorded):
        yield Doubt(DoubtCode.UNTESTED_ROLE, "Every recording of this list was sorted, so its own order is a guess.")
    elif by_time and not _was_shown_so_far(query, outcome, slots.grammar) and _tied(query, outcome, slots):
        message = "Some entities show the same time, and the application may keep a finer one to sort by."
        yield Doubt(DoubtCode.UNTESTED_ROLE, message)
    elif _names_keys_in_another_order(query, slots.table) and not any(
        _names_keys_in_another_order(known, slots.table) for _, known in slots.grammar.reproduced
    ):
        yield Doubt(DoubtCode.UNTESTED_ROLE, "The application may list the entities in the order of the keys sent.")


def _names_keys_in_another_order(query: Query, table: Table) -> bool:
    for test in query.conditions:
        if isinstance(test, Test) and test.field == table.identity and len(test.values) > 1 and not test.negated:
            shown = [as_text(resolve(table.objects[row], pointer_to(test.field))) for row in run(table, query).page]
            return shown != [key for key in dict.fromkeys(test.values) if key in shown]
    return False


def _rival_doubts(
    nodes: Sequence[Node], query: Query, outcome: QueryResult, slots: SlotReader, *, in_number: bool = False
) -> Iterator[Doubt]:
    grammar = slots.grammar
    slot: Slot[Any]
    for slot in slots.used:
        for rival in grammar.rivals.get(slot, ()):
            choices = {**grammar.choices, slot: rival.choice}
            if answers_otherwise(nodes, query, outcome, grammar, choices, slots.table, in_number=in_number):
                yield Doubt(DoubtCode.RIVAL, f"The recordings also allow another answer. {rival.sentence}")
                break


def _was_shown_so_far(query: Query, outcome: QueryResult, grammar: Grammar) -> bool:
    """A recording in this order reached as far down the list."""
    windows = (known.window for _, known in grammar.reproduced if known.order.keys == query.order.keys)
    end = outcome.offset + len(outcome.page)
    return any(window.limit is None or window.offset + window.limit >= end for window in windows)


def _tied(query: Query, outcome: QueryResult, slots: SlotReader) -> bool:
    """An entity of the page is level with a neighbour."""
    rows = outcome.ordered[max(outcome.offset - 1, 0) : outcome.offset + len(outcome.page) + 1]
    return len(set(levels(slots.table, rows, query.order))) < len(rows)


def _all_recorded(query: Query, grammar: Grammar, collection: Collection) -> bool:
    """The collection is complete, or a recording that asked for no more than this showed all of its matches."""
    exhausted = grammar.exhausted.get(collection.name)
    if exhausted is None:
        return collection.complete
    conditions = frozenset(query.conditions)
    return any(known in exhausted for known in (frozenset(), conditions, *(frozenset({it}) for it in conditions)))
