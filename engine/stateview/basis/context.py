"""What one extraction runs under."""

from __future__ import annotations

from dataclasses import dataclass, field

from stateview.basis.limits import Budget, Limits
from stateview.basis.overrides import Override, OverrideKind
from stateview.basis.profile import DEFAULT, Profile
from stateview.basis.progress import Progress


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = DEFAULT
    overrides: tuple[Override, ...] = ()
    origin: str | None = None
    template_rules: frozenset[str] | None = None
    """None turns on all that the profile has."""
    progress: Progress = field(default_factory=Progress)
    budget: Budget = field(default_factory=lambda: Budget(Limits().budget))

    def overrides_of(self, kind: OverrideKind) -> list[Override]:
        return [override for override in self.overrides if override.kind is kind]
