"""What surrounds the entities in a response, and how a call reshapes them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from stateview.basis.evidence import Evidence
from stateview.model.queries import Role


@dataclass(frozen=True, slots=True)
class ResponsePlan:
    evidence: tuple[Evidence, ...] = ()
    """One entry for each explained member and header."""
    shaping: Mapping[str, Role] = field(default_factory=dict)
    """The parameters that project or expand, by name."""
