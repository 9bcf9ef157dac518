"""Everything learned from a capture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from stateview.basis.memory import Memory
from stateview.basis.overrides import Override
from stateview.basis.profile import Profile
from stateview.capture.records import Capture
from stateview.manifest.tools import Manifest
from stateview.model.plans import EntityPlan, Plan
from stateview.model.relations import Relation
from stateview.model.sessions import Sessions
from stateview.model.state import State
from stateview.model.timeline import Timeline
from stateview.model.types import EntityType, Route
from stateview.model.writes import ReadEffect, WritePlan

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
    sessions: Sessions = field(default_factory=Sessions)
    read_effects: Mapping[str, ReadEffect] = field(default_factory=dict)
    """By item tool."""
    memory: Memory | None = field(default=None, repr=False, compare=False)
    """Only while it is being learned."""

    @property
    def relations(self) -> list[Relation]:
        return [relation for kind in self.types.values() for relation in kind.relations]

    def with_relations(self, relations: Sequence[Relation]) -> Model:
        """They replace all that it has."""
        by_child: dict[str, list[Relation]] = {type_id: [] for type_id in self.types}
        for relation in relations:
            if relation.field not in self.types[relation.child].unrelated:
                by_child[relation.child].append(relation)
        types = {type_id: replace(self.types[type_id], relations=tuple(own)) for type_id, own in by_child.items()}
        return replace(self, types=types)

    def with_plan(self, plan: Plan) -> Model:
        return replace(self, plans={**self.plans, plan.tool: plan})

    def served(self, kind: type[Served]) -> list[Served]:
        """The plans of one class that answer from the state."""
        return [plan for plan in self.plans.values() if isinstance(plan, kind) and plan.reason is None]

    def route_of(self, tool: str) -> Route | None:
        """By which a read shows its entities, or a write finds its own."""
        plan, write = self.plans.get(tool), self.writes.get(tool)
        return plan.route if plan else write.target.route if write and write.target else None

    def type_id_of(self, tool: str) -> str | None:
        """The type that a read shows, or that a write changes."""
        plan, write = self.plans.get(tool), self.writes.get(tool)
        return plan.route.type_id if plan and plan.route else write.type_id if write else None

    def view(self, tool: str) -> EntityPlan | None:
        """How the tool shows its type, whether or not that passed its checks."""
        plan = self.plans.get(tool)
        return plan if isinstance(plan, EntityPlan) else None

    def views_of(self, type_id: str | None) -> list[EntityPlan]:
        return [plan for plan in self.plans_of(type_id) if isinstance(plan, EntityPlan)]

    def plans_of(self, type_id: str | None) -> list[Plan]:
        """Those of the tools that show the type."""
        return [plan for plan in self.plans.values() if plan.route and plan.route.type_id == type_id]
