"""Runs the steps of the state stage in order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import Harmless, VolatileField
from stateview.capture.records import Capture
from stateview.learning.state.audiences import with_audiences
from stateview.learning.state.bounds import Bound, Cut, build_timeline
from stateview.learning.state.changes import bound_by_change
from stateview.learning.state.chronology import Chronology, Write, Writes
from stateview.learning.state.declared_types import declared_relations
from stateview.learning.state.embedded_entities import with_embedded_entities
from stateview.learning.state.entity_sources import Reads
from stateview.learning.state.foreign_creates import NamedId, foreign_create_cuts, named_ids
from stateview.learning.state.harmless_writes import SubjectReads, harmless_writes
from stateview.learning.state.initial_state import Extracted, TypeInputs, extract
from stateview.learning.state.late_documents import with_untouched_documents
from stateview.learning.state.late_entities import with_untouched_reads
from stateview.learning.state.limitations import Traffic, limitations_of
from stateview.learning.state.read_tools import read_tools
from stateview.learning.state.readings import absent_readings, entity_readings, plain_readings
from stateview.learning.state.relations import with_relations
from stateview.learning.state.sublists import counted_as_empty, with_complete_parts
from stateview.learning.state.type_discovery import Discovered, discover
from stateview.learning.state.write_reach import Mentions, WriteReach, measures_of, mentions
from stateview.learning.state.write_targets import Targets, find_targets
from stateview.learning.structure import Findings, Reading, Representations, Structure, ToolReads
from stateview.manifest import build_manifest
from stateview.manifest.tools import Manifest
from stateview.model.plans import Reason
from stateview.model.state import State
from stateview.model.types import EntityType


class _WriteFacts(NamedTuple):
    """What the extraction of every type needs to know of the writes."""

    manifest: Manifest
    targets: Targets
    writes: Writes
    by_tool: Mapping[str, Sequence[Write]]
    named: Sequence[NamedId]
    mentioned: Mentions

    def addressing(self, tools: Iterable[str]) -> list[Write]:
        """The writes that address any of the read tools, and those whose URL was redacted."""
        writers = self.targets.writers(tools)
        return sorted((own for name in (*writers, "") for own in self.by_tool.get(name, ())), key=lambda own: own.start)

    def first_bound(self, writes: Iterable[Write]) -> Bound:
        cuts = (
            Cut(own, "first-write", self.targets.because if own.record else "may have touched anything")
            for own in writes
        )
        return Bound(self.writes.chronology).tightened(cuts)


def learn_structure(capture: Capture, context: Context, findings: Findings) -> Structure:
    manifest = build_manifest(capture, context)
    chronology = Chronology(capture, manifest, context.profile)
    all_reads = _successful_reads(chronology, manifest, context)
    found, reasons = discover(list(all_reads.values()), manifest, context)
    readings = {tool: own for one in found for tool, own in entity_readings(one, findings).items()}
    without_entities = [tool for tool in all_reads if tool not in readings]
    readings |= {tool: plain_readings(all_reads[tool]) for tool in without_entities}
    targets = find_targets(manifest, capture, frozenset(all_reads), found, context).with_effects(findings, found)
    subjects = [*(list(own.routes) for own in found), *([tool] for tool in without_entities)]
    writes, harmless = _changing_writes(chronology, manifest, targets, subjects, readings, context)
    named = named_ids(writes, targets.explained, context.profile)
    facts = _WriteFacts(manifest, targets, writes, writes.by_tool(), named, mentions(writes.all))

    extracted = [
        _extract(own, {tool: readings[tool] for tool in own.routes}, facts, context)
        for own in context.progress.each("Merging entities", found)
    ]
    bounds = {tool: own.bound for own in extracted for tool in own.reads}
    reads = {tool: own for result in extracted for tool, own in result.reads.items()}
    for tool in without_entities:
        bounds[tool], reads[tool] = _without_entities(tool, readings[tool], reasons.get(tool), facts, context)
    types, state = _assemble(extracted, manifest, capture, context)
    return Structure(
        manifest,
        build_timeline(chronology, manifest, bounds, frozenset(harmless)),
        types,
        state,
        {tool: reads[tool] for tool in all_reads},
        {own.type.id: targets.writers(own.routes) for own in found},
        harmless,
        limitations_of(Traffic(manifest, list(all_reads.values()), writes), context.profile),
    )


def _successful_reads(chronology: Chronology, manifest: Manifest, context: Context) -> dict[str, Reads]:
    reads, reading = {}, read_tools(manifest, chronology.capture, context)
    for tool in (own for own in manifest.tools.values() if own.name in reading):
        records = sorted(tool.records_in(chronology.capture), key=chronology.start)
        answers = [(own, manifest.matches[own.ordinal]) for own in records if own.succeeded and own.response.usable]
        reads[tool.name] = Reads(tool, answers, sampled=context.profile.goes_by_values)
    return reads


def _changing_writes(
    chronology: Chronology,
    manifest: Manifest,
    targets: Targets,
    subjects: Sequence[Sequence[str]],
    readings: Mapping[str, Sequence[Reading]],
    context: Context,
) -> tuple[Writes, dict[str, Evidence]]:
    """The writes that may have changed something, and by tool why the others did not.

    Each of the `subjects` is the read tools of one type, or one tool without entities.
    """
    sentence = "It touches nothing that the state holds, so it is answered with its recording."
    harmless = {
        tool.name: override.evidence(sentence)
        for override in context.overrides_of(Harmless)
        if (tool := manifest.tool_for(override)) and tool.name not in readings
    }
    writes = chronology.writes(manifest, idle={*readings, *harmless})
    if targets.maybe_harmless:
        subject_reads = [
            SubjectReads({tool: readings[tool] for tool in own}, writes, context.profile) for own in subjects
        ]
        harmless |= harmless_writes(targets.maybe_harmless, subject_reads, writes)
        writes = chronology.writes(manifest, idle={*readings, *harmless})
    return writes, harmless


def _extract(
    found: Discovered, readings: Mapping[str, Sequence[Reading]], facts: _WriteFacts, context: Context
) -> Extracted:
    writes = facts.addressing(found.routes)
    chronology = facts.writes.chronology
    found = with_audiences(found, readings, chronology.capture)
    bound = facts.first_bound(writes)
    bound = bound.tightened(foreign_create_cuts(found, readings, facts.named, bound))
    reach = WriteReach.of(chronology, writes, facts.mentioned, measures_of(found.type, readings.values())).until(bound)
    if context.profile.uses_later_reads:
        bound = with_untouched_reads(bound, readings, found.routes, reach)
    volatile = [
        override
        for override in context.overrides_of(VolatileField)
        if (tool := facts.manifest.tool_for(override)) and tool.name in found.routes
    ]
    absences = absent_readings(found, facts.manifest, chronology.capture)
    return extract(TypeInputs(found, readings, absences, volatile, facts.writes, reach), bound, context)


def _without_entities(
    tool: str, readings: Sequence[Reading], reason: Reason | None, facts: _WriteFacts, context: Context
) -> tuple[Bound, ToolReads]:
    bound = facts.first_bound(facts.addressing([tool]))
    if context.profile.uses_later_reads:
        bound = with_untouched_documents(
            bound_by_change(bound, readings, facts.writes), readings, facts.mentioned, facts.addressing([tool])
        )
    initial, later = bound.split(readings)
    if not context.profile.guesses:
        reason = reason or _only_deleted(initial, facts.writes)
    return bound, ToolReads(None, tuple(initial), tuple(later), Representations(tuple(initial)), reason)


def _only_deleted(initial: Sequence[Reading], writes: Writes) -> Reason | None:
    """A document cannot be absent, so under `--strict` a path whose only writes are deletes gets none."""
    if len({reading.match.line for reading in initial}) != 1 or initial[0].match.call.method != "GET":
        return None
    records = [write.record for write in writes.all if write.record]
    own = [record for record in records if record.call.segments == initial[0].match.call.segments]
    if {record.call.method for record in own} != {"DELETE"}:
        return None
    sentence = "Its answers hold no entity, and its path is only ever deleted, so it is no document either."
    return Reason(
        "no-identity", sentence, (own[0].ordinal,), "Record a PUT or PATCH of the path, or leave --strict out."
    )


def _assemble(
    extracted: Sequence[Extracted], manifest: Manifest, capture: Capture, context: Context
) -> tuple[dict[str, EntityType], State]:
    """What concerns several types: the lists below parents, and relations."""
    context.progress.report("Finding references")
    if context.profile.goes_by_values:
        extracted = with_embedded_entities(extracted)
    collections = {collection.path: collection for own in extracted for collection in own.collections}
    by_type = {own.type.id: own for own in extracted}
    for empty, evidence in counted_as_empty(extracted, manifest) if context.profile.goes_by_values else ():
        collections.update((collection.path, collection) for collection in empty)
        own = by_type[empty[0].type_id]
        by_type[own.type.id] = replace(own, type=replace(own.type, evidence=(*own.type.evidence, evidence)))
    state = with_complete_parts(State(collections), extracted, context.profile)
    declared = declared_relations(capture, manifest, {name: own.type for name, own in by_type.items()})
    return with_relations(list(by_type.values()), state, manifest, declared), state
