"""Plays the recordings as they happened, and gathers an example of each write on the way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.progress import Progress
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.observing.examples import Example, Examples
from stateview.learning.writes.observing.observer import Observer
from stateview.learning.writes.observing.state_updates import adopt
from stateview.learning.writes.operations.side_entities import find_side_entity
from stateview.model.relations import Relation
from stateview.model.state import State
from stateview.model.timeline import Part
from stateview.model.writes import Position, Target
from stateview.serving.evaluator import evaluate
from stateview.serving.writes.relations import keep_in_step
from stateview.serving.writes.state_draft import Draft, rewritten
from stateview.serving.writes.targets import calls_by_entity, named_document, single_calls

_ENTITY_STEPS: Final = 20_000
_FEWEST_CALLS: Final = 2
_MOST_CALLS: Final = 200
_MOST_ELEMENTS: Final = 50


def calls_to_play(history: History, targets: Mapping[str, Target]) -> frozenset[int]:
    """A write costs as much as its type is large, so of each tool only the first so many calls are played."""
    sizes = history.model.initial.sizes()
    played: list[int] = []
    for tool, target in targets.items():
        size = sizes[target.type_id or ""] + 1
        allowed = min(max(_ENTITY_STEPS // size, _FEWEST_CALLS), _MOST_CALLS)
        calls = [one for one in history.writes.get(tool, ()) if len(single_calls(target, one.match)) <= _MOST_ELEMENTS]
        played += [call.ordinal for call in calls[:allowed]]
    return frozenset(played)


def gather_examples(
    history: History, targets: Mapping[str, Target], relations: Sequence[Relation], progress: Progress
) -> Examples:
    observer, played = Observer(history, targets), calls_to_play(history, targets)
    written = {target.route.type_id for target in targets.values() if target.route}
    examples: dict[int, list[Example | None]] = {}
    states: dict[int, State] = {}
    for event in progress.each("Observing writes", history.events):
        state = states.get(event.record.recording) or history.start(event.record.recording)
        if event.ordinal in played:
            examples[event.ordinal], state = _play(observer, history, event, targets[event.tool], relations, state)
        elif len(examples) == len(played):
            break
        elif event.part is Part.LATER and (event.route is None or event.route.type_id in written):
            state = adopt(history, event, state)
        if event.tool in history.model.read_effects:
            state = evaluate(history.model, state, event.record.call, doubting=False)[1]
        states[event.record.recording] = state
    return examples


def _play(
    observer: Observer, history: History, event: Event, target: Target, relations: Sequence[Relation], state: State
) -> tuple[list[Example | None], State]:
    examples = []
    singles = calls_by_entity(target, event.match, state)
    for at, match in enumerate(singles[:_MOST_ELEMENTS]):
        example = observer.observe(event, match, at, state)
        examples.append(example)
        if example:
            example.singles = singles
            example.side_entity = find_side_entity(history, example)
            state = after_example(example, relations, state)
    return examples, state


def after_example(example: Example, relations: Sequence[Relation], state: State) -> State:
    """The state once the write has done what it was seen to do."""
    if document := named_document(example.target, example.match, state):
        return state.with_document(replace(document, value=example.after))
    draft = Draft(state)
    before, after = example.held and draft.held(example.held.collection, example.held.id), example.written
    if before and after:
        after = replace(rewritten(before, after.fields), id=after.id)
    if after:
        draft.put(before, after, Position("same"))
    elif before:
        draft.update([(before, None)])
    if before or after:
        keep_in_step(relations, draft, before, after)
    if after and (stored := draft.held(after.collection, after.id)):
        # The example's copies of other entities already show the counters that were just moved.
        draft.update([(stored, after)])
    if example.side_entity:
        draft.put(None, example.side_entity, Position("same"))
    return draft.state
