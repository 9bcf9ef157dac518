"""The result of `stateview compare --json`."""

from __future__ import annotations

from typing import Literal

from stateview.review.compare.outcomes import Kind
from stateview.review.formats.reading import Closed


class Agreement(Closed):
    agreed: int
    total: int
    percent: float


class ToolAgreement(Agreement):
    tool: str


class Disagreement(Closed):
    probe: str
    """The file that holds the record."""
    record_ordinal: int
    call: str
    tool: str | None
    kind: Kind
    """The gravest way in which the answer differs."""
    message: str
    pointers: list[str]
    source: Literal["state", "recording", "none"]
    doubts: list[str]


class ComparisonDocument(Agreement):
    """How often the stand-in answered other recordings of the application as the application did."""

    kind: Literal["comparison"]
    format: Literal[1]
    skipped: int
    """Records that are no API call, and sign-ins."""
    sure: Agreement
    """Among the answers that came from the state without a doubt."""
    tools: list[ToolAgreement]
    """The worst first."""
    kinds: dict[Kind, int]
    disagreements: list[Disagreement]
