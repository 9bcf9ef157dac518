"""What one extraction runs under."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar

from stateview.basis.limits import Budget, Limits
from stateview.basis.overrides import Override
from stateview.basis.profile import DEFAULT, Profile
from stateview.basis.progress import Progress

Kind = TypeVar("Kind", bound=Override)


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = DEFAULT
    overrides: tuple[Override, ...] = ()
    origin: str | None = None
    template_rules: frozenset[str] | None = None
    """None turns on all that the profile has."""
    progress: Progress = field(default_factory=Progress)
    budget: Budget = field(default_factory=lambda: Budget(Limits().budget))

    def overrides_of(self, kind: type[Kind]) -> list[Kind]:
        return [override for override in self.overrides if isinstance(override, kind)]
