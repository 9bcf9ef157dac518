"""One field of every entity in a collection, indexed. Entities are known by their position."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain, count, repeat, takewhile
from operator import is_not, lt
from typing import Any, Literal, TypeAlias, TypeVar

from stateview.values.exact import ABSENT, Absent, Json, LongNumber, as_text
from stateview.values.scalars import COLLATIONS, FOLDINGS, Number, to_instant, to_number

Held = TypeVar("Held")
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
        self._flat = self._types.isdisjoint((list, dict, bool))
        self._texts: dict[str, dict[str, list[int]]] = {}
        self._words: dict[str, str] = {}
        self._ranks: dict[str | None, list[int]] = {}

    @cached_property
    def values(self) -> Collection[Json]:
        """The distinct scalars, as they first appear. They cost far less to find than their holders."""
        return _present(dict.fromkeys(self.cells)) if self._flat else self.holders

    @cached_property
    def holders(self) -> dict[Json, list[int]]:
        """By scalar. Booleans are filed as text, because Python takes True for 1."""
        holders: dict[Json, list[int]] = defaultdict(list)
        if self._flat:
            for row, cell in enumerate(self.cells):
                holders[cell].append(row)
        else:
            for row, cell in enumerate(self.cells):
                for value in _scalars(cell):
                    holders[value].append(row)
        return _present(dict(holders))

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
        if not self.values:
            return "nothing"
        if self._types - _NOTHING == {bool}:
            return "boolean"
        if self._types - _NOTHING <= _NUMBERS or None not in map(to_number, self.values):
            return "number"
        return "instant" if len(self._instants) == len(self.values) else "text"

    @property
    def strings(self) -> bool:
        """Its numbers or instants, if it has any, are written as strings."""
        return str in self._types

    @cached_property
    def ascii(self) -> bool:
        return all(map(str.isascii, self._spellings))

    def texts(self, folding: str) -> dict[str, list[int]]:
        """The holders of each value, spelled as a URL would and folded."""
        if folding not in self._texts:
            index: dict[str, list[int]] = {}
            for text, rows in zip(map(FOLDINGS[folding], self._spellings), self.holders.values(), strict=True):
                index[text] = index[text] + rows if text in index else rows
            self._texts[folding] = index
        return self._texts[folding]

    def containing(self, part: str, folding: str) -> Collection[str]:
        """The folded texts that hold the folded part. The distinct words rule most fields out without a scan."""
        if folding not in self._words:
            self._words[folding] = FOLDINGS[folding](" ".join(set(" ".join(self._spellings).split(" "))))
        if not all(piece in self._words[folding] for piece in part.split(" ")):
            return ()
        return [text for text in self.texts(folding) if part in text]

    def measure(self, value: Json) -> Number | str | None:
        """A value on this column's scale; None if it has no place there."""
        if self.kind == "number":
            return to_number(value)
        return to_instant(value) if self.kind == "instant" else as_text(value)

    @cached_property
    def scale(self) -> tuple[list[Any], list[list[int]]]:
        """The measures in rising order, and beside them their holders."""
        measures, holders = self._measures(), list(self.holders.values())
        rising = sorted(range(len(measures)), key=measures.__getitem__)
        return [measures[index] for index in rising], [holders[index] for index in rising]

    def ranks(self, collation: str | None) -> list[int]:
        """By position, a number that rises with the value; 0 for a null. Without a collation, by `scale`."""
        if collation not in self._ranks:
            self._ranks[collation] = self._ranks_by(collation)
        return self._ranks[collation]

    def plainest(self, collation: str) -> str:
        """`binary` where the collation orders these texts in the same way, so that the two share their results."""
        return "binary" if self.ranks(collation) is self.ranks("binary") else collation

    def _ranks_by(self, collation: str | None) -> list[int]:
        if collation is None:
            return self._ranked(self.values, self._measures())
        spellings, values = self._by_code_point
        keys = list(map(COLLATIONS[collation], spellings))
        if collation != "binary" and all(map(lt, keys, keys[1:])):
            return self.ranks("binary")
        return self._ranked(values, keys)

    def _ranked(self, values: Iterable[Json], keys: list[Any]) -> list[int]:
        by_key = dict(zip(dict.fromkeys(sorted(keys)), count(1)))
        by_value = dict(zip(values, map(by_key.__getitem__, keys), strict=True))
        if self._flat:
            return list(map(by_value.get, self.cells, repeat(0)))
        held = (filter(None, map(by_value.get, _scalars(cell))) for cell in self.cells)
        return [min(ranks, default=0) for ranks in held]

    @cached_property
    def _by_code_point(self) -> tuple[list[str], list[Json]]:
        """The spellings in order, and their values. Any collation finds them nearly sorted."""
        spellings = sorted(self._spellings)
        return spellings, spellings if self._spellings is self.values else sorted(self.values, key=as_text)

    @cached_property
    def _spellings(self) -> Collection[str]:
        return self.values if self._types - _NOTHING == {str} else list(map(as_text, self.values))

    @cached_property
    def _instants(self) -> list[float | None]:
        """Of the values, as far as each is one."""
        return list(takewhile(partial(is_not, None), map(to_instant, self.values)))

    def _measures(self) -> list[Any]:
        if self._types - _NOTHING <= {int, float}:
            return list(self.values)
        return self._instants if self.kind == "instant" else list(map(self.measure, self.values))


def united(holders: Iterable[Iterable[int]]) -> Rows:
    return frozenset(chain.from_iterable(holders))


def _present(by_value: dict[Json, Held]) -> dict[Json, Held]:
    by_value.pop(None, None)
    by_value.pop(ABSENT, None)
    return by_value


def _scalars(cell: Json) -> Iterable[Json]:
    if type(cell) is list:
        return chain.from_iterable(map(_scalars, cell))
    return () if type(cell) is dict else (as_text(cell) if type(cell) is bool else cell,)


def _is_null(cell: Json) -> bool:
    return cell is None or cell is ABSENT or (type(cell) is list and all(map(_is_null, cell)))
