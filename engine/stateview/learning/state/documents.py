"""Bounds the reads that show no entities by the changes that they show."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from stateview.learning.state.bounds import Bound
from stateview.learning.state.changes import change_cut, changed_fields
from stateview.learning.state.chronology import Writes
from stateview.learning.structure import Reading
from stateview.manifest.words import format_of
from stateview.values.clocks import read_clock
from stateview.values.equality import same
from stateview.values.pointers import Pointer


def bound_by_change(bound: Bound, readings: Sequence[Reading], writes: Writes) -> Bound:
    """`/stats` that counts one more after a write ends there. A new clock or request id ends nothing."""
    last: dict[Hashable, Reading] = {}
    moving: set[Pointer] = set()
    crossings = []
    for reading in bound.split(readings)[0] if writes.all and len(readings) > 1 else ():
        earlier = last.get(line := reading.match.line, reading)
        last[line] = reading
        changed = list(_changed_members(earlier, reading))
        if changed and (cut := change_cut(earlier, reading, writes, None)):
            crossings.append((cut, changed))
        else:
            moving.update(changed)
    return bound.tightened(cut for cut, changed in crossings if not moving.issuperset(changed))


def _changed_members(earlier: Reading, later: Reading) -> Iterator[Pointer]:
    old, new = earlier.record.response.value, later.record.response.value
    for pointer, _, value in () if same(old, new) else changed_fields({"": old}, {"": new}):
        if not read_clock(value) and not (type(value) is str and format_of(value) in ("uuid", "hash")):
            yield pointer
