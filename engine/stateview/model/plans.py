"""How each read tool is answered."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.expressions import Aggregate, FieldRule
from stateview.model.queries import QueryPlan, Role
from stateview.model.responses import ResponsePlan
from stateview.model.state import State
from stateview.model.types import Route
from stateview.values.clocks import Spelling
from stateview.values.diff import Difference
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, join, resolve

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
    state: State | None = field(default=None, repr=False, compare=False)
    """The state at its time, where writes or the application itself had moved on from the initial one."""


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


class SelfTest(NamedTuple):
    """How well lines were predicted while they were hidden from learning."""

    predicted: tuple[int, ...]
    missed: tuple[int, ...]
    misled: tuple[int, ...] = ()
    """Those of the missed that were answered from the state without a doubt."""
    recurs: bool = True
    """More than one trial misled. The misses of one trial tend to share a cause: what its hiding took away."""

    @property
    def failed(self) -> bool:
        """Undoubted answers were wrong too often to be trusted.

        A doubted miss does not count: a hidden line is often the only one that taught its parameter.
        """
        return self.recurs and len(self.misled) * 4 > len(self.predicted)


class ViewRule(NamedTuple):
    """How a view shows one member of an entity that it never showed."""

    name: str
    rules: tuple[FieldRule, ...]
    firm: bool
    """Otherwise the answer names a doubt."""
    basis: str | None = None
    """The rules read the entity as this tool showed it. Without one, they serve any entity that lacks the member."""


@dataclass(frozen=True, slots=True)
class Count:
    """A number in a response that tells how many entities a list tool matches, given the same arguments."""

    tool: str
    place: str
    """A pointer into the body, or a header's name."""
    in_header: bool = False
    figure: Aggregate | None = None
    """It is this figure over the matches, and not their number."""
    shortfalls: Mapping[Hashable, int] = field(default_factory=dict, hash=False)
    """By the call's conditions, how many matches it counts that the state lacks."""


class SpelledTag(NamedTuple):
    """An ETag that holds a member of the body."""

    before: str
    member: Pointer
    after: str

    def of(self, body: Json) -> str | None:
        value = resolve(body, self.member)
        return None if value is ABSENT else f"{self.before}{as_text(value)}{self.after}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """What every plan has. One that failed its checks keeps its class and what was learned, and gains a `reason`."""

    kind: ClassVar[Shape]

    tool: str
    route: Route | None = None
    reason: Reason | None = None
    """Why its calls are answered with recordings."""
    lines: tuple[Line, ...] = ()
    checks: tuple[Check, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    per_response_members: tuple[str, ...] = ()
    volatile_members: tuple[Pointer, ...] = ()
    """The envelope or document members that the analyst said may change by themselves."""
    replayed: Mapping[int, Reason] = field(default_factory=dict)
    """By ordinal, the lines that the state does not reproduce, and that answer with their recording."""
    etag: SpelledTag | None = None
    cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """Indexes that serving builds. A changed plan starts with none."""

    @property
    def subject(self) -> str:
        """What a state files its doubts under: the type, or the tool where it shows none."""
        return self.route.type_id if self.route else self.tool

    @property
    def shape(self) -> Shape:
        """How it is served."""
        return "recorded" if self.reason else self.kind

    def state_at(self, ordinal: int) -> State | None:
        """The state that one of its lines was recorded in, if that is not the initial one."""
        if "states" not in self.cache:
            self.cache["states"] = {line.record.ordinal: line.state for line in self.lines if line.state}
        state: State | None = self.cache["states"].get(ordinal)
        return state

    @property
    def count_pointers(self) -> list[Pointer]:
        """Where its answers count what they list."""
        return []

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


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedPlan(Plan):
    """No plan could be drafted. It has a route when its answers show entities all the same."""

    kind = "recorded"


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentPlan(Plan):
    kind = "document"

    counts: tuple[Count, ...] = ()
    head_of: str | None = None
    """The GET tool whose status and headers this HEAD tool gives."""
    follows_writes: bool = False
    """The document may change when an entity is written."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EntityPlan(Plan):
    """How an item or a list tool shows its type."""

    route: Route = field()
    response: ResponsePlan | None = None
    fields: tuple[str, ...] = ()
    required_fields: tuple[str, ...] = ()
    hidden_fields: frozenset[str] | None = None
    """The view shows every field but these. When None, it shows `fields` alone."""
    on_request: frozenset[str] = frozenset()
    """Hidden fields that a call gets by naming them."""
    omitted_values: Mapping[str, Json] = field(default_factory=dict)
    """The view leaves out each of these fields when it has this empty value."""
    empty_values: Mapping[str, Json] = field(default_factory=dict)
    """How it spells each of these fields when empty, where another view has `[]` for its null."""
    divergent_fields: tuple[str, ...] = ()
    """The type's views show these with different values."""
    agrees_with: frozenset[str] = frozenset()
    """The routes that were seen to show the divergent fields just as this one does."""
    view_rules: tuple[ViewRule, ...] = ()
    """For each member, the first that applies to an entity is used."""
    volatile_fields: tuple[Pointer, ...] = ()
    """The fields whose differences its checks waive."""
    clock_formats: Mapping[str, Spelling] = field(default_factory=dict)
    sorted_arrays: tuple[str, ...] = ()
    projected_ordinals: tuple[int, ...] = ()
    projected_query_keys: tuple[str, ...] = ()
    by_rules_alone: bool = False
    """Set for a check: a recorded call is answered as a new one would be, with nothing from its own recording."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ItemPlan(EntityPlan):
    kind = "item"

    missing_ordinal: int | None = None
    """The recorded answer for an entity that does not exist."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ListPlan(EntityPlan):
    kind = "list"

    membership: Membership = "recorded"
    counters: tuple[str, ...] = ()
    query: QueryPlan | None = None

    @property
    def count_pointers(self) -> list[Pointer]:
        """A top-level counter or total is published by its bare name."""
        names = (*self.counters, *(self.query.totals if self.query else ()))
        return [name if name.startswith("/") else join("", name) for name in names]


def query_of(plan: Plan | None) -> QueryPlan | None:
    return plan.query if isinstance(plan, ListPlan) else None


def response_of(plan: Plan | None) -> ResponsePlan | None:
    return plan.response if isinstance(plan, EntityPlan) else None


def missing_ordinal_of(plan: Plan) -> int | None:
    return plan.missing_ordinal if isinstance(plan, ItemPlan) else None


def roles_of(plan: Plan | None) -> Mapping[str, Role]:
    """The parameters that have a role, shaping ones included."""
    query, response = query_of(plan), response_of(plan)
    return {**(query.roles if query else {}), **(response.shaping if response else {})}
