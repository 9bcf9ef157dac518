"""Overrides about a type: its identity, name, routes, relations and constraints."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Final, Self

from stateview.basis.calls import Call
from stateview.basis.overrides.base import FieldOverride, Override
from stateview.values.pointers import Pointer, dotted

_LONGEST_NAME: Final = 60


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


@dataclass(frozen=True)
class NameType(Override):
    kind, about, format = "name", "type", 2
    saved_as = ("value",)

    name: str

    def __post_init__(self) -> None:
        if not (self.name.strip() and self.name.isprintable() and len(self.name) <= _LONGEST_NAME):
            raise ValueError(f"a name is one line of 1 to {_LONGEST_NAME} characters")

    def describe(self, subject: str) -> str:
        return f"Name {subject} “{self.name}”"


@dataclass(frozen=True)
class JoinTypes(Override):
    kind, about, format = "join", "type", 2
    saved_as = ("target",)

    other: str
    """A call that reads the other type, such as `GET /api/drafts`."""

    def __post_init__(self) -> None:
        _call_in(self.other)

    @property
    def other_call(self) -> Call:
        return _call_in(self.other)

    def with_paths(self, change: Callable[[str], str]) -> Self:
        return replace(self, path=change(self.path), other=change(self.other))

    def describe(self, subject: str, other: str = "") -> str:
        return f"Join {subject} and {other or self.other} into one type"


class PartType(Override):
    """The tool does not show the type that it was taken to. Parted tools that show the same entities share a type."""

    kind, format = "part", 2

    def describe(self, subject: str) -> str:
        return f"Part {subject} from its type: it shows other entities"


@dataclass(frozen=True)
class DeclareRelation(FieldOverride):
    kind, about, format = "relation", "type", 2
    saved_as = ("target", "value")

    parent: str
    """A call that reads the type which is named, and the field that names it: `GET /api/users /id`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _call_in(self.parent)
        if not self.key.startswith("/"):
            raise ValueError("the value must be a call and a JSON pointer, such as GET /api/users /id")

    @property
    def other_call(self) -> Call:
        return _call_in(self.parent)

    @property
    def key(self) -> Pointer:
        return "".join(self.parent.split(" ", 2)[2:])

    def with_paths(self, change: Callable[[str], str]) -> Self:
        call = self.other_call
        return replace(self, path=change(self.path), parent=f"{call.method} {change(call.path)} {self.key}")

    def describe(self, subject: str, other: str = "") -> str:
        parent = other or self.other_call.path
        return f"Relate {dotted(self.field)} of {subject} to {parent}, by their {dotted(self.key)}"


class DenyRelation(FieldOverride):
    kind, about, format = "no-relation", "type", 2

    @property
    def question(self) -> Hashable:
        return DeclareRelation.kind, self.field

    def describe(self, subject: str) -> str:
        return f"Deny the relation: {dotted(self.field)} of {subject} names no other entity"


class Completeness(Override):
    """It holds for each of the type's collections."""

    about, format = "type", 2

    @property
    def question(self) -> Hashable:
        return Complete.kind


class Complete(Completeness):
    kind = "complete"

    def describe(self, subject: str) -> str:
        return f"Treat {subject} as complete: there are no others"


class Incomplete(Completeness):
    kind = "incomplete"

    def describe(self, subject: str) -> str:
        return f"Treat {subject} as incomplete: there may be others"


class RequiredField(FieldOverride):
    kind, about, format = "required", "type", 2

    def describe(self, subject: str) -> str:
        return f"Mark {dotted(self.field)} as required in {subject}"


class UniqueField(FieldOverride):
    kind, about, format = "unique", "type", 2

    def describe(self, subject: str) -> str:
        return f"Mark {dotted(self.field)} as unique in {subject}"


def _call_in(text: str) -> Call:
    method, path, *_ = (*text.split(" "), "")
    if not (method.isalpha() and path.startswith("/")):
        raise ValueError("the other type must be given by a method and a path, such as GET /api/users")
    return Call(method, path)
