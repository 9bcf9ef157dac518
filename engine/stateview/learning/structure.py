"""What the state stage hands to the later ones, and what they hand back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.manifest.tools import Manifest, Match
from stateview.model.plans import Reason
from stateview.model.state import State
from stateview.model.timeline import Timeline
from stateview.model.types import EntityType, Route
from stateview.serving.queries.vocabulary import asks_for_order, hints
from stateview.values.exact import JsonObject


@dataclass(frozen=True, slots=True)
class Findings:
    """What a first pass found that the state stage had guessed otherwise."""

    roles: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By read tool and parameter."""
    effects: Mapping[str, str] = field(default_factory=dict)
    """By write tool, the type that it writes."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A successful read with a usable body, and the entities that it shows."""

    record: Record
    match: Match
    collection: str | None = None
    objects: Sequence[JsonObject] = ()
    ids: tuple[str | None, ...] = ()
    """Beside `objects`; None where a projection left the identity out."""
    found_roles: Mapping[str, str] = field(default_factory=dict)
    """By parameter, what a first pass found that it does."""

    def identified(self) -> Iterator[tuple[str | None, JsonObject]]:
        return zip(self.ids, self.objects, strict=True)

    def roles(self, parameter: str) -> tuple[str, ...]:
        """The role that was found, else those that its name suggests."""
        return (self.found_roles[parameter],) if parameter in self.found_roles else hints(parameter)

    def orders(self, parameter: str, value: str) -> bool:
        """Whether the read is not in the collection's own order for it."""
        if parameter in self.found_roles:
            return self.found_roles[parameter] in ("sort", "direction")
        return asks_for_order(parameter, value)


@dataclass(frozen=True, slots=True)
class Representations:
    """A tool's readings, split into those that show the entities plainly and those that reshape them."""

    plain: tuple[Reading, ...]
    """Initial, in order of time. Only these are merged into the state."""
    projected: tuple[Reading, ...] = ()
    """Projections and variants, initial or later."""
    query_keys: tuple[str, ...] = ()
    on_request: frozenset[str] = frozenset()
    """The members that only projections showed. The state holds them all the same."""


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
    writers: Mapping[str, frozenset[str]]
    """By type, the write tools that were taken to address it."""
    harmless: Mapping[str, Evidence]
    """By write tool, why it is taken to change nothing."""
    limitations: tuple[str, ...] = ()
