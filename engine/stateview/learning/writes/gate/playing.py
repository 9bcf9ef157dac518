"""Takes each recording's writes and later reads in turn, on a copy of the initial state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final

from stateview.basis.profile import Tier
from stateview.basis.progress import Progress
from stateview.learning.state.resources import roots
from stateview.learning.writes.gate.hearing import Hearing
from stateview.learning.writes.gate.judging import Ruling, judge
from stateview.learning.writes.gate.ledger import Ledger, Standing, Stirring
from stateview.learning.writes.gate.revising import SortedArrays, left_out, with_relaxed_fields
from stateview.learning.writes.history import Event, History
from stateview.learning.writes.observing.adopting import adopt
from stateview.learning.writes.observing.examples import Examples
from stateview.learning.writes.sightings import says_absent, shown_in
from stateview.model.model import Model
from stateview.model.plans import Check
from stateview.model.state import State
from stateview.model.timeline import Part
from stateview.model.writes import WritePlan
from stateview.serving.answers import Answer
from stateview.serving.evaluator import evaluate
from stateview.serving.formulas.scope import Recorded, Refused
from stateview.serving.locating import find
from stateview.serving.representations import names_projection
from stateview.serving.rules import Rule
from stateview.serving.writes.addressing import named_entity, single_calls
from stateview.serving.writes.performing import perform
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.pointers import split


@dataclass(slots=True)
class Outcome:
    model: Model
    """With the views as the later reads revised them."""
    standings: dict[str, Standing] = field(default_factory=lambda: defaultdict(Standing))
    notes: dict[int, str] = field(default_factory=dict)
    """By ordinal, what each checked read said."""
    checks: dict[str, list[Check]] = field(default_factory=lambda: defaultdict(list))
    """By read tool."""
    stirrings: list[Stirring] = field(default_factory=list)


def play(model: Model, history: History, examples: Examples, progress: Progress) -> Outcome:
    outcome, arrays = Outcome(model), SortedArrays()
    plays: dict[int, _Play] = {}
    for event in progress.each("Checking writes", history.events):
        if event.record.recording not in plays:
            plays[event.record.recording] = _Play(outcome, history, examples, arrays)
        own = plays[event.record.recording]
        if event.part is Part.WRITE:
            own.write(event)
        else:
            own.read(event)
    return outcome


class _Play:
    def __init__(self, outcome: Outcome, history: History, examples: Examples, arrays: SortedArrays) -> None:
        self._outcome, self._history, self._examples, self._arrays = outcome, history, examples, arrays
        self._state, self._ledger = outcome.model.initial, Ledger()

    @cached_property
    def _roots(self) -> Mapping[str, Hashable]:
        return roots(self._outcome.model.manifest, self._outcome.model.capture)

    def write(self, event: Event) -> None:
        plan = self._outcome.model.writes[event.tool]
        if plan.served and not plan.operations:
            return
        if performed := self._performed(plan, event):
            answer, state = performed
            # What a write leaves in doubt is for this play to find out.
            self._state = replace(state, doubts={})
            self._ledger.note(event.tool, event.ordinal, answer.changes)
            for ripple in (ripple for operation in plan.operations for ripple in operation.ripples):
                clocks = (split(rule.pointer)[0] for rule in ripple.rules if rule.stamps)
                self._ledger.stamped.setdefault(ripple.link.parent, set()).update(clocks)
        else:
            self._ledger.obscure(event.ordinal, self._reached(plan, event))

    def _performed(self, plan: WritePlan, event: Event) -> tuple[Answer, State] | None:
        examples = self._examples.get(event.ordinal, ())
        recorded = [Recorded(one.after, one.receipt.fields if one.receipt else ABSENT) for one in examples if one]
        if not (plan.served and recorded and len(recorded) == len(examples)):
            return None
        try:
            answer, state = perform(self._outcome.model, plan, self._state, event.match, recorded)
        except Refused:
            return None
        return (answer, state) if answer.changes else None

    def _reached(self, plan: WritePlan, event: Event) -> Iterator[Hashable]:
        """What an unmodelled write leaves unknown. Without a target, that is all under its root."""
        target = plan.target
        if target is None:
            tools = self._outcome.model.plans.values()
            near = (one for one in tools if self._roots.get(one.tool) == self._roots.get(event.tool))
            subjects = {one.route.type_id if one.route else one.tool for one in near}
            yield from (*subjects, *(f"{subject} members" for subject in subjects))
        elif target.route is None:
            yield target.document
        else:
            yield f"{target.route.type_id} members"
            for match in single_calls(target, event.match):
                held = named_entity(target, match, self._state)
                yield (held.collection, held.id) if held else f"{target.route.type_id} strangers"

    def read(self, event: Event) -> None:
        if hearing := self._hearing(event):
            self._enter(hearing, judge(hearing))
            self._ledger.show([event.record.call.line, *hearing.covered, *hearing.recorded])
            if not hearing.check.passed:
                self._state = adopt(self._history, event, self._state, hearing.answer)
        elif event.part is Part.INITIAL and self._ledger.touches.get(event.route.type_id if event.route else ""):
            self._state = adopt(self._history, event, self._state)
        elif event.part is Part.LATER:
            for rule in self._outcome.model.profile.pick(_WITNESSES):
                for tool in rule.apply(event, self._ledger, self._state):
                    self._outcome.standings[tool].confirmed_by[event.ordinal] = None

    def _hearing(self, event: Event) -> Hearing | None:
        """None for a read that tells nothing: an error, or one that serving answers with a recording."""
        model, state, call = self._outcome.model, self._state, event.record.call
        absent = says_absent(self._history, event)
        if event.part is not Part.LATER or not (absent or (event.record.succeeded and event.record.response.usable)):
            return None
        if model.plans[event.tool].shape == "recorded":
            return None
        answer = evaluate(model, state, call)[0]
        if absent and event.route:
            held = find(event.route, event.match, state)
            answer = replace(answer, status=200 if held else event.record.status, entity=held)
            return Hearing(model, state, self._ledger, event, answer if held else _as_recorded(answer, event))
        if answer.source == "recording" or (names_projection(call) and left_out(model.plans[event.tool], event, state)):
            return None
        revised = self._arrays.forget(with_relaxed_fields(model, event, state) if event.plain else model, event)
        answer = answer if revised is model else evaluate(revised, state, call)[0]
        hearing = self._arrays.learn(Hearing(revised, state, self._ledger, event, answer))
        self._outcome.model = hearing.model
        lacking = answer.source == "none" and (answer.reason == "missing-field" or answer.view == "list")
        return None if lacking else hearing

    def _enter(self, hearing: Hearing, ruling: Ruling) -> None:
        ordinal, standings = hearing.event.ordinal, self._outcome.standings
        for touch in ruling.confirmed:
            standings[touch.tool].confirmed_by[ordinal] = None
        for touch in ruling.contradicted:
            blamed = tuple(one.ordinal for one in ruling.contradicted if one.tool == touch.tool)
            standing = standings[touch.tool]
            standing.contradiction = standing.contradiction or replace(hearing.check, blamed=blamed)
        for tool in ruling.suspects:
            standings[tool].side_effects.setdefault(hearing.subject, ordinal)
        self._outcome.checks[hearing.event.tool].append(hearing.check)
        self._outcome.stirrings += ruling.stirrings
        self._outcome.notes[ordinal] = _note(hearing, ruling)


def _as_recorded(answer: Answer, event: Event) -> Answer:
    """An absence is checked as an absence, however the application words it."""
    return replace(answer, body=event.record.response.value)


def _note(hearing: Hearing, ruling: Ruling) -> str:
    for verb, touches in (("contradicts", ruling.contradicted), ("confirms", ruling.confirmed)):
        if touches:
            return f"It {verb} {', '.join(f'#{one}' for one in sorted({touch.ordinal for touch in touches})[-5:])}."
    return "It matches, and covers no write." if hearing.check.passed else "It shows a change that no write explains."


def _shown_by_a_recording(event: Event, ledger: Ledger, state: State) -> Iterator[str]:
    """A tool that was first read after the write is replayed, and still shows what the write stored."""
    for address, touches in ledger.touches.get(event.route.type_id, {}).items() if event.route else ():
        entity = state.get(*address)
        shown = entity and shown_in(event, entity)
        if entity and shown and all(same(value, entity.fields.get(name, value)) for name, value in shown.items()):
            yield from (touch.tool for touch in touches)


_WITNESSES: Final = (Rule(Tier.EXTENDED, _shown_by_a_recording),)
