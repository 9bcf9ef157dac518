"""The live state as a document that can be saved, edited and loaded again."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Final, Literal

from pydantic import Field

from stateview.basis.calls import split_path
from stateview.basis.errors import InputError
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.dialects.captures import endpoints_in
from stateview.model.model import Model
from stateview.model.state import DEPARTED, Collection, Document, Entity, Job, Situation, State
from stateview.model.types import EntityType, Route
from stateview.review.formats.reading import Closed, read_document
from stateview.review.formats.unlowered_states import lacks_lowered_data, with_lowered_data
from stateview.review.interfaces.endpoints import on_the_wire
from stateview.values.equality import same
from stateview.values.exact import Json, JsonObject, dumps

KIND: Final = "stateview-state"
FORMAT: Final = 1
_NAME: Final = "The state document"
# The clock moves a second for each write, and must stay within the calendar.
_MOST_WRITES: Final = 1_000_000_000


class EntityEntry(Closed):
    """Only `fields` is needed to add an entity by hand."""

    id: str | None = None
    """As text. Left out, it is read from the type's identity field."""
    fields: dict[str, Any]
    view_fields: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """By tool, the members that the tool shows with another value."""
    record_ordinals: list[int] = Field(default_factory=list)
    """The records that showed it."""
    source: int | None = None
    """The record that its fields came from."""
    field_sources: dict[str, int | None] = Field(default_factory=dict)
    """The members that came from another record, or (null) from a write."""
    maker: str = ""
    """The user, or the value of a choosing header, whose write made it."""


class CollectionEntry(Closed):
    type: str
    """The type's collection template."""
    path: str
    complete: bool = False
    """The application held no other entities here."""
    unseen: Annotated[int, Field(ge=0)] | None = None
    """How many more the application's totals count. Left out, as many as in the capture."""
    entities: list[EntityEntry]
    """In state order."""
    unlisted: list[EntityEntry] = Field(default_factory=list)
    """Soft-deleted entities, which item reads still find."""


class DocumentEntry(Closed):
    tool: str
    path: str
    line: str = ""
    """Tells apart the several documents of one tool."""
    viewer: str = ""
    """The user, or the value of a choosing header, whose document it is."""
    value: Any
    record_ordinals: list[int] = Field(default_factory=list)


class LingeringDoubt(Closed):
    """A doubt that a write left on later reads of a type."""

    type: str
    code: Annotated[str, Field(pattern=r"^[a-z0-9-]+$")]
    message: str


class JobEntry(Closed):
    """An entity that is still moving on as it is polled."""

    path: str
    id: str
    tool: str
    """The write that started it."""
    polls: Annotated[int, Field(ge=0)] = 0


class SituationEntry(Closed):
    """How far the served writes have repeated the capture's own."""

    last_write: int | None = None
    asked: dict[Annotated[str, Field(pattern=r"^[0-9]{1,12}$")], Annotated[int, Field(ge=0)]] = Field(
        default_factory=dict
    )
    """For each call whose answer changed with no write between, by its first record, how often it was asked."""
    digest: str
    """Of the data when it was saved. Data that was edited since is in no recorded situation."""


class StateDocument(Closed):
    """The whole live state. What it leaves out, the state does not hold."""

    kind: Literal["stateview-state"]
    format: Literal[1]
    writes: Annotated[int, Field(ge=0, le=_MOST_WRITES)] = 0
    """How many writes were applied. It moves the clock and seeds generated values."""
    sequences: dict[str, int] = Field(default_factory=dict)
    """The last number that each sequence of ids gave out."""
    doubts: list[LingeringDoubt] = Field(default_factory=list)
    collections: list[CollectionEntry]
    documents: list[DocumentEntry] = Field(default_factory=list)
    jobs: list[JobEntry] = Field(default_factory=list)
    situation: SituationEntry | None = None
    """Left out once the state is one that the capture never was in."""


def encode_state(state: State, model: Model) -> bytes:
    templates = {type_id: entity_type.collection_template for type_id, entity_type in model.types.items()}
    collections = [
        {
            "type": templates[held.type_id],
            "path": held.path,
            "complete": held.complete,
            **({"unseen": held.unseen} if held.unseen != _first_unseen(held.path, model) else {}),
            "entities": list(map(_encode_entity, held.entities.values())),
            "unlisted": list(map(_encode_entity, held.unlisted.values())),
        }
        for held in state.collections.values()
    ]
    documents = [
        {"tool": one.tool, "path": one.path, "line": one.line, "value": one.value, "record_ordinals": one.ordinals}
        | ({"viewer": one.viewer} if one.viewer else {})
        for one in state.documents.values()
    ]
    doubts = [
        {"type": templates.get(type_id, type_id), "code": doubt.code, "message": doubt.message}
        for type_id, left in state.doubts.items()
        for doubt in left
    ]
    counts = {"writes": state.writes, "sequences": dict(state.sequences), "doubts": doubts}
    document: JsonObject = {
        "kind": KIND,
        "format": FORMAT,
        **counts,
        "collections": collections,
        "documents": documents,
    }
    if state.jobs:
        document["jobs"] = [
            {"path": path, "id": own, "tool": job.tool, "polls": job.polls} for (path, own), job in state.jobs.items()
        ]
    if not state.situation.departed:
        asked = {str(ordinal): count for ordinal, count in state.situation.asked.items()}
        last_write = state.situation.last_write
        document["situation"] = {"last_write": last_write, "asked": asked, "digest": _digest(state, model, last_write)}
    return dumps(document)


def _first_unseen(path: str, model: Model) -> int:
    first = model.initial.collections.get(path)
    return first.unseen if first else 0


def _digest(state: State, model: Model, last_write: int | None) -> str:
    """It covers the write's record too, since a state may be loaded beside another capture."""
    record = model.capture.records.get(-1 if last_write is None else last_write)
    entities = {path: [one.fields for one in held.entities.values()] for path, held in state.collections.items()}
    documents = {key: document.value for key, document in state.documents.items()}
    content = [entities, documents, record.fingerprint() if record else None]
    return hashlib.sha256(dumps(content, sort_keys=True)).hexdigest()[:16]


def _situation(entry: SituationEntry | None, state: State, model: Model) -> Situation:
    if entry is None or entry.digest != _digest(state, model, entry.last_write):
        return DEPARTED
    if entry.last_write is None and entry.digest != _digest(model.initial, model, None):
        return DEPARTED
    return Situation(entry.last_write, asked={int(ordinal): count for ordinal, count in entry.asked.items()})


def _encode_entity(entity: Entity) -> JsonObject:
    return {
        "id": entity.id,
        "fields": entity.fields,
        "view_fields": dict(entity.view_fields),
        "record_ordinals": entity.ordinals,
        "source": entity.source,
        "field_sources": dict(entity.field_sources),
        **({"maker": entity.maker} if entity.maker else {}),
    }


def decode_state(data: bytes, model: Model) -> State:
    """Raises InputError unless all of it fits the model."""
    document = read_document(data, StateDocument, kind=KIND, newest=FORMAT, name=_NAME)
    state = _Decoder(model).state(document)
    jobs = {(one.path, one.id): Job(one.tool, one.polls) for one in document.jobs}
    return replace(state, jobs=jobs, situation=_situation(document.situation, state, model))


class _Decoder:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._types = {entity_type.collection_template: entity_type for entity_type in model.types.values()}

    def state(self, document: StateDocument) -> State:
        collections: dict[str, Collection] = {}
        joined: list[tuple[Route, CollectionEntry, str]] = []
        unlowered = [entry for entry in document.collections if self._is_of_an_endpoint(entry)]
        for position, entry in (pair for pair in enumerate(document.collections) if pair[1] not in unlowered):
            at = f"/collections/{position}"
            _require(entry.path not in collections, at, f"the collection {entry.path} is given twice")
            if entry.type in self._types or entry.type != entry.path or not (route := self._route_at(entry.path)):
                collections[entry.path] = self._collection(entry, at)
            else:
                joined.append((route, entry, at))
        for route, entry, at in joined:
            assert route.collection
            kind, path = self._model.types[route.type_id], route.collection.fill({})
            held = collections.get(path) or Collection(kind.id, path, {})
            collections[path] = _with_view(
                held, self._entities(entry.entities, kind, path, f"{at}/entities"), route.tool
            )
        documents: dict[str, Document] = {}
        for position, member in enumerate(document.documents):
            one = self._document(member, at := f"/documents/{position}")
            _require(one.key not in documents, at, f"the document of {one.tool} is given twice")
            documents[one.key] = one
        documents = _with_viewers(documents, self._model.initial.documents)
        state = State(collections, documents, document.writes, document.sequences, self._doubts(document.doubts))
        if unlowered or lacks_lowered_data(state, self._model):
            return with_lowered_data(
                state, self._model, [[one.fields for one in entry.entities] for entry in unlowered]
            )
        return state

    def _is_of_an_endpoint(self, entry: CollectionEntry) -> bool:
        endpoints = endpoints_in(self._model.capture)
        is_below = any(
            f"{entry.path}/".startswith(f"{endpoint.path}/")
            for endpoint in endpoints
            if endpoint.path or entry.path == "/"
        )
        return is_below and entry.type not in self._types

    def _route_at(self, path: str) -> Route | None:
        """An earlier release kept `/message` apart from `/messages`, which are one type now."""
        for route in filter(None, (plan.route for plan in self._model.plans.values())):
            segments = self._model.manifest.tools[route.tool].template.segments
            own = segments[:-1] if route.kind == "item" else segments
            if own == split_path(path) and route.collection and not route.collection.parameters:
                return route
        return None

    def _doubts(self, entries: list[LingeringDoubt]) -> Mapping[str, tuple[Doubt, ...]]:
        doubts: dict[str, list[Doubt]] = {}
        for entry in entries:
            type_id = self._types[entry.type].id if entry.type in self._types else entry.type
            doubts.setdefault(type_id, []).append(Doubt(DoubtCode(entry.code), entry.message))
        return {type_id: tuple(left) for type_id, left in doubts.items()}

    def _collection(self, entry: CollectionEntry, at: str) -> Collection:
        known = self._model.initial.collections.get(entry.path)
        _require(entry.type in self._types, at, f"the capture has no type {entry.type}")
        entity_type = self._types[entry.type]
        if known and self._model.types[known.type_id].collection_template == entry.type:
            entity_type = self._model.types[known.type_id]
        else:
            _require(not known and _fits(entry.path, entry.type), at, f"{entry.path} is no collection of {entry.type}")
        listed = self._entities(entry.entities, entity_type, entry.path, f"{at}/entities")
        unlisted = self._entities(entry.unlisted, entity_type, entry.path, f"{at}/unlisted")
        unseen = _first_unseen(entry.path, self._model) if entry.unseen is None else entry.unseen
        unseen = 0 if entry.complete else unseen
        return Collection(entity_type.id, entry.path, listed, entry.complete, unlisted=unlisted, unseen=unseen)

    def _entities(self, entries: list[EntityEntry], entity_type: EntityType, path: str, at: str) -> dict[str, Entity]:
        entities: dict[str, Entity] = {}
        for position, entry in enumerate(entries):
            here = f"{at}/{position}"
            entity_id = _identity(entry, entity_type, here)
            _require(entity_id not in entities, here, f"the id {entity_id} is given twice")
            self._require_depth([entry.fields, *entry.view_fields.values()], here)
            sources = {name: self._known(ordinal) for name, ordinal in entry.field_sources.items()}
            ordinals, source = self._all_known(entry.record_ordinals), self._known(entry.source)
            entities[entity_id] = Entity(
                entity_type.id, path, entity_id, entry.fields, ordinals, source, entry.view_fields, sources, entry.maker
            )
        return entities

    def _document(self, entry: DocumentEntry, at: str) -> Document:
        is_known = entry.tool in self._model.plans or entry.tool in on_the_wire(self._model).plans
        _require(is_known, at, f"the capture has no read tool {entry.tool}")
        self._require_depth([entry.value], at)
        ordinals = self._all_known(entry.record_ordinals)
        return Document(entry.tool, entry.path, entry.value, ordinals, entry.line, entry.viewer)

    def _known(self, ordinal: int | None) -> int | None:
        """A state may come from another recording of the application, whose ordinals this one lacks."""
        return ordinal if ordinal in self._model.capture.records else None

    def _all_known(self, ordinals: list[int]) -> tuple[int, ...]:
        return tuple(ordinal for ordinal in ordinals if ordinal in self._model.capture.records)

    def _require_depth(self, level: list[Json], at: str) -> None:
        limit = self._model.profile.limits.max_depth
        for _ in range(limit):
            held = (value.values() if type(value) is dict else value for value in level if type(value) in (dict, list))
            if not (level := [member for members in held for member in members if type(member) in (dict, list)]):
                return
        _require(False, at, f"a value nests deeper than {limit} levels")


def _with_viewers(documents: Mapping[str, Document], initial: Mapping[str, Document]) -> dict[str, Document]:
    """An earlier release kept one document for all viewers. It goes to the one whose record it came from."""
    found = dict(documents)
    for key, saved in documents.items():
        own = [one for one in initial.values() if one.viewer and one.tool == saved.tool and one.path == saved.path]
        if own and not saved.viewer and key not in initial:
            del found[key]
            taken = max(own, key=lambda one: not set(one.ordinals).isdisjoint(saved.ordinals))
            found = {one.key: one for one in own} | found | {taken.key: replace(taken, value=saved.value)}
    return found


def _with_view(collection: Collection, shown: Mapping[str, Entity], tool: str) -> Collection:
    """Its entities gain the members that only the tool showed, which keeps for itself the values that differ."""
    entities = dict(collection.entities)
    for entity_id, other in shown.items():
        held = entities.get(entity_id, other)
        own = {name: value for name, value in other.fields.items() if not same(held.fields.get(name, value), value)}
        entities[entity_id] = replace(
            held,
            fields=other.fields | held.fields,
            ordinals=tuple(dict.fromkeys(held.ordinals + other.ordinals)),
            view_fields={**held.view_fields, **other.view_fields, **({tool: own} if own else {})},
        )
    return replace(collection, entities=entities)


def _identity(entry: EntityEntry, entity_type: EntityType, at: str) -> str:
    shown, field = entity_type.identify(entry.fields), entity_type.id_field
    entity_id = shown if entry.id is None else entry.id
    if entity_id is None:
        raise _refusal(at, f"the entity has no {field}")
    _require(shown in (None, entity_id), at, f"the id is {entity_id}, but the field {field} says {shown}")
    return entity_id


def _fits(path: str, template: str) -> bool:
    given, wanted = split_path(path), split_path(template)
    return len(given) == len(wanted) and all(
        one == other or re.search(r"\{.+\}", other) for one, other in zip(given, wanted, strict=True)
    )


def _require(holds: bool, at: str, problem: str) -> None:
    if not holds:
        raise _refusal(at, problem)


def _refusal(at: str, problem: str) -> InputError:
    return InputError(f"{_NAME} does not fit this capture at {at}: {problem}. Nothing was loaded.")
