"""A profile is limits, flags and a choice of rules. It is all that `--strict` changes."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, Protocol, TypeVar

from stateview.basis.limits import KIB, MIB, Limits


class Tier(enum.StrEnum):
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
    guesses: bool = False
    """What the recordings leave open gets the likeliest answer and a doubt, where `--strict` replays or refuses."""
    uses_later_reads: bool = False
    """Reads after a write teach the initial state and the plans too."""
    goes_by_values: bool = False
    """Types, paging and what a write addresses are told by values, and not by paths and fixed names alone."""
    models_write_idioms: bool = False
    """Upserts, soft deletes, side entities and related entities are modelled, and the gate judges field by field."""

    def pick(self, catalogue: Iterable[Entry]) -> tuple[Entry, ...]:
        """The catalogue's entries that this profile uses, in their order."""
        return tuple(entry for entry in catalogue if entry.tier in self.tiers)


DEFAULT: Final = Profile(
    "default",
    frozenset({Tier.CORE, Tier.EXTENDED}),
    Limits(),
    guesses=True,
    uses_later_reads=True,
    goes_by_values=True,
    models_write_idioms=True,
)
STRICT: Final = Profile(
    "strict",
    frozenset({Tier.CORE, Tier.STRICT}),
    Limits(max_body=256 * KIB, budget=96 * MIB, doubles_only=True, forbidden_members=frozenset({"__proto__"})),
)
