"""What changed between a type's initial reads: by itself, or across a write."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from stateview.basis.profile import Profile
from stateview.learning.state.bounds import Bound, Cut
from stateview.learning.state.chronology import Writes
from stateview.learning.structure import Reading
from stateview.manifest.words import format_of
from stateview.serving.queries.vocabulary import is_random
from stateview.values.clocks import read_clock
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, dotted, join, within


class ChangeAcrossWrite(NamedTuple):
    """A change with a write between its two reads."""

    cut: Cut
    field: Pointer | None
    """None for a change of membership."""
    views: frozenset[str] = frozenset()
    """The two tools, when the reads are of different ones."""


@dataclass(slots=True)
class Changes:
    volatile: dict[Pointer, tuple[int, int]] = field(default_factory=dict)
    """By field, two reads that show it changing with no write between."""
    across_writes: list[ChangeAcrossWrite] = field(default_factory=list)
    differing_views: set[tuple[frozenset[str], Pointer | None]] = field(default_factory=set)
    """Two tools, and a field that they show differently with no write between."""


def find_changes(
    lines: Mapping[Hashable, Sequence[Reading]],
    readings: Sequence[Reading],
    writes: Writes,
    marked_volatile: Sequence[Pointer],
    profile: Profile,
) -> Changes:
    """`lines` holds the repeats of each request line, and `readings` all of them in order of time.

    By default a write is not blamed for a volatile field, a random list, or one instant in two spellings.
    """
    changes, forgiving = Changes(), profile.goes_by_values
    for repeats in lines.values():
        for earlier, later in pairwise(repeats):
            if not same(list(earlier.objects), list(later.objects)):
                _compare_repeat(earlier, later, writes, changes, forgiving)
    if readings and (writes.between(readings[0].record, readings[-1].record) or readings[-1].record.recording):
        _compare_lines(readings, writes, changes, forgiving)
    moving = (*changes.volatile, *marked_volatile) if forgiving else marked_volatile
    changes.across_writes = [
        change
        for change in changes.across_writes
        if (change.views, change.field) not in changes.differing_views
        and not (change.field and any(within(change.field, own) for own in moving))
    ]
    return changes


def changed_fields(old: JsonObject, new: JsonObject, pointer: Pointer = "") -> Iterator[tuple[Pointer, Json, Json]]:
    """Each member that differs, with both values; ABSENT where one side lacks it."""
    differing = [name for name in old.keys() | new.keys() if not same(old.get(name, ABSENT), new.get(name, ABSENT))]
    for name in sorted(differing):
        one, other = old.get(name, ABSENT), new.get(name, ABSENT)
        if type(one) is dict and type(other) is dict:
            yield from changed_fields(one, other, join(pointer, name))
        else:
            yield join(pointer, name), one, other


def change_cut(earlier: Reading, later: Reading, writes: Writes, changed: Pointer | None) -> Cut | None:
    """At the earliest write between two reads that differ."""
    write = writes.between(earlier.record, later.record)
    first, second = earlier.record.ordinal, later.record.ordinal
    because = (
        f"lies between #{first} and #{second}, where {f'`{dotted(changed)}`' if changed else 'the answer'} changed"
    )
    return Cut(write, "changed-across-write", because, (first, second)) if write else None


def _across_a_write(
    earlier: Reading, later: Reading, writes: Writes, changed: Pointer | None
) -> ChangeAcrossWrite | None:
    cut = change_cut(earlier, later, writes, changed)
    tools = frozenset((earlier.match.tool.name, later.match.tool.name))
    return ChangeAcrossWrite(cut, changed, tools if len(tools) > 1 else frozenset()) if cut else None


def _compare_repeat(earlier: Reading, later: Reading, writes: Writes, changes: Changes, forgiving: bool) -> None:
    old = dict(earlier.identified())
    shuffled = forgiving and any(is_random(name) for name, _ in later.match.call.query)
    if old.keys() != set(later.ids) and not shuffled and (change := _across_a_write(earlier, later, writes, None)):
        changes.across_writes.append(change)
    for entity_id, new in later.identified():
        if not entity_id or entity_id not in old:
            continue
        for changed, one, other in changed_fields(old[entity_id], new):
            if change := _across_a_write(earlier, later, writes, changed):
                changes.across_writes.append(change)
            elif one is not ABSENT and other is not ABSENT:
                changes.volatile.setdefault(changed, (earlier.record.ordinal, later.record.ordinal))


def _compare_lines(readings: Sequence[Reading], writes: Writes, changes: Changes, forgiving: bool) -> None:
    """Each entity against its last showing by each tool. Another line may omit members, so only values count."""
    last_shown: dict[tuple[str | None, str], dict[str, tuple[JsonObject, Reading]]] = {}
    for reading in readings:
        own_tool = reading.match.tool.name
        for entity_id, new in reading.identified():
            if not entity_id:
                continue
            by_tool = last_shown.setdefault((reading.collection, entity_id), {})
            for tool, (old, earlier) in by_tool.items():
                for changed in _changed_values(old, new, forgiving):
                    if change := _across_a_write(earlier, reading, writes, changed):
                        changes.across_writes.append(change)
                    elif tool != own_tool:
                        changes.differing_views.add((frozenset((tool, own_tool)), changed))
            by_tool[own_tool] = new, reading


def _changed_values(old: JsonObject, new: JsonObject, forgiving: bool) -> Iterator[Pointer]:
    if same(old, new):
        return
    shared = old.keys() & new.keys()
    old, new = ({name: side[name] for name in shared} for side in (old, new))
    for changed, one, other in changed_fields(old, new):
        before, after = read_clock(one), read_clock(other)
        respelled = forgiving and before and after and before.seconds == after.seconds
        if one is not ABSENT and other is not ABSENT and not respelled:
            yield changed


def bound_by_change(bound: Bound, readings: Sequence[Reading], writes: Writes) -> Bound:
    """`/stats` that counts one more after a write ends there. A new clock or request id ends nothing."""
    last: dict[Hashable, Reading] = {}
    moving: set[Pointer] = set()
    across_writes = []
    for reading in bound.split(readings)[0] if writes.all and len(readings) > 1 else ():
        earlier = last.get(line := reading.match.line, reading)
        last[line] = reading
        changed = list(changed_in_answer(earlier, reading))
        if changed and (cut := change_cut(earlier, reading, writes, None)):
            across_writes.append((cut, changed))
        else:
            moving.update(changed)
    return bound.tightened(cut for cut, changed in across_writes if not moving.issuperset(changed))


def changed_in_answer(earlier: Reading, later: Reading) -> Iterator[Pointer]:
    """Where two answers differ, apart from new clocks and request ids."""
    old, new = earlier.record.response.value, later.record.response.value
    for pointer, _, value in () if same(old, new) else changed_fields({"": old}, {"": new}):
        if not read_clock(value) and not (type(value) is str and format_of(value) in ("uuid", "hash")):
            yield pointer
