"""A collection as rows and columns, with the indexes and results that are cached on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import repeat
from typing import Any, Final, TypeVar, overload

from stateview.model.query_tree import POSITION, Field, Join, Pick
from stateview.model.state import Collection, Entity, State
from stateview.model.types import EntityType
from stateview.serving.queries.columns import Column, Rows
from stateview.values.exact import ABSENT, Json, JsonObject, as_text
from stateview.values.pointers import resolve, split

Result = TypeVar("Result")

_SLOT: Final = "query table"
_CACHED_ROWS: Final = 400_000
_CACHED_WHOLES: Final = 64
_ROWS_PER_ENTRY: Final = 100
_CACHED_COLUMNS: Final = 1024


class _Results(dict[Hashable, Any]):
    """Bounded by the rows that they hold. It is emptied when full, which needs no lock."""

    def __init__(self, room: int) -> None:
        self._room = self._left = room

    def keep(self, key: Hashable, result: object) -> None:
        if self._left < 0:
            self.clear()
            self._left = self._room
        self._left -= _ROWS_PER_ENTRY + (len(result) if isinstance(result, list | frozenset) else 0)
        self[key] = result


class Table:
    def __init__(
        self, objects: Sequence[JsonObject], type_id: str, types: Mapping[str, EntityType], state: State
    ) -> None:
        self.objects = objects
        self.type_id = type_id
        self.types = types
        self.state = state
        self.entities: Sequence[Entity] = ()
        self.rows: Rows = _all_rows(len(objects))
        self.kept: dict[Hashable, Any] = {}
        """For what is worked out once and stays few."""
        self._columns: dict[Field, Column] = {}
        self._results = _Results(max(_CACHED_ROWS, _CACHED_WHOLES * len(objects)))
        self._joined: dict[str, list[Collection]] = {}

    @classmethod
    def of(cls, collection: Collection, types: Mapping[str, EntityType], state: State) -> Table:
        """Shares its caches with earlier calls, unless a collection that they joined has changed since."""
        table: Table | None = collection.cache.get(_SLOT)
        if table is not None and table.state is state and table.types is types:
            return table
        if table is not None and table.types is types and table._joins_hold(state):
            table = copy(table)
            table.state = state
        else:
            entities = list(collection.entities.values())
            table = cls([entity.fields for entity in entities], collection.type_id, types, state)
            table.entities = entities
        collection.cache[_SLOT] = table
        return table

    def showing(self, objects: Sequence[JsonObject]) -> Table:
        """A table of other objects of the same type."""
        table = Table(objects, self.type_id, self.types, self.state)
        table.kept, table._joined = self.kept, self._joined
        return table

    @property
    def identity(self) -> Field:
        known = self.types.get(self.type_id)
        return split(known.key[-1]) if known and known.key else POSITION

    def column(self, field: Field) -> Column:
        column = self._columns.get(field)
        if column is None:
            if len(self._columns) >= _CACHED_COLUMNS:
                self._columns.clear()
            column = self._columns[field] = Column(self._cells(field))
        return column

    def cached(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        result: Result | None = self._results.get(key)
        if result is None:
            result = compute()
            self._results.keep(key, result)
        return result

    def _cells(self, field: Field) -> Sequence[Json]:
        if field == POSITION:
            return range(len(self.objects))
        step = field[-1]
        if len(field) == 1 and isinstance(step, str):
            return list(map(dict.get, self.objects, repeat(step), repeat(ABSENT)))
        cells = self.column(field[:-1]).cells if field[:-1] else self.objects
        if isinstance(step, str):
            return [cell.get(step, ABSENT) if type(cell) is dict else self._follow(cell, step) for cell in cells]
        return [self._follow(cell, step) for cell in cells]

    def _follow(self, cell: Json, step: str | Pick | Join) -> Json:
        if isinstance(step, Pick):
            pairs = cell if type(cell) is list else ()
            return next((pair for pair in pairs if type(pair) is dict and pair.get(step.member) == step.key), ABSENT)
        if type(cell) is list:
            return [self._follow(item, step) for item in cell]
        if cell is None or cell is ABSENT:
            return cell
        if isinstance(step, Join):
            return self._targets(step).get(as_text(cell), ABSENT)
        return cell.get(step, ABSENT) if type(cell) is dict else ABSENT

    def _targets(self, join: Join) -> Mapping[str, JsonObject]:
        if join not in self.kept:
            parts = self._joined[join.type_id] = self.state.collections_of(join.type_id)
            objects = (entity.fields for part in parts for entity in part.entities.values())
            self.kept[join] = {as_text(key): it for it in objects if (key := resolve(it, join.target)) is not ABSENT}
        targets: Mapping[str, JsonObject] = self.kept[join]
        return targets

    def _joins_hold(self, state: State) -> bool:
        return all(
            list(map(id, parts)) == list(map(id, state.collections_of(type_id)))
            for type_id, parts in list(self._joined.items())
        )


@lru_cache(maxsize=32)
def _all_rows(count: int) -> Rows:
    """Shared, because each write makes a new table of nearly the same size."""
    return frozenset(range(count))


class Picked(Sequence[Entity]):
    """The entities at some positions, looked up only when asked for. A set of positions reads in state order."""

    def __init__(self, entities: Sequence[Entity], rows: Sequence[int] | Rows) -> None:
        self._entities = entities
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Entity: ...

    @overload
    def __getitem__(self, index: slice) -> list[Entity]: ...

    def __getitem__(self, index: int | slice) -> Entity | list[Entity]:
        if isinstance(self._rows, frozenset):
            self._rows = sorted(self._rows)
        if isinstance(index, slice):
            return [self._entities[row] for row in self._rows[index]]
        return self._entities[self._rows[index]]

    def __iter__(self) -> Any:
        return iter(self[:])
