"""What the parameters of a list do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stateview.basis.evidence import Evidence, Rival
from stateview.model.bindings import Grammar
from stateview.values.exact import Json
from stateview.values.pointers import Pointer


@dataclass(frozen=True, slots=True)
class Role:
    parameter: str
    role: str
    """filter, search, sort, direction, limit, offset, page, end, range, inert, cursor, expression or shape; or none."""
    evidence: Evidence
    fields: tuple[Pointer, ...] = ()
    values: tuple[str, ...] = ()
    """The values that were recorded."""
    details: Mapping[str, Json] = field(default_factory=dict)
    """Published beside the role in the extraction document."""
    rivals: tuple[Rival, ...] = ()
    guess: str = ""
    """Why no recording put it to the test, such as `it was only ever 1`. Empty if one did."""


class Refutation(NamedTuple):
    """A candidate explanation of a line, and the entity that rules it out."""

    candidate: str
    sentence: str
    entity_id: str | None = None


class UnexplainedLine(NamedTuple):
    ordinal: int
    sentence: str
    closest: tuple[Refutation, ...] = ()


@dataclass(frozen=True, slots=True)
class QueryPlan:
    roles: Mapping[str, Role]
    ordinals: tuple[int, ...]
    """The lines that it reproduces."""
    totals: tuple[str, ...] = ()
    dropped: Mapping[str, Role] = field(default_factory=dict)
    unexplained: tuple[UnexplainedLine, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    """What holds for the list as a whole: defaults, collation, conventions."""
    rivals: tuple[Rival, ...] = ()
    """Rivals to those conclusions."""
    grammar: Grammar = field(default_factory=Grammar)
