"""Where the state got a value that differs, and what kept an entity out of a list."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from stateview.learning.plans.answer_comparison import STATUS
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.state import Entity
from stateview.model.timeline import Part
from stateview.review.response_pointers import field_at
from stateview.serving.answers import Selection, Step
from stateview.serving.entity_lookup import find, reach
from stateview.serving.queries import select
from stateview.serving.responses import unshaped
from stateview.values.diff import Difference
from stateview.values.exact import ABSENT, Json, dumps
from stateview.values.pointers import split
from stateview.values.text import shortened

Cause: TypeAlias = Literal[
    "status",
    "drift",
    "write",
    "contradiction",
    "absent-field",
    "envelope",
    "not-held",
    "dropped",
    "unlisted",
    "extra",
    "order",
]


@dataclass(frozen=True, slots=True)
class ExplainedDifference:
    """One difference, explained."""

    ordinal: int
    difference: Difference
    cause: Cause
    sentence: str
    source: int | None = None
    """The record from which the state took the value."""
    writes_between: tuple[int, ...] = ()
    entity: Entity | None = None
    parameter: str | None = None
    """The one whose role dropped or ordered the entity."""


class RecordedWrites:
    """The capture's writes, in order of time."""

    def __init__(self, model: Model) -> None:
        entries = model.timeline.entries.values()
        self._position = {entry.ordinal: position for position, entry in enumerate(entries)}
        self._ordinals = [entry.ordinal for entry in entries if entry.part is Part.WRITE]

    def between(self, one: int, other: int) -> tuple[int, ...]:
        if one not in self._position or other not in self._position:
            return ()
        first, last = sorted((self._position[one], self._position[other]))
        start = bisect_right(self._ordinals, first, key=self._position.__getitem__)
        return tuple(self._ordinals[start : bisect_left(self._ordinals, last, key=self._position.__getitem__)])


class DifferenceExplainer:
    """Explains the differences of one recorded read."""

    def __init__(self, model: Model, ordinal: int, writes: RecordedWrites) -> None:
        self._model = model
        self._ordinal = ordinal
        self._writes = writes
        self._match = model.manifest.matches[ordinal]
        self._plan = model.plans.get(self._match.tool.name)
        self._route = self._plan.route if self._plan else None
        # The gate compares a later read with a state that writes have changed, and which is not kept.
        self._after_writes = model.timeline.entries[ordinal].part in (Part.LATER, Part.CHECKED)

    def explain(self, difference: Difference) -> ExplainedDifference:
        if difference.pointer == STATUS:
            sentence = f"The application answered {difference.recorded}, and the state answers {difference.rendered}."
            return ExplainedDifference(self._ordinal, difference, "status", sentence)
        field = field_at(self._route, difference.pointer)
        if field is None or self._route is None:
            return self._about_envelope(difference)
        entity = self._entity(difference.item_id)
        if field or self._route.kind == "item":
            return self._about_field(difference, entity, next(iter(split(field)), ""))
        return self._about_member(difference, entity)

    def blame(self, difference: Difference, writes: tuple[int, ...]) -> ExplainedDifference:
        """A difference from the state as the gate's play of these writes left it."""
        found = self.explain(difference)
        named = ", ".join(f"#{ordinal} ({self._call(ordinal)})" for ordinal in writes[-3:])
        what = f"the entity {difference.item_id}" if field_at(self._route, difference.pointer) == "" else "this"
        ours, theirs = map(_brief, (difference.rendered, difference.recorded))
        outcomes = {
            "missing": f"the state no longer has {what}, and the application still showed it",
            "extra": f"the state has {what}, and the application did not show it",
            "moved": f"the state has {what} in another place",
            "changed": f"the state gives {ours}, and the application gave {theirs}",
        }
        sentence = f"After {named}, {outcomes[difference.kind]}."
        return replace(found, cause="contradiction", sentence=sentence, source=None, writes_between=writes)

    @cached_property
    def selection(self) -> Selection | None:
        """What the learned query picks for this call."""
        plan = self._plan
        if not isinstance(plan, ListPlan) or plan.query is None or self._after_writes:
            return None
        return select(self._model, plan, unshaped(plan, self._match) or self._match, self._model.initial)

    def _entity(self, item_id: str | None) -> Entity | None:
        assert self._route
        if self._route.kind == "item":
            return find(self._route, self._match, self._model.initial)
        collection = reach(self._route, self._match, self._model.initial)
        return collection.entities.get(item_id or "") if collection else None

    def _about_envelope(self, difference: Difference) -> ExplainedDifference:
        document = self._model.initial.documents.get(self._match.tool.name)
        if document and document.ordinals and document.ordinals[-1] != self._ordinal:
            return self._taken_from(difference, document.ordinals[-1], None)
        sentence = "It lies outside the entities, and no rule gives the value that this recording has."
        return ExplainedDifference(self._ordinal, difference, "envelope", sentence)

    def _about_field(self, difference: Difference, entity: Entity | None, name: str) -> ExplainedDifference:
        if entity is None:
            if self._after_writes:
                return ExplainedDifference(
                    self._ordinal, difference, "write", "A write made this entity, and its rule gave it the value."
                )
            return ExplainedDifference(self._ordinal, difference, "not-held", "The state does not hold this entity.")
        if name and name not in entity.fields:
            sentence = f"No read before the writes showed {name} for this entity."
            return ExplainedDifference(self._ordinal, difference, "absent-field", sentence, entity=entity)
        return self._taken_from(difference, self._source(entity, name), entity)

    def _source(self, entity: Entity, name: str) -> int | None:
        """A view that shows a field otherwise keeps its own value, from its latest read of the entity."""
        tool, matches = self._match.tool.name, self._model.manifest.matches
        if name in entity.view_fields.get(tool, ()):
            own = (at for at in reversed(entity.ordinals) if at in matches and matches[at].tool.name == tool)
            return next(own, None)
        return entity.source_of(name)

    def _taken_from(self, difference: Difference, source: int | None, entity: Entity | None) -> ExplainedDifference:
        if source is None or source == self._ordinal:
            sentence = "The state holds what this recording shows, and the plan renders it otherwise."
            return ExplainedDifference(self._ordinal, difference, "envelope", sentence, source, entity=entity)
        writes = self._writes.between(source, self._ordinal)
        origin = f"The state took it from #{source} ({self._call(source)})"
        if not writes:
            return ExplainedDifference(
                self._ordinal, difference, "drift", f"{origin}, with no write in between.", source, (), entity
            )
        named = ", ".join(f"#{ordinal} ({self._call(ordinal)})" for ordinal in writes[-3:])
        earlier = f"{len(writes) - 3} earlier writes, then " if len(writes) > 3 else ""
        sentence = f"{origin}. In between came {earlier}{named}."
        return ExplainedDifference(self._ordinal, difference, "write", sentence, source, writes, entity)

    def _about_member(self, difference: Difference, entity: Entity | None) -> ExplainedDifference:
        cause, why, step = self._why_listed_otherwise(difference, entity)
        source = entity.source if entity else None
        writes = () if source is None else self._writes.between(source, self._ordinal)
        sentence = f"The entity {difference.item_id} {why}." if difference.item_id else f"An entity {why}."
        parameter = step.parameter if step else None
        return ExplainedDifference(self._ordinal, difference, cause, sentence, source, writes, entity, parameter)

    def _why_listed_otherwise(self, difference: Difference, entity: Entity | None) -> tuple[Cause, str, Step | None]:
        if difference.kind == "moved":
            step = next((one for one in self._steps if one.kind == "order"), None)
            order = f"the order {step.label}" if step else "the state's order"
            places = f"place {difference.recorded + 1}, and {order} puts it in place {difference.rendered + 1}"
            return "order", f"was recorded in {places}", step
        if difference.kind == "extra":
            met = ", ".join(one.label for one in self._steps if one.kind == "condition")
            why = f"it meets {met}" if met else "no condition leaves it out"
            return "extra", f"is not in the recording, but the state lists it: {why}", None
        if entity is None:
            return "not-held", "is in the recording, but not in the starting state", None
        if step := next((one for one, kept in self._kept if id(entity) not in kept), None):
            by = f"the parameter {step.parameter}" if step.parameter else "a default"
            return "dropped", f"is in the recording, but {by} drops it: {step.label}", step
        return "unlisted", "is in the recording and in the state, which does not list it here", None

    @property
    def _steps(self) -> tuple[Step, ...]:
        return self.selection.steps if self.selection else ()

    @cached_property
    def _kept(self) -> list[tuple[Step, set[int]]]:
        return [(step, set(map(id, step.entities))) for step in self._steps if step.kind != "source"]

    def _call(self, ordinal: int) -> str:
        call = self._model.capture.records[ordinal].call
        return f"{call.method} {call.target}"


def _brief(value: Json) -> str:
    return "" if value is ABSENT else shortened(dumps(value).decode(), 40)
