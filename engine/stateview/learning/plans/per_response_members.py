"""Members that the application makes anew for every response, such as a request id."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.timeline import Part
from stateview.values.clocks import read_clock
from stateview.values.exact import Json
from stateview.values.pointers import join
from stateview.values.scalars import UUID


def with_minted_members(model: Model, structure: Structure, context: Context) -> dict[str, Plan]:
    """A view names a member only when each path that it answers proves it: a list's proof says nothing of its items."""
    proofs = _proofs(model)
    plans = {}
    for plan in model.plans.values() if proofs else ():
        by_path = [proofs.get(line.record.call.segments, {}) for line in plan.lines]
        names = sorted(set(by_path[0]).intersection(*by_path)) if by_path else []
        if plan.route and plan.route.kind == "item" and not plan.route.pointer:
            continue
        evidence = [
            Evidence("per-response", f"{name} differs on every repeat of a call.", by_path[0][name], join("", name))
            for name in names
        ]
        if names:
            plans[plan.tool] = replace(plan, per_response_members=tuple(names), evidence=(*plan.evidence, *evidence))
    return plans


def _proofs(model: Model) -> dict[tuple[str, ...], dict[str, tuple[int, int]]]:
    """By path, its minted members, each with a repeat that shows it."""
    proofs: dict[tuple[str, ...], dict[str, tuple[int, int]]] = {}
    differed: Counter[str] = Counter()
    stayed: set[str] = set()
    for first, second in _repeats(model):
        before, after = first.response.value, second.response.value
        for name in before.keys() & after.keys():
            if before[name] == after[name] if type(after[name]) in (str, int, float) else False:
                stayed.add(name)
            elif _could_be_minted(before[name]) and _could_be_minted(after[name]):
                differed[name] += 1
                proofs.setdefault(second.call.segments, {}).setdefault(name, (first.ordinal, second.ordinal))
    minted = {name for name, count in differed.items() if count >= 2} - stayed
    return {path: {name: found[name] for name in found.keys() & minted} for path, found in proofs.items() if minted}


def _repeats(model: Model) -> Iterator[tuple[Record, Record]]:
    """Successive successful GETs of one request line, with no write between them."""
    last: dict[Hashable, Record] = {}
    for ordinal, entry in model.timeline.entries.items():
        record = model.capture.records[ordinal]
        if entry.part is Part.WRITE:
            last.clear()
        elif ordinal in model.manifest.matches and _is_object_read(record):
            line = record.recording, model.manifest.matches[ordinal].line
            if line in last:
                yield last[line], record
            last[line] = record


def _is_object_read(record: Record) -> bool:
    return record.call.method == "GET" and record.succeeded and type(record.response.value) is dict


def _could_be_minted(value: Json) -> bool:
    return (type(value) is str and UUID.fullmatch(value) is not None) or read_clock(value) is not None
