"""The review file."""

from __future__ import annotations

from typing import Final, Literal, Self

from pydantic import Field, field_validator, model_validator

from stateview.basis.overrides import KINDS, Override
from stateview.review.formats.reading import Closed, read_document
from stateview.review.marks import Anchor, Mark, Review, SubjectKind, Verdict
from stateview.review.overrides import meaning_of
from stateview.values.exact import Json, JsonObject, dumps

KIND: Final = "stateview-review"
FORMAT: Final = 2
"""The newest. Format 2 only adds kinds of override, so a review that uses none is written as format 1."""


class OverrideEntry(Closed):
    """A correction that extraction honours."""

    kind: str = Field(json_schema_extra={"enum": [*KINDS]})
    method: str = ""
    path: str = ""
    """An example path of the tool; for `out-of-scope`, the prefix."""
    target: str = ""
    """A JSON pointer, a parameter, a header, a segment's position, a record's hash, a call or a call's arguments."""
    value: str = ""
    """A role, `parameter` or `literal`, an origin, a name, a related type, a direction, a rule or an answer."""

    @field_validator("kind")
    @classmethod
    def _is_known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"the kind must be one of {', '.join(KINDS)}")
        return kind

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        meaning_of(self.to_override())
        return self

    def to_override(self) -> Override:
        return KINDS[self.kind].from_entry(self.model_dump())


class MarkEntry(Closed):
    """A verdict or a comment on one inference."""

    subject: SubjectKind
    method: str
    path: str
    """An example path of the tool; for a type, of a tool that reads it."""
    parameter: str = ""
    verdict: Verdict | None = None
    conclusion: str = ""
    """What was judged. An accepted mark is stale once the conclusion reads otherwise."""
    comment: str = ""

    def to_mark(self) -> Mark:
        anchor = Anchor(self.path, self.method, self.subject, self.parameter)
        return Mark(anchor, self.verdict, self.conclusion, self.comment)


class ReviewDocument(Closed):
    """An analyst's overrides and marks for a capture."""

    kind: Literal["stateview-review"]
    format: Literal[1, 2]
    overrides: list[OverrideEntry] = Field(default_factory=list)
    marks: list[MarkEntry] = Field(default_factory=list)

    def migrated(self) -> Review:
        """Format 2 holds every entry of format 1 with the same meaning."""
        overrides = (entry.to_override() for entry in self.overrides)
        return Review.of((entry.to_mark() for entry in self.marks), overrides)


def decode_review(data: bytes, name: str) -> Review:
    return read_document(data, ReviewDocument, kind=KIND, newest=FORMAT, name=name).migrated()


def encode_review(review: Review) -> bytes:
    overrides = [_filled(override.entry()) for override in review.overrides]
    needed = max((override.format for override in review.overrides), default=1)
    document = {"kind": KIND, "format": needed, "overrides": overrides, "marks": list(map(_mark, review.marks))}
    return dumps(document, indent=True) + b"\n"


def _mark(mark: Mark) -> JsonObject:
    anchor = mark.anchor
    rest = {
        "parameter": anchor.parameter,
        "verdict": mark.verdict,
        "conclusion": mark.conclusion,
        "comment": mark.comment,
    }
    return {"subject": anchor.subject, "method": anchor.method, "path": anchor.path, **_filled(rest)}


def _filled(members: dict[str, Json]) -> JsonObject:
    return {name: value for name, value in members.items() if value}
