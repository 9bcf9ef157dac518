"""The roles that a parameter may have. Its values decide which are tried, and its name only what they cost."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from stateview.learning.queries.filter_candidates import named_filters, unnamed_filters, variations
from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.order_candidates import ordering_keys
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.learning.queries.search_candidates import search_candidates
from stateview.model.bindings import Cursor, Direction, Inert, Joiner, Paging, Sort, SortWord, word_slot
from stateview.model.query_tree import Field
from stateview.serving.queries.cursors import write_cursor
from stateview.serving.queries.query_building import joins_every
from stateview.serving.queries.sort_spellings import direction_in, sort_items
from stateview.serving.queries.vocabulary import asks_for_the_last, descends
from stateview.serving.queries.weights import TIE_BREAK, CursorCost, FilterCost, NameCost, RoleCost, SortCost
from stateview.serving.queries.windows import LAST_ROWS, UNLIMITED
from stateview.values.encodings import ENCODINGS, decode
from stateview.values.exact import as_text
from stateview.values.scalars import to_integer
from stateview.values.words import letters, words

_PATTERN: Final = re.compile(r"[*%][^,]+|[^,]+[*%]")
_LINES: Final = 2
_LONGEST: Final = 2048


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
        return 0.0 if role in self.hypothesis.hints(self.key) else RoleCost.UNHINTED if self.wide else None


def _inert(parameter: QueryParameter) -> Iterator[Candidate]:
    yield Candidate(RoleCost.INERT, Inert())


def _filter(parameter: QueryParameter) -> Iterator[Candidate]:
    hypothesis, key, wide = parameter
    extra = FilterCost.OTHER_ROLE if hypothesis.hints(key) else 0.0
    yield from (it._replace(cost=it.cost + extra) for it in named_filters(hypothesis, key))
    yield from variations(hypothesis, key)
    if wide:
        yield from unnamed_filters(hypothesis, key)


def _search(parameter: QueryParameter) -> Iterable[Candidate]:
    free_text = parameter.key in parameter.hypothesis.grammar.syntax.expressions
    suggested = free_text or not {"search", "query", "keyword", "q"}.isdisjoint(words(parameter.key)[-1:])
    patterns = sum(bool(_PATTERN.fullmatch(text)) for text in parameter.texts)
    cost = 0.0 if suggested else parameter.cost_as("search")
    if not suggested and 2 * patterns > len(parameter.texts) > 1:
        cost = RoleCost.SEARCH_BY_VALUE
    return () if cost is None else search_candidates(parameter.hypothesis, parameter.key, cost)


def _paging(parameter: QueryParameter) -> Iterator[Candidate]:
    texts = [text for text in parameter.texts if text.lower() not in UNLIMITED]
    if all(to_integer(text) is not None for text in texts):
        if parameter.wide or asks_for_the_last(parameter.key):
            yield Candidate(
                -TIE_BREAK if asks_for_the_last(parameter.key) else RoleCost.UNHINTED + RoleCost.CONTRARY, LAST_ROWS
            )
        for (meaning, base), extra in RoleCost.PAGING.items():
            if (cost := parameter.cost_as(meaning)) is not None:
                yield Candidate(cost + extra, Paging(meaning, base))
    elif all(len(text.replace("-", ",").split(",")) == 2 for text in texts) and parameter.wide:
        yield from (Candidate(cost, Paging("range", base)) for base, cost in RoleCost.ROW_RANGE.items())


def _cursor(parameter: QueryParameter) -> Iterable[Candidate]:
    cost = parameter.cost_as("cursor")
    if cost is None:
        return ()
    return cursor_candidates(parameter.hypothesis, parameter.key, cost + CursorCost.ROLE, opaque=cost == 0)


def _direction(parameter: QueryParameter) -> Iterator[Candidate]:
    pieces = [piece for text in parameter.texts for piece in text.split(",")]
    if all(direction_in(piece) is not None for piece in pieces):
        spelled_out = pieces and all(descends(it) is not None for it in pieces)
        cost = RoleCost.DIRECTION_BY_VALUE if spelled_out else parameter.cost_as("direction")
        if cost is not None:
            inverted = "asc" in letters(parameter.key)
            yield Candidate(cost, Direction(inverted))
            yield Candidate(cost + RoleCost.CONTRARY, Direction(not inverted))


def _sort(parameter: QueryParameter) -> Iterator[Candidate]:
    hypothesis, key, wide = parameter
    items = [(sample, item) for sample, term in hypothesis.uses[key] for item in sort_items(term.texts)]
    if items and all(descends(item.word) is not None for _, item in items):
        return
    named = items and all(
        any(it.cost <= NameCost.EXACT for it in s.fields.fitting(words(item.word))) for s, item in items
    )
    if "sort" in hypothesis.hints(key) or named:
        cost = 0.0 if "sort" in hypothesis.hints(key) else RoleCost.SORT_BY_VALUE
        yield Candidate(cost, Sort())
        directed = any(isinstance(it, Direction) for it in hypothesis.choices.values())
        extra = RoleCost.FALLING_BESIDE_DIRECTION if directed else RoleCost.CONTRARY
        yield Candidate(cost + extra, Sort(descending=True))
    elif wide:
        found = {item.word: next(ordering_keys([sample], joined=False, pairs=False), None) for sample, item in items}
        also = {word_slot(word): SortWord((it[0].field,), it[0].descending) for word, it in found.items() if it}
        if also:
            yield Candidate(SortCost.UNHINTED, Sort(), also)


def _joiner(parameter: QueryParameter) -> Iterator[Candidate]:
    """`tags_match=all` beside several `tags`, or `operator=or` beside several conditions."""
    hypothesis, key, _ = parameter
    if parameter.texts and all(joins_every(text) is not None and len(words(text)) < 3 for text in parameter.texts):
        several = {it.key: None for sample, _ in hypothesis.uses[key] for it in sample.terms if "," in it.text}
        for target in several:
            named = set(words(target)) & set(words(key))
            yield Candidate(RoleCost.NAMED_JOINER if named else RoleCost.UNNAMED_JOINER, Joiner(target))
        operative = not {"operator", "op", "logic", "conjunction", "match", "condition"}.isdisjoint(words(key))
        yield Candidate(RoleCost.OPERATOR_JOINER if operative else RoleCost.UNNAMED_CALL_JOINER, Joiner())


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


def cursor_candidates(hypothesis: Hypothesis, key: str, cost: float, *, opaque: bool) -> Iterator[Candidate]:
    """A cursor is decoded, and searched for the values that say where its page starts."""
    placed = []
    for sample, term in hypothesis.uses[key]:
        ordered = list(hypothesis.without(sample, key).outcome.ordered)
        if term.text and sample.listed and sample.listed[0] in ordered:
            placed.append((sample, term.text, ordered, ordered.index(sample.listed[0])))
    for sample, token, ordered, offset in placed[:_LINES]:
        for extra, meaning, field, value in _contents(sample, ordered, offset):
            for rank, form in enumerate(_forms(token[:_LONGEST], Cursor(meaning, field), value)):
                respelled = write_cursor(form, value) != token
                yield Candidate(cost + extra + TIE_BREAK * rank + CursorCost.OTHER_SPELLING * respelled, form)
    if opaque:
        known = tuple({token: offset for _, token, _, offset in placed}.items())
        yield Candidate(cost + CursorCost.OPAQUE, Cursor("opaque", known=known))


def _contents(sample: ParsedLine, ordered: list[int], offset: int) -> Iterator[tuple[float, str, Field, str]]:
    """What the token may hold: a cost, a meaning, a field and the value."""
    yield CursorCost.OFFSET, "offset", (), str(offset)
    yield CursorCost.PAGE, "page", (), str(offset // len(sample.listed) + 1)
    neighbours = (("after", offset - 1), ("from", offset), ("before", offset + len(sample.listed)))
    for side, place in neighbours:
        if 0 <= place < len(ordered):
            row = sample.table.showing([sample.table.objects[ordered[place]]])
            for field in sample.fields.own:
                column = sample.fields.sample.column(field)
                if len(column.values) == len(column.cells) and not column.many:
                    extra = 0.0 if field == sample.table.identity else CursorCost.OTHER_FIELD
                    yield from ((extra, side, field, as_text(it)) for it in row.column(field).values)


def _forms(token: str, cursor: Cursor, value: str) -> Iterator[Cursor]:
    for encoding in ENCODINGS if value else ():
        text = decode(token, encoding) or ""
        if value in text:
            for found in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", text):
                yield Cursor(cursor.meaning, cursor.field, encoding, text[: found.start()], text[found.end() :])
