"""Runs the steps of the state stage in order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from stateview.basis.context import Context
from stateview.basis.overrides import OverrideKind
from stateview.capture.records import Capture
from stateview.learning.state.bounds import Bound, Cut
from stateview.learning.state.chronology import Chronology, Write, Writes
from stateview.learning.state.discovery import Discovered, discover
from stateview.learning.state.extraction import Extracted, Subject, extract
from stateview.learning.state.makers import maker_cuts, named_ids
from stateview.learning.state.moments import build_timeline, took_effect
from stateview.learning.state.read_tools import read_tools
from stateview.learning.state.readings import entity_readings, plain_readings
from stateview.learning.state.sources import Reads
from stateview.learning.state.targets import Targets, find_targets
from stateview.learning.structure import Reading, Representations, Structure, ToolReads
from stateview.manifest import build_manifest
from stateview.manifest.tools import Manifest
from stateview.model.state import State


@dataclass(frozen=True, slots=True)
class _Scene:
    capture: Capture
    manifest: Manifest
    targets: Targets
    writes: Writes
    by_tool: Mapping[str, Sequence[Write]]
    made: dict[str, list[Write]]

    def first_bound(self, tools: Iterable[str]) -> Bound:
        """At the first write that addresses any of the read tools, or whose URL was redacted."""
        writers = dict.fromkeys(writer for tool in tools for writer in self.targets.bounding[tool])
        cuts = [Cut(own, "first-write", self.targets.because) for name in writers for own in self.by_tool.get(name, ())]
        cuts += [Cut(own, "redacted-write", "may have touched anything") for own in self.by_tool.get("", ())]
        return Bound(self.writes.chronology).tightened(cuts)


def learn_structure(capture: Capture, context: Context) -> Structure:
    manifest = build_manifest(capture, context)
    chronology = Chronology(capture, manifest)
    reading = read_tools(manifest, capture, context)
    all_reads = _successful_reads(chronology, manifest, reading)
    types, reasons = discover(list(all_reads.values()), manifest, context)
    targets = find_targets(manifest, capture, reading, types, context)
    idle = reading | targets.harmless
    writes = chronology.writes(manifest, lambda record, match: match.tool.name not in idle and took_effect(record))
    scene = _Scene(capture, manifest, targets, writes, writes.by_tool(), named_ids(writes, context.profile))

    extracted = [_extract(found, scene, context) for found in context.progress.each("Merging entities", types)]
    bounds = {tool: own.bound for own in extracted for tool in own.reads}
    reads = {tool: own for result in extracted for tool, own in result.reads.items()}
    for tool in (name for name in all_reads if name not in reads):
        bounds[tool] = scene.first_bound([tool])
        initial, later = bounds[tool].split(plain_readings(all_reads[tool]))
        reads[tool] = ToolReads(None, tuple(initial), tuple(later), Representations(tuple(initial)), reasons.get(tool))
    return Structure(
        manifest,
        build_timeline(chronology, manifest, bounds, targets.harmless),
        {own.type.id: own.type for own in extracted},
        State({collection.path: collection for own in extracted for collection in own.collections}),
        {tool: reads[tool] for tool in all_reads},
    )


def _successful_reads(chronology: Chronology, manifest: Manifest, reading: frozenset[str]) -> dict[str, Reads]:
    reads = {}
    for tool in (own for own in manifest.tools.values() if own.name in reading):
        records = sorted(map(chronology.capture.records.__getitem__, tool.ordinals), key=chronology.start)
        answers = [(own, manifest.matches[own.ordinal]) for own in records if own.succeeded and own.response.usable]
        reads[tool.name] = Reads(tool, answers)
    return reads


def _extract(found: Discovered, scene: _Scene, context: Context) -> Extracted:
    readings = entity_readings(found)
    bound = scene.first_bound(found.routes)
    bound = bound.tightened(
        maker_cuts(((found.routes[tool], own) for tool, own in readings.items()), scene.made, bound)
    )
    manifest = scene.manifest
    items = (manifest.tools[tool] for tool, route in found.routes.items() if route.kind == "item")
    failed = (scene.capture.records[ordinal] for tool in items for ordinal in tool.ordinals)
    absences = [Reading(record, manifest.matches[record.ordinal]) for record in failed if record.status in (404, 410)]
    volatile = [
        override
        for override in context.overrides_of(OverrideKind.VOLATILE)
        if (tool := manifest.tool_for(override)) and tool.name in found.routes
    ]
    return extract(Subject(found, readings, absences, volatile, scene.writes), bound, context)
