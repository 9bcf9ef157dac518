"""A profile is limits plus a choice of rules. It is all that `--strict` changes."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, Protocol, TypeVar

from stateview.basis.limits import KIB, MIB, Limits


class Tier(enum.Enum):
    CORE = "core"
    """In both profiles."""
    STRICT = "strict"
    """A conservative rule that the default profile replaces with an extended one."""
    EXTENDED = "extended"
    """Only in the default profile."""


class Tiered(Protocol):
    @property
    def tier(self) -> Tier: ...


Entry = TypeVar("Entry", bound=Tiered)


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    tiers: frozenset[Tier]
    limits: Limits

    def pick(self, catalogue: Iterable[Entry]) -> tuple[Entry, ...]:
        """The catalogue's entries that this profile uses, in their order."""
        return tuple(entry for entry in catalogue if entry.tier in self.tiers)


DEFAULT: Final = Profile("default", frozenset({Tier.CORE, Tier.EXTENDED}), Limits())
STRICT: Final = Profile(
    "strict",
    frozenset({Tier.CORE, Tier.STRICT}),
    Limits(max_body=256 * KIB, budget=96 * MIB, doubles_only=True, forbidden_members=frozenset({"__proto__"})),
)
