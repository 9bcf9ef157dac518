"""Entity types, and the routes that show them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from stateview.basis.evidence import Evidence
from stateview.manifest.templates import Template
from stateview.manifest.tools import Chooser
from stateview.model.relations import Relation
from stateview.model.state import Entity
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, dotted, resolve


@dataclass(frozen=True, slots=True)
class EntityType:
    id: str
    collection_template: str
    key: tuple[Pointer, ...]
    id_basis: Literal["path-parameter", "field-name", "override"]
    identity: Evidence
    bound: Evidence | None = None
    """The write that ended its initial reads: the first of the ordinals."""
    volatile_fields: tuple[Pointer, ...] = ()
    relations: tuple[Relation, ...] = ()
    """Those in which it is the child."""
    evidence: tuple[Evidence, ...] = ()
    """The other conclusions: order, completeness, joined routes, volatile fields."""
    linked: bool = False
    """Its key is a link to itself, whose last segment is the id."""
    name: str = ""
    """What an analyst would call it, such as `tickets`. No two types share one."""
    unrelated: tuple[Pointer, ...] = ()
    """The fields that the analyst said name no other entity."""

    @property
    def id_field(self) -> str:
        return "+".join(map(dotted, self.key))

    @property
    def references(self) -> list[Relation]:
        """The relations that one of its fields holds."""
        return [relation for relation in self.relations if relation.field]

    @property
    def outline(self) -> object:
        """All that the searches for queries and for field rules read of a type."""
        return self.id, self.collection_template, self.key, self.references

    def identify(self, shown: Json) -> str | None:
        """The id of the entity that an object shows. The parts of a longer key are joined by slashes."""
        parts = [resolve(shown, pointer) for pointer in self.key]
        if self.id_basis == "field-name":
            # Fields that only tell rows apart may be lacking in rows of another kind.
            parts[1:] = ["" if part is ABSENT else part for part in parts[1:]]
        if any(part is ABSENT or part is None or type(part) in (dict, list, bool) for part in parts):
            return None
        return link_tail(as_text(parts[0])) if self.linked else "/".join(map(as_text, parts))


def link_tail(link: str) -> str:
    """`https://host/books/7{?projection}` ends in `7`."""
    return unquote(link.partition("{")[0].partition("?")[0].rstrip("/").rpartition("/")[2])


@dataclass(frozen=True, slots=True)
class KeyPart:
    """A value of the call that equals a field of the entity."""

    place: Literal["path", "query", "body"]
    name: str
    """A parameter's name, or a pointer into the body."""
    field: Pointer
    other_fields: tuple[Pointer, ...] = ()
    """Tried when no entity holds the value in `field`: an item may be named by its id or by its slug."""
    linked: bool = False
    """The field is a link that ends in the value."""
    unshown: bool = False
    """The item does not repeat the value. Only lists show the field."""
    through: Relation | None = None
    """The value names the parent in this relation."""
    parent_field: Pointer = ""
    """The parent's field that holds the value: a call may name by its slug a parent that children name by its id."""


@dataclass(frozen=True, slots=True, eq=False)
class Audience:
    """Which entities a list gives each viewer. Its mappings are by viewer."""

    chooser: Chooser
    hidden: Mapping[str, frozenset[str]]
    """The ids that only others were shown."""
    also_sees: Mapping[str, frozenset[str]]
    """The others whose entities they were all shown too."""
    field: Pointer
    owners: Mapping[str, str]
    """What their entities hold in that field."""

    def admits(self, viewer: str, entity: Entity) -> bool:
        if viewer not in self.hidden:
            return True
        if viewer in self.owners and (held := resolve(entity.fields, self.field)) is not ABSENT:
            return as_text(held) == self.owners[viewer]
        if entity.maker:
            return entity.maker == viewer or entity.maker in self.also_sees[viewer]
        return entity.id not in self.hidden[viewer]


@dataclass(frozen=True, slots=True)
class Route:
    """How one read tool shows a type."""

    tool: str
    type_id: str
    kind: Literal["item", "list"]
    pointer: Pointer
    """Where the entity or the list sits in the body."""
    collection: Template | None
    """Filled with the call's path values it names the collection. None spans all of the type's collections."""
    key: tuple[KeyPart, ...] = ()
    """Picks an item route's entity, by its identity or another unique field. Narrows a parent's sub-list."""
    keyed_by: Pointer | None = None
    """The list is an object whose member names are this field's values."""
    evidence: tuple[Evidence, ...] = ()
    audience: Audience | None = None
    """Set for a list whose answer is chosen by a header or by who is signed in."""
