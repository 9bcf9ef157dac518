"""Values that have the shape of recorded ones, and say nothing."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from stateview.values.clocks import read_clock, spell
from stateview.values.equality import same
from stateview.values.exact import Json, is_number


def blank_like(values: Sequence[Json]) -> Json:
    """Null where one of them is, else an empty text or array, 0, false or the epoch. Objects keep their members."""
    first = values[0]
    if any(value is None for value in values):
        return None
    if len(values) > 1 and all(same(value, first) for value in values):
        return first
    if type(first) is dict:
        objects = [value for value in values if type(value) is dict]
        return {
            name: blank_like([one[name] for one in objects]) for name in first if all(name in one for one in objects)
        }
    if type(first) is str:
        return spell(Decimal(0), clock.spelling) if (clock := read_clock(first)) else ""
    return 0 if is_number(first) else [] if type(first) is list else False
