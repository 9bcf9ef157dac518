"""The part that each record plays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from stateview.capture.records import Record
from stateview.learning.state.bounds import Bound
from stateview.learning.state.chronology import Chronology, took_effect
from stateview.manifest.tools import Manifest
from stateview.model.timeline import Part, Timeline, TimelineEntry

_EXCLUSIONS: Final = {
    "other-origin": "It went to another origin.",
    "ui-page-or-asset": "It is a page or an asset.",
    "non-json": "Its answer is not JSON.",
    "left-out": "An override leaves it out.",
    "out-of-scope": "An override puts its path out of scope.",
}


def build_timeline(
    chronology: Chronology, manifest: Manifest, bounds: Mapping[str, Bound], harmless: frozenset[str]
) -> Timeline:
    """`bounds` has an entry for each read tool."""
    excluded = {ordinal: own.reason for own in manifest.excluded for ordinal in own.ordinals}
    entries = {}
    for record in chronology.records:
        if record.ordinal in excluded:
            entries[record.ordinal] = TimelineEntry(
                record.ordinal, Part.LEFT_OUT, _EXCLUSIONS[excluded[record.ordinal]]
            )
        elif (tool := manifest.matches[record.ordinal].tool.name) in bounds:
            entries[record.ordinal] = _read(record, bounds[tool])
        else:
            entries[record.ordinal] = _write(record, tool in harmless)
    return Timeline(chronology.basis, entries, frozenset(bounds), harmless, chronology.last_time)


def _read(record: Record, bound: Bound) -> TimelineEntry:
    part = bound.part(record)
    if part is Part.LEFT_OUT:
        return TimelineEntry(record.ordinal, part, f"It overlaps {bound.cuts[record.recording].write.label}.")
    if record.succeeded and record.response.size and not record.response.usable:
        return TimelineEntry(
            record.ordinal,
            Part.LEFT_OUT,
            f"Its body is unusable: {(record.response.problem or 'it is not JSON').rstrip('.')}.",
        )
    return TimelineEntry(
        record.ordinal, part, "No earlier write touched what it shows." if record.ordinal in bound.untouched else ""
    )


def _write(record: Record, harmless: bool) -> TimelineEntry:
    if not took_effect(record):
        return TimelineEntry(record.ordinal, Part.LEFT_OUT, f"The application refused it with {record.status}.")
    return TimelineEntry(record.ordinal, Part.WRITE, "It touches nothing that the state holds." if harmless else "")
