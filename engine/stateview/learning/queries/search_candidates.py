"""The sets of fields that a search may look in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import Filter
from stateview.model.query_tree import Field, Group, Test, is_joined
from stateview.serving.queries.field_names import Fields
from stateview.serving.queries.matching import matching
from stateview.serving.queries.name_hints import guess_search, is_prose, text_fields
from stateview.serving.queries.table import Table
from stateview.serving.queries.weights import SearchCost

_LINES: Final = 8
_ROWS: Final = 120

_Hit = tuple[int, str, int]
"""A line, a word of its term, and a listed row that holds the word."""


def search_candidates(hypothesis: Hypothesis, key: str, cost: float) -> Iterator[Candidate]:
    """The fields that the hits need, with the other prose fields that no missed entity rules out.

    The recorded terms seldom hit every searched field, so the smallest and the largest set remain as rivals.
    """
    uses = [(sample, term.text) for sample, term in hypothesis.uses[key] if term.text.strip()][:_LINES]
    if not uses:
        yield Candidate(cost, guess_search(hypothesis.uses[key][0][0].fields))
        return
    kinds = list({id(sample.fields): sample.fields for sample, _ in uses}.values())
    prose = list({it: None for fields in kinds for it in fields.own if is_prose(it, fields)})
    searchable = list({it: None for fields in kinds for it in _searchable(fields)})
    missed = [it.some_of(hypothesis.passed_over(it, hypothesis.without(it, key)), _ROWS) for it, _ in uses]
    # A field that does not contain a term holds it under no operator.
    suspects = {it for it in searchable if _finds_missed(it, "contains", uses, missed)}
    hit = {it for it in searchable if _is_hit(it, uses)}
    for operator, extra in SearchCost.OPERATORS.items():
        allowed = [it for it in searchable if it not in suspects or not _finds_missed(it, operator, uses, missed)]
        needed = _cover({it: _hits(it, operator, uses) for it in allowed if it in hit}, prose)
        likely = [it for it in allowed if it in needed or it in prose]
        widest = [it for it in allowed if it in likely or not _is_aside(it, kinds)]
        beyond_prose = any(it not in prose and len(it) == 1 for it in needed) and len(allowed) == len(searchable)
        widest_cost = 0.0 if beyond_prose else SearchCost.ALL_TEXT
        for price, chosen in ((SearchCost.PROSE, likely), (SearchCost.NEEDED, needed), (widest_cost, widest)):
            if chosen:
                found = Filter(tuple(chosen), operator, ignore_case=True, separator=" ", every=True, search=True)
                yield Candidate(cost + extra + price, found)


def _searchable(fields: Fields) -> list[Field]:
    kinds = ((it, fields.sample.column(it).kind) for it in fields.all)
    others = [it for it, kind in kinds if kind == "text" or (kind == "number" and not is_joined(it))]
    return list(dict.fromkeys([*text_fields(fields), *others]))


def _is_aside(field: Field, kinds: list[Fields]) -> bool:
    """Another entity's field, a number or a link: searched only if a hit needs it."""
    if is_joined(field):
        return True
    column = next(it for it in kinds if field in it.all).sample.column(field)
    return column.kind != "text" or "://" in next(iter(column.texts("exact")), "")


def _test(field: Field, operator: str, word: str) -> Test:
    return Test(field, operator, (word,), folding="unicode")


def _finds_missed(field: Field, operator: str, uses: list[tuple[ParsedLine, str]], missed: list[Table]) -> bool:
    pairs = zip(uses, missed, strict=True)
    return any(matching(table, _test(field, operator, text)) for (_, text), table in pairs if table.rows)


def _is_hit(field: Field, uses: list[tuple[ParsedLine, str]]) -> bool:
    return any(matching(it.shown, _test(field, "contains", word)) for it, text in uses for word in text.split())


def _hits(field: Field, operator: str, uses: list[tuple[ParsedLine, str]]) -> frozenset[_Hit]:
    return frozenset(
        (line, word, row)
        for line, (sample, text) in enumerate(uses)
        for word in text.split()
        for row in matching(sample.shown, Group("and", (_test(field, operator, word),)))
    )


def _cover(hits: dict[Field, frozenset[_Hit]], prose: list[Field]) -> list[Field]:
    """Few fields that explain every hit, prose before the rest, in the order given."""
    left, taken = frozenset().union(*hits.values()), set()
    while left:
        useful = [field for field in hits if hits[field] & left]
        best = max(useful, key=lambda field: (field in prose, len(hits[field] & left)))
        taken.add(best)
        left -= hits[best]
    return [field for field in hits if field in taken]
