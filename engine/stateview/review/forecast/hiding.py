"""Which recorded calls to hide, so that a miss tells of the rules and not of the hiding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Final

from stateview.capture.records import Record
from stateview.model.model import Model
from stateview.model.plans import Line, Plan, roles_of
from stateview.model.timeline import Part
from stateview.serving.nearest_call import named_values
from stateview.values.sampling import spread

_ENOUGH_INITIAL_CALLS: Final = 3
_MOST_CALLS_TAUGHT: Final = 120
"""Of one tool, beyond those that the state needs."""
_MOST_WRITES: Final = 300


@dataclass(frozen=True, slots=True)
class RecordedCall:
    """One distinct call of a read tool, and what a capture without it would lack."""

    record: Record
    line: Line | None
    shows: frozenset[Hashable]
    """The entities that it lists."""
    teaches: frozenset[Hashable]
    """Its parameters, and its status."""


def recorded_calls(model: Model, plan: Plan) -> list[RecordedCall]:
    """A read after a write tests the write as well, so those stand in only where there are too few others."""
    if (plain := model.manifest.tools[plan.tool].plain) and plain.is_only_nested:
        return []
    lines = {model.manifest.matches[line.record.ordinal].line: line for line in plan.lines}
    initial: dict[Hashable, Record] = {}
    later: dict[Hashable, Record] = {}
    for ordinal in model.manifest.tools[plan.tool].ordinals:
        record, part = model.capture.records[ordinal], model.timeline.entries[ordinal].part
        if part is not Part.LEFT_OUT and (record.succeeded or record.status in (400, 404, 410, 422)):
            (initial if part is Part.INITIAL else later).setdefault(model.manifest.matches[ordinal].line, record)
    chosen = initial if len(initial) >= _ENOUGH_INITIAL_CALLS else {**later, **initial}
    clauses: dict[int, set[str]] = {}
    for name, role in roles_of(plan).items():
        for ordinal in role.evidence.ordinals:
            clauses.setdefault(ordinal, set()).add(name)
    calls = []
    for key, record in chosen.items():
        line = lines.get(key)
        names = {name for name, _ in named_values(record.call)}
        names |= clauses.get((line.record if line else record).ordinal, set())
        listed = line.member_ids if line and plan.kind == "list" else ()
        shows = frozenset((line.collection if line else None, member) for member in listed)
        calls.append(RecordedCall(record, line, shows, frozenset({(plan.tool, it) for it in (*names, record.status)})))
    return calls


def witnesses(calls: Iterable[RecordedCall]) -> Counter[Hashable]:
    """How many of the calls show each entity whole, and teach each parameter."""
    counts: Counter[Hashable] = Counter()
    for call in calls:
        counts.update(_given_by(call))
    return counts


def is_spare(call: RecordedCall, counts: Counter[Hashable]) -> bool:
    return all(counts[one] > 1 for one in _given_by(call))


def shows_more(call: RecordedCall, counts: Counter[Hashable]) -> bool:
    """It lists an entity that no other call shows whole."""
    own = 0 if call.line and call.line.shaped else 1
    return any(counts[one] <= own for one in call.shows)


def deal(calls: Sequence[RecordedCall], counts: Counter[Hashable], rounds: int, most: int) -> list[list[RecordedCall]]:
    """For each round, up to `most` calls that can be hidden together: the rest show and teach all that they do.

    A round takes a third of the calls at most, since a much thinner capture would be learned worse than this one.
    """
    hands: list[list[RecordedCall]] = [[] for _ in range(rounds)]
    taken: list[Counter[Hashable]] = [Counter() for _ in range(rounds)]
    room = min(most, ceil(len(calls) / 3))
    spare = [call for call in calls if is_spare(call, counts)]
    # Every third call first, so that a hand spans the capture and not only its start.
    candidates = spread(spare, 3 * room * rounds) if room else []
    for call in (*candidates[1::3], *candidates[2::3], *candidates[::3]):
        given = _given_by(call)
        for turn in sorted(range(rounds), key=lambda turn: len(hands[turn])):
            if len(hands[turn]) < room and all(counts[one] - taken[turn][one] > 1 for one in given):
                hands[turn].append(call)
                taken[turn].update(given)
                break
    return hands


def teaching_reads(model: Model, plan: Plan, calls: Sequence[RecordedCall], most: int = _MOST_CALLS_TAUGHT) -> set[int]:
    """All of a tool's records. Of a tool with very many, a sample and those that the state needs."""
    ordinals = model.manifest.tools[plan.tool].ordinals
    if len(ordinals) <= most:
        return set(ordinals)
    sample = {call.record.ordinal for call in spread(calls, most)} if most else set()
    shown = {one for call in calls if call.record.ordinal in sample for one in _given_by(call)}
    for call in sorted(calls, key=lambda call: -len(call.shows)):
        if not shown.issuperset(call.shows):
            sample.add(call.record.ordinal)
            shown.update(_given_by(call))
    later = [ordinal for ordinal in ordinals if model.timeline.entries[ordinal].part is Part.CHECKED]
    return sample.union(later[:most])


def before_too_many_writes(model: Model, ordinals: Collection[int]) -> set[int]:
    kept, writes = set(), 0
    for ordinal, entry in model.timeline.entries.items():
        if ordinal in ordinals:
            writes += entry.part is Part.WRITE
            if writes <= _MOST_WRITES or entry.part is Part.INITIAL:
                kept.add(ordinal)
    return kept


def last_writes(model: Model, ordinals: Collection[int]) -> tuple[set[int], set[int]]:
    """The writes to ask, and all the records to hide with them.

    A later read would give a hidden write away, so each type's story is cut short: where the most tools have a write
    on both sides of the cut.
    """
    stories: dict[str | None, list[int]] = {}
    for ordinal, entry in model.timeline.entries.items():
        if ordinal in ordinals and ordinal in model.manifest.matches and entry.part is not Part.INITIAL:
            stories.setdefault(type_of(model, model.manifest.matches[ordinal].tool.name), []).append(ordinal)
    asked: set[int] = set()
    hidden: set[int] = set()
    for story in (story for type_id, story in stories.items() if type_id):
        writes = [(at, model.manifest.matches[at].tool.name) for at in story if _is_served_write(model, at)]
        if cut := _best_cut([tool for _, tool in writes]):
            known = {tool for _, tool in writes[:cut]}
            asked.update(at for at, tool in writes[cut:] if tool in known)
            hidden.update(story[story.index(writes[cut][0]) :])
    return asked, hidden


def type_of(model: Model, tool: str) -> str | None:
    if write := model.writes.get(tool):
        return write.type_id
    route = model.plans[tool].route if tool in model.plans else None
    return route.type_id if route else None


def with_related(model: Model, types: Collection[str | None]) -> set[str | None]:
    """A filter, an expansion or a write may reach into the types that these refer to, or that refer to them."""
    links = [(relation.child, relation.parent) for relation in model.relations if relation.field]
    return {*types, *(type_id for link in links if link[0] in types or link[1] in types for type_id in link)}


def _best_cut(tools: Sequence[str]) -> int:
    """The latest of the best places, or 0 if no tool wrote twice."""
    spanning = {cut: len(set(tools[:cut]).intersection(tools[cut:])) for cut in range(len(tools))}
    best = max(spanning, key=lambda cut: (spanning[cut], cut), default=0)
    return best if spanning.get(best) else 0


def _is_served_write(model: Model, ordinal: int) -> bool:
    write = model.writes.get(model.manifest.matches[ordinal].tool.name)
    return bool(write and write.served and write.operations) and model.timeline.entries[ordinal].part is Part.WRITE


def _given_by(call: RecordedCall) -> frozenset[Hashable]:
    return call.teaches if call.line and call.line.shaped else call.teaches | call.shows
