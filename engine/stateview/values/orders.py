"""One order from many partial ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from itertools import pairwise
from typing import TypeVar

Name = TypeVar("Name", str, tuple[str, ...])


def common_order(orders: Iterable[Sequence[Name]]) -> tuple[Name, ...]:
    """The one that agrees with all, and is alphabetical wherever they leave a choice. Empty if they disagree."""
    graph: TopologicalSorter[Name] = TopologicalSorter()
    for order in orders:
        for earlier, later in pairwise(dict.fromkeys(order)):
            graph.add(later, earlier)
    try:
        graph.prepare()
    except CycleError:
        return ()
    found: list[Name] = []
    ready: list[Name] = []
    while graph.is_active():
        for name in graph.get_ready():
            heappush(ready, name)
        found.append(heappop(ready))
        graph.done(found[-1])
    return tuple(found)
