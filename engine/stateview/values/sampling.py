"""Samples that are the same on every run."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

Item = TypeVar("Item")


def spread(items: Sequence[Item], most: int, *, dense_start: bool = False) -> list[Item]:
    """At most `most` of the items, evenly spaced and in their order.

    With `dense_start`, half of the sample is the first items, so that samples of lists that start alike overlap.
    """
    leading = most // 2 if dense_start else 0
    step = max(ceil((len(items) - leading) / (most - leading)), 1)
    return [*items[:leading], *items[leading::step]]
