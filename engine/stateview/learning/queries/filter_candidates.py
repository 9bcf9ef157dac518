"""The filters that a parameter may be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import Filter, parameter_slot
from stateview.model.query_tree import Field, is_joined
from stateview.serving.queries.columns import Column
from stateview.serving.queries.filters import condition_for
from stateview.serving.queries.matching import COMPARISONS, PRESENCE, TEXT_OPERATORS, matching, measure_of
from stateview.serving.queries.name_hints import guess_filters, misfit
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.terms import Term
from stateview.serving.queries.weights import (
    DEPTH,
    JOINED,
    RANK,
    TIE_BREAK,
    UNPROPOSED,
    DetailCost,
    FilterCost,
    FormCost,
    NameCost,
)
from stateview.values.scalars import is_truth
from stateview.values.words import words

_GUESSES: Final = 10
_SHAPES: Final = 4
_LINES_CHECKED: Final = 6
_MOST_UNNAMED: Final = 40
_SEPARATORS: Final = "|; "


def _distinct_shapes(uses: Sequence[tuple[ParsedLine, Term]]) -> list[tuple[ParsedLine, Term]]:
    """One use for each collection, as they may hold different fields, with the values of all its uses."""
    by_path: dict[str, list[tuple[ParsedLine, Term]]] = {}
    for use in uses:
        by_path.setdefault(use[0].collection.path, []).append(use)
    largest = sorted(by_path.values(), key=lambda found: -len(found[0][0].table.rows))[:_SHAPES]
    shapes = []
    for found in largest:
        sample, first = found[0]
        texts = dict.fromkeys(text for _, term in found for text in term.texts)
        shapes.append((sample, first._replace(texts=tuple(texts))))
    return shapes


def named_filters(hypothesis: Hypothesis, key: str) -> Iterator[Candidate]:
    for sample, term in _distinct_shapes(hypothesis.uses[key]):
        for guess in guess_filters(term, sample.fields, {})[:_GUESSES]:
            if guess.cost <= FilterCost.UNRELATED:
                yield Candidate(guess.cost, guess.filter)
                if guess.filter.operator in ("lte", "gt", "between") and _gives_days(guess.filter, sample, term):
                    yield Candidate(guess.cost + TIE_BREAK, replace(guess.filter, by_day=True))


def _gives_days(bound: Filter, sample: ParsedLine, term: Term) -> bool:
    """`to=2026-02-14` beside times of day may mean that midnight, or the whole of that day."""
    is_timed = sample.fields.sample.column(bound.fields[0]).kind == "instant"
    return is_timed and not any(":" in text for text in term.texts)


def variations(hypothesis: Hypothesis, key: str) -> Iterator[Candidate]:
    """The chosen filter with one detail changed. Those that no recording refutes become its rivals."""
    slot = parameter_slot(key)
    chosen = hypothesis.value(slot)
    if not isinstance(chosen, Filter) or not chosen.fields or chosen.operator in PRESENCE:
        return
    sample, term = _distinct_shapes(hypothesis.uses[key])[0]
    column, base = sample.fields.sample.column(chosen.fields[0]), min(hypothesis.cost(slot), UNPROPOSED)
    for extra, varied in _varied(chosen, column, term):
        yield Candidate(base + extra, varied)


def _varied(chosen: Filter, column: Column, term: Term) -> Iterator[tuple[float, Filter]]:
    textual = chosen.operator in TEXT_OPERATORS
    if chosen.operator == "eq" and not term.operator:
        yield DetailCost.SPLITTING, replace(chosen, separator="" if chosen.separator else ",")
    if chosen.search:
        yield DetailCost.SPLITTING, replace(chosen, separator="" if chosen.separator else " ", every=True)
        yield DetailCost.USUAL, replace(chosen, separator=" ", every=not chosen.every)
        yield DetailCost.RARE, replace(chosen, ranked=not chosen.ranked)
    elif column.many:
        yield DetailCost.EVERY, replace(chosen, every=not chosen.every)
    for separator in _SEPARATORS + ",":
        if separator in term.text and chosen.operator not in COMPARISONS:
            yield DetailCost.SEPARATOR, replace(chosen, separator=separator, every=False)
            yield DetailCost.SEPARATOR_FOR_ALL, replace(chosen, separator=separator, every=True)
    if column.kind == "text" and chosen.operator not in COMPARISONS:
        yield DetailCost.USUAL, replace(chosen, ignore_case=not chosen.ignore_case)
    if column.kind == "instant" and not textual:
        yield DetailCost.USUAL, replace(chosen, by_day=not chosen.by_day)
    for operator in ("word-start", "word", "contains", "starts", "pattern", "glob", "regex") if textual else ():
        close = chosen.search and operator in ("word-start", "word", "contains")
        yield DetailCost.USUAL if close else DetailCost.RARE, replace(chosen, operator=operator)


def unnamed_filters(hypothesis: Hypothesis, key: str, among: Sequence[Field] = ()) -> list[Candidate]:
    """Every field and operator that the listed entities do not refute, whatever the parameter is called."""
    found, unrefuted = [], _test_of_filters(hypothesis, key)
    for sample, term in _distinct_shapes(hypothesis.uses[key]):
        named = {it.field: it.cost for it in sample.fields.fitting(words(term.subject))}
        for field in among or sample.fields.all:
            column = sample.fields.sample.column(field)
            by_name = NameCost.PLAUSIBLE + named.get(field, UNPROPOSED) * FilterCost.NAME_SHARE
            cost = min(by_name, FilterCost.UNRELATED + DEPTH * len(field)) + JOINED * is_joined(field)
            for extra, form in _forms((field,), column, term):
                if unrefuted(form):
                    found.append(Candidate(cost + extra + misfit(form, column, term) * FilterCost.MISFIT_SHARE, form))
    return sorted(found, key=lambda candidate: candidate.cost)[:_MOST_UNNAMED]


def _forms(fields: tuple[Field, ...], column: Column, term: Term) -> Iterable[tuple[float, Filter]]:
    texts = [text for text in term.texts if text]
    pieces = [piece for text in texts for piece in text.replace("|", ",").replace(";", ",").split(",")]
    separator = next((it for it in "|;" if any(it in text for text in texts)), ",")
    # A member that is only ever left out may be one that no recording showed of those entities.
    is_ever_null = len(column.nulls) > len(column.absent) and not (column.many and column.absent)
    if is_ever_null and all(map(is_truth, texts)):
        yield from ((FormCost.PRESENCE, Filter(fields, "null", negated)) for negated in (False, True))
    if column.kind == "nothing" or not pieces:
        return
    held = column.texts("unicode")
    truths = column.kind == "boolean" and all(map(is_truth, pieces))
    yield 0.0, Filter(fields, separator=separator)
    if truths or any(piece.lower() in held for piece in pieces):
        yield FormCost.NEGATED, Filter(fields, negated=True, separator=separator)
    if column.kind in ("number", "instant"):
        if any(measure_of(column, piece) is not None for piece in pieces):
            yield from ((FormCost.RANGE + RANK * rank, Filter(fields, it)) for rank, it in enumerate(COMPARISONS))
            if len(pieces) > len(texts):
                yield FormCost.RANGE, Filter(fields, "between", separator=separator)
        if column.kind == "instant":
            yield FormCost.SAME_DAY, Filter(fields, by_day=True)
            yield FormCost.DATE_PREFIX, Filter(fields, "starts")
    elif column.kind == "text":
        yield FormCost.ANY_CASE, Filter(fields, ignore_case=True, separator=separator)
        for operator, cost in FormCost.TEXT.items():
            yield cost, Filter(fields, operator, ignore_case=True)
        if any(text.lower() in value for text in texts for value in held):
            yield FormCost.LACKS_TEXT, Filter(fields, "contains", negated=True, ignore_case=True)


def _test_of_filters(hypothesis: Hypothesis, key: str) -> Callable[[Filter], bool]:
    """The listed entities must pass on most lines. A few may give a value that is an alias."""
    uses = [(sample, term) for sample, term in hypothesis.uses[key] if sample.listed and term in sample.nodes]
    lines = [(term, SlotReader(hypothesis.grammar, hypothesis.choices, it.shown)) for it, term in uses[:_LINES_CHECKED]]
    allowed = len(lines) // 2 if len({term.text for term, _ in lines}) > 2 else 0

    def unrefuted(candidate: Filter) -> bool:
        spare = allowed
        for term, slots in lines:
            if len(matching(slots.table, condition_for(term, candidate, slots))) < len(slots.table.rows):
                spare -= 1
                if spare < 0:
                    return False
        return True

    return unrefuted
