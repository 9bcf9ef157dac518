"""Proposals for text with holes in it: a message that repeats an id, a URL with a key, a range of positions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Final, Literal

from stateview.learning.responses.member_values import NAMED, PLAIN, Cell, MemberValues, Proposal
from stateview.learning.responses.observations import computed
from stateview.model import envelope_expressions as x
from stateview.serving.queries.vocabulary import letters
from stateview.values.exact import ABSENT, as_text
from stateview.values.pointers import leaves

_TRIED_CELLS: Final = 3
_LONGEST: Final = 2000
_MOST_FIGURES: Final = 12
_FIGURE: Final = re.compile(r"(\d+|\*|\btrue\b|\bfalse\b)")
_RANGE: Final = re.compile(r"(\D*)\d+-\d+/(\d+|\*)")
_CASES: Final[tuple[Literal["kept", "lower", "capital", "title"], ...]] = ("kept", "lower", "capital", "title")
_NOUNS: Final = tuple(
    x.Place("noun", singular, case, joiner)
    for singular, joiner, case in product((False, True), (None, " ", "", "_"), _CASES)
)


def templates(column: MemberValues) -> Iterator[Proposal]:
    """``No book `7` `` for `/books/7`. The noun is a hole too, so that another type can borrow the wording."""
    if column.kinds != {str}:
        return
    cells = sorted(column.cells, key=lambda cell: -len(cell.value))[:_TRIED_CELLS]
    for cell, with_fields in product(cells, (False, True) if column.varies else (False,)):
        text = _with_holes(cell, dict(_holes(column, cell, with_fields)))
        if text and column.fits(text):
            yield Proposal(NAMED, text)
            return


def _holes(column: MemberValues, cell: Cell, with_fields: bool) -> Iterator[tuple[str, x.Expression]]:
    """For each text the last expression wins."""
    facts, value = cell.facts, cell.value
    if with_fields and len(facts.entities) == 1:
        for pointer, held in sorted(leaves(facts.entities[0].fields), reverse=True):
            if type(held) in (str, int):
                yield as_text(held), x.Field(pointer)
    if any(letters(name)[:3] in letters(value) for name in facts.match.call.segments if letters(name)):
        yield from ((computed(noun, facts), noun) for noun in reversed(_NOUNS))
    for name, argument in facts.arguments.items():
        in_path = name.startswith("{")
        if not with_fields if in_path else column.varies or column.failure:
            yield argument.text, x.Echo(name)
    for place in (x.Place("query"), x.Place("path")):
        yield computed(place, facts), place


def _with_holes(cell: Cell, holes: dict[str, x.Expression]) -> x.Text | None:
    found = sorted((text for text in holes if text and text in cell.value), key=lambda text: -len(text))
    if not found or len(cell.value) > _LONGEST:
        return None
    pieces = re.split(f"({'|'.join(map(_standing_alone, found))})", cell.value)
    parts = tuple(holes[piece] if at % 2 else piece for at, piece in enumerate(pieces) if piece)
    if len(pieces) == 1 or (len(parts) == 1 and isinstance(parts[0], x.Echo | x.Field)):
        return None
    return x.Text(parts)


def _standing_alone(text: str) -> str:
    """The id 1 is not in `v1`, `12` or `127.0.0.1`."""
    before = r"(?<!\w)(?<!\d\.)" if text[0].isalnum() else ""
    after = r"(?!\w)(?!\.\d)" if text[-1].isalnum() else ""
    return before + re.escape(text) + after


def figures(column: MemberValues) -> Iterator[Proposal]:
    """`items 10-19/36`, or JSON in a header: the same text each time, around figures that are each explained."""
    if column.kinds != {str} or not (column.varies or _RANGE.fullmatch(column.values[0])):
        return
    starred = sum(cell.bit for cell in column.cells if not cell.facts.listed and "*/" in cell.value)
    if starred not in (0, column.mask):
        for rank, found in figures(column.where(~starred)):
            if isinstance(found, x.Choice) and isinstance(found.then, x.Guess):
                yield from column.fitting(rank, replace(found, then=found.then.expression))
        return
    rows = [_FIGURE.split(value) for value in column.values]
    wording = rows[0][::2]
    if not any(wording) or not 1 < len(wording) <= _MOST_FIGURES or any(row[::2] != wording for row in rows):
        return
    is_range = _RANGE.fullmatch(column.values[0]) is not None
    options: list[list[str | x.Expression]] = [[wording[0]]]
    for at in range(1, len(rows[0]), 2):
        name = ("from", "to", "total")[at // 2] if is_range else letters(rows[0][at - 1])
        explained = column.explain(column.holding((row[at] for row in rows), name))
        options += [list(explained[:2]), [rows[0][at + 1]]]
    for parts in list(product(*options))[:4]:
        yield Proposal(PLAIN - is_range, _or_empty_range(x.Text(tuple(filter(None, parts))), column, is_range))


def _or_empty_range(text: x.Text, column: MemberValues, is_range: bool) -> x.Expression:
    """HTTP writes a range without positions as `*/total`."""
    if not is_range or any(not cell.facts.listed for cell in column.cells):
        return text
    unit = text.parts[0] if type(text.parts[0]) is str else ""
    empty = x.Text((f"{unit}*/", text.parts[-1]))
    return x.Choice(x.Condition((x.Atom("empty"),)), x.Guess(empty), text)


def base_of(column: MemberValues) -> x.Expression | None:
    """The part of a link before its query."""
    found = [*templates(column)]
    if found:
        return found[0].expression
    return None if column.varies or column.values[0] is ABSENT else x.Constant(column.values[0])
