"""Turns a recorded write into an example, from its answer and the reads that follow it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final
from urllib.parse import unquote

from stateview.learning.field_rules.shapes import is_telling
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import NearbyReads, alone, denied_by, shown_in
from stateview.learning.writes.observing.assumptions import assumed_as_sent, seen_after_other_writes
from stateview.learning.writes.observing.examples import Example
from stateview.learning.writes.observing.stored_fields import ShownFields, merge_shown
from stateview.learning.writes.targets.wrappers import objects_in
from stateview.manifest.tools import Match
from stateview.model.state import Entity, State
from stateview.model.timeline import Part
from stateview.model.writes import Target
from stateview.serving.entity_lookup import key_value
from stateview.serving.expressions.lookups import label
from stateview.serving.expressions.scope import Refused
from stateview.serving.writes.patches import as_plain_update
from stateview.serving.writes.replies import enclosing_array
from stateview.serving.writes.state_draft import changed_members
from stateview.serving.writes.targets import document_path, home_collection, named_document, named_entity, single_calls
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, nodes, replaced, resolve

_MOST_LISTINGS: Final = 6


@dataclass(frozen=True, slots=True)
class _ReadsAfter:
    """What the reads showed of an entity until it was written again."""

    shown: list[ShownFields]
    listings: list[Event]
    gone: bool


class Observer:
    def __init__(self, history: History, targets: Mapping[str, Target]) -> None:
        self._history = history
        self._model = history.model
        self._targets = targets

    def observe(self, event: Event, match: Match, at: int, state: State) -> Example | None:
        """The write of the call's entity number `at`. None when nothing shows which entity, or what became of it."""
        target = self._targets[event.tool]
        held = named_entity(target, match, state)
        collection = held.collection if held else home_collection(self._model, target, match)
        document = named_document(target, match, state) if target.patch else None
        try:
            match, removed = as_plain_update(target, match, held.fields if held else document and document.value)
        except Refused:
            return None
        example = Example(
            event, match, target, state, collection, event.record.started or 0, held=held, removed=removed
        )
        example.answer = event.record.response.value
        if target.document:
            return self._document(example)
        if held:
            return self._change(example, held)
        creates = target.effect == "create" or (
            self._model.profile.models_write_idioms and _put_that_created(self._history, example)
        )
        return self._creation(example, at) if creates else None

    def _document(self, example: Example) -> Example | None:
        document = named_document(example.target, example.match, example.state)
        if document is None:
            return None
        example.before = document.value
        answered = [pair for pair in objects_in(example.answer) if _looks_like(pair[1], document.value)]
        if answered:
            example.answer_pointer, example.after = answered[0][0], {**document.value, **answered[0][1]}
            return example
        for event in self._history.following(example.event):
            if document_path(example.match) in (event.match.call.segments, document_path(event.match)):
                usable = event.part is not Part.WRITE and event.record.succeeded and event.record.response.usable
                return replace(example, after=event.record.response.value) if usable else None
        return None

    def _creation(self, example: Example, at: int) -> Example | None:
        assert example.target.route
        type_id = example.target.route.type_id
        kind = self._model.types[type_id]
        answers = list(self._entities_in_answer(example, type_id))
        if answers:
            pointer, fields = answers[min(at, len(answers) - 1)]
            entity_id = kind.identify(fields) or ""
            self._cut_answer(example, pointer)
        elif found := self._first_read_of_new(example, type_id, at):
            entity_id, fields = found
        else:
            return None
        example.kind = "create"
        entity = Entity(type_id, example.collection, entity_id, fields)
        return self._finish(example, entity, self._reads_after(example.event, entity))

    def _change(self, example: Example, held: Entity) -> Example | None:
        kind, route = self._model.types[held.type_id], example.target.route
        assert route
        example.before, answers = held.fields, list(self._entities_in_answer(example, held.type_id))
        own = [pair for pair in answers if kind.identify(pair[1]) == kind.identify(held.fields)]
        renamed = answers[0][1] if answers and not own else self._as_renamed(example, held)
        entity = replace(held, id=kind.identify(renamed) or held.id, fields=renamed) if renamed else held
        if own or (answers and (self._was_sent(example, entity.id) or self._was_moved(example, held, entity))):
            self._cut_answer(example, (own or answers)[0][0])
        elif not self._was_sent(example, entity.id):
            entity = held
        reads_after = self._reads_after(example.event, entity)
        deletes = example.target.effect == "delete"
        if not deletes and self._model.profile.models_write_idioms and self._vanished(example, entity, reads_after):
            reads_after = replace(reads_after, gone=True)
        removed = deletes or (reads_after.gone and self._model.profile.models_write_idioms and _by_a_verb(example))
        if removed and not (self._model.profile.models_write_idioms and _softly_deleted(example, reads_after)):
            example.kind = "delete"
            return example
        return self._finish(example, entity, reads_after)

    def _was_moved(self, example: Example, held: Entity, answered: Entity) -> bool:
        """An action answered with a new entity, and the one that it named is gone."""
        if not (self._model.profile.models_write_idioms and example.target.action):
            return False
        nearby_reads = NearbyReads(self._history, example.event, held.type_id)
        return not nearby_reads.was_known(answered.id) and nearby_reads.is_gone(held)

    def _vanished(self, example: Example, entity: Entity, reads_after: _ReadsAfter) -> bool:
        """A verb that sends nothing but keys, after which the entity is missing from a list and never seen again."""
        if reads_after.shown or example.answer_pointer is not None or not reads_after.listings:
            return False
        sent = example.scope().sent
        keys = len(example.target.route.key) if example.target.route else 0
        is_bare = type(sent) is not dict or len(sent) <= keys * (not example.target.action)
        return is_bare and NearbyReads(self._history, example.event, entity.type_id).left_a_list(entity)

    def _as_renamed(self, example: Example, held: Entity) -> JsonObject | None:
        """The entity under the identity that the call sends, if a read then shows it so."""
        kind = self._model.types[held.type_id]
        for entity_id, shown in NearbyReads(self._history, example.event, held.type_id).new():
            if self._was_sent(example, entity_id) and kind.identify(held.fields) != entity_id:
                return shown if len(changed_members(held.fields, shown)) < len(shown) or len(shown) == 1 else None
        return None

    @staticmethod
    def _was_sent(example: Example, entity_id: str) -> bool:
        sent = {value for _, value in nodes(example.match.call.body) if type(value) is str}
        return example.target.effect == "update" and entity_id.rpartition("/")[2] in sent

    def _finish(self, example: Example, entity: Entity, reads_after: _ReadsAfter) -> Example | None:
        answered = ABSENT if example.answer_pointer is None else resolve(example.answer, example.answer_pointer)
        if answered is ABSENT and not reads_after.shown:
            if reads_after.gone or not self._model.profile.guesses:
                return None
            return seen_after_other_writes(self._history, example, entity) or assumed_as_sent(
                self._history, example, entity
            )
        merge_shown(self._history, example, entity.type_id, answered, reads_after.shown)
        example.written = replace(entity, fields=example.after)
        example.listings = reads_after.listings
        return example

    def _entities_in_answer(self, example: Example, type_id: str) -> Iterator[tuple[Pointer, JsonObject]]:
        """The objects with an identity that are most like the type. `{"id": 7, "message": "Added"}` is none."""
        kind, members = self._model.types[type_id], self._history.members(type_id)
        sent = example.scope().sent
        members |= frozenset(sent) if type(sent) is dict else frozenset()
        found = [
            (len(members & shown.keys()), pointer, shown)
            for pointer, shown in objects_in(example.answer, elements=200)
            if kind.identify(shown) is not None
        ]
        best = max((score for score, _, _ in found), default=0)
        outermost = next((pointer.count("/") for score, pointer, _ in found if score == best), 0)
        for score, pointer, shown in found:
            alike = score > len(kind.key) and (2 * score > len(shown) or 2 * score > len(members))
            if pointer.count("/") == outermost and 2 * score > best and (alike or shown.keys() == members):
                yield pointer, shown

    @staticmethod
    def _cut_answer(example: Example, pointer: Pointer) -> None:
        if (array := enclosing_array(example.answer, pointer)) is not None:
            example.answer, pointer = replaced(example.answer, array, [resolve(example.answer, pointer)]), f"{array}/0"
        example.answer_pointer = pointer

    def _first_read_of_new(self, example: Example, type_id: str, at: int) -> tuple[str, JsonObject] | None:
        """The new entity that holds the most of what was sent, and whose id the call or its answer names."""
        route, record = example.target.route, example.event.record
        assert route
        sent = {label(value) for _, value in nodes(example.match.call.body, elements=4) if is_telling(value)} - {None}
        named = {label(value) for _, value in nodes(example.answer, elements=at + 1)}
        named |= {key_value(part, example.match) for part in route.key}
        named |= set(re.split(r"[/()=.']", unquote(record.response_headers.get("location", ""))))

        def fit(pair: tuple[str, JsonObject]) -> int:
            shared = sent & {label(value) for _, value in nodes(pair[1], elements=4)}
            return 2 * len(shared) + (pair[0] in named)

        fresh = NearbyReads(self._history, example.event, type_id).new()
        best = max((one for one in fresh if not example.state.get(example.collection, one[0])), key=fit, default=None)
        return best if best and (fit(best) or not sent) else None

    def _reads_after(self, write: Event, entity: Entity) -> _ReadsAfter:
        shown: dict[str, ShownFields] = {}
        listings: list[Event] = []
        prompt = True
        for event in self._history.following(write):
            if event.part is Part.WRITE:
                if self._writes_to(event, entity):
                    break
                prompt = prompt and event.tool not in self._targets
            elif denied_by(self._history, event, entity):
                return _ReadsAfter(list(shown.values()), listings, gone=not shown)
            elif event.route and event.route.type_id == entity.type_id and event.reading:
                if event.plain and event.tool not in shown and (fields := shown_in(event, entity)) is not None:
                    shown[event.tool] = ShownFields(event.route, fields, prompt)
                if event.route.kind == "list" and len(listings) < _MOST_LISTINGS:
                    listings.append(event)
        return _ReadsAfter(list(shown.values()), listings, gone=False)

    def _writes_to(self, event: Event, entity: Entity) -> bool:
        target = self._targets.get(event.tool)
        if target is None or target.route is None or target.route.type_id != entity.type_id:
            return False
        singles = single_calls(target, event.match) if event.record.status < 400 else ()
        return any(named_entity(target, match, alone(entity)) for match in singles)


def _looks_like(shown: JsonObject, document: Json) -> bool:
    return type(document) is dict and 2 * len(shown.keys() & document.keys()) > len(shown.keys() | document.keys())


def _put_that_created(history: History, example: Example) -> bool:
    """It answered 201, or named an entity that a complete collection lacked, or that a read had just found absent."""
    route, record = example.target.route, example.event.record
    if route is None or example.target.action or example.target.effect != "update" or record.call.method == "PATCH":
        return False
    collection = example.state.collections.get(example.collection)
    path = record.call.segments
    denied = any(
        one.record.status == 404 and one.match.call.segments == path for one in history.preceding(example.event)
    )
    return record.status == 201 or denied or bool(collection and collection.complete)


def _softly_deleted(example: Example, reads_after: _ReadsAfter) -> bool:
    """A read still shows the entity, and shows it changed."""
    shown: Sequence[ShownFields] = reads_after.shown
    return any(example.before.get(name, ABSENT) != value for one in shown[:1] for name, value in one.fields.items())


def _by_a_verb(example: Example) -> bool:
    """`POST /books/7/destroy` removes its entity. A PATCH after which it is gone is for the gate to judge."""
    route = example.target.route
    is_named = example.target.action or example.match.tool.plain is not None
    return is_named or bool(route and any(part.place != "path" for part in route.key))
