"""What one type's entities hold about another's, so that a write can keep them in step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from stateview.basis.evidence import Evidence
from stateview.model.expressions import Expression
from stateview.values.exact import Json
from stateview.values.pointers import Pointer


@dataclass(frozen=True, slots=True)
class ChildCount:
    """A field of the parent that counts its children."""

    field: Pointer
    condition: tuple[Pointer, Json] | None = None
    """Only the children with this value in this field are counted."""


@dataclass(frozen=True, slots=True)
class ChildList:
    """An array of the parent that lists its children."""

    field: Pointer
    entry: Expression
    """One element, from the child as `item`."""
    entry_key: Pointer
    child_key: Pointer
    order: Literal["key", "first", "last"] = "last"


@dataclass(frozen=True, slots=True)
class Link:
    """Each child names a parent: in a field, or by standing under the parent's path."""

    child: str
    parent: str
    field: Pointer | None
    """None when the child's path names the parent."""
    key: Pointer
    """The parent's field that the child repeats."""
    embedded: bool = False
    mirrors: tuple[tuple[Pointer, Pointer], ...] = ()
    """Each field of the child that repeats one of the parent, with that field."""
    child_counts: tuple[ChildCount, ...] = ()
    child_lists: tuple[ChildList, ...] = ()
    on_delete: Literal["cascade", "clear", "keep"] | None = None
    """What becomes of the children when the parent goes. With None they stay, in doubt."""
    doubt: str = ""
    """Set when no recording shows what becomes of them."""
    evidence: tuple[Evidence, ...] = ()
