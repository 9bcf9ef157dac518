"""What every command that takes a capture may be told."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from stateview.basis.profile import DEFAULT, STRICT, Profile


@dataclass(frozen=True, slots=True)
class Options:
    strict: bool = False
    origin: str | None = None
    template_rules: tuple[str, ...] | None = None
    also: tuple[Path, ...] = ()
    review: Path | None = None
    max_body: int | None = None
    budget: int | None = None
    show_secrets: bool = False
    no_forecast: bool = False
    no_cache: bool = False

    @property
    def profile(self) -> Profile:
        base = STRICT if self.strict else DEFAULT
        max_body = base.limits.max_body if self.max_body is None else self.max_body
        budget = base.limits.budget if self.budget is None else self.budget
        return replace(base, limits=replace(base.limits, max_body=max_body, budget=budget))
