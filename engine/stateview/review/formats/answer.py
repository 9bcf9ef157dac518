"""An answer, as `stateview call --json` prints it and MCP returns it."""

from __future__ import annotations

from typing import Any, Literal

from stateview.review.formats.reading import Closed


class DoubtEntry(Closed):
    """Why the answer may be wrong."""

    code: str
    message: str


class Provenance(Closed):
    source: Literal["state", "recording", "none"]
    """Computed, replayed, or refused with status 501."""
    view: str | None
    """item, list, document, missing or recorded; for a write, its effect."""
    membership: Literal["all", "recorded", "query"] | None
    """How a list's entities were picked."""
    reason: str | None
    """Why it was replayed or refused."""
    doubts: list[DoubtEntry]


class Replay(Closed):
    record_ordinal: int | None
    """The recording that was replayed, or that gave the envelope."""
    exact_match: bool
    """That recording was of this very call. A right answer to a new call has false."""


class AnswerDocument(Closed):
    """A response, and where it came from."""

    status: int
    headers: dict[str, str]
    body: Any
    state: Provenance
    replay: Replay
