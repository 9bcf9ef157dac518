"""Proposals for objects and arrays that one expression gives whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal

from stateview.learning.responses.member_values import NAMED, MemberValues, Proposal
from stateview.model import expressions as x
from stateview.values.pointers import leaves

_ORDERS: Final[tuple[Literal["mention", "relation", "text", "number"], ...]] = ("mention", "relation", "number", "text")


def side_loads(column: MemberValues) -> Iterator[Proposal]:
    """`included`: the related entities, each once, in one of the usual orders."""
    if column.kinds == {list} and any(cell.facts.related for cell in column.cells):
        yield from column.fitting(NAMED, *map(x.SideLoaded, _ORDERS))


def tallies(column: MemberValues) -> Iterator[Proposal]:
    """A facet: `{"poetry": 6, "travel": 9}` counts the matches by a field."""
    cell = next((cell for cell in column.cells if cell.value and cell.facts.matches), None)
    if cell and column.kinds == {dict} and all(type(count) is int for count in cell.value.values()):
        for pointer, value in sorted(leaves(cell.facts.matches[0].fields)):
            if type(value) is not str or value in cell.value:
                yield from column.fitting(NAMED, x.Aggregate("tally", pointer))


def listed_values(column: MemberValues) -> Iterator[Proposal]:
    """`ids: [4, 7]` beside the entities that have them."""
    cell = next((cell for cell in column.cells if cell.value and cell.facts.entities), None)
    if cell and column.kinds == {list} and len(cell.value) == cell.facts.listed:
        pointers = sorted(one for one, value in leaves(cell.facts.entities[0].fields) if value == cell.value[0])
        yield from column.fitting(NAMED, *(x.Aggregate("each", pointer) for pointer in pointers))
