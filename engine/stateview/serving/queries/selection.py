"""Answers a list call from its query plan."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple, TypeAlias

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.basis.profile import Tier
from stateview.manifest.tools import Match
from stateview.model.bindings import FOLDING, Cursor, Filter, Grammar, parameter_slot
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.query_tree import Group, leaves_of, names_in, pointer_to
from stateview.model.state import Collection, State
from stateview.model.types import Route
from stateview.serving.answers import Selection, Step
from stateview.serving.entity_lookup import reach
from stateview.serving.queries.cursors import write_cursor
from stateview.serving.queries.doubts import doubts_about, doubts_about_matches
from stateview.serving.queries.execution import QueryResult, run
from stateview.serving.queries.matching import matching
from stateview.serving.queries.query_building import Interpretation, interpret
from stateview.serving.queries.sentences import describe_condition, describe_keys, describe_window
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.strict import interpret_strictly
from stateview.serving.queries.table import Picked, Table
from stateview.serving.queries.terms import Node, open_arguments, read_terms, terms_of
from stateview.serving.rules import Rule, first_result
from stateview.values.equality import freeze
from stateview.values.exact import ABSENT, as_text
from stateview.values.pointers import resolve

_Doubts: TypeAlias = Callable[[], tuple[Doubt, ...]]


class _Once:
    """`functools.cache` would take longer to set up than most selections take."""

    def __init__(self, find: _Doubts) -> None:
        self._find = find
        self._found: tuple[Doubt, ...] | None = None

    def __call__(self) -> tuple[Doubt, ...]:
        if self._found is None:
            self._found = self._find()
        return self._found


class _QueryCall(NamedTuple):
    grammar: Grammar
    route: Route
    match: Match
    collection: Collection
    table: Table


def select(model: Model, plan: ListPlan, match: Match, state: State) -> Selection | None:
    """None when the query cannot answer this call."""
    if plan.query is None or plan.route is None or (collection := reach(plan.route, match, state)) is None:
        return None
    asked = _QueryCall(plan.query.grammar, plan.route, match, collection, Table.of(collection, model.types, state))
    key = (asked.grammar, match.call.path, match.call.query, freeze(match.call.body))
    return asked.table.cached(key, partial(first_result, model.profile, _SELECTORS, asked))


def next_cursor(plan: ListPlan, match: Match, selection: Selection) -> str | None:
    """The cursor value that asks for the page after this one; None on the last page or without a cursor role."""
    choices = plan.query.grammar.choices.values() if plan.query else ()
    cursor = next((it for it in choices if isinstance(it, Cursor) and it.meaning != "before"), None)
    end = selection.offset + len(selection.entities)
    if cursor is None or not selection.entities or end >= len(selection.matches):
        return None
    if cursor.meaning in ("after", "from"):
        value = resolve(selection.matches[end - (cursor.meaning == "after")].fields, pointer_to(cursor.field))
        return None if value is ABSENT else write_cursor(cursor, as_text(value))
    return write_cursor(cursor, str(end // len(selection.entities) + 1 if cursor.meaning == "page" else end))


def _by_roles(asked: _QueryCall) -> Selection | None:
    """Only a call whose every parameter has a role that can apply its value."""
    found = interpret_strictly(asked.match.call.query, asked.grammar, asked.table)
    return _selection(found, run(asked.table, found.query), asked.table) if found else None


def _by_best_guess(asked: _QueryCall) -> Selection | None:
    """Any call, with a doubt for whatever had to be guessed."""
    slots = SlotReader(asked.grammar, asked.grammar.choices, asked.table)
    nodes = read_terms(open_arguments(asked.route, asked.match), asked.grammar.syntax, slots.fields)
    found = interpret(nodes, slots)
    outcome = run(asked.table, found.query)
    for wider in () if outcome.matches else _wider_searches(nodes, slots):
        other = interpret(nodes, wider)
        if (hits := run(asked.table, other.query)).matches:
            slots, found, outcome = wider, other, hits
            break
    asked_for = nodes, found.query, outcome, slots, asked.collection
    doubts, of_count = _Once(partial(doubts_about, *asked_for)), _Once(partial(doubts_about_matches, *asked_for))
    return _selection(found, outcome, asked.table, doubts, of_count)


def _wider_searches(nodes: Sequence[Node], slots: SlotReader) -> Iterator[SlotReader]:
    """People search for what is there. A new word that finds nothing may lack an accent, or stand in an unhit field."""
    grammar = slots.grammar
    if FOLDING in slots.used and any(rival.choice == "accents" for rival in grammar.rivals.get(FOLDING, ())):
        unaccented = SlotReader(grammar, {**grammar.choices, FOLDING: "accents"}, slots.table)
        unaccented.doubts.append(
            Doubt(DoubtCode.RIVAL, "It matches only if accents are ignored, which no recording shows.")
        )
        yield unaccented
    for term in terms_of(nodes):
        slot = parameter_slot(term.key)
        chosen = grammar.choices.get(slot)
        if not (isinstance(chosen, Filter) and chosen.search) or slots.recorded(term.key, term.text):
            continue
        options = [rival.choice for rival in grammar.rivals.get(slot, ())]
        if term.text.isdecimal() and not any(map(str.isdecimal, grammar.recorded.get(term.key, ()))):
            numbers = (it for it in slots.fields.own if slots.fields.sample.column(it).kind == "number")
            options.append(replace(chosen, fields=(*chosen.fields, *numbers), operator="word"))
        for option in options:
            if isinstance(option, Filter) and set(option.fields) > set(chosen.fields):
                wider = SlotReader(grammar, {**grammar.choices, slot: option}, slots.table)
                message = f"{term.text} is only in fields that no recording shows {term.key} to search."
                wider.doubts.append(Doubt(DoubtCode.RIVAL, message))
                yield wider


_SELECTORS: Final = (Rule(Tier.STRICT, _by_roles), Rule(Tier.EXTENDED, _by_best_guess))


def _selection(
    found: Interpretation, outcome: QueryResult, table: Table, doubts: _Doubts = tuple, of_count: _Doubts = tuple
) -> Selection:
    conditions, order, window = found.query
    page, matches = Picked(table.entities, outcome.page)[:], Picked(table.entities, outcome.ordered)
    steps = [Step("", table.entities, kind="source")]
    for count, (condition, parameter) in enumerate(zip(conditions, found.parameters, strict=True), 1):
        left = Picked(table.entities, matching(table, Group("and", conditions[:count])))
        steps.append(Step(describe_condition(condition) + ("" if parameter else " (default)"), left, parameter))
    if order.keys:
        steps.append(Step(describe_keys(order.keys), matches, found.sorted_by, "order"))
    if outcome.offset or (window.limit is not None and (found.paged_by or len(page) < len(matches))):
        steps.append(Step(describe_window(window, outcome.offset), page, found.paged_by, "window"))
    sort_fields = tuple((pointer_to(key.field), key.descending) for key in order.keys)
    return Selection(
        page,
        matches,
        outcome.offset,
        window.limit if window.last is None else window.last,
        tuple(steps),
        doubts,
        bool(conditions),
        sort_fields,
        of_count,
        frozenset(name for one in conditions for test in leaves_of(one) for name in names_in(test.field)[:1]),
    )
