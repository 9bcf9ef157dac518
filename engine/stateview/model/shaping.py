"""How a call asks for fewer members of an entity, or for related entities."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

from stateview.model.relations import Relation
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer

ShapingRole: TypeAlias = Literal["select", "exclude", "expand", "side-load", "summarise", "hide", "narrow", "skip"]
TRIMMING_ROLES: Final = ("hide", "narrow", "skip")


@dataclass(frozen=True, slots=True)
class ShapingParameter:
    path: tuple[str, ...]
    """It owns every argument whose path begins so: `fields` owns `fields[0]` and `fields[books]`."""
    shaping_role: ShapingRole
    lender: str | None = None
    """The tool of another type whose recordings showed it, when none of this type's did."""
    flawed: bool = False
    """Some recordings that name it are not reproduced."""
    members: tuple[str, ...] = ()
    """Those that `hide` leaves out, or the array of children that `narrow` filters and `skip` pages."""
    field: Pointer = ""
    """The children that `narrow` keeps hold the parameter's value here."""
    value: str = ""
    """The value at which `hide` does so."""


@dataclass(frozen=True, slots=True)
class Expansion:
    """What a call gets when it asks for an entity's relatives by name."""

    name: str
    relation: Relation | None = None
    """None when the state has no type for them: the member's own value is shown, or its entry in `copies`."""
    to_children: bool = False
    """It follows the relation from the parent."""
    member: Pointer | None = None
    """Where recordings put it; None when none expanded it, and it only follows from the relation."""
    many: bool = False
    members: tuple[str, ...] | None = None
    """Those of the target that are shown; None for all that its own reads show."""
    nothing: Json = ABSENT
    """What stands for no related entity."""
    copies: Mapping[str, Json] = field(default_factory=dict)
    """By the field's value, the recorded expansions of entities that the state does not hold."""
    held: Pointer | None = None
    """The member in which the state keeps what only expansions showed. An entity without it has unknown relatives."""
    partial: bool = False
    """Recordings showed only some members of relatives that the state does not hold."""
    starred: bool = False
    """A wildcard expands it."""

    @property
    def field(self) -> Pointer:
        """The entity's field whose values the relatives hold in their `target_field`."""
        if self.relation is None:
            return self.member or ""
        return self.relation.key if self.to_children else self.relation.key_in_child

    @property
    def target_type(self) -> str | None:
        if self.relation is None:
            return None
        return self.relation.child if self.to_children else self.relation.parent

    @property
    def target_field(self) -> Pointer:
        assert self.relation
        return self.relation.key_in_child if self.to_children else self.relation.key


@dataclass(frozen=True, slots=True)
class Projection:
    """What a selection of fields keeps unasked."""

    kept: tuple[str, ...] = ()
    companions: tuple[str, ...] = ()
    """Kept only beside the identity."""
    groups: tuple[str, ...] = ()
    """The members that hold the fields, such as `attributes`."""
    untested: tuple[str, ...] = ()
    """Identity members that every recorded selection asked for."""


@dataclass(frozen=True, slots=True)
class Shaper:
    parameters: tuple[ShapingParameter, ...]
    projection: Projection = Projection()
    expansions: Mapping[str, Mapping[str, Expansion]] = field(default_factory=dict)
    """By type id, then by the letters of the name. One table serves the whole application."""
    container: Pointer = ""
    """Where the application puts expansions, such as `/_embedded`."""
    views: Mapping[str, str] = field(default_factory=dict)
    """By type id, the tool that shows how a related entity looks."""
