"""The values of one member across recordings: what an expression has to explain."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Final, NamedTuple

from stateview.learning.responses.conditions import Conditions
from stateview.learning.responses.examples import computed
from stateview.model.expressions import Expression
from stateview.serving.expressions.facts import Facts
from stateview.values.equality import same
from stateview.values.exact import Json

# Ranks. Only the best rank that fits is kept, and its other members are the rivals.
EVIDENT: Final = -1
NAMED: Final = 0
PLAIN: Final = 1
RARE: Final = 2


class Cell(NamedTuple):
    bit: int
    """The observation's bit in the masks of `Conditions`."""
    facts: Facts
    value: Json


class Proposal(NamedTuple):
    rank: int
    expression: Expression


@dataclass(frozen=True)
class MemberValues:
    names: tuple[str, ...]
    """The letters of the member's name, in the ways that it can be read."""
    cells: Sequence[Cell]
    conditions: Conditions
    explain: Callable[[MemberValues], list[Expression]]
    """The search, for the parts of a value."""
    failure: bool = False
    """The responses are errors, which tend to repeat what was asked."""
    opaque: bool = False
    """It is a header whose token a client only sends back, so that any token that works will do."""
    parameter_order: tuple[str, ...] = ()
    """That of the application's links, where it has one of its own."""

    @cached_property
    def values(self) -> list[Json]:
        return [cell.value for cell in self.cells]

    @cached_property
    def varies(self) -> bool:
        return not all(same(value, self.values[0]) for value in self.values)

    @cached_property
    def kinds(self) -> frozenset[type]:
        return frozenset(map(type, self.values))

    @cached_property
    def _cheapest_first(self) -> list[Cell]:
        """One cell refutes most expressions, and a figure costs as much as there are matches."""
        return sorted(self.cells, key=lambda cell: len(cell.facts.matches) or inf)

    @property
    def mask(self) -> int:
        return sum(cell.bit for cell in self.cells)

    def suggests(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in self.names if name)

    def where(self, mask: int) -> MemberValues:
        return replace(self, cells=[cell for cell in self.cells if cell.bit & mask])

    def mask_of(self, value: Json) -> int:
        return sum(cell.bit for cell in self.cells if same(cell.value, value))

    def holding(self, values: Iterable[Json], *names: str) -> MemberValues:
        """A member of parts of these values, under their own names."""
        cells = [Cell(cell.bit, cell.facts, value) for cell, value in zip(self.cells, values, strict=True)]
        return replace(self, names=names, cells=cells)

    def fits(self, expression: Expression) -> bool:
        return all(same(computed(expression, cell.facts), cell.value) for cell in self._cheapest_first)

    def fitting(self, rank: int, *expressions: Expression) -> Iterator[Proposal]:
        return (Proposal(rank, expression) for expression in expressions if self.fits(expression))
