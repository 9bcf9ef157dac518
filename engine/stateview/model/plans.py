"""How each read tool is answered."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.expressions import FieldRule
from stateview.model.queries import QueryPlan
from stateview.model.responses import ResponsePlan
from stateview.model.types import Route
from stateview.values.clocks import Spelling
from stateview.values.diff import Difference
from stateview.values.exact import ABSENT, Json, JsonObject, as_text
from stateview.values.pointers import Pointer, join

Shape: TypeAlias = Literal["item", "list", "document", "recorded"]
Membership: TypeAlias = Literal["all", "recorded", "query"]


@dataclass(frozen=True, slots=True)
class Line:
    """A request line's latest initial recording. Its body is the envelope."""

    record: Record
    match: Match
    collection: str | None = None
    member_ids: tuple[str, ...] = ()
    membership: Membership = "recorded"
    counters: tuple[Pointer, ...] = ()
    """The envelope members that equal the number listed."""
    shaped: bool = False
    """It projects or expands its entities. If it cannot be reproduced it is replayed, and the plan stands."""


@dataclass(frozen=True, slots=True)
class Check:
    """What serving answered for one recorded line."""

    ordinal: int
    differences: tuple[Difference, ...] = ()
    waived: tuple[Difference, ...] = ()
    """Differences that a volatile field or member excuses."""
    rendered: Json = ABSENT
    """Kept only when it differs from the recording."""
    blamed: tuple[int, ...] = ()
    """The writes that it contradicts, when the gate made it."""

    @property
    def passed(self) -> bool:
        return not self.differences


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a tool stays a recording, or a write is withheld."""

    code: str
    sentence: str
    ordinals: tuple[int, ...] = ()
    remedy: str = ""
    """What to record to mend it."""


@dataclass(frozen=True, slots=True)
class SelfTest:
    """How well lines were predicted while they were hidden from learning."""

    predicted: tuple[int, ...]
    missed: tuple[int, ...]
    misled: tuple[int, ...] = ()
    """Those of the missed that were answered from the state without a doubt."""

    @property
    def failed(self) -> bool:
        """Undoubted answers were wrong too often to be trusted.

        A doubted miss does not count: a hidden line is often the only one that taught its parameter.
        """
        return len(self.misled) >= 2 and len(self.misled) * 4 > len(self.predicted)


@dataclass(frozen=True, slots=True)
class Filler:
    """A value for a required field that an entity lacks: `value`, or text made of `value`, a field and `suffix`."""

    value: Json
    source: str | None = None
    suffix: str = ""
    firm: bool = False

    def fill(self, shown: JsonObject) -> Json:
        return self.value if self.source is None else f"{self.value}{as_text(shown.get(self.source))}{self.suffix}"


@dataclass(frozen=True, slots=True)
class Derivation:
    """How a view shows one member of an entity that only the tool `basis` showed."""

    name: str
    basis: str
    rules: tuple[FieldRule, ...]
    firm: bool


@dataclass(frozen=True, slots=True)
class Count:
    """A number in a response that tells how many entities a list tool matches, given the same arguments."""

    tool: str
    place: str
    """A pointer into the body, or a header's name."""
    in_header: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    tool: str
    shape: Shape
    reason: Reason | None = None
    attempted: Shape | None = None
    """The shape that failed its checks. A failed plan keeps its route, lines and query."""
    route: Route | None = None
    lines: tuple[Line, ...] = ()
    checks: tuple[Check, ...] = ()
    fields: tuple[str, ...] = ()
    required_fields: tuple[str, ...] = ()
    membership: Membership | None = None
    counters: tuple[str, ...] = ()
    projected_ordinals: tuple[int, ...] = ()
    projected_query_keys: tuple[str, ...] = ()
    per_response_members: tuple[str, ...] = ()
    clock_formats: Mapping[str, Spelling] = field(default_factory=dict)
    sorted_arrays: tuple[str, ...] = ()
    missing_ordinal: int | None = None
    """The recorded answer for an entity that does not exist."""
    query: QueryPlan | None = None
    response: ResponsePlan | None = None
    self_test: SelfTest | None = None
    evidence: tuple[Evidence, ...] = ()
    hidden_fields: frozenset[str] | None = None
    """The view shows every field but these. When None, it shows `fields` alone."""
    omitted_values: Mapping[str, Json] = field(default_factory=dict)
    """The view leaves out each of these fields when it has this empty value."""
    divergent_fields: tuple[str, ...] = ()
    """The type's views show these with different values."""
    fillers: Mapping[str, Filler] = field(default_factory=dict)
    derivations: tuple[Derivation, ...] = ()
    volatile_fields: tuple[Pointer, ...] = ()
    """The fields whose differences its checks waive."""
    volatile_members: tuple[Pointer, ...] = ()
    """The envelope or document members that the analyst said may change by themselves."""
    replayed: Mapping[int, Reason] = field(default_factory=dict)
    """By ordinal, the lines that the state does not reproduce, and that answer with their recording."""
    counts: tuple[Count, ...] = ()
    head_of: str | None = None
    """The GET tool whose status and headers this HEAD tool gives."""
    follows_writes: bool = False
    """The document may change when an entity is written."""
    cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """Indexes that serving builds. A changed plan starts with none."""

    @property
    def count_pointers(self) -> list[Pointer]:
        """Its counters and totals. A top-level one is published by its bare name."""
        names = (*self.counters, *(self.query.totals if self.query else ()))
        return [name if name.startswith("/") else join("", name) for name in names]

    @property
    def result(self) -> Literal["passes", "waived", "untested", "fails", "recorded"]:
        """`waived` passes with waivers; `untested` had nothing but empty lists to reproduce."""
        if any(not check.passed for check in self.checks):
            return "fails"
        if self.shape == "recorded":
            return "recorded"
        if self.shape == "list" and not any(line.member_ids for line in self.lines):
            return "untested"
        return "waived" if any(check.waived for check in self.checks) else "passes"
