"""What all overrides share."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from typing import ClassVar, Literal, Self

from stateview.basis.evidence import OVERRIDE_RULE, Evidence
from stateview.values.pointers import Pointer


@dataclass(frozen=True)
class Override:
    """`method` and an example `path` find the tool, because they survive a new recording and a new name."""

    kind: ClassVar[str]
    """Its name in the review file."""
    about: ClassVar[Literal["tool", "type", "capture"]] = "tool"
    """A type is found through a tool that reads it."""
    saved_as: ClassVar[tuple[str, ...]] = ()
    """The members of a file's entry that hold the fields after `path`, in their order."""
    optional: ClassVar[tuple[str, ...]] = ()
    """Those of them that may be empty."""
    format: ClassVar[int] = 1
    """The first format of the review file that can hold it."""

    method: str
    path: str

    @classmethod
    def from_entry(cls, entry: dict[str, str]) -> Self:
        """Raises ValueError, which says what the entry lacks."""
        needed = (*(() if cls.about == "capture" else ("method", "path")), *cls.saved_as)
        if missing := [name for name in needed if not entry[name] and name not in cls.optional]:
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

    def with_paths(self, change: Callable[[str], str]) -> Self:
        """With each path that it holds changed."""
        return replace(self, path=change(self.path))

    def evidence(self, sentence: str, ordinals: tuple[int, ...] = ()) -> Evidence:
        return Evidence(OVERRIDE_RULE, sentence, ordinals)


@dataclass(frozen=True)
class FieldOverride(Override):
    saved_as: ClassVar[tuple[str, ...]] = ("target",)

    field: Pointer

    def __post_init__(self) -> None:
        if not self.field.startswith("/"):
            raise ValueError("the target must be a JSON pointer, such as /name")
