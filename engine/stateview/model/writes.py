"""What each write tool does, and the gate's verdict on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.model.plans import Check, Reason

Effect: TypeAlias = Literal["create", "update", "delete", "document", "none"]


@dataclass(frozen=True, slots=True)
class WritePlan:
    tool: str
    effect: Effect
    type_id: str | None = None
    reason: Reason | None = None
    """Why it is withheld."""
    checked_ordinals: tuple[int, ...] = ()
    """The reads that confirmed it."""
    contradiction: Check | None = None
    accepted_members: tuple[str, ...] = ()
    """The members that a call may send."""
    evidence: tuple[Evidence, ...] = ()
    """One entry for each field rule, with the field as its pointer, then the other conclusions."""

    @property
    def served(self) -> bool:
        return self.reason is None
