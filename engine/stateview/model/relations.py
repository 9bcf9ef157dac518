"""The relations between types. Sub-lists, expansions, joined filters and writes all go by them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.model.expressions import Expression
from stateview.values.exact import Json
from stateview.values.pointers import Pointer

OnDelete: TypeAlias = Literal["cascade", "clear", "keep"]


class ChildCount(NamedTuple):
    """A field of the parent that counts its children."""

    field: Pointer
    condition: tuple[Pointer, Json] | None = None
    """Only the children with this value in this field are counted."""
    summed: Pointer = ""
    """Each child counts for as much as it holds in this field."""


class ChildList(NamedTuple):
    """An array of the parent that lists its children."""

    field: Pointer
    entry: Expression
    """One element, from the child as `item`."""
    entry_key: Pointer
    child_key: Pointer
    order: Literal["key", "first", "last"] = "last"


@dataclass(frozen=True, slots=True)
class Upkeep:
    """What a write to either side must keep in step. It is learned only where some tool writes one of them."""

    mirrors: tuple[tuple[Pointer, Pointer], ...] = ()
    """Each field of the child that repeats one of the parent, with that field."""
    child_counts: tuple[ChildCount, ...] = ()
    child_lists: tuple[ChildList, ...] = ()
    on_delete: OnDelete = "keep"
    """What becomes of the children when the parent goes."""
    doubt: str = ""
    """Set when no recording shows what becomes of them."""
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Relation:
    """Each entity of the `child` type names entities of the `parent` type."""

    child: str
    field: Pointer
    """Where the child names them. It is empty when the child stands under its parent's path."""
    parent: str
    key: Pointer
    """The parent's field that the child repeats."""
    embedded: bool = False
    """The field holds a copy of the parent, and not its key alone."""
    many: bool = False
    evidence: Evidence | None = None
    upkeep: Upkeep = Upkeep()

    @property
    def key_in_child(self) -> Pointer:
        return self.field + self.key if self.embedded else self.field
