"""One field of every entity in a collection, indexed. Entities are known by their position."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, Literal, TypeAlias

from stateview.serving.queries.scalars import COLLATIONS, FOLDINGS, Number, to_instant, to_number
from stateview.values.exact import ABSENT, Absent, Json, LongNumber, as_text

Rows: TypeAlias = frozenset[int]
Kind: TypeAlias = Literal["number", "instant", "boolean", "text", "nothing"]

_NOTHING = {type(None), Absent}
_NUMBERS = {int, float, LongNumber}


class Column:
    """Works on distinct values, so a field with few of them is cheap however many entities there are."""

    def __init__(self, cells: Sequence[Json]) -> None:
        self.cells = cells
        self._types = set(map(type, cells))
        self.many = list in self._types
        """Some entity holds an array here."""
        self._texts: dict[str, dict[str, list[int]]] = {}
        self._ranks: dict[str | None, list[int]] = {}

    @cached_property
    def holders(self) -> dict[Json, list[int]]:
        """By scalar. Booleans are filed as text, because Python takes True for 1."""
        holders: dict[Json, list[int]] = defaultdict(list)
        if self._types & {list, dict, bool}:
            for row, cell in enumerate(self.cells):
                for value in _scalars(cell):
                    holders[value].append(row)
        else:
            for row, cell in enumerate(self.cells):
                holders[cell].append(row)
        return {value: rows for value, rows in holders.items() if value is not None and value is not ABSENT}

    @cached_property
    def nulls(self) -> Rows:
        """Null, absent or an empty array."""
        if not self.many and not self._types & _NOTHING:
            return frozenset()
        return frozenset(row for row, cell in enumerate(self.cells) if _is_null(cell))

    @cached_property
    def absent(self) -> Rows:
        return frozenset(row for row in self.nulls if self.cells[row] is ABSENT)

    @cached_property
    def kind(self) -> Kind:
        if not self.holders:
            return "nothing"
        if self._types - _NOTHING == {bool}:
            return "boolean"
        if self._types - _NOTHING <= _NUMBERS or all(to_number(value) is not None for value in self.holders):
            return "number"
        return "instant" if all(to_instant(value) is not None for value in self.holders) else "text"

    @property
    def strings(self) -> bool:
        """Its numbers or instants, if it has any, are written as strings."""
        return str in self._types

    @cached_property
    def ascii(self) -> bool:
        return all(map(str.isascii, self.texts("exact")))

    def texts(self, folding: str) -> dict[str, list[int]]:
        """The holders of each value, spelled as a URL would and folded."""
        if folding not in self._texts:
            fold = FOLDINGS[folding]
            index: dict[str, list[int]] = {}
            for value, rows in self.holders.items():
                text = fold(as_text(value))
                index[text] = index[text] + rows if text in index else rows
            self._texts[folding] = index
        return self._texts[folding]

    def measure(self, value: Json) -> Number | str | None:
        """A value on this column's scale; None if it has no place there."""
        if self.kind == "number":
            return to_number(value)
        return to_instant(value) if self.kind == "instant" else as_text(value)

    @cached_property
    def scale(self) -> tuple[list[Any], list[list[int]]]:
        """The measures in rising order, and beside them their holders."""
        measures: list[Any] = list(map(self.measure, self.holders))
        holders = list(self.holders.values())
        rising = sorted(range(len(measures)), key=measures.__getitem__)
        return [measures[index] for index in rising], [holders[index] for index in rising]

    def ranks(self, collation: str | None) -> list[int]:
        """By position, a number that rises with the value; 0 for a null. Without a collation, by `scale`."""
        if collation not in self._ranks:
            ranks, rank, previous = [0] * len(self.cells), 0, None
            for key, rows in self._collated(collation) if collation else zip(*self.scale, strict=True):
                if key != previous:
                    rank, previous = rank + 1, key
                for row in rows:
                    ranks[row] = ranks[row] or rank
            self._ranks[collation] = ranks
        return self._ranks[collation]

    def _collated(self, collation: str) -> Iterable[tuple[Any, list[int]]]:
        texts = self.texts("exact")
        return sorted(zip(map(COLLATIONS[collation], texts), texts.values(), strict=True), key=lambda pair: pair[0])


def united(holders: Iterable[Iterable[int]]) -> Rows:
    return frozenset(chain.from_iterable(holders))


def _scalars(cell: Json) -> Iterable[Json]:
    if type(cell) is list:
        return chain.from_iterable(map(_scalars, cell))
    return () if type(cell) is dict else (as_text(cell) if type(cell) is bool else cell,)


def _is_null(cell: Json) -> bool:
    return cell is None or cell is ABSENT or (type(cell) is list and all(map(_is_null, cell)))
