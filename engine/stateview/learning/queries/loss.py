"""How far a hypothesis is from one recorded line. The loss is graded, so that a search can tell when it gets warmer."""

from __future__ import annotations

import enum
from collections.abc import Collection
from itertools import compress, count, pairwise
from typing import Any, NamedTuple

from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import Choices, Grammar, Slot
from stateview.model.query_tree import Query
from stateview.serving.queries.execution import QueryResult, levels, ranks, run
from stateview.serving.queries.query_building import interpret
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.weights import Loss


class Mismatch(enum.IntEnum):
    NONE = 0
    TOTAL = 1
    """The page is right, and the reported total is not."""
    TIES = 2
    """Only entities that the order leaves level are misplaced."""
    GAP = 3
    """The state lacks earlier pages, so that the line cannot be placed."""
    ORDER = 4
    MEMBERS = 5


class LineFit(NamedTuple):
    loss: float
    mismatch: Mismatch
    query: Query
    outcome: QueryResult
    used: Collection[Slot[Any]]

    @property
    def reproduced(self) -> bool:
        return self.mismatch <= Mismatch.TOTAL


def judge(sample: ParsedLine, grammar: Grammar, choices: Choices) -> LineFit:
    slots = SlotReader(grammar, choices, sample.table)
    query = interpret(sample.nodes, slots).query
    outcome = run(sample.table, query)
    return LineFit(*_loss(sample, query, outcome), query, outcome, slots.used)


def _loss(sample: ParsedLine, query: Query, outcome: QueryResult) -> tuple[float, Mismatch]:
    listed, page, gap = sample.listed, outcome.page, _total_gap(sample, outcome)
    if page == listed:
        if gap and _may_lack_matches(sample, outcome):
            return Loss.UNSEEN_MATCHES * gap, Mismatch.NONE
        return (Loss.TOTAL + gap, Mismatch.TOTAL) if gap else (0.0, Mismatch.NONE)
    strangers = len(sample.members - outcome.matches) / max(len(listed), 1)
    disorder = _disorder(sample, query)
    if not strangers and listed and outcome.offset and _may_lack_matches(sample, outcome):
        return Loss.UNPLACED + disorder, Mismatch.GAP
    size = abs(len(page) - len(listed)) / max(len(page), len(listed))
    missed = 1 - len(sample.members.intersection(page)) / max(len(page), len(listed))
    if strangers or size:
        return Loss.MEMBERS + bool(strangers) + strangers + size + gap + missed + disorder, Mismatch.MEMBERS
    if query.order.keys and levels(sample.table, page, query.order) == levels(sample.table, listed, query.order):
        return Loss.TIES + gap, Mismatch.TIES
    # A full page of other matches is a wrong order or a wrong condition; a right total speaks for the first.
    settled = not missed or (sample.total is not None and not gap) or disorder > 0
    return Loss.ORDER + gap + missed + disorder, Mismatch.ORDER if settled and not gap else Mismatch.MEMBERS


def _total_gap(sample: ParsedLine, outcome: QueryResult) -> float:
    matched = len(outcome.matches)
    if sample.total is not None:
        return 0.0 if matched in sample.totals else abs(sample.total - matched) / max(sample.total, matched)
    left = matched - outcome.offset - len(outcome.page)
    return left / matched if sample.more is False and left > 0 else 0.0


def _may_lack_matches(sample: ParsedLine, outcome: QueryResult) -> bool:
    if sample.total is not None:
        return sample.total > len(outcome.matches) and not sample.collection.complete
    return outcome.offset + len(sample.listed) > len(outcome.matches) and not sample.collection.complete


def _disorder(sample: ParsedLine, query: Query) -> float:
    """The share of neighbours in the line that the order's keys would swap."""
    listed = sample.listed
    if len(listed) < 2:
        return 0.0
    keys = [ranks(sample.table, key) for key in query.order.keys] or [range(len(sample.table.rows))]
    placed = zip(*(map(rank.__getitem__, listed) for rank in keys), strict=True)
    return sum(one > other for one, other in pairwise(placed)) / (len(listed) - 1)


def passed_over(sample: ParsedLine, outcome: QueryResult, limit: int | None) -> list[int]:
    """The matches that the line would have listed, had they been matches for the application too."""
    ordered, members = outcome.ordered, sample.members
    places = list(compress(count(), map(members.__contains__, ordered)))
    last_page = sample.more is False or (sample.total is not None and sample.total <= outcome.offset + len(members))
    last_page = last_page or (not sample.more and (sample.total is None if limit is None else len(members) < limit))
    if not places and (outcome.offset or not last_page or limit == 0):
        return []
    span = ordered[places[0] if outcome.offset else 0 : None if last_page else places[-1]]
    return [row for row in span if row not in members]
