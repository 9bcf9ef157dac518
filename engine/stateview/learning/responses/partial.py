"""An expression that fits most recordings is a better answer than the nearest recording, though a doubtful one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Final

from stateview.learning.responses.columns import Column
from stateview.learning.responses.observations import computed
from stateview.model import expressions as x
from stateview.serving.queries.vocabulary import hints_at_paging
from stateview.values.equality import same

_MOST_TRIALS: Final = 6
_FEWEST_CELLS: Final = 3


def in_part(column: Column) -> list[x.Expression]:
    """Where a condition tells the misfits apart, only the calls that meet it are in doubt."""
    found = [(_fitted(column, one), one) for mask in _parts(column) for one in column.explain(column.where(mask))[:1]]
    mask, expression = max(found, key=lambda pair: pair[0].bit_count(), default=(0, x.Recorded()))
    if 2 * mask.bit_count() <= len(column.cells) or isinstance(expression, x.Recorded):
        return []
    odd = column.mask ^ mask
    covering = [one for one in column.conditions.singles(column.names) if one.mask & odd == odd]
    narrowest = min(covering, key=lambda one: (one.mask & mask).bit_count(), default=None)
    if (
        narrowest is None
        or narrowest.condition.atoms[0].negated
        or 2 * (narrowest.mask & mask).bit_count() > mask.bit_count()
    ):
        return [x.Guess(expression)]
    return [x.Choice(narrowest.condition, x.Guess(expression), expression)]


def _fitted(column: Column, expression: x.Expression) -> int:
    return sum(cell.bit for cell in column.cells if same(computed(expression, cell.facts), cell.value))


def _parts(column: Column) -> Iterator[int]:
    """The calls that only page, the unsorted ones, and those without each of the rarer parameters."""
    names = sorted({name for cell in column.cells for name in cell.facts.arguments})
    paging = sum(cell.bit for cell in column.cells if all(map(hints_at_paging, cell.facts.arguments)))
    unsorted = sum(cell.bit for cell in column.cells if not cell.facts.gives("sort"))
    halves = [sum(cell.bit for cell in part) for part in (column.cells[::2], column.cells[1::2])]
    without = [sum(cell.bit for cell in column.cells if name not in cell.facts.arguments) for name in names]
    masks = dict.fromkeys((unsorted, paging, *halves, *sorted(without, key=int.bit_count)))
    return islice((mask for mask in masks if _FEWEST_CELLS <= mask.bit_count() < len(column.cells)), _MOST_TRIALS)
