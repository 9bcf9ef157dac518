"""Everything learned from a capture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from stateview.basis.overrides import Override
from stateview.basis.profile import Profile
from stateview.capture.records import Capture
from stateview.manifest.tools import Manifest
from stateview.model.plans import EntityPlan, Plan
from stateview.model.state import State
from stateview.model.timeline import Timeline
from stateview.model.types import EntityType
from stateview.model.writes import WritePlan

Served = TypeVar("Served", bound=Plan)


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

    def served(self, kind: type[Served]) -> list[Served]:
        """The plans of one class that answer from the state."""
        return [plan for plan in self.plans.values() if isinstance(plan, kind) and plan.reason is None]

    def view(self, tool: str) -> EntityPlan | None:
        """How the tool shows its type, whether or not that passed its checks."""
        plan = self.plans.get(tool)
        return plan if isinstance(plan, EntityPlan) else None

    def views_of(self, type_id: str | None) -> list[EntityPlan]:
        return [plan for plan in self.plans_of(type_id) if isinstance(plan, EntityPlan)]

    def plans_of(self, type_id: str | None) -> list[Plan]:
        """Those of the tools that show the type."""
        return [plan for plan in self.plans.values() if plan.route and plan.route.type_id == type_id]
