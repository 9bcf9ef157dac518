"""Proposals for text with holes in it: a message that repeats an id, a URL with a key, a range of positions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Final

from stateview.learning.responses.examples import computed
from stateview.learning.responses.member_values import NAMED, PLAIN, Cell, MemberValues, Proposal
from stateview.learning.text_templates import compose
from stateview.model import expressions as x
from stateview.values.exact import ABSENT
from stateview.values.pointers import leaves
from stateview.values.words import letters

_TRIED_CELLS: Final = 3
_MOST_FIGURES: Final = 12
_FIGURE: Final = re.compile(r"(\d+|\*|\btrue\b|\bfalse\b)")
_RANGE: Final = re.compile(r"(\D*)\d+-\d+/(\d+|\*)")
_EMPTY: Final = x.Condition("empty")
_NOUNS: Final = tuple(
    x.Noun(singular, case, joiner)
    for singular, joiner, case in product((False, True), (None, " ", "", "_"), ("kept", "lower", "capital", "title"))
)


def templates(member: MemberValues) -> Iterator[Proposal]:
    """``No book `7` `` for `/books/7`. The noun is a hole too, so that another type can borrow the wording."""
    if member.kinds != {str}:
        return
    cells = sorted(member.cells, key=lambda cell: -len(cell.value))[:_TRIED_CELLS]
    for cell, with_fields in product(cells, (False, True) if member.varies else (False,)):
        holes = ((hole, [computed(hole, cell.facts)]) for hole in _holes(member, cell, with_fields))
        text = compose([cell.value], holes)
        if text and not _is_one_value(text) and member.fits(text := replace(text, needs_all=False)):
            yield Proposal(NAMED, text)
            return


def _holes(member: MemberValues, cell: Cell, with_fields: bool) -> Iterator[x.Expression]:
    """Of those that give the same text, the first wins."""
    facts = cell.facts
    yield from (x.Read("url", "/path"), x.Read("url", "/query"))
    for name in reversed(list(facts.arguments)):
        if not with_fields if name.startswith("{") else member.varies or member.failure:
            yield x.argument(name)
            if member.failure and not facts.arguments[name].text[-1:].isalnum():
                yield x.Formatted(x.argument(name), "bare")
    if any(letters(name)[:3] in letters(cell.value) for name in facts.match.call.segments if letters(name)):
        yield from _NOUNS
    if with_fields and len(facts.entities) == 1:
        yield from (x.Read("first", pointer) for pointer in sorted(dict(leaves(facts.entities[0].fields))))


def _is_one_value(text: x.Composed) -> bool:
    """Such a member is an echo or a field, which have rules of their own."""
    return len(text.parts) == 1 and bool(text.reads("argument", "first"))


def figures(member: MemberValues) -> Iterator[Proposal]:
    """`items 10-19/36`, or JSON in a header: the same text each time, around figures that are each explained."""
    if member.kinds != {str} or not (member.varies or _RANGE.fullmatch(member.values[0])):
        return
    starred = sum(cell.bit for cell in member.cells if not cell.facts.listed and "*/" in cell.value)
    if starred not in (0, member.mask):
        for rank, found in figures(member.where(~starred)):
            if isinstance(found, x.Choice) and isinstance(empty := found.cases[0].then, x.Doubted):
                yield from member.fitting(rank, x.when(_EMPTY, empty.value, found.cases[1].then))
        return
    rows = [_FIGURE.split(value) for value in member.values]
    wording = rows[0][::2]
    if not any(wording) or not 1 < len(wording) <= _MOST_FIGURES or any(row[::2] != wording for row in rows):
        return
    is_range = _RANGE.fullmatch(member.values[0]) is not None
    literals: list[list[x.Expression]] = [[x.Constant(text)] for text in wording]
    options = literals[:1]
    for at, before in enumerate(wording[:-1]):
        name = ("from", "to", "total")[at] if is_range else letters(before)
        explained = member.explain(member.holding((row[2 * at + 1] for row in rows), name))
        options += [explained[:2], literals[at + 1]]
    for parts in list(product(*options))[:4]:
        text = x.Composed(tuple(part for part in parts if part != x.Constant("")), needs_all=False)
        if is_range and all(cell.facts.listed for cell in member.cells):
            # HTTP writes a range without positions as `*/total`.
            empty = replace(text, parts=(x.Constant(f"{wording[0]}*/"), text.parts[-1]))
            yield Proposal(NAMED, x.when(_EMPTY, x.guessed(empty), text))
        else:
            yield Proposal(NAMED if is_range else PLAIN, text)


def base_of(member: MemberValues) -> x.Expression | None:
    """The part of a link before its query."""
    found = [*templates(member)]
    if found:
        return found[0].expression
    return None if member.varies or member.values[0] is ABSENT else x.Constant(member.values[0])
