"""Overrides about the tools and records of a capture, and about what parameters do."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Final, Literal, Self

from stateview.basis.calls import split_path
from stateview.basis.overrides.base import FieldOverride, Override
from stateview.values.pointers import dotted

ROLE_WORDS: Final = {
    "filter": "a filter",
    "search": "a search",
    "sort": "the sort field",
    "direction": "the sort direction",
    "limit": "the page size",
    "offset": "the rows to skip",
    "page": "the page number",
    "end": "the last row",
    "range": "a range of rows",
    "cursor": "a page cursor",
    "inert": "ignored",
    "expression": "a filter language",
    "shape": "a choice of fields",
    "none": "unknown",
}
"""What an analyst calls each role."""


class VolatileMember(FieldOverride):
    """The member of the tool's envelope or document may change by itself."""

    kind = "volatile-member"

    def describe(self, subject: str) -> str:
        return f"Treat the member {self.field} as volatile in {subject}"


@dataclass(frozen=True)
class GiveRole(Override):
    kind = "role"
    saved_as = ("target", "value")

    parameter: str
    """Or, in parentheses, a default or a convention of the list."""
    role: str
    """Such as `filter:/author/name`, `search:/a,/b`, `sort`, `inert` or `none`."""

    def describe(self, subject: str, meaning: str = "") -> str:
        if self.parameter.startswith("("):
            return f"Set the {self.parameter.strip('()')} to {self.role} in {subject}"
        head, _, pointers = self.role.partition(":")
        role, *details = head.split() or ["none"]
        if role == "none":
            return f"Clear the role of {self.parameter} in {subject}"
        fields = ", ".join(dotted(one) if one.startswith("/") else one for one in pointers.split(","))
        words = ROLE_WORDS.get(role, role) + (f" on {fields}" if fields else "")
        if meaning:
            words = f"{ROLE_WORDS.get(role, role)} where {meaning}"
        elif details:
            words += f" ({', '.join(details)})"
        return f"Treat {self.parameter} as {words} in {subject}"


@dataclass(frozen=True)
class SetOperator(Override):
    kind, format = "operator", 2
    saved_as = ("target", "value")

    parameter: str
    test: str
    """An operator and the fields that it tests, such as `gte:/year` or `not contains any-case:/title`."""

    @property
    def question(self) -> Hashable:
        return GiveRole.kind, self.parameter

    @property
    def as_role(self) -> GiveRole:
        return GiveRole(self.method, self.path, self.parameter, f"filter {self.test}")

    def describe(self, subject: str, meaning: str = "") -> str:
        return f"Set the operator: {self.parameter} {meaning or self.test} in {subject}"


@dataclass(frozen=True)
class SetDefaultOrder(FieldOverride):
    kind, format = "default-order", 2
    saved_as = ("target", "value")

    direction: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.direction not in ("ascending", "descending"):
            raise ValueError("the value must be ascending or descending")

    @property
    def question(self) -> Hashable:
        return GiveRole.kind, "(default order)"

    def describe(self, subject: str) -> str:
        return f"Set the default order to {dotted(self.field)}, {self.direction}, in {subject}"


@dataclass(frozen=True)
class DecideSegment(Override):
    kind = "segment"
    saved_as = ("target", "value")

    position: int
    """In `path`, from zero."""
    becomes: Literal["parameter", "literal"]

    @classmethod
    def from_entry(cls, entry: dict[str, str]) -> Self:
        position, becomes = entry["target"], entry["value"]
        if missing := [name for name in ("path", *cls.saved_as) if not entry[name]]:
            raise ValueError(f"this kind of override needs {' and '.join(missing)}")
        if not (position.isascii() and position.isdecimal() and len(position) < 5):
            raise ValueError("the target must be the segment's position")
        if becomes not in ("parameter", "literal"):
            raise ValueError("the value must be parameter or literal")
        return cls(entry["method"], entry["path"], int(position), "literal" if becomes == "literal" else "parameter")

    @property
    def segment(self) -> str | None:
        segments = split_path(self.path)
        return segments[self.position] if self.position < len(segments) else None

    def describe(self, subject: str) -> str:
        return f"Make {self.segment or 'a segment'} a {self.becomes} in {self.path}"


@dataclass(frozen=True)
class SetChooser(Override):
    """What chooses a read's answer beside the call itself."""

    kind, format = "chosen-by", 2
    saved_as = ("value",)

    chooser: str

    def __post_init__(self) -> None:
        if self.chooser not in ("user", "nothing") and not self.header:
            raise ValueError("the value must be user, nothing, or header: and a name")

    @property
    def header(self) -> str:
        word, _, name = self.chooser.partition(":")
        return name.strip().lower() if word == "header" else ""

    def describe(self, subject: str) -> str:
        if self.chooser == "nothing":
            return f"Give every caller the same answer in {subject}"
        return f"Choose the answer by {f'the header {self.header}' if self.header else 'who is signed in'} in {subject}"


class NoEffect(Override):
    @property
    def question(self) -> Hashable:
        return "effect"

    def describe(self, subject: str) -> str:
        return f"Treat {subject} as {self.kind}"


class ReadOnly(NoEffect):
    """The tool only reads, whatever its method."""

    kind = "read-only"


class Harmless(NoEffect):
    """The tool writes nothing that the state holds."""

    kind = "harmless"


@dataclass(frozen=True)
class LeaveOut(Override):
    kind, about = "leave-out", "capture"
    saved_as = ("target",)

    fingerprint: str
    """Of the record that is ignored."""

    def describe(self, subject: str) -> str:
        return f"Leave out {subject}" + (f" ({self.method} {self.path})" if self.path else "")


@dataclass(frozen=True)
class OutOfScope(Override):
    """Everything under the prefix `path` is ignored."""

    kind, about = "out-of-scope", "capture"

    def __post_init__(self) -> None:
        if not self.path:
            raise ValueError("this kind of override needs path")

    @property
    def question(self) -> Hashable:
        return self.kind, self.path

    def describe(self, subject: str) -> str:
        return f"Put {self.path} out of scope"


@dataclass(frozen=True)
class UseOrigin(Override):
    kind, about = "origin", "capture"
    saved_as = ("value",)

    origin: str

    def describe(self, subject: str) -> str:
        return f"Use {self.origin} as the origin"
