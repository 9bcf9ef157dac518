"""Repeats the recorded kinds of write with new values, on entities that it makes itself and then removes."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.calls import Call
from stateview.exploring.client import LiveAnswer
from stateview.exploring.entity_calls import Spot
from stateview.exploring.questions import answered_in_json
from stateview.exploring.safety import CHANGES_SOMETHING, may_read, stays_on, why_not
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.types import Route
from stateview.model.writes import Target
from stateview.serving.entity_lookup import texts_at
from stateview.serving.queries.arguments import arguments, name_of
from stateview.values.clocks import read_clock
from stateview.values.exact import ABSENT, Json, JsonObject, items_of
from stateview.values.pointers import Pointer, join, replaced, resolve, split, walk
from stateview.values.schemas import choices_in

_ENTITIES_MADE: Final = 2


@dataclass(frozen=True, slots=True)
class RecordedWrite:
    tool: Tool
    target: Target
    route: Route
    calls: tuple[Call, ...]


@dataclass(frozen=True, slots=True)
class WriteTrial:
    type_id: str
    create: RecordedWrite
    updates: tuple[RecordedWrite, ...]
    delete: RecordedWrite

    @property
    def most_calls(self) -> int:
        """Each write is read back as an item and in its list."""
        return 3 * (_ENTITIES_MADE + 1) * (2 + len(self.updates))


def write_trials(model: Model) -> Iterator[WriteTrial]:
    """Only for a type that the capture also shows how to delete, one entity at a time."""
    by_effect: dict[tuple[str, str], list[RecordedWrite]] = {}
    for write in model.writes.values():
        tool, target = model.manifest.tools[write.tool], write.target
        calls = tuple(record.call for at in tool.ordinals if (record := model.capture.records[at]).succeeded)
        if target and target.route and not target.many and calls and why_not(model, tool) in (None, CHANGES_SOMETHING):
            is_aimed = target.route.key and all(not part.through for part in target.route.key)
            if write.effect == "create" or (is_aimed and (write.effect == "delete" or not target.action)):
                by_effect.setdefault((target.route.type_id, write.effect), []).append(
                    RecordedWrite(tool, target, target.route, calls)
                )
    for (type_id, effect), writes in by_effect.items():
        if effect == "create" and (deletes := by_effect.get((type_id, "delete"))):
            updates = tuple(by_effect.get((type_id, "update"), ()))
            yield from (
                WriteTrial(type_id, create, updates, deletes[0]) for create in writes if not create.target.action
            )


class TrialWriter:
    def __init__(self, model: Model, trial: WriteTrial, ask: Callable[[Call], LiveAnswer]) -> None:
        self._model, self._trial, self._ask = model, trial, ask
        self._made: list[tuple[Call, JsonObject]] = []
        self.left_behind: list[str] = []

    def run(self) -> None:
        create = self._trial.create
        for number in range(_ENTITIES_MADE):
            call, mark = self._with_new_values(create, create.calls[number % len(create.calls)])
            if mark is None or not self._create(call, mark):
                return
        for update in self._trial.updates:
            for index, (made_by, entity) in enumerate(self._made):
                recorded = self._aimed(update, update.calls[index % len(update.calls)], made_by, entity)
                if recorded and (changed := self._with_new_values(update, recorded))[1]:
                    answer = self._ask(changed[0])
                    self._made[index] = made_by, self._read_back(made_by, entity, changed[1], answer) or entity
        self._create(*self._invalid())

    def clean_up(self, ask: Callable[[Call], LiveAnswer]) -> None:
        """`ask` here minds neither the budget nor a cancellation."""
        delete = self._trial.delete
        while self._made:
            made_by, entity = self._made[-1]
            call = self._aimed(delete, delete.calls[0], made_by, entity)
            if call is None or not ask(call).record.succeeded:
                self.left_behind.append(self._describe(entity))
            self._made.pop()

    def read_lists(self) -> None:
        for call in self._lists(self._trial.create.calls[0]):
            self._ask(call)

    @property
    def remaining(self) -> list[str]:
        return [*self.left_behind, *(self._describe(entity) for _, entity in self._made)]

    def _describe(self, entity: JsonObject) -> str:
        kind = self._model.types[self._trial.type_id]
        return f"{kind.identify(entity)} of the {kind.name}"

    def _create(self, call: Call, mark: str | None) -> bool:
        answer = self._ask(call)
        if not answer.record.succeeded:
            return False
        entity = self._marked_in(answer.record.response.value, mark)
        if entity:
            self._made.append((call, entity))
        shown = self._read_back(call, entity, mark, answer)
        if shown and not entity:
            self._made.append((call, shown))
        if not (entity or shown):
            self.left_behind.append(f"what {call.method} {call.path} made{f', marked {mark}' if mark else ''}")
        return bool(entity or shown)

    def _read_back(
        self, made_by: Call, entity: JsonObject | None, mark: str | None, write: LiveAnswer
    ) -> JsonObject | None:
        entity = self._marked_in(write.record.response.value, mark) or entity
        bodies = [
            self._ask(call).record.response.value for call in (*self._items(made_by, entity), *self._lists(made_by))
        ]
        return next(filter(None, (self._marked_in(body, mark) for body in bodies)), entity)

    def _marked_in(self, body: Json, mark: str | None) -> JsonObject | None:
        """Only an entity that holds the mark is surely this run's own."""
        kind = self._model.types[self._trial.type_id]
        objects = (
            one for _, one in walk(body, elements=sys.maxsize) if type(one) is dict and kind.identify(one) is not None
        )
        return next((one for one in objects if mark and any(_holds(value, mark) for value in one.values())), None)

    def _items(self, made_by: Call, entity: JsonObject | None) -> Iterator[Call]:
        for plan in self._model.plans_of(self._trial.type_id) if entity else ():
            tool = self._model.manifest.tools[plan.tool]
            if plan.route and plan.route.kind == "item" and (records := answered_in_json(self._model, tool)):
                call = _keyed(tool, plan.route, records[0].call, made_by, entity or {})
                if call and may_read(self._model, tool, call):
                    yield call
                    return

    def _lists(self, made_by: Call) -> list[Call]:
        tools = (
            self._model.manifest.tools[one.tool]
            for one in self._model.plans_of(self._trial.type_id)
            if one.kind == "list"
        )
        calls = [
            one.call
            for tool in tools
            for one in answered_in_json(self._model, tool)
            if may_read(self._model, tool, one.call)
        ]
        return sorted(calls, key=lambda call: (call.segments != made_by.segments, len(arguments(call))))[:1]

    def _aimed(self, write: RecordedWrite, recorded: Call, made_by: Call, entity: JsonObject) -> Call | None:
        """None unless it names the entity, and no longer the one that it was recorded for."""
        call = _keyed(write.tool, write.route, recorded, made_by, entity)
        if call is None or call.line == recorded.line or not stays_on(self._model, write.tool, call):
            return None
        for field in self._model.types[self._trial.type_id].key:
            if resolve(call.body, write.target.wrapper + field) is not ABSENT:
                call = replace(call, body=replaced(call.body, write.target.wrapper + field, resolve(entity, field)))
        return call

    def _free_texts(self, write: RecordedWrite, call: Call) -> list[Pointer]:
        """The members that hold prose or a name, and not a choice, a clock or a reference."""
        members, kind = resolve(call.body, write.target.wrapper), self._model.types[self._trial.type_id]
        fixed = {relation.field for relation in kind.relations} | {
            part.field for part in write.route.key if write is not self._trial.create
        }
        held = [entity.fields for entity in self._model.initial.entities(kind.id)]
        return [
            write.target.wrapper + join("", name)
            for name, value in (members.items() if type(members) is dict else ())
            if type(value) is str
            and value[:1].isalpha()
            and read_clock(value) is None
            and "://" not in value
            and join("", name) not in fixed
            and not choices_in([one[name] for one in held if name in one])
            and sum(one.get(name) == value for one in held) < 2
        ]

    def _with_new_values(self, write: RecordedWrite, call: Call) -> tuple[Call, str | None]:
        """Also the mark that it put into them."""
        mark, texts = f"sv{secrets.token_hex(3)}", self._free_texts(write, call)
        for pointer in texts:
            name, at, domain = resolve(call.body, pointer).partition("@")
            call = replace(call, body=replaced(call.body, pointer, f"{name}{mark}{at}{domain}"))
        return call, mark if texts else None

    def _invalid(self) -> tuple[Call, str | None]:
        """A create whose first text is blank. If that is accepted, the others hold the mark by which it is removed."""
        create = self._trial.create
        call, mark = self._with_new_values(create, create.calls[0])
        first, *others = self._free_texts(create, create.calls[0])
        return replace(call, body=replaced(call.body, first, "" if others else [mark])), mark


def _holds(value: Json, mark: str) -> bool:
    """An invalid write sends its text in a list, which the application may accept."""
    return any(type(text) is str and mark in text for text in items_of(value))


def _keyed(tool: Tool, route: Route, call: Call, made_by: Call, entity: JsonObject) -> Call | None:
    """The call, for this entity and under the parent that it was made under."""
    if route.collection and route.collection.parameters:
        steps, own = call.path.split("/"), made_by.path.rstrip("/").split("/")
        call = replace(call, path="/".join([*own, *steps[len(own) :]]))
    for part in route.key:
        spot = Spot(
            name_of(tuple(split(part.name))) if part.place == "body" else part.name, in_path=part.place == "path"
        )
        texts = texts_at(entity, part.field, part.linked)
        if len(texts) != 1 or spot.value_in(tool, call) is None:
            return None
        call = spot.filled(tool, call, texts[0])
    return call if route.key else None
