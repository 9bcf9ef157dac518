"""Carries out one operation on one entity or document."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.model.links import Link
from stateview.model.model import Model
from stateview.model.state import Document, Entity
from stateview.model.types import EntityType
from stateview.model.writes import Operation, Receipt, WritePlan
from stateview.serving.formulas.computing import apply_rules, write_fields
from stateview.serving.formulas.scope import Recorded, Refused, Scope
from stateview.serving.writes.drafts import Draft, changed_members, rewritten
from stateview.serving.writes.linking import keep_in_step, parents, update_parent
from stateview.values.exact import ABSENT, JsonObject


def write_document(operation: Operation, draft: Draft, document: Document, scope: Scope, recorded: Recorded) -> None:
    scope.before = document.value
    value = write_fields(operation.rules, document.value, scope, recorded.entity)
    draft.put_document(document, replace(document, value=value))


def write_entity(
    model: Model,
    plan: WritePlan,
    operation: Operation,
    draft: Draft,
    before: Entity | None,
    scope: Scope,
    recorded: Recorded,
) -> None:
    """Leaves the entity's last fields in `scope.own`, for the reply."""
    assert plan.type_id
    scope.before = scope.own = before.fields if before else ABSENT
    after = None
    if before and operation.kind == "delete":
        draft.update([(before, None)])
    else:
        fields = write_fields(operation.rules, before.fields if before else {}, scope, recorded.entity)
        after = _written(model.types[plan.type_id], operation, draft, before, fields, scope)
        if before and operation.kind == "unlist":
            draft.unlist(before, after)
        else:
            draft.put(before, after, operation.position)
    draft.draw(scope.trace.serials)
    keep_in_step(plan.links, draft, before, after)
    _ripple(plan.links, operation, draft, after or before, scope)
    if after and (stored := draft.held(after.collection, after.id)):
        scope.own = stored.fields


def leave_receipt(model: Model, receipt: Receipt, draft: Draft, scope: Scope, recorded: Recorded) -> None:
    own = replace(scope, state=draft.state, collection=receipt.collection, item=scope.own)
    scope.receipt = write_fields(receipt.rules, {}, own, recorded.receipt)
    entity_id = model.types[receipt.type_id].identify(scope.receipt)
    if entity_id is not None:
        draft.put(None, Entity(receipt.type_id, receipt.collection, entity_id, scope.receipt), receipt.position)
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
        entity = Entity(kind.id, scope.collection, entity_id, ordered)
    views = dict(entity.view_fields)
    for tool, rules in operation.views.items():
        shown = apply_rules(rules, entity.shown_by(tool), scope)
        views[tool] = {name: shown[name] for name in changed_members(fields, shown) if name in shown}
    return replace(entity, view_fields=views)


def _ripple(links: Sequence[Link], operation: Operation, draft: Draft, entity: Entity | None, scope: Scope) -> None:
    for ripple in operation.ripples:
        for parent in parents(ripple.link, entity, draft.state):
            own = replace(scope, state=draft.state, before=parent.fields, item=scope.own)
            update_parent(links, draft, parent, write_fields(ripple.rules, parent.fields, own))
