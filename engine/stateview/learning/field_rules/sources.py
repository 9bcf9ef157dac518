"""The values that a field may follow from, indexed so that a field does not look at each of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from stateview.learning.field_rules.name_hints import name_keys, stem
from stateview.model.expressions import Read
from stateview.values.pointers import Pointer

Cell = TypeVar("Cell")


class Sources:
    """They are only ever added to, and each is known by its position. What is worked out about one is kept."""

    def __init__(self, reads: Iterable[Read] = ()) -> None:
        self.reads = list(reads)
        self._columns: dict[Hashable, list[Any]] = {}
        self._indexes: dict[Hashable, tuple[int, dict[Hashable, list[int]]]] = {}

    def column(self, name: Hashable, cell_at: Callable[[int], Cell]) -> Sequence[Cell]:
        """A cell for each source. The name must tell all that the cells depend on."""
        cells = self._columns.setdefault(name, [])
        if len(cells) < len(self.reads):
            cells += map(cell_at, range(len(cells), len(self.reads)))
        return cells

    def having(self, name: Hashable, keys_at: Callable[[int], Iterable[Hashable]], key: Hashable) -> Sequence[int]:
        """The positions of the sources that have the key among their own."""
        indexed, index = self._indexes.get(name) or (0, {})
        if indexed < len(self.reads):
            for position in range(indexed, len(self.reads)):
                for own in keys_at(position):
                    index.setdefault(own, []).append(position)
            self._indexes[name] = len(self.reads), index
        return index.get(key, ())

    def named_like(self, field: Pointer, *, wholly: bool = False) -> set[int]:
        """At least those that have some `likeness` to the field, or `wholly`, more than a partial one."""

        def keys_at(position: int) -> Iterable[Hashable]:
            return name_keys(self.reads[position].pointer)

        keys = ["".join(stem(field))] if wholly else name_keys(field)
        return {position for key in keys for position in self.having("names", keys_at, key)}
