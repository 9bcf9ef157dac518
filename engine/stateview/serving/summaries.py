"""Facts about all the entities of a collection. A write brings them up to date, so that the next need not walk it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Final, NamedTuple, TypeVar

from stateview.model.state import Collection, Entity

Total = TypeVar("Total")
_SLOT: Final = "summaries"


class _Summary(NamedTuple):
    of: Callable[[Iterable[Entity]], Any]
    join: Callable[[Any, Any], Any]
    total: Any


def summary(
    collection: Collection,
    name: Hashable,
    of: Callable[[Iterable[Entity]], Total],
    join: Callable[[Total, Total], Total],
) -> Total:
    """`of` sums up some listed entities, in any order, and `join` makes one total of two without changing them."""
    known = collection.cache.setdefault(_SLOT, {})
    if name not in known:
        known[name] = _Summary(of, join, of(collection.entities.values()))
    total: Total = known[name].total
    return total


def carry_summaries(old: Collection, new: Collection, before: Entity | None, after: Entity) -> None:
    """`new` lists `after`, in the place of `before` if there is one. A summary that this may lower is left behind."""
    known: list[tuple[Hashable, _Summary]] = list(old.cache.get(_SLOT, {}).items())
    if before is None:
        carried = {name: one._replace(total=one.join(one.total, one.of([after]))) for name, one in known}
    else:
        carried = {name: one for name, one in known if one.of([before]) == one.of([after])}
    new.cache[_SLOT] = carried
