"""What the state stage hands to the later ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stateview.capture.records import Record
from stateview.manifest.tools import Manifest, Match
from stateview.model.plans import Reason
from stateview.model.state import State
from stateview.model.timeline import Timeline
from stateview.model.types import EntityType, Route
from stateview.values.exact import JsonObject


@dataclass(frozen=True, slots=True)
class Reading:
    """A successful read with a usable body, and the entities that it shows."""

    record: Record
    match: Match
    collection: str | None = None
    objects: Sequence[JsonObject] = ()
    ids: tuple[str | None, ...] = ()
    """Beside `objects`; None where a projection left the identity out."""


@dataclass(frozen=True, slots=True)
class Representations:
    """A tool's readings, split into those that show the entities plainly and those that reshape them."""

    plain: tuple[Reading, ...]
    """Initial, in order of time. Only these are merged into the state."""
    projected: tuple[Reading, ...] = ()
    """Projections and variants, initial or later."""
    query_keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ToolReads:
    route: Route | None
    """None when the tool shows no entities."""
    initial: tuple[Reading, ...]
    later: tuple[Reading, ...]
    representations: Representations
    reason: Reason | None = None
    """Set when the state stage already knows that the tool must stay a recording."""


@dataclass(frozen=True, slots=True)
class Structure:
    manifest: Manifest
    """With the parameters that listed values revealed."""
    timeline: Timeline
    types: Mapping[str, EntityType]
    state: State
    """Without documents, which the plans stage adds."""
    reads: Mapping[str, ToolReads]
    """By tool, one for each read tool."""
    limitations: tuple[str, ...] = ()
