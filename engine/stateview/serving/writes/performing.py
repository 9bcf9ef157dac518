"""Takes a write call from the state before it to its answer and the state after it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.relations import Relation
from stateview.model.state import Document, Entity, Job, State
from stateview.model.types import EntityType
from stateview.model.writes import Operation, RecordedOutcome, SideEntity, WritePlan
from stateview.serving.answers import Answer
from stateview.serving.audiences import denial_of, doubts_of_access, is_anothers, maker_of
from stateview.serving.expressions.computing import apply_rules, write_fields
from stateview.serving.expressions.scope import Refused, Scope, Trace
from stateview.serving.writes.call_checks import admit, choose_operation
from stateview.serving.writes.constraints import doubts_of_acceptance
from stateview.serving.writes.patches import as_plain_update, without
from stateview.serving.writes.rejections import answer_missing, rejected
from stateview.serving.writes.relations import keep_in_step, maintained, parents, update_parent
from stateview.serving.writes.replies import reply_to
from stateview.serving.writes.state_draft import Draft, changed_members, rewritten
from stateview.serving.writes.targets import (
    call_scope,
    calls_by_entity,
    home_collection,
    keys_of,
    named_document,
    named_entity,
    single_calls,
)
from stateview.serving.writes.unseen_entities import ASSUMED, as_one_of_the_unseen
from stateview.values.exact import ABSENT, JsonObject

_PASSED_OVER: Final = Doubt(
    DoubtCode.INCOMPLETE_STATE, "The state lacks some of the entities that the call names, and they were passed over."
)


def perform(
    model: Model, plan: WritePlan, state: State, match: Match, recorded: Sequence[RecordedOutcome] = ()
) -> tuple[Answer, State]:
    """All of the call takes effect or none of it. Raises Refused.

    The gate gives what was `recorded` for each entity. Such a call is known to be valid, so it is not examined.
    """
    assert plan.target
    draft, trace = Draft(state), Trace()
    done: list[tuple[Operation, Scope]] = []
    singles = calls_by_entity(plan.target, match, state)
    if plan.target.every:
        recorded = [RecordedOutcome()] * len(singles) if recorded else ()
        if not singles:
            return _nothing_to_write(model, plan, state, match), state
    for at, single in enumerate(singles):
        outcome = _perform_one(model, plan, draft, single, trace, recorded[at] if recorded else None)
        if not isinstance(outcome, Answer):
            done.append(outcome)
        elif _is_passed_over(model, plan, outcome) and (done or at + 1 < len(singles)):
            trace.doubts.append(_PASSED_OVER)
        else:
            return outcome, state
    if not done:
        raise Refused("invalid-body", "The call sends an empty array, so there is nothing to write.")
    operation, scope = done[0]
    if operation.side_entity:
        leave_side_entity(model, operation.side_entity, draft, scope, recorded[0] if recorded else RecordedOutcome())
    _leave_doubts([operation for operation, _ in done], draft, trace.doubts)
    keys = keys_of(plan.target, singles)
    for _, scope in done:
        scope.state, scope.body = draft.state, match.call.body
        scope.keys = keys
    answer = reply_to(model, operation.reply, [scope for _, scope in done])
    draft.draw(trace.serials)
    doubts = tuple(dict.fromkeys((*trace.doubts, *_inherited_doubts(plan, operation, state))))
    answer = replace(answer, view=plan.effect, doubts=doubts, changes=draft.changes)
    return answer, replace(draft.state, writes=state.writes + 1)


def _nothing_to_write(model: Model, plan: WritePlan, state: State, match: Match) -> Answer:
    assert plan.target
    scope = call_scope(plan.target, match, state, "", (model.timeline.end or 0) + state.writes + 1)
    scope.keys = []
    doubt = Doubt(DoubtCode.INCOMPLETE_STATE, "The state holds no entity that this call would write.")
    return replace(reply_to(model, plan.operations[0].reply, [scope]), view=plan.effect, doubts=(doubt,))


def _is_passed_over(model: Model, plan: WritePlan, answer: Answer) -> bool:
    """One of several entities is missing, and no recording shows the tool rejecting a call for that."""
    is_missing = answer.view == "missing" or answer.reason == "missing-entity"
    return model.profile.guesses and is_missing and not any(one.cause == "missing" for one in plan.rejections)


def _perform_one(
    model: Model, plan: WritePlan, draft: Draft, match: Match, trace: Trace, recorded: RecordedOutcome | None
) -> tuple[Operation, Scope] | Answer:
    target, state = plan.target, draft.state
    assert target
    held, document = named_entity(target, match, state), named_document(target, match, state)
    creates = any(operation.kind == "create" for operation in plan.operations)
    if not (held or creates or recorded) and (unseen := as_one_of_the_unseen(model, target, match, state)):
        held, state = unseen
        draft.state = state
        trace.doubts.append(ASSUMED)
    if held and target.route and not recorded and is_anothers(model, held, match.call):
        if denial := denial_of(model, target.route, match):
            return denial
        trace.doubts += doubts_of_access(model, target.route, match)
    collection = held.collection if held else home_collection(model, target, match)
    match, removed = as_plain_update(target, match, held.fields if held else document and document.value)
    scope = call_scope(target, match, state, collection, (model.timeline.end or 0) + state.writes + 1)
    scope.trace, scope.removed = trace, removed
    scope.user = match.call.user or next(iter(model.capture.users), "")
    scope.maker = maker_of(model, plan.type_id, match.call) if plan.type_id and not held else ""
    if not recorded and (answer := rejected(model, plan, match, held, scope)):
        return answer
    if target.original and scope.item is ABSENT:
        return answer_missing(model, replace(target, route=target.original), match, state)
    operation = choose_operation(plan.operations, match, held is not None or document is not None)
    if operation is None:
        if held:
            raise Refused("duplicate-identity", "The entity exists, and no recording shows this call replacing one.")
        return answer_missing(model, target, match, state)
    if not recorded:
        trace.doubts += admit(target, operation, match)
        trace.doubts += doubts_of_acceptance(plan, held, scope)
    if document:
        write_document(operation, draft, document, scope, recorded or RecordedOutcome())
    else:
        write_entity(model, plan, operation, draft, held, scope, recorded or RecordedOutcome())
    return operation, scope


def rejection_of(model: Model, plan: WritePlan, state: State, match: Match) -> Answer | None:
    """What the recorded rejections say of a call, which holds even where its success is not modelled."""
    for single in single_calls(plan.target, match) if plan.target else ():
        assert plan.target
        held = named_entity(plan.target, single, state)
        collection = held.collection if held else home_collection(model, plan.target, single)
        if answer := rejected(model, plan, single, held, call_scope(plan.target, single, state, collection, 0)):
            return answer
    return None


def _inherited_doubts(plan: WritePlan, operation: Operation, state: State) -> list[Doubt]:
    """An answer that shows an old entity shows what earlier writes guessed of it."""
    shows_old = operation.kind != "create" and operation.reply.pointer is not None
    left = state.doubts.get(plan.type_id or "", ()) if shows_old else ()
    return [doubt for doubt in left if doubt.code != DoubtCode.UNKNOWN_PLACE]


def _leave_doubts(operations: Sequence[Operation], draft: Draft, doubts: Sequence[Doubt]) -> None:
    """A doubt about what was stored is a doubt about every later read of it."""
    written = dict.fromkeys(change.type_id or change.id for change in draft.changes)
    draft.leave_doubts((subject, doubt) for subject in written for doubt in doubts)
    for operation in operations:
        draft.leave_doubts(operation.later_doubts)


def write_document(
    operation: Operation, draft: Draft, document: Document, scope: Scope, recorded: RecordedOutcome
) -> None:
    scope.before = document.value
    value = write_fields(operation.rules, without(document.value, scope.removed), scope, recorded.entity)
    draft.put_document(document, replace(document, value=value))


def write_entity(
    model: Model,
    plan: WritePlan,
    operation: Operation,
    draft: Draft,
    before: Entity | None,
    scope: Scope,
    recorded: RecordedOutcome,
) -> None:
    """Leaves the entity's last fields in `scope.own`, for the reply."""
    assert plan.type_id
    scope.before = scope.own = before.fields if before else ABSENT
    after = None
    if before and operation.kind == "delete":
        draft.update([(before, None)])
    else:
        fields = write_fields(
            operation.rules, without(before.fields, scope.removed) if before else {}, scope, recorded.entity
        )
        after = _written(model.types[plan.type_id], operation, draft, before, fields, scope)
        if before and operation.kind == "unlist":
            draft.unlist(before, after)
        else:
            draft.put(before, after, operation.position)
    draft.draw(scope.trace.serials)
    if written := after or before:
        draft.follow(written, Job(plan.tool) if operation.progression and after else None)
    relations = maintained(model)
    keep_in_step(relations, draft, before, after)
    _update_parents(relations, operation, draft, after or before, scope)
    if after and (stored := draft.held(after.collection, after.id)):
        scope.own = stored.fields


def leave_side_entity(
    model: Model, side_entity: SideEntity, draft: Draft, scope: Scope, recorded: RecordedOutcome
) -> None:
    own = replace(scope, state=draft.state, collection=side_entity.collection, item=scope.own)
    scope.side_entity = write_fields(side_entity.rules, {}, own, recorded.side_entity)
    entity_id = model.types[side_entity.type_id].identify(scope.side_entity)
    if entity_id is not None:
        draft.put(
            None,
            Entity(side_entity.type_id, side_entity.collection, entity_id, scope.side_entity),
            side_entity.position,
        )
        draft.draw(scope.trace.serials)


def _written(
    kind: EntityType, operation: Operation, draft: Draft, before: Entity | None, fields: JsonObject, scope: Scope
) -> Entity:
    entity_id = kind.identify(fields)
    if before and entity_id == kind.identify(before.fields):
        entity_id = before.id
    if entity_id is None:
        raise Refused("missing-member", f"The call gives no usable {kind.id_field}, which identifies the entity.")
    if entity_id != (before and before.id) and draft.held(scope.collection, entity_id):
        raise Refused("duplicate-identity", f"{scope.collection} already holds one whose {kind.id_field} is that.")
    if before:
        entity = replace(rewritten(before, fields), id=entity_id)
    else:
        ordered = {name: fields[name] for name in operation.layout if name in fields} | fields
        entity = Entity(kind.id, scope.collection, entity_id, ordered, maker=scope.maker)
    views = dict(entity.view_fields)
    for tool, rules in operation.rules_by_view.items():
        shown = apply_rules(rules, entity.shown_by(tool), scope)
        views[tool] = {name: shown[name] for name in changed_members(fields, shown) if name in shown}
    return replace(entity, view_fields=views)


def _update_parents(
    relations: Sequence[Relation], operation: Operation, draft: Draft, entity: Entity | None, scope: Scope
) -> None:
    for parent_update in operation.parent_updates:
        for parent in parents(parent_update.relation, entity, draft.state):
            own = replace(scope, state=draft.state, before=parent.fields, item=scope.own)
            update_parent(relations, draft, parent, write_fields(parent_update.rules, parent.fields, own))
