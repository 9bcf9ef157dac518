"""What a cursor may hold: it is decoded, and searched for the values that say where its page starts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from stateview.learning.queries.hypothesis import Candidate, Hypothesis
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import Cursor
from stateview.model.query_tree import Field
from stateview.serving.queries.cursors import ENCODINGS, decode, write_cursor
from stateview.serving.queries.weights import TIE_BREAK, CursorCost
from stateview.values.exact import as_text

_LINES: Final = 2
_LONGEST: Final = 2048


def cursor_candidates(hypothesis: Hypothesis, key: str, cost: float, *, opaque: bool) -> Iterator[Candidate]:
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
