"""The roles that a parameter may have. Its values decide which are tried, and its name only what they cost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from stateview.learning.queries.cursor_candidates import cursor_candidates
from stateview.learning.queries.filter_candidates import named_filters, unnamed_filters, variations
from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.order_candidates import ordering_keys
from stateview.learning.queries.search_candidates import search_candidates
from stateview.model.bindings import Direction, Inert, Joiner, Paging, Sort, SortWord, word_slot
from stateview.serving.queries.field_names import EXACT
from stateview.serving.queries.query_building import joins_every
from stateview.serving.queries.sort_spellings import direction_in, sort_items
from stateview.serving.queries.vocabulary import descends, hints
from stateview.serving.queries.windows import UNLIMITED
from stateview.values.scalars import to_integer
from stateview.values.words import letters, words

INERT: Final = 0.3
UNHINTED: Final = 0.4

_PAGING: Final = {
    Paging("limit"): 0.0,
    Paging("offset"): 0.01,
    Paging("offset", 1): 0.2,
    Paging("page", 1): 0.0,
    Paging("page", 0): 0.03,
    Paging("end"): 0.02,
    Paging("end", 1): 0.05,
}


class QueryParameter(NamedTuple):
    hypothesis: Hypothesis
    key: str
    wide: bool
    """Try what the name does not suggest, too."""

    @property
    def texts(self) -> list[str]:
        return sorted(filter(None, self.hypothesis.grammar.recorded[self.key]))

    def cost_as(self, role: str) -> float | None:
        """None when the role is not to be tried yet."""
        return 0.0 if role in hints(self.key) else UNHINTED if self.wide else None


def _inert(parameter: QueryParameter) -> Iterator[Candidate]:
    yield Candidate(INERT, Inert())


def _filter(parameter: QueryParameter) -> Iterator[Candidate]:
    hypothesis, key, wide = parameter
    yield from (it._replace(cost=it.cost + 0.02 * bool(hints(key))) for it in named_filters(hypothesis, key))
    yield from variations(hypothesis, key)
    if wide:
        yield from unnamed_filters(hypothesis, key)


def _search(parameter: QueryParameter) -> Iterable[Candidate]:
    free_text = parameter.key in parameter.hypothesis.grammar.syntax.expressions
    suggested = free_text or not {"search", "query", "keyword", "q"}.isdisjoint(words(parameter.key)[-1:])
    cost = 0.0 if suggested else parameter.cost_as("search")
    return () if cost is None else search_candidates(parameter.hypothesis, parameter.key, cost)


def _paging(parameter: QueryParameter) -> Iterator[Candidate]:
    texts = [text for text in parameter.texts if text.lower() not in UNLIMITED]
    if all(to_integer(text) is not None for text in texts):
        for binding, extra in _PAGING.items():
            if (cost := parameter.cost_as(binding.meaning)) is not None:
                yield Candidate(cost + extra, binding)
    elif all(len(text.replace("-", ",").split(",")) == 2 for text in texts) and parameter.wide:
        yield from (Candidate(INERT + 0.02 * (2 - base), Paging("range", base)) for base in (1, 0))


def _cursor(parameter: QueryParameter) -> Iterable[Candidate]:
    cost = parameter.cost_as("cursor")
    if cost is None:
        return ()
    return cursor_candidates(parameter.hypothesis, parameter.key, cost + 0.03, opaque=cost == 0)


def _direction(parameter: QueryParameter) -> Iterator[Candidate]:
    pieces = [piece for text in parameter.texts for piece in text.split(",")]
    if all(direction_in(piece) is not None for piece in pieces):
        cost = 0.1 if pieces and all(descends(it) is not None for it in pieces) else parameter.cost_as("direction")
        if cost is not None:
            inverted = "asc" in letters(parameter.key)
            yield Candidate(cost, Direction(inverted))
            yield Candidate(cost + 0.2, Direction(not inverted))


def _sort(parameter: QueryParameter) -> Iterator[Candidate]:
    hypothesis, key, wide = parameter
    items = [(sample, item) for sample, term in hypothesis.uses[key] for item in sort_items(term.texts)]
    if items and all(descends(item.word) is not None for _, item in items):
        return
    named = items and all(any(it.cost <= EXACT for it in s.fields.fitting(words(item.word))) for s, item in items)
    if "sort" in hints(key) or named:
        cost = 0.0 if "sort" in hints(key) else INERT + 0.01
        yield Candidate(cost, Sort())
        directed = any(isinstance(it, Direction) for it in hypothesis.choices.values())
        yield Candidate(cost + (0.05 if directed else 0.2), Sort(descending=True))
    elif wide:
        found = {item.word: next(ordering_keys([sample], joined=False, pairs=False), None) for sample, item in items}
        also = {word_slot(word): SortWord((it[0].field,), it[0].descending) for word, it in found.items() if it}
        if also:
            yield Candidate(UNHINTED + 0.2, Sort(), also)


def _joiner(parameter: QueryParameter) -> Iterator[Candidate]:
    """`tags_match=all` beside several `tags`, or `operator=or` beside several conditions."""
    hypothesis, key, _ = parameter
    if parameter.texts and all(joins_every(text) is not None and len(words(text)) < 3 for text in parameter.texts):
        several = {it.key: None for sample, _ in hypothesis.uses[key] for it in sample.terms if "," in it.text}
        for target in several:
            yield Candidate(0.1 if set(words(target)) & set(words(key)) else INERT + 0.02, Joiner(target))
        operative = not {"operator", "op", "logic", "conjunction", "match", "condition"}.isdisjoint(words(key))
        yield Candidate(0.2 if operative else INERT + 0.03, Joiner())


ROLES: Final[tuple[Callable[[QueryParameter], Iterable[Candidate]], ...]] = (
    _paging,
    _sort,
    _direction,
    _filter,
    _search,
    _cursor,
    _joiner,
    _inert,
)


def parameter_candidates(hypothesis: Hypothesis, key: str, *, wide: bool) -> list[Candidate]:
    parameter = QueryParameter(hypothesis, key, wide)
    return [candidate for role in ROLES for candidate in role(parameter)]
