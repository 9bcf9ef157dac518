"""The analyst's corrections, as an input to learning. Each kind is a class, which says what it means."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, fields
from typing import ClassVar, Final, Literal, Self

from stateview.basis.calls import split_path
from stateview.basis.evidence import OVERRIDE_RULE, Evidence
from stateview.values.pointers import Pointer, dotted


@dataclass(frozen=True)
class Override:
    """`method` and an example `path` find the tool, because they survive a new recording and a new name."""

    kind: ClassVar[str]
    """Its name in the review file."""
    about: ClassVar[Literal["tool", "type", "capture"]] = "tool"
    """A type is found through a tool that reads it."""
    saved_as: ClassVar[tuple[str, ...]] = ()
    """The members of a file's entry that hold the fields after `path`, in their order."""

    method: str
    path: str

    @classmethod
    def from_entry(cls, entry: dict[str, str]) -> Self:
        """Raises ValueError, which says what the entry lacks."""
        needed = (*(() if cls.about == "capture" else ("method", "path")), *cls.saved_as)
        if missing := [name for name in needed if not entry[name]]:
            raise ValueError(f"this kind of override needs {' and '.join(missing)}")
        return cls(*(entry[name] for name in ("method", "path", *cls.saved_as)))

    def entry(self) -> dict[str, str]:
        """As the review file and the extraction document give it."""
        values = (str(getattr(self, member.name)) for member in fields(self))
        saved = dict(zip(("method", "path", *self.saved_as), values, strict=True))
        return {"kind": self.kind, "method": "", "path": "", "target": "", "value": "", **saved}

    @property
    def question(self) -> Hashable:
        """Two overrides about one thing contradict each other when this is equal."""
        return self.kind, self.entry()["target"]

    def describe(self, subject: str) -> str:
        """An instruction without a full stop. `subject` names the tool or type that it is about."""
        raise NotImplementedError

    def evidence(self, sentence: str, ordinals: tuple[int, ...] = ()) -> Evidence:
        return Evidence(OVERRIDE_RULE, sentence, ordinals)


@dataclass(frozen=True)
class FieldOverride(Override):
    saved_as: ClassVar[tuple[str, ...]] = ("target",)

    field: Pointer

    def __post_init__(self) -> None:
        if not self.field.startswith("/"):
            raise ValueError("the target must be a JSON pointer, such as /name")


class IdentifyBy(FieldOverride):
    kind, about = "identity", "type"

    @property
    def question(self) -> Hashable:
        return self.kind

    def describe(self, subject: str) -> str:
        return f"Identify {subject} by {dotted(self.field)}"


class VolatileField(FieldOverride):
    """The field may change by itself."""

    kind, about = "volatile", "type"

    def describe(self, subject: str) -> str:
        return f"Treat {dotted(self.field)} as volatile in {subject}"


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

    def describe(self, subject: str) -> str:
        role, _, pointers = self.role.partition(":")
        if self.parameter.startswith("("):
            return f"Set the {self.parameter.strip('()')} to {self.role} in {subject}"
        if role == "none":
            return f"Clear the role of {self.parameter} in {subject}"
        named = ", ".join(dotted(one) if one.startswith("/") else one for one in pointers.split(","))
        return f"Give {self.parameter} the role {role}{f' on {named}' if named else ''} in {subject}"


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


KINDS: Final[dict[str, type[Override]]] = {
    kind.kind: kind
    for kind in (
        IdentifyBy,
        VolatileField,
        VolatileMember,
        GiveRole,
        DecideSegment,
        ReadOnly,
        Harmless,
        LeaveOut,
        OutOfScope,
        UseOrigin,
    )
}
