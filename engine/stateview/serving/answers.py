"""What a call is answered with."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stateview.basis.evidence import Doubt
from stateview.model.state import Entity
from stateview.values.exact import ABSENT, Json, JsonObject, dumps


@dataclass(frozen=True, slots=True)
class Step:
    """One stage of a query's funnel."""

    label: str
    """Such as `genre = poetry`, `year ↓` or `first 3`. The first step, the collection, has an empty one."""
    entities: Sequence[Entity]
    """What remains after it."""
    parameter: str | None = None
    kind: Literal["source", "condition", "order", "window"] = "condition"


@dataclass(frozen=True, slots=True)
class Selection:
    """The entities that a list call picks."""

    entities: Sequence[Entity]
    matches: Sequence[Entity]
    """All that met the conditions, in order, before the window."""
    offset: int = 0
    limit: int | None = None
    """In effect, after defaults and the maximum."""
    steps: tuple[Step, ...] = ()
    find_doubts: Callable[[], tuple[Doubt, ...]] = field(default=tuple, compare=False, repr=False)
    """Runs every rival, so it waits until an answer needs its doubts."""
    narrowed: bool = False
    """A condition applied, so that the matches do not speak for the whole collection."""
    sort_fields: tuple[tuple[str, bool], ...] = ()
    """The pointer of each sort key, and whether it descends."""
    find_count_doubts: Callable[[], tuple[Doubt, ...]] = field(default=tuple, compare=False, repr=False)
    """Those that bear on the number of matches."""
    tested_members: frozenset[str] = frozenset()
    """The members of an entity that its conditions read."""


@dataclass(frozen=True, slots=True)
class Change:
    """What a write did to one entity or document."""

    kind: Literal["created", "updated", "deleted", "document"]
    type_id: str | None
    collection: str
    id: str
    before: Json = ABSENT
    after: Json = ABSENT


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    body: Json = None
    headers: Mapping[str, str] = field(default_factory=dict)
    source: Literal["state", "recording", "none", "stub"] = "state"
    view: str | None = None
    """item, list, document, missing or recorded; for a write, its effect."""
    membership: str | None = None
    reason: str | None = None
    doubts: tuple[Doubt, ...] = ()
    record_ordinal: int | None = None
    """The recording that was replayed, or that gave the envelope."""
    exact_match: bool = False
    encoding: Literal["json", "text", "file", "empty"] = "json"
    """How `body` goes on the wire."""
    tool: str | None = None
    selection: Selection | None = None
    entity: Entity | None = None
    changes: tuple[Change, ...] = ()
    file: bytes = field(default=b"", repr=False)
    """The bytes of a page or a download. `body` holds them too if they are text."""

    def content(self) -> bytes:
        if self.encoding == "file":
            return self.file
        if self.encoding == "json":
            return dumps(self.body)
        return str(self.body).encode("utf-8", "replace") if self.encoding == "text" else b""

    def to_json(self) -> JsonObject:
        return {
            "status": self.status,
            "headers": dict(self.headers),
            "body": self.body,
            "state": {
                "source": self.source,
                "view": self.view,
                "membership": self.membership,
                "reason": self.reason,
                "doubts": [{"code": doubt.code, "message": doubt.message} for doubt in self.doubts],
            },
            "replay": {"record_ordinal": self.record_ordinal, "exact_match": self.exact_match},
        }


def refusal(reason: str, message: str, tool: str | None = None) -> Answer:
    """An answer that invents nothing."""
    body = {"error": reason, "message": message}
    return Answer(501, body, {"content-type": "application/json"}, "none", reason=reason, tool=tool)
