"""The entities that each read shows."""

from __future__ import annotations

from collections.abc import Sequence

from stateview.capture.records import Capture
from stateview.learning.state.entity_sources import Reads, Source
from stateview.learning.state.type_discovery import Discovered
from stateview.learning.structure import Findings, Reading
from stateview.manifest.tools import Manifest
from stateview.model.types import EntityType
from stateview.serving.entity_lookup import collection_path
from stateview.values.exact import JsonObject
from stateview.values.pointers import split


def plain_readings(reads: Reads) -> list[Reading]:
    """For a tool that shows no entities."""
    return [Reading(record, match) for record, match in reads.answers]


def absent_readings(found: Discovered, manifest: Manifest, capture: Capture) -> list[Reading]:
    """The item reads that found nothing."""
    items = (manifest.tools[tool] for tool, route in found.routes.items() if route.kind == "item")
    records = (capture.records[ordinal] for tool in items for ordinal in tool.ordinals)
    return [Reading(record, manifest.matches[record.ordinal]) for record in records if record.status in (404, 410)]


def entity_readings(found: Discovered, findings: Findings) -> dict[str, list[Reading]]:
    """By tool. An item route that names no parent finds its entity where a list showed it."""
    placed = [source for source in found.type_group.sources if found.routes[source.tool.name].collection]
    readings = {source.tool.name: _readings(source, found, {}, findings) for source in placed}
    if spanning := [source for source in found.type_group.sources if source not in placed]:
        homes = {own: reading.collection for tool in readings.values() for reading in tool for own in reading.ids}
        readings.update((source.tool.name, _readings(source, found, homes, findings)) for source in spanning)
    return readings


def _readings(
    source: Source, found: Discovered, homes: dict[str | None, str | None], findings: Findings
) -> list[Reading]:
    route = found.routes[source.tool.name]
    fixed = route.collection.fill({}) if route.collection and not route.collection.parameters else None
    readings, roles = [], findings.roles.get(route.tool, {})
    for record, match in source.reads.answers:
        objects = source.objects(record.response.value, match)
        ids = identities(found.type, objects)
        collection = fixed or collection_path(route, match) or homes.get(ids[0] if ids else None) or str(source.home)
        readings.append(Reading(record, match, collection, objects, ids, roles))
    return readings


def identities(entity_type: EntityType, objects: Sequence[JsonObject]) -> tuple[str | None, ...]:
    names = split(entity_type.key[0])
    if len(entity_type.key) == len(names) == 1 and not entity_type.linked:
        name = names[0]
        values = [item.get(name) for item in objects]
        if set(map(type, values)) <= {str, int}:
            return tuple(map(str, values))
    return tuple(map(entity_type.identify, objects))
