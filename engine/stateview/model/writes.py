"""What each write tool does, and the gate's verdict on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from stateview.basis.evidence import Doubt, Evidence
from stateview.model.expressions import FieldRule
from stateview.model.plans import Check, Reason
from stateview.model.relations import Relation
from stateview.model.types import KeyPart, Route
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer

Effect: TypeAlias = Literal["create", "update", "delete", "document", "none"]


@dataclass(frozen=True, slots=True)
class Target:
    """What a call writes to."""

    effect: Effect
    route: Route | None = None
    """Finds the collection and the entity, by the write tool's own parameters."""
    document: str | None = None
    """The tool that reads the document which it writes."""
    wrapper: Pointer = ""
    """Where the body holds the entity's members."""
    many: bool = False
    """The wrapper holds an array, and each element is written on its own."""
    listed: Pointer | None = None
    """The body holds an array of keys or names here, and the call is carried out for each of them."""
    separator: str = ""
    """The key in the path or the query may be several, with this between them."""
    patch: Literal["", "json", "merge"] = ""
    """The body is a JSON Patch (RFC 6902), or a merge patch (RFC 7396) in which null removes a member."""
    every: bool = False
    """It writes each entity of the collection, or with `holding` each that holds the call's value in that field."""
    holding: KeyPart | None = None
    original: Route | None = None
    """Finds the entity of which the new one is a copy."""
    marker: str = ""
    """What stands before the key in a query value, as in `?id=eq.7`."""
    action: bool = False
    """The path names a verb, so that the body is not in the entity's form."""

    @property
    def type_id(self) -> str | None:
        return self.route.type_id if self.route else None


@dataclass(frozen=True, slots=True)
class Position:
    """Where a written entity stands in its collection."""

    kind: Literal["same", "last", "first", "sorted"]
    field: Pointer = ""
    descending: bool = False
    folded: bool = False
    """Text is ordered without regard to case."""
    proved: bool = False
    """A read ruled out another position."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A write's answer: the recorded body, then the entity at `pointer`, then the rules."""

    ordinal: int
    pointer: Pointer | None = None
    members: tuple[str, ...] = ()
    """The entity's members that the answer shows."""
    open: bool = False
    """It also shows members that no recorded write had."""
    hidden: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    """The members that every recorded answer showed. An answer that lacks one names a doubt."""
    rules: tuple[FieldRule, ...] = ()
    header_rules: tuple[FieldRule, ...] = ()


class ParentUpdate(NamedTuple):
    """What a write does to the parent of the entity that it writes."""

    relation: Relation
    rules: tuple[FieldRule, ...]


@dataclass(frozen=True, slots=True)
class SideEntity:
    """An entity of another type that the write leaves behind, such as a task."""

    type_id: str
    collection: str
    rules: tuple[FieldRule, ...]
    position: Position


class Progression(NamedTuple):
    """How a written entity moves on by itself while it is polled, as a job does."""

    tool: str
    """The read that polled it. A read of the entity alone counts as a poll too."""
    stages: tuple[tuple[FieldRule, ...], ...]
    """What changes after each poll."""


class ReadEffect(NamedTuple):
    """What reading one entity does to it, as opening a message marks it read."""

    values: tuple[tuple[Pointer, Json], ...]
    ordinals: frozenset[int]
    """The recorded reads that changed their entity."""
    is_shown: bool
    """The read's own answer has the new values."""


@dataclass(frozen=True, slots=True)
class Operation:
    """One way in which a tool was seen to act. An upsert has two."""

    kind: Literal["create", "update", "delete", "unlist"]
    """`unlist` updates the entity and takes it out of every list."""
    ordinals: tuple[int, ...]
    reply: Reply
    rules: tuple[FieldRule, ...] = ()
    """In the order in which they are applied."""
    layout: tuple[str, ...] = ()
    """The order of a new entity's members."""
    switch: tuple[tuple[str, str], ...] = ()
    """The query values that choose this operation over the tool's others."""
    accepted: tuple[Pointer, ...] = ()
    """The members that a call may send."""
    unstored: Mapping[Pointer, Json] = field(default_factory=dict)
    """Those of the accepted that no rule reads, each with a recorded value. Another value is a doubt."""
    required: tuple[Pointer, ...] = ()
    takes_object: bool = False
    parameters: tuple[str, ...] | None = None
    """The query parameters that were recorded. Any other is a doubt; None raises none."""
    position: Position = Position("same")
    rules_by_view: Mapping[str, tuple[FieldRule, ...]] = field(default_factory=dict)
    """By read tool, how it shows the written entity otherwise."""
    parent_updates: tuple[ParentUpdate, ...] = ()
    side_entity: SideEntity | None = None
    progression: Progression | None = None
    later_doubts: tuple[tuple[str, Doubt], ...] = ()
    """Each with the type whose later reads it is left on."""


class Rejection(NamedTuple):
    """A recorded failure, and the calls that would fail in the same way."""

    cause: Literal["missing", "value", "same-call"]
    ordinal: int
    members: tuple[Pointer, ...] = ()
    entity: Json = ABSENT
    """The entity as it was. The same call fails again for as long as that is unchanged."""


@dataclass(frozen=True, slots=True)
class Constraint:
    """What the application demands of a write, as a recorded rejection or the analyst tells."""

    kind: Literal["required", "one-of", "range", "length", "form", "unique", "state"]
    field: Pointer
    """A member of the call, within the wrapper. For `state`, a field of the entity before the write."""
    evidence: Evidence
    ordinal: int | None = None
    """The recorded rejection whose words answer a call that breaks it."""
    values: tuple[Json, ...] = ()
    """For `one-of`, those allowed. For `state`, those in which the write is rejected. For `form`, texts that the
    value must hold."""
    minimum: float | None = None
    maximum: float | None = None
    """Both are allowed themselves."""
    certain: bool = False
    """The application's words state the rule. Otherwise it is the likeliest reading of them."""
    rejected: Json = ABSENT
    """The value that the recorded call sent."""
    complaint: Pointer = ""
    """Where the recorded answer speaks of this field alone."""


class RecordedOutcome(NamedTuple):
    """What the application made of a recorded call. Repeating the call takes its generated ids and clocks from here."""

    entity: Json = ABSENT
    side_entity: Json = ABSENT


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
    target: Target | None = None
    operations: tuple[Operation, ...] = ()
    """A served plan without any is harmless, and is answered from its recording."""
    rejections: tuple[Rejection, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    usual_values: Mapping[Pointer, tuple[str, ...]] = field(default_factory=dict)
    """The few values of fields that the application may check. Another one is stored, with a doubt."""
    outcomes: Mapping[int, tuple[RecordedOutcome, ...]] = field(default_factory=dict)
    """By recorded call, one for each entity that it wrote."""
    rejected_ordinals: frozenset[int] = frozenset()
    """Its recorded calls that were rejected, by their status or, under a status of success, in their body."""
    reaches: tuple[str, ...] = ()
    """The types and document tools that it may change, where that is not modelled."""

    @property
    def served(self) -> bool:
        return self.reason is None
