"""Takes a write call from the state before it to its answer and the state after it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.basis.evidence import Doubt
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import State
from stateview.model.writes import UNKNOWN_PLACE, Operation, WritePlan
from stateview.serving.answers import Answer
from stateview.serving.formulas.scope import Recorded, Refused, Scope, Trace
from stateview.serving.writes.addressing import call_scope, home_collection, named_document, named_entity, single_calls
from stateview.serving.writes.admission import admit, choose_operation
from stateview.serving.writes.applying import leave_receipt, write_document, write_entity
from stateview.serving.writes.drafts import Draft
from stateview.serving.writes.missing import answer_missing
from stateview.serving.writes.rejections import rejected
from stateview.serving.writes.replies import reply_to


def perform(
    model: Model, plan: WritePlan, state: State, match: Match, recorded: Sequence[Recorded] = ()
) -> tuple[Answer, State]:
    """All of the call takes effect or none of it. Raises Refused.

    The gate gives what was `recorded` for each entity. Such a call is known to be valid, so it is not examined.
    """
    assert plan.target
    draft, trace = Draft(state), Trace()
    done: list[tuple[Operation, Scope]] = []
    for at, single in enumerate(single_calls(plan.target, match)):
        outcome = _perform_one(model, plan, draft, single, trace, recorded[at] if recorded else None)
        if isinstance(outcome, Answer):
            return outcome, state
        done.append(outcome)
    if not done:
        raise Refused("invalid-body", "The call sends an empty array, so there is nothing to write.")
    operation, scope = done[0]
    if operation.receipt:
        leave_receipt(model, operation.receipt, draft, scope, recorded[0] if recorded else Recorded())
    _leave_doubts([operation for operation, _ in done], draft, trace.doubts)
    for _, scope in done:
        scope.state, scope.body = draft.state, match.call.body
    answer = reply_to(model, operation.reply, [scope for _, scope in done])
    draft.draw(trace.serials)
    doubts = tuple(dict.fromkeys((*trace.doubts, *_inherited_doubts(plan, operation, state))))
    answer = replace(answer, view=plan.effect, doubts=doubts, changes=draft.changes)
    return answer, replace(draft.state, writes=state.writes + 1)


def _perform_one(
    model: Model, plan: WritePlan, draft: Draft, match: Match, trace: Trace, recorded: Recorded | None
) -> tuple[Operation, Scope] | Answer:
    target, state = plan.target, draft.state
    assert target
    held, document = named_entity(target, match, state), named_document(target, match, state)
    collection = held.collection if held else home_collection(model, target, match)
    scope = call_scope(target, match, state, collection, (model.timeline.end or 0) + state.writes + 1)
    scope.trace = trace
    if not recorded and (answer := rejected(model, plan, match, held, scope)):
        return answer
    operation = choose_operation(plan.operations, match, held is not None or document is not None)
    if operation is None:
        if held:
            raise Refused("duplicate-identity", "The entity exists, and no recording shows this call replacing one.")
        return answer_missing(model, target, match, state)
    if not recorded:
        trace.doubts += admit(target, operation, match)
    if document:
        write_document(operation, draft, document, scope, recorded or Recorded())
    else:
        write_entity(model, plan, operation, draft, held, scope, recorded or Recorded())
    return operation, scope


def _inherited_doubts(plan: WritePlan, operation: Operation, state: State) -> list[Doubt]:
    """An answer that shows an old entity shows what earlier writes guessed of it."""
    shows_old = operation.kind != "create" and operation.reply.pointer is not None
    left = state.doubts.get(plan.type_id or "", ()) if shows_old else ()
    return [Doubt(code, message) for code, message in left if code != UNKNOWN_PLACE]


def _leave_doubts(operations: Sequence[Operation], draft: Draft, doubts: Sequence[Doubt]) -> None:
    """A doubt about what was stored is a doubt about every later read of it."""
    written = dict.fromkeys(change.type_id or change.id for change in draft.changes)
    draft.leave_doubts((subject, doubt) for subject in written for doubt in doubts)
    for operation in operations:
        draft.leave_doubts(operation.later_doubts)
