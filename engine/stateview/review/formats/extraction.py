"""The extraction document, which `review.extraction_document` builds."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import ConfigDict, Field

from stateview.learning.plans.coverage import Grade
from stateview.model.plans import Membership, Shape
from stateview.model.writes import Effect
from stateview.review.forecast.results import CallKind
from stateview.review.formats.reading import Closed
from stateview.review.formats.review_file import OverrideEntry


class EvidenceEntry(Closed):
    """Why a conclusion was drawn."""

    rule: str
    """`override` where the analyst decided."""
    sentence: str
    record_ordinals: list[int]
    pointer: str | None


class Explanation(Closed):
    """A reason in plain words."""

    sentence: str
    record_ordinals: list[int]
    """The records at fault."""
    remedy: str
    """What to record to mend it."""


class ToolEntry(Closed):
    """A method and a path template."""

    name: str
    method: str
    path_template: str
    record_ordinals: list[int]
    evidence: list[EvidenceEntry]


class ExcludedRoute(Closed):
    """Records that belong to no tool."""

    reason: str
    method: str
    origin: str
    path: str
    record_ordinals: list[int]


class TypeEntry(Closed):
    collection_template: str
    id_field: str
    """Dotted when nested; the parts of a longer key are joined by `+`."""
    id_basis: Literal["path-parameter", "field-name", "override"]
    volatile_fields: list[str]
    evidence: list[EvidenceEntry]


class MergedEntity(Closed):
    type: str
    """A collection template."""
    collection: str
    id: str
    fields: dict[str, Any]
    view_fields: dict[str, dict[str, Any]]
    """By tool, the members that the tool shows with another value."""
    record_ordinals: list[int]


class RecordedDocument(Closed):
    """A read that is one value rather than entities."""

    tool: str
    path: str
    value: Any


class RoleEntry(Closed):
    """What a parameter does. Each role may add members of its own."""

    model_config = ConfigDict(extra="allow")

    role: str
    fields: list[str]
    values: list[Any]
    """The values that were recorded."""
    rivals: list[str]
    """Other hypotheses that fit the recordings as well."""
    evidence: list[EvidenceEntry]


class QueryEntry(Closed):
    parameters: dict[str, RoleEntry]
    record_ordinals: list[int]
    """The lines that the query reproduces."""
    totals: list[str]
    """The envelope members that count every match."""
    dropped: dict[str, RoleEntry]
    """The parameters that were refused a role."""
    unexplained_record_ordinals: list[int]
    rivals: list[str]
    evidence: list[EvidenceEntry]


class ViewEntry(Closed):
    """How a read tool is answered."""

    tool: str
    shape: Shape
    result: Literal["passes", "waived", "untested", "fails", "recorded"]
    """`waived` passes with waivers; `untested` had only empty lists to reproduce."""
    reason: str | None
    """Why it stays a recording."""
    explanation: Explanation | None
    type: str | None
    pointer: str | None
    """Where the entity or the list sits in the body."""
    fields: list[str]
    required_fields: list[str]
    membership: Membership | None
    counters: list[str]
    checked_record_ordinals: list[int]
    failed_record_ordinals: list[int]
    waivers: list[str]
    """Where a volatile field or member excused a difference."""
    projected_record_ordinals: list[int]
    projected_query_keys: list[str]
    per_response_members: list[str]
    clock_formats: dict[str, str]
    sorted_arrays: list[str]
    query: QueryEntry | None
    shaping: dict[str, RoleEntry]
    """The parameters that project or expand."""
    evidence: list[EvidenceEntry]


class CoverageEntry(Closed):
    """How many of a read tool's recorded calls the learned rules give, with no help from their own recordings."""

    grade: Grade
    calls: int
    """The distinct calls that succeeded."""
    computed: int
    failed_record_ordinals: list[int]
    """The rules answer these otherwise."""
    replayed_record_ordinals: list[int]
    """No rule answers these."""
    left_out_record_ordinals: list[int]
    """These could not be checked."""


class WriteEntry(Closed):
    tool: str
    effect: Effect
    type: str | None
    served: bool
    reason: str | None
    """Why it is withheld."""
    explanation: Explanation | None
    contradicted_by: int | None
    """The ordinal of the read that disagreed."""
    checked_record_ordinals: list[int]
    """The reads that confirmed it."""
    accepted_members: list[str]
    evidence: list[EvidenceEntry]


class TestedEntry(Closed):
    """How the calls of a tool, or of a kind, fared while they were hidden from learning."""

    held_out: int
    agreed: int
    expected: float | None = Field(ge=0, le=1)
    """The share of new calls that should agree, allowing for what was never seen. Null when too few are expected."""


class ForecastEntry(Closed):
    """The share of another person's new calls that should agree. Null when the capture is too small to tell."""

    reads: float | None = Field(ge=0, le=1)
    writes: float | None = Field(ge=0, le=1)
    kinds: dict[CallKind, TestedEntry]
    tools: dict[str, TestedEntry]


class ExtractionDocument(Closed):
    """Everything that was inferred from a capture."""

    kind: Literal["environment-state"]
    format: Literal[1]
    confidence: Literal["inferred"]
    origin: str
    """The primary origin."""
    records: int
    """How many records were read."""
    timeline: Literal["start-time", "record-order"]
    forecast: ForecastEntry | None = None
    """Null under `--no-forecast`, and in the views of a running server."""
    limitations: list[str]
    """What was skipped or repaired."""
    unknowns: list[str]
    """What a capture cannot establish."""
    overrides: list[OverrideEntry]
    """The analyst's corrections that were in effect."""
    tools: list[ToolEntry]
    excluded: list[ExcludedRoute]
    types: list[TypeEntry]
    entities: list[MergedEntity]
    """In state order."""
    documents: list[RecordedDocument]
    views: list[ViewEntry]
    checks: dict[str, CoverageEntry] = Field(default_factory=dict)
    """By read tool. A view's `result` lets a call fall back on its own recording, and these do not."""
    writes: list[WriteEntry]
