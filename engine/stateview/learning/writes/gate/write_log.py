"""What the played writes touched, what is unknown, and what the reads have said of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from stateview.model.plans import Check
from stateview.model.state import Entity
from stateview.serving.answers import Change
from stateview.serving.writes.state_draft import changed_members
from stateview.values.exact import JsonObject

Address: TypeAlias = tuple[str, str]
"""An entity's collection and id, or a document's path and tool."""


class Membership(NamedTuple):
    """Which entities a type has, as something that an unmodelled write can leave unknown."""

    subject: str


class Unheld(NamedTuple):
    """The entities of a type that the state does not hold, as something that an unmodelled write can reach."""

    subject: str


class PlayedWrite(NamedTuple):
    ordinal: int
    tool: str
    modelled: bool


@dataclass(slots=True, eq=False)
class AppliedChange:
    """What one played write did to one entity or document."""

    tool: str
    ordinal: int
    change: Change
    matched: set[Hashable] = field(default_factory=set)
    """The read tools and request lines that have agreed with it."""

    @property
    def moves(self) -> bool:
        return self.change.kind in ("created", "deleted")

    def wrote(self, members: Iterable[str]) -> bool:
        before, after = self.change.before, self.change.after
        if type(before) is not dict or type(after) is not dict:
            return True
        return not set(members).isdisjoint(changed_members(before, after))


class UnexplainedChange(NamedTuple):
    """A read showed an entity changed, and none of the writes since it was last shown had written that."""

    entity: Entity
    shown: JsonObject
    writes: tuple[int, ...]


@dataclass(slots=True)
class ReadEvidence:
    """What the reads said of one write tool."""

    confirmed_by: dict[int, None] = field(default_factory=dict)
    contradiction: Check | None = None
    side_effects: dict[str, int] = field(default_factory=dict)
    """By type or document tool, the first read that showed one."""


@dataclass(slots=True)
class WriteLog:
    """One for each recording."""

    applied_changes: dict[str, dict[Address, list[AppliedChange]]] = field(default_factory=dict)
    """By type or document tool."""
    writes: list[PlayedWrite] = field(default_factory=list)
    last_shown: dict[Hashable, int] = field(default_factory=dict)
    """By address or request line, how many writes had been made when a read last showed it."""
    obscured: dict[Hashable, int] = field(default_factory=dict)
    """By address, type, `Membership` or `Unheld`, the number of writes when an unmodelled one last reached it."""
    stamped: dict[str, set[str]] = field(default_factory=dict)
    """By type, the clocks that writes to its children have stamped, whose recorded values no answer gave."""

    def note(self, tool: str, ordinal: int, changes: Iterable[Change]) -> None:
        self.writes.append(PlayedWrite(ordinal, tool, modelled=True))
        for change in changes:
            own = self.applied_changes.setdefault(change.type_id or change.id, {})
            own.setdefault((change.collection, change.id), []).append(AppliedChange(tool, ordinal, change))

    def obscure(self, tool: str, ordinal: int, reached: Iterable[Hashable]) -> None:
        self.writes.append(PlayedWrite(ordinal, tool, modelled=False))
        self.obscured |= dict.fromkeys(reached, len(self.writes))

    def is_unknown(self, subject: str | Membership | Unheld, shown: Hashable) -> bool:
        return max(self.obscured.get(subject, 0), self.obscured.get(shown, 0)) > self.last_shown.get(shown, 0)

    def show(self, shown: Iterable[Hashable]) -> None:
        self.last_shown |= dict.fromkeys(shown, len(self.writes))

    def since_shown(self, shown: Hashable) -> list[PlayedWrite]:
        return self.writes[self.last_shown.get(shown, 0) :]
