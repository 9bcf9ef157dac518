"""Each request line's latest initial recording, and whether it lists its whole collection."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.basis.profile import Tier
from stateview.learning.state.totals import extent, page_counts
from stateview.learning.structure import Reading, ToolReads
from stateview.model.model import Model
from stateview.model.plans import Line
from stateview.model.types import Route
from stateview.serving.entity_lookup import collection_path, reach
from stateview.serving.rules import Rule
from stateview.values.text import counted


def latest_readings(readings: Sequence[Reading]) -> list[Reading]:
    """One for each request line, in order of the lines' first recordings."""
    return list({reading.match.line: reading for reading in readings}.values())


def entity_lines(model: Model, route: Route, reads: ToolReads) -> tuple[Line, ...]:
    return tuple(line for rule in model.profile.pick(_LINE_RULES) for line in rule.apply(model, route, reads))


def list_evidence(lines: Sequence[Line]) -> list[Evidence]:
    whole = tuple(line.record.ordinal for line in lines if line.membership == "all")
    sentence = f"{counted(len(whole), 'call')} listed the whole collection, with no sign of more."
    return [Evidence("whole-collection", sentence, whole)] if whole else []


def _plain_lines(model: Model, route: Route, reads: ToolReads) -> list[Line]:
    """An item read that answered null shows no entity, so it is no line."""
    readings = latest_readings(reads.representations.plain)
    return [_line(model, route, reading) for reading in readings if reading.objects or route.kind == "list"]


def _shaped_lines(model: Model, route: Route, reads: ToolReads) -> list[Line]:
    """A projected line that names its entities still shows what its other parameters do."""
    initial = {reading.record.ordinal for reading in reads.initial}
    return [
        _line(model, route, reading, shaped=True)
        for reading in reads.representations.projected
        if reading.record.ordinal in initial and None not in reading.ids and (reading.ids or route.kind == "list")
    ]


def _line(model: Model, route: Route, reading: Reading, *, shaped: bool = False) -> Line:
    ids = tuple([one for one in reading.ids if one is not None])
    path = collection_path(route, reading.match)
    if route.kind == "item":
        return Line(reading.record, reading.match, path, ids, shaped=shaped)
    told = extent(reading.record, route.pointer, model.profile)
    counts = {**told.members, **page_counts(reading.record.response.value, route.pointer)}
    counters = tuple(sorted(pointer for pointer, count in counts.items() if count == len(ids)))
    whole = told.is_all(len(ids)) and _lists_all(model, route, reading)
    return Line(reading.record, reading.match, path, ids, "all" if whole else "recorded", counters, shaped)


def _lists_all(model: Model, route: Route, reading: Reading) -> bool:
    """In the state's order: a line that sorts the collection needs a query."""
    collection = reach(route, reading.match, model.initial)
    held = collection.entities if collection else {}
    return len(held) == len(reading.ids) and tuple(entity.id for entity in held.values()) == reading.ids


_LINE_RULES: Final = (Rule(Tier.CORE, _plain_lines), Rule(Tier.EXTENDED, _shaped_lines))
