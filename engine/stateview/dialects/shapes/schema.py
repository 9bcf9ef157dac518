"""What the recordings show of an API's object types. It says where data lies, and holds none."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from stateview.capture.records import PlainRoute
from stateview.dialects.cursors import Cursors
from stateview.dialects.invocations import Endpoint, Selected
from stateview.dialects.shapes.global_ids import GlobalId, plain_ids
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import Pointer


@dataclass(eq=False, slots=True)
class ObjectType:
    name: str
    key: str = ""
    """The member that identifies an entity. A type without one is a value inside whatever shows it."""
    members: JsonObject = field(default_factory=dict)
    """A value of each member that is no link."""
    links: dict[str, Link] = field(default_factory=dict, repr=False)
    is_mixed: bool = False
    """Its entities are of several of the application's types, so each stores its `__typename`."""
    global_ids: dict[tuple[str, str], GlobalId] = field(default_factory=dict)
    """By member and `__typename`, which is empty unless the type is mixed."""
    frame_typename: str | None = None
    """Set if all but its id stands inside `attributes`."""
    added: set[str] = field(default_factory=set)
    """The members that hold a relation and that the application never showed."""
    home: tuple[str, ...] = ()
    by_key: PlainRoute | None = None
    """Gives an entity that another one names."""


@dataclass(eq=False, slots=True)
class Alternative:
    """One of the types that a field gives."""

    type: ObjectType
    typename: str = ""
    unasked: dict[str, None] = field(default_factory=dict)
    """The members that an RPC method shows without being asked, in their order."""
    always: set[str] | None = None
    """Those of them that every object had."""
    meets: set[str] = field(default_factory=set)
    """The type conditions that were seen to apply to it."""
    misses: set[str] = field(default_factory=set)


class RowsPlace(NamedTuple):
    """Where a list's wrapper shows its entities."""

    path: tuple[str, ...]
    node: str = ""
    """Each element is an edge, with its entity in this member."""


@dataclass(eq=False, slots=True)
class Listing:
    type: ObjectType
    places: list[RowsPlace]
    """A plain answer keeps its entities at the first."""
    route: PlainRoute
    count_route: PlainRoute
    """For the calls that select no rows."""
    counted: set[str] = field(default_factory=set)
    """The members that those calls selected."""
    cursors: Cursors = field(default_factory=Cursors)


@dataclass(eq=False, slots=True)
class Link:
    """A field whose value is objects."""

    alternatives: dict[str, Alternative] = field(default_factory=dict)
    """By `__typename`. The first is the usual one, and only the others are stored with their names."""
    many: bool = False
    example: Selected = field(default_factory=lambda: Selected("", ""))
    """With every argument that was recorded."""
    holder: str = ""
    """The member that holds the key of the one entity that it gives, or by which a listed entity names its parent."""
    through: str = ""
    """The entity is the only member of a wrapper, as in `author { data { id } }`."""
    has_several_parents: bool = False
    """A listed entity's holder is an array."""
    listing: Listing | None = None
    """Its entities come from a call of its own."""
    key_places: list[RowsPlace] = field(default_factory=list)
    """Its wrapper shows nothing but a whole list, which is stored as an array of keys."""
    wrapped: ObjectType | None = None
    """The type of those, or of the one that it gives `through` a wrapper."""

    @property
    def takes_arguments(self) -> bool:
        return bool(self.example.arguments)

    @property
    def usual(self) -> Alternative | None:
        return next(iter(self.alternatives.values()), None)

    @property
    def only_type(self) -> ObjectType | None:
        types = {one.type for one in self.alternatives.values()}
        return types.pop() if len(types) == 1 else None

    @property
    def related(self) -> ObjectType | None:
        return self.wrapped or self.only_type


class KeyArgument(NamedTuple):
    """An argument that names the entity which a root field reads or writes."""

    pointer: Pointer
    type: ObjectType
    member: str
    route: PlainRoute


@dataclass(eq=False, slots=True)
class RootField:
    name: str
    endpoint: Endpoint
    writes: bool
    link: Link
    route: PlainRoute
    """For the calls that no key argument or listing takes."""
    keys: list[KeyArgument] = field(default_factory=list)
    subject: RowsPlace | None = None
    """Where its result shows the entity or entities that it is about."""
    own_key: Json = None
    """The key of the one entity that a write changes without being told which, such as the caller's profile."""
    echoes: dict[str, Pointer] = field(default_factory=dict)
    """The members of a write's result that hand back an argument."""
    is_declared: bool = False
    """Its dialect says whether it writes."""


@dataclass(slots=True)
class Schema:
    endpoints: list[Endpoint] = field(default_factory=list)
    roots: dict[tuple[str, str], RootField] = field(default_factory=dict)
    """By the endpoint's path and the field's name."""
    types: list[ObjectType] = field(default_factory=list)
    namespaces: set[tuple[str, str]] = field(default_factory=set)
    """The root fields that only group others, which then go by names such as `shop.products`."""
    typenames: dict[tuple[str, ...], str] = field(default_factory=dict)
    """By the names that lead to an object. A server may name one table's rows differently on each way to them."""
    global_prefixes: set[str] = field(default_factory=set)

    def root_of(self, route: PlainRoute) -> RootField | None:
        for root in self.roots.values():
            listed = [root.link.listing.route, root.link.listing.count_route] if root.link.listing else []
            if route in (root.route, *(key.route for key in root.keys), *listed):
                return root
        return None

    def type_of_global_id(self, wrapping: GlobalId) -> ObjectType | None:
        """Other types may hold such ids too, but not as their own."""
        for own in self.types:
            holders = (name for (name, _), one in own.global_ids.items() if one.before == wrapping.before)
            if own.key and any(
                name == own.key or name not in {one.holder for one in own.links.values()} for name in holders
            ):
                return own
        return None

    def plain(self, arguments: Json) -> Json:
        return plain_ids(arguments, self.global_prefixes) if self.global_prefixes else arguments
