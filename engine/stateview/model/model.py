"""Everything learned from a capture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from stateview.basis.overrides import Override
from stateview.basis.profile import Profile
from stateview.capture.records import Capture
from stateview.manifest.tools import Manifest
from stateview.model.plans import Plan
from stateview.model.state import State
from stateview.model.timeline import Timeline
from stateview.model.types import EntityType
from stateview.model.writes import WritePlan


@dataclass(frozen=True, slots=True)
class Model:
    profile: Profile
    capture: Capture
    manifest: Manifest
    timeline: Timeline
    types: Mapping[str, EntityType]
    initial: State
    plans: Mapping[str, Plan] = field(default_factory=dict)
    """By tool, one for each read tool."""
    writes: Mapping[str, WritePlan] = field(default_factory=dict)
    """By tool, one for each of the others."""
    limitations: tuple[str, ...] = ()
    unknowns: tuple[str, ...] = ()
    overrides: tuple[Override, ...] = ()
    """The corrections that it was learned under."""

    def plans_of(self, type_id: str | None) -> list[Plan]:
        """Those of the tools that show the type."""
        return [plan for plan in self.plans.values() if plan.route and plan.route.type_id == type_id]
