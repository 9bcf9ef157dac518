"""Members that a list of stubs shows only when a call names them, as in `?fields=Subject,Status`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from stateview.learning.state.merging import Merged
from stateview.learning.structure import Reading, ToolReads
from stateview.model.state import Entity
from stateview.serving.variants import projections
from stateview.values.equality import same
from stateview.values.exact import Json


def with_requested_members(reads: Mapping[str, ToolReads], merged: Merged) -> dict[str, ToolReads]:
    """Adds them to the entities in `merged`, and notes for each route which they are."""
    noted = dict(reads)
    for tool, own in reads.items():
        names: set[str] = set()
        for reading, asked in _asking_for_more(own):
            held = merged.get(reading.collection or "", {})
            for entity_id, shown in reading.identified():
                for name in filter(asked.__contains__, shown) if entity_id in held else ():
                    names.add(name)
                    _add(held[entity_id or ""], name, shown[name], reading)
        if names:
            noted[tool] = replace(own, representations=replace(own.representations, on_request=frozenset(names)))
    return noted


def _asking_for_more(reads: ToolReads) -> Iterator[tuple[Reading, set[str]]]:
    """Each initial read, with the names that it asks for and no plain read shows."""
    initial = {reading.record.ordinal for reading in reads.initial}
    projected = [reading for reading in reads.representations.projected if reading.record.ordinal in initial]
    plain = {
        name for reading in reads.representations.plain if projected for shown in reading.objects for name in shown
    }
    for reading in projected:
        asked = {name.strip() for _, value in projections(reading.match.call) for name in value.split(",")}
        yield reading, asked - plain


def _add(entity: Entity, name: str, value: Json, reading: Reading) -> None:
    tool = reading.match.tool.name
    if name not in entity.fields:
        entity.fields = {**entity.fields, name: value}
        entity.field_sources = {**entity.field_sources, name: reading.record.ordinal}
    elif not same(entity.fields[name], value):
        entity.view_fields = {**entity.view_fields, tool: {**entity.view_fields.get(tool, {}), name: value}}
