"""What surrounds the entities in a response, and how a call reshapes them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from stateview.basis.evidence import Evidence
from stateview.model.expressions import Expression
from stateview.model.queries import Role
from stateview.model.shaping import Shaper

Address: TypeAlias = tuple[str, ...]
"""`status`, `header` or `body`, then the names that lead to a part of it."""


@dataclass(frozen=True, slots=True)
class EnvelopePart:
    """One part of a response, and the expression that gives it."""

    address: Address
    expression: Expression
    lender: str | None = None
    """The tool whose recordings showed the expression, if not its own."""


@dataclass(frozen=True, slots=True)
class Envelope:
    parts: tuple[EnvelopePart, ...]
    """A container comes before what it holds."""
    ordinals: tuple[int, ...]
    """The records that it was learned from."""
    unseen: tuple[str, ...] = ()
    """The situations that may be answered otherwise, and that no recording shows."""
    lender: str | None = None
    """The tool that it was taken from whole."""
    aliases: tuple[tuple[str, str], ...] = ()
    """For each of the lender's path parameters, the one that stands in its place here."""


@dataclass(frozen=True, slots=True)
class ResponsePlan:
    evidence: tuple[Evidence, ...] = ()
    """One entry for each explained member and header."""
    shaping: Mapping[str, Role] = field(default_factory=dict)
    """The parameters that project or expand, by name."""
    shaper: Shaper | None = None
    envelope: Envelope | None = None
    missing: Envelope | None = None
    """For an entity that does not exist."""
    past_end: Envelope | None = None
    """For a page after the last, where that is an error."""
    summaries: Mapping[Hashable, Envelope] = field(default_factory=dict)
    """For calls that ask for figures in place of entities, by what they ask."""
    page_size: int | None = None
    """The size that the envelope states for lists which never filled a page."""
    shortfalls: Mapping[Hashable, int] = field(default_factory=dict)
    """By path and conditions, how many matches the recorded total counts that the state lacks."""
