"""The data behind the application. A state is never changed: a write gives a new one that shares the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from types import MappingProxyType
from typing import Any, Final, NamedTuple

from stateview.basis.evidence import Doubt
from stateview.values.exact import Json, JsonObject

_NOTHING: Final[Mapping[str, Any]] = MappingProxyType({})


@dataclass(slots=True)
class Entity:
    """Treated as frozen. It is not declared so because a capture builds these by the ten thousand."""

    type_id: str
    collection: str
    id: str
    fields: JsonObject
    ordinals: tuple[int, ...] = ()
    """The records that showed it."""
    source: int | None = None
    """The record that its fields came from; None for an entity that a served write made."""
    view_fields: Mapping[str, JsonObject] = field(default_factory=lambda: _NOTHING)
    """By tool, the members that this tool shows with another value."""
    field_sources: Mapping[str, int | None] = field(default_factory=lambda: _NOTHING)
    """The members that did not come from `source`."""
    maker: str = ""
    """The viewer whose write made it, where lists give each viewer their own."""

    def source_of(self, name: str) -> int | None:
        return self.field_sources.get(name, self.source)

    def shown_by(self, tool: str) -> JsonObject:
        own = self.view_fields.get(tool)
        return {**self.fields, **own} if own else self.fields


@dataclass(frozen=True, slots=True)
class Collection:
    type_id: str
    path: str
    entities: Mapping[str, Entity]
    """By id, in state order."""
    complete: bool = False
    """The recordings prove that the application held no others."""
    unlisted: Mapping[str, Entity] = field(default_factory=dict)
    """Softly deleted: item reads still find them, and no list shows them."""
    complete_parts: frozenset[tuple[Hashable, ...]] = frozenset()
    """The sub-lists that were recorded whole, each as its key's fields and values."""
    part: tuple[Hashable, ...] = ()
    """Which parent's sub-list this is, when it is one."""
    unseen: int = 0
    """How many more entities the application's totals counted. An incomplete collection may lack others too."""
    cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """Indexes over `entities`. A changed collection starts with none."""

    def __eq__(self, other: object) -> bool:
        """The order of the entities counts, though two dicts are equal in any order."""
        return isinstance(other, Collection) and self._compared() == other._compared()

    def _compared(self) -> list[object]:
        return [list(self.entities), *(getattr(self, one.name) for one in fields(self) if one.compare)]

    @property
    def name(self) -> str:
        """Tells a sub-list from the collection that it is part of."""
        return f"{self.path} {self.part}" if self.part else self.path


@dataclass(frozen=True, slots=True)
class Document:
    tool: str
    path: str
    value: Json
    ordinals: tuple[int, ...] = ()
    line: str = ""
    """Its path, query and body, when the tool has several documents."""
    viewer: str = ""
    """Whose it is, when the tool gives each viewer their own."""

    @property
    def key(self) -> str:
        name = f"{self.tool} {self.line}" if self.line else self.tool
        return f"{name} for {self.viewer}" if self.viewer else name


@dataclass(frozen=True, slots=True)
class Situation:
    """How far the served writes have repeated the capture's own."""

    last_write: int | None = None
    """The recorded write that was repeated last."""
    departed: bool = False
    """Another write or an edit has made this a state that the capture never was in."""
    asked: Mapping[int, int] = field(default_factory=dict)
    """For each call whose answer changed with no write between, by its first record, how often it was asked."""


DEPARTED: Final = Situation(departed=True)


class Job(NamedTuple):
    """An entity that is still moving on as it is polled."""

    tool: str
    """The write that started it."""
    polls: int = 0


@dataclass(frozen=True, slots=True)
class State:
    collections: Mapping[str, Collection] = field(default_factory=dict)
    """By concrete path."""
    documents: Mapping[str, Document] = field(default_factory=dict)
    """By key."""
    writes: int = 0
    """How many writes were applied. It moves the clock and seeds generated values."""
    sequences: Mapping[str, int] = field(default_factory=dict)
    """The last number that each sequence gave out."""
    doubts: Mapping[str, tuple[Doubt, ...]] = field(default_factory=dict)
    """By type id, the doubts that writes left on later reads."""
    jobs: Mapping[tuple[str, str], Job] = field(default_factory=dict)
    """By collection and id."""
    situation: Situation = field(default_factory=Situation)
    refused: Mapping[str, str] = field(default_factory=dict)
    """By type id, a write that was refused here and that the application may have made. It is no data, nor saved."""

    def holds_the_same(self, other: State) -> bool:
        """The two differ in nothing but their situation, and what was refused."""
        return (
            self.collections is other.collections and self.documents is other.documents and self.doubts is other.doubts
        )

    def collections_of(self, type_id: str | None) -> list[Collection]:
        return [collection for collection in self.collections.values() if collection.type_id == type_id]

    def is_complete(self, type_id: str | None) -> bool:
        return all(collection.complete for collection in self.collections_of(type_id))

    def sizes(self) -> Counter[str]:
        """By type id, how many entities are held."""
        sizes: Counter[str] = Counter()
        for collection in self.collections.values():
            sizes[collection.type_id] += len(collection.entities)
        return sizes

    def entities(self, type_id: str | None = None) -> Iterator[Entity]:
        for collection in self.collections.values():
            if type_id in (None, collection.type_id):
                yield from collection.entities.values()

    def get(self, collection: str, entity_id: str) -> Entity | None:
        held = self.collections.get(collection)
        return held.entities.get(entity_id) if held else None

    def with_entity(self, entity: Entity, *, first: bool = False) -> State:
        """A held entity keeps its place; a new one goes last, or `first`."""
        held = self.collections.get(entity.collection) or Collection(entity.type_id, entity.collection, {})
        if first and entity.id not in held.entities:
            return self.with_collection(replace(held, entities={entity.id: entity, **held.entities}))
        return self.with_collection(replace(held, entities={**held.entities, entity.id: entity}))

    def with_collection(self, collection: Collection) -> State:
        return replace(self, collections={**self.collections, collection.path: collection})

    def with_document(self, document: Document) -> State:
        return replace(self, documents={**self.documents, document.key: document})
