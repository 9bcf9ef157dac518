"""The fields that a sort value, or a list without one, may be ordered by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Final

from stateview.learning.default_order import trend_in
from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.loss import Mismatch
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import DEFAULT_ORDER, SortWord, word_slot
from stateview.model.query_tree import POSITION, Field, SortKey, names_in
from stateview.serving.queries.name_hints import is_clock
from stateview.serving.queries.orders import NAMED_ORDERS
from stateview.serving.queries.table import Table
from stateview.serving.queries.weights import DEPTH, RANK, UNPROPOSED, DefaultOrderCost, SortCost
from stateview.values.words import words

_NAMED: Final = 3
_LINES: Final = 3
_FIRST_KEYS: Final = 4
_CONVINCING: Final = 5
"""So many distinct values are not in order by chance."""
_CHANGE_WORDS: Final = frozenset({"updated", "modified", "update", "changed", "edited"})


def named_words(hypothesis: Hypothesis, word: str) -> Iterator[Candidate]:
    name, descending = NAMED_ORDERS.get(word.lower(), (words(word), None))
    for fields in {id(it.fields): it.fields for it in hypothesis.touching(word_slot(word))}.values():
        for found in fields.fitting(name)[:_NAMED]:
            yield Candidate(min(found.cost, SortCost.POOREST_NAME), SortWord((found.field,), descending))
    yield Candidate(SortCost.HIDDEN_ID if name == ("id",) else SortCost.AS_ADDED, SortWord((POSITION,)))
    yield Candidate(SortCost.IGNORED, SortWord(()))


def unnamed_words(hypothesis: Hypothesis, word: str, samples: Sequence[ParsedLine]) -> Iterator[Candidate]:
    """Whatever the listed entities are in order by, with the word's own direction or the call's."""
    chosen = hypothesis.value(word_slot(word))
    if chosen and chosen.fields:
        cost = min(hypothesis.cost(word_slot(word)), UNPROPOSED)
        yield Candidate(cost + SortCost.AS_TEXT, SortWord(chosen.fields, chosen.descending, not chosen.as_text))
        yield Candidate(cost + SortCost.REVERSED, SortWord(chosen.fields, not chosen.descending, chosen.as_text))
    yield Candidate(SortCost.NEWEST_FIRST, SortWord((POSITION,), True))
    for keys in ordering_keys(samples, joined=True, pairs=True):
        if len({key.descending for key in keys}) == 1:
            fields = tuple(key.field for key in keys)
            cost = SortCost.UNNAMED + SortCost.KEY * len(keys) + SortCost.DEPTH * sum(map(len, fields))
            yield Candidate(cost, SortWord(fields))
            yield Candidate(cost + SortCost.OWN_DIRECTION, SortWord(fields, keys[0].descending))


def default_orders(hypothesis: Hypothesis, later: Sequence[Table]) -> Iterator[Candidate]:
    """State order while entities just stand as they were added; otherwise the field that they are in order by.

    Lists read after writes tell a field that moves an entity, such as the time of its last change, from one that
    happened to agree at first.
    """
    samples = [it for it in hypothesis.touching(DEFAULT_ORDER) if _is_unsorted(hypothesis, it)]
    if not samples:
        return
    longest = max(samples, key=lambda it: len(it.listed))
    found = list(ordering_keys(samples, joined=False, pairs=bool(hypothesis.mismatched(DEFAULT_ORDER, Mismatch.TIES))))
    kept = [keys for keys in found if all(_direction(it, keys[0].field) in (keys[0].descending, "any") for it in later)]
    added = any(_follows_addition(longest, keys[0]) for keys in kept)
    convincing = any(len(longest.shown.column(keys[0].field).values) >= _CONVINCING for keys in kept)
    only_firsts = len(longest.listed) == 1 and any(len(hypothesis.fit(it).outcome.matches) > 2 for it in samples)
    yield Candidate(DefaultOrderCost.STATE if only_firsts or (convincing and not added) else 0.0, ())
    for keys in found:
        cost = _unlikeliness(longest, keys[0]) + DefaultOrderCost.SECOND_KEY * (len(keys) - 1)
        if keys not in kept:
            cost += DefaultOrderCost.REFUTED_LATER
        if added and not _follows_addition(longest, keys[0]):
            cost += DefaultOrderCost.BESIDE_RISING_ID
        yield Candidate(cost, keys)
    if only_firsts:
        yield from _usual_orders(longest)


def _usual_orders(sample: ParsedLine) -> Iterator[Candidate]:
    """Pages of one entity show no order, though they tell which entity comes first."""
    clocks = [field for field in sample.fields.own if is_clock(sample.fields.sample.column(field))]
    clocks.sort(key=lambda field: not _CHANGE_WORDS.isdisjoint(words(names_in(field)[-1])))
    for rank, field in enumerate(dict.fromkeys((sample.table.identity, *clocks))):
        for descending in (False, True):
            yield Candidate(DefaultOrderCost.FIELD + RANK * rank, (SortKey(field, descending),))


def _is_unsorted(hypothesis: Hypothesis, sample: ParsedLine) -> bool:
    fit = hypothesis.fit(sample)
    return not any(slot.kind == "word" for slot in fit.used)


def _follows_addition(sample: ParsedLine, key: SortKey) -> bool:
    column = sample.fields.sample.column(key.field)
    serial = column.kind == "number" and (key.field == sample.table.identity or names_in(key.field)[-1].lower() == "id")
    return not key.descending and (serial or (is_clock(column) and "creat" in names_in(key.field)[-1].lower()))


def _unlikeliness(sample: ParsedLine, key: SortKey) -> float:
    column, name = sample.shown.column(key.field), words(names_in(key.field)[-1])
    if _follows_addition(sample, key):
        return DefaultOrderCost.RISING_ID if key.field == sample.table.identity else DefaultOrderCost.RISING_CLOCK
    repeated = 1 - len(column.values) / max(len(column.cells), 1)
    cost = DefaultOrderCost.FIELD + DEPTH * len(key.field) + DefaultOrderCost.TIED * repeated
    if key.field == sample.table.identity or any(word.startswith("creat") for word in name):
        cost += DefaultOrderCost.USUAL
    elif not _CHANGE_WORDS.isdisjoint(name) or "url" in name or "href" in name:
        cost += DefaultOrderCost.FOLLOWER
    return cost + DefaultOrderCost.TITLE * (name in (("name",), ("title",)))


def ordering_keys(samples: Sequence[ParsedLine], *, joined: bool, pairs: bool) -> Iterator[tuple[SortKey, ...]]:
    """The keys that the longest lines are in order by, under some collation and with nulls anywhere."""
    longest = sorted((it for it in samples if len(it.listed) > 1), key=lambda it: -len(it.listed))[:_LINES]
    singles: dict[SortKey, ParsedLine] = {}
    for sample in longest:
        fields = sample.fields.all if joined else sample.fields.own
        for key in sample.shown.cached(("in order", joined), partial(_keys_in_order, sample.shown, fields)):
            singles.setdefault(key, sample)
    yield from ((key,) for key in singles)
    tied = [(key, it) for key, it in singles.items() if len(it.shown.column(key.field).values) < len(it.shown.rows)]
    for key, sample in tied[:_FIRST_KEYS] if pairs else ():
        seconds = sample.shown.cached(("in order after", key.field), partial(_second_keys, sample, key))
        yield from ((key, second) for second in seconds)


def _keys_in_order(table: Table, fields: Sequence[Field]) -> list[SortKey]:
    return [SortKey(field, way) for field in fields if isinstance(way := _direction(table, field), bool)]


def _second_keys(sample: ParsedLine, first: SortKey) -> list[SortKey]:
    shown = sample.shown
    cells = shown.column(first.field).cells
    runs = [[shown.objects[row] for row in rows] for _, rows in groupby(range(len(cells)), key=cells.__getitem__)]
    tables = [shown.showing(run) for run in runs if len(run) > 1]
    seconds = []
    for field in sample.fields.own:
        directions = {_direction(table, field) for table in tables} - {"any"}
        if directions in ({True}, {False}):
            seconds.append(SortKey(field, True in directions))
    return seconds


def _direction(table: Table, field: Field) -> bool | str | None:
    """Whether the rows fall; `any` if they are level, and None if they are in no order."""
    column = table.column(field)
    if column.many:
        return None
    if len(column.values) + bool(column.nulls) < 2 or len(column.absent) == len(column.cells):
        return "any"
    trend = trend_in(column) if len(column.values) > 1 else None
    return trend.descending if trend else None
