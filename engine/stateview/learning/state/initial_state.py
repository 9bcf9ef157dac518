"""One type's initial state: its bound, its merged entities, and their collections."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import VolatileField
from stateview.learning.state.bounds import Bound
from stateview.learning.state.changes import Changes, find_changes
from stateview.learning.state.chronology import Writes
from stateview.learning.state.completeness import completeness, unseen_in
from stateview.learning.state.initial_order import CollectionReads, initial_order
from stateview.learning.state.late_entities import late_entities
from stateview.learning.state.merging import Merged, merge
from stateview.learning.state.opened_entities import restore_unopened
from stateview.learning.state.requested_members import with_requested_members
from stateview.learning.state.type_discovery import Discovered
from stateview.learning.state.variants import split_representations
from stateview.learning.state.write_reach import WriteReach
from stateview.learning.structure import Reading, ToolReads
from stateview.model.plans import Reason
from stateview.model.state import Collection, Entity
from stateview.model.types import EntityType
from stateview.values.pointers import Pointer, dotted
from stateview.values.text import counted

_DESCRIBED_COLLECTIONS: Final = 3


class TypeInputs(NamedTuple):
    found: Discovered
    readings: Mapping[str, Sequence[Reading]]
    """By tool, initial or not."""
    absences: Sequence[Reading]
    """The item reads that found nothing."""
    volatile: Sequence[VolatileField]
    writes: Writes
    reach: WriteReach

    @property
    def marked_volatile(self) -> list[Pointer]:
        return [override.field for override in self.volatile]


@dataclass(frozen=True, slots=True)
class Extracted:
    type: EntityType
    found: Discovered
    bound: Bound
    reads: Mapping[str, ToolReads]
    collections: Sequence[Collection]
    listings: Sequence[CollectionReads]


@dataclass(frozen=True, slots=True)
class _Pass:
    bound: Bound
    reads: dict[str, ToolReads]
    plain: list[Reading]
    latest: list[Reading]
    changes: Changes
    charged: int


def extract(subject: TypeInputs, bound: Bound, context: Context) -> Extracted:
    """A change across a write ends the initial reads there, and they are taken again, once."""
    done = _read(subject, bound, context)
    if done.changes.across_writes:
        context.budget.release(done.charged)
        done = _read(subject, bound.tightened(change.cut for change in done.changes.across_writes), context)
    found = subject.found
    volatile = sorted({*done.changes.volatile, *subject.marked_volatile})
    latest = {reading.record.ordinal for reading in done.latest}
    # Only the default profile waives a volatile field in the checks. Under `--strict` each view needs its own value.
    shared_by_views = volatile if context.profile.guesses else subject.marked_volatile
    merged = merge(
        found.type.id, done.plain, latest, found.routes, shared_by_views, counts_lead=context.profile.guesses
    )
    opened = restore_unopened(merged, done.plain, found.routes, volatile) if context.profile.guesses else []
    context.budget.release(done.charged - _kept_size(merged, done.latest))
    late = late_entities(found.type.id, done.reads.values(), merged, subject.reach.until(done.bound), context.profile)
    listings, added = _with_late_entities(_listings(merged, done.latest, found), late, found, context)
    if context.profile.goes_by_values:
        done = replace(
            done, reads=with_requested_members(done.reads, {own.path: dict(own.entities) for own in listings})
        )
    collections, described = _collections(found.type, listings, context)
    evidence = (*found.type.evidence, *described, *added, *opened, *_volatile_evidence(done.changes, subject.volatile))
    entity_type = replace(found.type, bound=done.bound.evidence, volatile_fields=tuple(volatile), evidence=evidence)
    return Extracted(entity_type, found, done.bound, _with_disagreement(done), collections, listings)


def _read(subject: TypeInputs, bound: Bound, context: Context) -> _Pass:
    routes = subject.found.routes
    reads = {}
    for tool, route in routes.items():
        initial, later = bound.split(subject.readings[tool])
        reads[tool] = ToolReads(
            route, tuple(initial), tuple(later), split_representations(route, initial, later, context)
        )

    def time(reading: Reading) -> tuple[int, float, float]:
        return bound.chronology.start(reading.record)

    plain = sorted((reading for own in reads.values() for reading in own.representations.plain), key=time)
    absences = bound.split(subject.absences)[0]
    lines: dict[Hashable, list[Reading]] = {}
    for reading in sorted((*plain, *absences), key=time) if absences else plain:
        lines.setdefault(reading.match.line, []).append(reading)
    shown = ([own for own in repeats if own.record.succeeded] for repeats in lines.values())
    latest = [repeats[-1] for repeats in shown if repeats]
    charged = sum(reading.record.response.size for reading in latest)
    context.budget.charge(charged, f"keeping the entities of {subject.found.type.collection_template}")
    changes = find_changes(lines, plain, subject.writes, subject.marked_volatile, context.profile)
    # No write reached an untouched read, so where it differs from another route, the routes differ.
    changes.across_writes = [
        one for one in changes.across_writes if not (one.views and one.cut.cited[-1] in bound.untouched)
    ]
    return _Pass(bound, reads, plain, latest, changes, charged)


def _kept_size(merged: Merged, latest: Sequence[Reading]) -> int:
    """Each entity is charged its share of the body that gave its fields."""
    share = {own.record.ordinal: own.record.response.size // len(own.ids) for own in latest if own.ids}
    return sum(share[entity.source or 0] for entities in merged.values() for entity in entities.values())


def _listings(merged: Merged, latest: Sequence[Reading], found: Discovered) -> list[CollectionReads]:
    by_collection: dict[str, list[Reading]] = {}
    for reading in latest:
        by_collection.setdefault(reading.collection or "", []).append(reading)
    if not found.type_group.home.parameters:
        by_collection.setdefault(found.type_group.home.fill({}), [])
    return [
        CollectionReads(path, merged.get(path, {}), readings, found.routes) for path, readings in by_collection.items()
    ]


def _with_late_entities(
    listings: Sequence[CollectionReads], late: Merged, found: Discovered, context: Context
) -> tuple[list[CollectionReads], list[Evidence]]:
    """A collection that is complete without them has none: whatever else appears in it is new."""
    by_path = {listing.path: listing for listing in listings}
    added: list[Entity] = []
    for path, entities in late.items():
        listing = by_path.get(path) or CollectionReads(path, {}, (), found.routes)
        if not completeness(listing, context.profile)[0]:
            by_path[path] = replace(listing, entities={**listing.entities, **entities})
            added += entities.values()
    count = counted(len(added), "entity", "entities")
    sentence = f"{count} came from reshaped reads, or from later ones that no write had touched."
    cited = tuple(dict.fromkeys(entity.ordinals[0] for entity in added))[:8]
    return list(by_path.values()), [Evidence("latecomers", sentence, cited)] if added else []


def _collections(
    entity_type: EntityType, listings: Sequence[CollectionReads], context: Context
) -> tuple[list[Collection], list[Evidence]]:
    collections, evidence = [], []
    for listing in listings:
        context.progress.check()
        entities, order = initial_order(listing, context.profile)
        complete, extent = completeness(listing, context.profile)
        unseen = 0 if complete else unseen_in(listing, context.profile)
        collections.append(Collection(entity_type.id, listing.path, entities, complete, unseen=unseen))
        evidence += [own for own in (order, extent) if own and len(collections) <= _DESCRIBED_COLLECTIONS]
    return collections, evidence


def _volatile_evidence(changes: Changes, overrides: Sequence[VolatileField]) -> list[Evidence]:
    found = [
        Evidence(
            "volatile", f"`{dotted(field)}` changed between repeats of one call with no write between.", cited, field
        )
        for field, cited in sorted(changes.volatile.items())
    ]
    decided = (override.evidence(f"`{dotted(override.field)}` is volatile by an override.") for override in overrides)
    return found + [replace(own, pointer=override.field) for own, override in zip(decided, overrides, strict=True)]


def _with_disagreement(done: _Pass) -> dict[str, ToolReads]:
    """A type whose reads still disagree keeps every tool recorded."""
    if not done.changes.across_writes:
        return done.reads
    change = done.changes.across_writes[0]
    sentence = f"Its type's reads still disagree: {change.cut.write.label} {change.cut.because}."
    code = "fields-differ" if change.field else "list-differs"
    why = Reason(code, sentence, change.cut.cited, "Record all of the type's reads before the first write.")
    return {tool: replace(reads, reason=why) for tool, reads in done.reads.items()}
