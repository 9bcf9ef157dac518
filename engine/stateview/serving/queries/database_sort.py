"""Where PostgreSQL leaves rows that a sort cannot tell apart.

It promises no order for them, yet the order is repeatable: it follows from the algorithm and the order of the scan.
That is Bentley and McIlroy's quicksort, or a bounded heap when a limit keeps less than half of the rows.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import Final, TypeAlias

Levels: TypeAlias = Mapping[int, tuple[int, ...]]

_SMALL: Final = 7
_LARGE: Final = 40


def database_sort(scanned: list[int], level: Levels, bound: int | None) -> list[int]:
    """With a small bound, only that many rows."""
    if bound is not None and len(scanned) > 2 * bound:
        return _top(scanned, level, bound)
    rows, pending = list(scanned), [(0, len(scanned))]
    while pending:
        start, end = pending.pop()
        if end - start < _SMALL:
            rows[start:end] = sorted(rows[start:end], key=level.__getitem__)
        elif any(level[one] > level[other] for one, other in pairwise(rows[start:end])):
            lower, higher = _partition(rows, level, start, end)
            pending += [(start, start + lower), (end - higher, end)]
    return rows


def _pivot(rows: list[int], level: Levels, start: int, end: int) -> int:
    def median(a: int, b: int, c: int) -> int:
        x, y, z = level[rows[a]], level[rows[b]], level[rows[c]]
        if x < y:
            return b if y < z else c if x < z else a
        return b if y > z else a if x < z else c

    size = end - start
    first, middle, last = start, start + size // 2, end - 1
    if size > _LARGE:
        step = size // 8
        first = median(first, first + step, first + 2 * step)
        middle = median(middle - step, middle, middle + step)
        last = median(last - 2 * step, last - step, last)
    return median(first, middle, last) if size > _SMALL else middle


def _partition(rows: list[int], level: Levels, start: int, end: int) -> tuple[int, int]:
    """Rows level with the pivot gather at both ends, then move to the middle. Gives how many lie on either side."""

    def swap(one: int, other: int, count: int = 1) -> None:
        rows[one : one + count], rows[other : other + count] = rows[other : other + count], rows[one : one + count]

    swap(start, _pivot(rows, level, start, end))
    pivot = level[rows[start]]
    left_end = low = start + 1
    right_end = high = end - 1
    while True:
        while low <= high and level[rows[low]] <= pivot:
            if level[rows[low]] == pivot:
                swap(left_end, low)
                left_end += 1
            low += 1
        while low <= high and level[rows[high]] >= pivot:
            if level[rows[high]] == pivot:
                swap(high, right_end)
                right_end -= 1
            high -= 1
        if low > high:
            break
        swap(low, high)
        low, high = low + 1, high - 1
    count = min(left_end - start, low - left_end)
    swap(start, low - count, count)
    count = min(right_end - high, end - right_end - 1)
    swap(low, end - count, count)
    return low - left_end, right_end - high


def _top(scanned: list[int], level: Levels, bound: int) -> list[int]:
    """The first rows, kept in a heap whose root is the last of them."""
    heap: list[int] = []
    for row in scanned[:bound]:
        place = len(heap)
        heap.append(row)
        while place and level[row] > level[heap[parent := (place - 1) // 2]]:
            heap[place], place = heap[parent], parent
        heap[place] = row
    for row in scanned[bound:]:
        if level[row] < level[heap[0]]:
            _replace_root(heap, level, row)
    falling = []
    while heap:
        falling.append(heap[0])
        last = heap.pop()
        if heap:
            _replace_root(heap, level, last)
    return falling[::-1]


def _replace_root(heap: list[int], level: Levels, row: int) -> None:
    place = 0
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and level[heap[child]] < level[heap[child + 1]]:
            child += 1
        if level[row] >= level[heap[child]]:
            break
        heap[place], place = heap[child], child
    heap[place] = row
