"""Takes each recording's writes and later reads in turn, on a copy of the initial state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from stateview.basis.progress import Progress
from stateview.learning.state.resource_paths import roots
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.gate.blame import Blame, judge
from stateview.learning.writes.gate.plan_corrections import SortedArrays, left_out, with_relaxed_fields
from stateview.learning.writes.gate.read_check import ReadCheck
from stateview.learning.writes.gate.write_log import Membership, ReadEvidence, UnexplainedChange, Unheld, WriteLog
from stateview.learning.writes.nearby_reads import says_absent, shown_in
from stateview.learning.writes.observing.state_updates import adopt
from stateview.model.model import Model
from stateview.model.plans import Check
from stateview.model.state import State
from stateview.model.timeline import Part
from stateview.model.writes import WritePlan
from stateview.serving.answers import Answer
from stateview.serving.entity_lookup import find
from stateview.serving.evaluator import evaluate
from stateview.serving.expressions.scope import Refused
from stateview.serving.variants import names_projection
from stateview.serving.writes.performing import perform
from stateview.serving.writes.targets import named_entity, single_calls
from stateview.values.equality import same
from stateview.values.pointers import split


@dataclass(slots=True)
class GateResult:
    model: Model
    """With the views as the later reads revised them."""
    evidence_by_tool: dict[str, ReadEvidence] = field(default_factory=lambda: defaultdict(ReadEvidence))
    notes: dict[int, str] = field(default_factory=dict)
    """By ordinal, what each checked read said."""
    checks: dict[str, list[Check]] = field(default_factory=lambda: defaultdict(list))
    """By read tool."""
    unexplained_changes: list[UnexplainedChange] = field(default_factory=list)
    states: dict[int, State] = field(default_factory=dict)
    """By ordinal, the state before each later read."""


def play(model: Model, history: History, progress: Progress) -> GateResult:
    outcome, arrays = GateResult(model), SortedArrays()
    plays: dict[int, _Playback] = {}
    for event in progress.each("Checking writes", history.events):
        if event.record.recording not in plays:
            plays[event.record.recording] = _Playback(outcome, history, arrays, history.start(event.record.recording))
        own = plays[event.record.recording]
        if event.part is Part.WRITE:
            own.write(event)
        else:
            own.read(event)
            own.move_on(event)
    return outcome


class _Playback:
    def __init__(self, outcome: GateResult, history: History, arrays: SortedArrays, start: State) -> None:
        self._outcome, self._history, self._arrays = outcome, history, arrays
        self._state, self._write_log = start, WriteLog()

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
            self._write_log.note(event.tool, event.ordinal, answer.changes)
            for update in (update for operation in plan.operations for update in operation.parent_updates):
                clocks = (split(rule.pointer)[0] for rule in update.rules if rule.stamps)
                self._write_log.stamped.setdefault(update.relation.parent, set()).update(clocks)
        else:
            self._write_log.obscure(event.tool, event.ordinal, self._reached(plan, event))

    def _performed(self, plan: WritePlan, event: Event) -> tuple[Answer, State] | None:
        recorded = plan.outcomes.get(event.ordinal)
        if not (plan.served and recorded):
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
            yield from (*subjects, *map(Membership, subjects))
        elif target.route is None:
            yield target.document
        else:
            yield Membership(target.route.type_id)
            for match in single_calls(target, event.match):
                held = named_entity(target, match, self._state)
                yield (held.collection, held.id) if held else Unheld(target.route.type_id)

    def read(self, event: Event) -> None:
        if event.part is Part.LATER:
            self._outcome.states[event.ordinal] = self._state
        type_is_written = event.route and self._write_log.applied_changes.get(event.route.type_id)
        if read_check := self._read_check(event):
            self._enter(read_check, judge(read_check))
            self._write_log.show([event.record.call.line, *read_check.covered, *read_check.recorded])
            if not read_check.check.passed:
                self._state = adopt(self._history, event, self._state, read_check.answer)
        elif event.part is Part.INITIAL and type_is_written:
            self._state = adopt(self._history, event, self._state)
        elif self._outcome.model.profile.models_write_idioms and event.part is Part.LATER:
            for tool in _shown_by_a_recording(event, self._write_log, self._state):
                self._outcome.evidence_by_tool[tool].confirmed_by[event.ordinal] = None

    def move_on(self, event: Event) -> None:
        """A read may have an effect of its own."""
        if self._state.jobs or event.tool in self._outcome.model.read_effects:
            after = evaluate(self._outcome.model, self._state, event.record.call, doubting=False)[1]
            self._state = replace(after, doubts={})

    def _read_check(self, event: Event) -> ReadCheck | None:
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
            return ReadCheck(model, state, self._write_log, event, answer if held else _as_recorded(answer, event))
        if answer.source == "recording" or (names_projection(call) and left_out(model.plans[event.tool], event, state)):
            return None
        revised = self._arrays.forget(with_relaxed_fields(model, event, state) if event.plain else model, event)
        answer = answer if revised is model else evaluate(revised, state, call)[0]
        read_check = self._arrays.learn(ReadCheck(revised, state, self._write_log, event, answer))
        self._outcome.model = read_check.model
        lacking = answer.source == "none" and (answer.reason == "missing-field" or answer.view == "list")
        return None if lacking else read_check

    def _enter(self, read_check: ReadCheck, blame: Blame) -> None:
        ordinal, evidence_by_tool = read_check.event.ordinal, self._outcome.evidence_by_tool
        for applied in blame.confirmed:
            evidence_by_tool[applied.tool].confirmed_by[ordinal] = None
        for applied in blame.contradicted:
            blamed = tuple(one.ordinal for one in blame.contradicted if one.tool == applied.tool)
            read_evidence = evidence_by_tool[applied.tool]
            read_evidence.contradiction = read_evidence.contradiction or replace(read_check.check, blamed=blamed)
        for tool in blame.suspects:
            evidence_by_tool[tool].side_effects.setdefault(read_check.subject, ordinal)
        self._outcome.checks[read_check.event.tool].append(read_check.check)
        self._outcome.unexplained_changes += blame.unexplained_changes
        self._outcome.notes[ordinal] = _note(read_check, blame)


def _as_recorded(answer: Answer, event: Event) -> Answer:
    """An absence is checked as an absence, however the application words it."""
    return replace(answer, body=event.record.response.value)


def _note(read_check: ReadCheck, blame: Blame) -> str:
    for verb, applied_changes in (("contradicts", blame.contradicted), ("confirms", blame.confirmed)):
        if applied_changes:
            latest = sorted({change.ordinal for change in applied_changes})[-5:]
            return f"It {verb} {', '.join(f'#{ordinal}' for ordinal in latest)}."
    return (
        "It matches the state, and shows nothing that a write changed."
        if read_check.check.passed
        else "It shows a change that no write explains."
    )


def _shown_by_a_recording(event: Event, write_log: WriteLog, state: State) -> Iterator[str]:
    """A tool that was first read after the write is replayed, and still shows what the write stored."""
    if event.route is None:
        return
    for address, applied_changes in write_log.applied_changes.get(event.route.type_id, {}).items():
        entity = state.get(*address)
        shown = entity and shown_in(event, entity)
        if entity and shown and all(same(value, entity.fields.get(name, value)) for name, value in shown.items()):
            yield from (applied.tool for applied in applied_changes)
