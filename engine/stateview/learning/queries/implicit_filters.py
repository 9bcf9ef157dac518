"""Conditions that no value of the call names: a default filter, and what a word such as `closed` or `me` stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.loss import Mismatch
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import DEFAULT_FILTERS, DefaultFilter, Filter, Inert, parameter_slot
from stateview.model.query_tree import EVERYTHING, Condition, Field, Test, is_joined, names_in
from stateview.serving.queries.columns import Column
from stateview.serving.queries.field_names import stem
from stateview.serving.queries.matching import matching
from stateview.serving.queries.terms import Term
from stateview.serving.queries.weights import DEPTH, JOINED, ConditionCost
from stateview.values.words import words

_STATES: Final = (
    "status state stage archived deleted active enabled disabled hidden closed published draft "
    "visible visibility private public trashed removed done locked type kind"
)
_STATE_WORDS: Final = frozenset(map(stem, _STATES.split()))
_ROWS: Final = 80
_MOST_VALUES: Final = 4
_BEST: Final = 12
_BASELINES: Final = 3


def default_filters(hypothesis: Hypothesis) -> Iterator[Candidate]:
    """One more default, found in the plainest lines that leave entities out for no known reason."""
    current = hypothesis.value(DEFAULT_FILTERS)
    short = [
        it
        for it in hypothesis.mismatched(DEFAULT_FILTERS)
        if it.members <= hypothesis.fit(it).outcome.matches and it.listed
    ]
    short.sort(key=lambda it: (len(hypothesis.fit(it).query.conditions), len(it.terms), -len(it.listed)))
    for sample in short[:_BASELINES]:
        left_out = hypothesis.passed_over(sample)
        found = separating(sample, sample.listed, left_out, ())
        for cost, condition in [*found, *_by_identity(sample, left_out)]:
            default = DefaultFilter(condition, _lifters(hypothesis, condition))
            lifting = ConditionCost.LIFTER * len(default.lifted_by)
            yield Candidate(hypothesis.cost(DEFAULT_FILTERS) + cost + lifting, (*current, default))


def aliases(hypothesis: Hypothesis, sample: ParsedLine, term: Term) -> Iterator[Candidate]:
    binding = hypothesis.value(parameter_slot(term.key))
    if isinstance(binding, Filter):
        yield Candidate(ConditionCost.WILDCARD, EVERYTHING)
    names = (*words(term.subject), *words(term.text))
    left_out = hypothesis.passed_over(sample, hypothesis.without(sample, term.key))
    for cost, condition in separating(sample, sample.listed, left_out, names):
        own = isinstance(binding, Filter) and isinstance(condition, Test) and condition.field in binding.fields
        yield Candidate(cost if own else cost + ConditionCost.ALIAS, condition)


def separating(
    sample: ParsedLine, kept: Sequence[int], left_out: Sequence[int], names: Sequence[str]
) -> list[tuple[float, Condition]]:
    """Simple conditions that hold for all the kept rows and for none of those left out, cheapest first."""
    if not kept or not left_out:
        return []
    inside, outside = sample.some_of(kept, _ROWS), sample.some_of(left_out, _ROWS)
    stems, found = set(map(stem, names)), []
    for field in sample.fields.all:
        for extra, test in _tests(field, inside.column(field), outside.column(field)):
            said = {stem(word) for text in (*names_in(field), *test.values) for word in words(text)}
            whole = sample.fields.sample.column(field)
            cost = ConditionCost.BASE + extra + DEPTH * len(field) + JOINED * is_joined(field)
            cost += ConditionCost.VARIED * len(whole.values) / len(whole.cells) * (test.operator == "eq")
            cost += ConditionCost.SHARED_WORD * len(said & stems)
            cost += ConditionCost.STATE_WORD * bool(said & _STATE_WORDS)
            found.append((cost, test))
    found.sort(key=lambda pair: pair[0])
    return [(max(cost, ConditionCost.LEAST), test) for cost, test in found[:_BEST]]


def _tests(field: Field, inside: Column, outside: Column) -> Iterator[tuple[float, Test]]:
    kept, dropped = inside.texts("exact"), outside.texts("exact")
    if not kept and not outside.nulls:
        yield ConditionCost.PRESENCE, Test(field, "null")
    elif not dropped and not inside.nulls:
        yield ConditionCost.PRESENCE, Test(field, "null", negated=True)
    elif kept.keys().isdisjoint(dropped):
        if not inside.nulls and len(kept) <= _MOST_VALUES:
            yield ConditionCost.VALUE * (len(kept) - 1), Test(field, "eq", tuple(sorted(kept)))
        if not outside.nulls and len(dropped) <= _MOST_VALUES and (inside.kind != "boolean" or inside.nulls):
            cost = ConditionCost.NEGATED + ConditionCost.VALUE * (len(dropped) - 1)
            yield cost, Test(field, "eq", tuple(sorted(dropped)), negated=True, nulls=True)
    elif inside.many:
        shared = (text for text, rows in kept.items() if len(set(rows)) == len(inside.cells) and text not in dropped)
        yield from ((ConditionCost.PRESENCE, Test(field, "eq", (text,))) for text in shared)


def _by_identity(sample: ParsedLine, left_out: Sequence[int]) -> Iterator[tuple[float, Condition]]:
    """No field tells why a few entities are left out of a call that names no condition."""
    identity = sample.table.identity
    if left_out and identity and len(left_out) <= min(len(sample.listed), _ROWS):
        hidden = sample.some_of(left_out, _ROWS)
        ids = tuple(hidden.column(identity).texts("exact"))
        yield ConditionCost.BY_IDENTITY, Test(identity, "eq", ids, negated=True, nulls=True)


def _lifters(hypothesis: Hypothesis, condition: Condition) -> tuple[str, ...]:
    """For each line that lists what the condition hides, the parameter that most often comes with such lines."""
    defying = [it for it in hypothesis.samples if not it.members <= matching(it.table, condition)]
    hits = Counter(term.key for sample in defying for term in sample.terms)
    obeying = Counter(
        term.key
        for sample in hypothesis.samples
        if hypothesis.fit(sample).mismatch >= Mismatch.TOTAL and sample.members <= matching(sample.table, condition)
        for term in sample.terms
    )
    lifters: dict[str, None] = {}
    for sample in sorted(defying, key=lambda it: len(it.terms)):
        keys = [it.key for it in sample.terms if isinstance(hypothesis.value(parameter_slot(it.key)), Filter | Inert)]
        if keys and lifters.keys().isdisjoint(keys):
            lifters[max(keys, key=lambda key: (hits[key] - obeying[key] / 2, -obeying[key]))] = None
    return tuple(lifters)
