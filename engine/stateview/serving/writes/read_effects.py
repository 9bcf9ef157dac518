"""What a read does to the state: opening an entity may mark it, and polling a job moves it on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.model import Model
from stateview.model.state import Entity, Job, State
from stateview.model.writes import Progression, ReadEffect
from stateview.serving.answers import Answer
from stateview.serving.expressions.computing import write_fields
from stateview.serving.expressions.scope import Scope
from stateview.serving.writes.relations import keep_in_step, maintained
from stateview.serving.writes.state_draft import Draft, rewritten
from stateview.values.equality import same
from stateview.values.exact import JsonObject
from stateview.values.pointers import replaced

_MOVING: Final = Doubt(
    DoubtCode.VOLATILE, "It moves on with each poll, as in the recording. The application goes by time."
)


def after_read(model: Model, state: State, tool: str, answer: Answer) -> tuple[Answer, State]:
    """The same two objects unless the read changed something."""
    effect = model.read_effects.get(tool)
    if not (effect or state.jobs):
        return answer, state
    draft = Draft(state)
    if effect and answer.entity:
        _store(model, draft, answer.entity, marked(effect, answer.entity.fields))
    shown: Sequence[Entity] = (
        answer.selection.entities if answer.selection else [answer.entity] if answer.entity else []
    )
    for entity in (one for one in shown if (one.collection, one.id) in state.jobs):
        job = state.jobs[entity.collection, entity.id]
        progression = progression_of(model, job)
        if progression and (answer.entity or progression.tool == tool):
            _move_on(model, draft, entity, job, progression)
        answer = replace(answer, doubts=tuple(dict.fromkeys((*answer.doubts, _MOVING))))
    return (answer, state) if draft.state is state else (replace(answer, changes=draft.changes), draft.state)


def marked(effect: ReadEffect, fields: JsonObject) -> JsonObject:
    for pointer, value in effect.values:
        fields = replaced(fields, pointer, value)
    return fields


def progression_of(model: Model, job: Job) -> Progression | None:
    plan = model.writes.get(job.tool)
    progression = next((one.progression for one in plan.operations if one.progression), None) if plan else None
    return progression if progression and job.polls < len(progression.stages) else None


def _move_on(model: Model, draft: Draft, entity: Entity, job: Job, progression: Progression) -> None:
    now = (model.timeline.end or 0) + draft.state.writes + job.polls + 1
    scope = Scope(draft.state, entity.collection, now, before=entity.fields)
    _store(model, draft, entity, write_fields(progression.stages[job.polls], entity.fields, scope))
    draft.leave_doubts((entity.type_id, doubt) for doubt in scope.trace.doubts)
    draft.follow(entity, Job(job.tool, job.polls + 1) if job.polls + 1 < len(progression.stages) else None)


def _store(model: Model, draft: Draft, entity: Entity, fields: JsonObject) -> None:
    held = draft.held(entity.collection, entity.id)
    if held and not same(held.fields, fields):
        changed = rewritten(held, fields)
        draft.update([(held, changed)])
        keep_in_step(maintained(model), draft, held, changed)
