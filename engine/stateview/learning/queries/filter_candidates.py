"""The filters that a parameter may be."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import Filter, parameter_slot
from stateview.model.query_tree import Field, Join
from stateview.serving.queries.columns import Column
from stateview.serving.queries.filters import condition_for
from stateview.serving.queries.matching import COMPARISONS, PRESENCE, TEXT_OPERATORS, matching, measure_of
from stateview.serving.queries.name_hints import PLAUSIBLE, guess_filters, misfit
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.terms import Term
from stateview.values.scalars import to_truth
from stateview.values.words import words

UNRELATED: Final = 0.5
"""The cost of a field that the parameter's name does not suggest. It is above an inert parameter's."""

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
    return [
        (found[0][0], found[0][1]._replace(texts=tuple({text: None for _, term in found for text in term.texts})))
        for found in largest
    ]


def named_filters(hypothesis: Hypothesis, key: str) -> Iterator[Candidate]:
    for sample, term in _distinct_shapes(hypothesis.uses[key]):
        for guess in guess_filters(term, sample.fields, {})[:_GUESSES]:
            if guess.cost <= UNRELATED:
                yield Candidate(guess.cost, guess.filter)


def variations(hypothesis: Hypothesis, key: str) -> Iterator[Candidate]:
    """The chosen filter with one detail changed. Those that no recording refutes become its rivals."""
    slot = parameter_slot(key)
    chosen = hypothesis.value(slot)
    if not isinstance(chosen, Filter) or not chosen.fields or chosen.operator in PRESENCE:
        return
    sample, term = _distinct_shapes(hypothesis.uses[key])[0]
    column, base = sample.fields.sample.column(chosen.fields[0]), min(hypothesis.cost(slot), 1.0)
    for extra, varied in _varied(chosen, column, term):
        yield Candidate(base + extra, varied)


def _varied(chosen: Filter, column: Column, term: Term) -> Iterator[tuple[float, Filter]]:
    textual = chosen.operator in TEXT_OPERATORS
    if chosen.operator == "eq" and not term.operator:
        yield 0.03, replace(chosen, separator="" if chosen.separator else ",")
    if chosen.search:
        yield 0.03, replace(chosen, separator="" if chosen.separator else " ", every=True)
        yield 0.1, replace(chosen, separator=" ", every=not chosen.every)
        yield 0.2, replace(chosen, ranked=not chosen.ranked)
    elif column.many:
        yield 0.04, replace(chosen, every=not chosen.every)
    for separator in _SEPARATORS + ",":
        if separator in term.text and chosen.operator not in COMPARISONS:
            yield 0.17, replace(chosen, separator=separator, every=False)
            yield 0.18, replace(chosen, separator=separator, every=True)
    if column.kind == "text" and chosen.operator not in COMPARISONS:
        yield 0.1, replace(chosen, ignore_case=not chosen.ignore_case)
    if column.kind == "instant" and not textual:
        yield 0.1, replace(chosen, by_day=not chosen.by_day)
    for operator in ("word-start", "word", "contains", "starts", "pattern", "glob", "regex") if textual else ():
        close = chosen.search and operator in ("word-start", "word", "contains")
        yield 0.1 if close else 0.2, replace(chosen, operator=operator)


def unnamed_filters(hypothesis: Hypothesis, key: str, among: Sequence[Field] = ()) -> list[Candidate]:
    """Every field and operator that the listed entities do not refute, whatever the parameter is called."""
    found = []
    for sample, term in _distinct_shapes(hypothesis.uses[key]):
        named = {it.field: it.cost for it in sample.fields.fitting(words(term.subject))}
        for field in among or sample.fields.all:
            column = sample.fields.sample.column(field)
            cost = min(PLAUSIBLE + named.get(field, 1) / 4, UNRELATED + 0.01 * len(field))
            cost += 0.05 * any(isinstance(step, Join) for step in field)
            for extra, form in _forms(column, term):
                candidate = replace(form, fields=(field,))
                if _unrefuted(hypothesis, key, candidate):
                    found.append(Candidate(cost + extra + misfit(form, column, term) / 2, candidate))
    return sorted(found, key=lambda candidate: candidate.cost)[:_MOST_UNNAMED]


def _forms(column: Column, term: Term) -> Iterable[tuple[float, Filter]]:
    texts = [text for text in term.texts if text]
    pieces = [piece for text in texts for piece in text.replace("|", ",").replace(";", ",").split(",")]
    separator = next((it for it in "|;" if any(it in text for text in texts)), ",")
    if column.nulls and all(to_truth(text) is not None for text in texts):
        yield from ((0.05, Filter((), "null", negated)) for negated in (False, True))
    if column.kind == "nothing" or not pieces:
        return
    held = column.texts("unicode")
    truths = column.kind == "boolean" and all(to_truth(piece) is not None for piece in pieces)
    yield 0.0, Filter((), separator=separator)
    if truths or any(piece.lower() in held for piece in pieces):
        yield 0.06, Filter((), negated=True, separator=separator)
    if column.kind in ("number", "instant"):
        if any(measure_of(column, piece) is not None for piece in pieces):
            yield from ((0.04 + 0.01 * rank, Filter((), it)) for rank, it in enumerate(COMPARISONS))
            if len(pieces) > len(texts):
                yield 0.04, Filter((), "between", separator=separator)
        if column.kind == "instant":
            yield 0.03, Filter((), by_day=True)
            yield 0.1, Filter((), "starts")
    elif column.kind == "text":
        yield 0.02, Filter((), ignore_case=True, separator=separator)
        for rank, operator in enumerate(("contains", "starts", "ends", "glob", "regex")):
            yield 0.04 + 0.02 * rank, Filter((), operator, ignore_case=True)
        if any(text.lower() in value for text in texts for value in held):
            yield 0.15, Filter((), "contains", negated=True, ignore_case=True)


def _unrefuted(hypothesis: Hypothesis, key: str, candidate: Filter) -> bool:
    """The listed entities pass on most lines. A few may give a value that is an alias."""
    uses = [(sample, term) for sample, term in hypothesis.uses[key] if sample.listed and term in sample.nodes]
    uses = uses[:_LINES_CHECKED]
    spare = len(uses) // 2 if len({term.text for _, term in uses}) > 2 else 0
    for sample, term in uses:
        condition = condition_for(term, candidate, SlotReader(hypothesis.grammar, hypothesis.choices, sample.shown))
        if len(matching(sample.shown, condition)) < len(sample.shown.rows):
            spare -= 1
            if spare < 0:
                return False
    return True
