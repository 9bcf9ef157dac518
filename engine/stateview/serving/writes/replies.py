"""The answer to a write that succeeded."""

from __future__ import annotations

from collections.abc import Sequence

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.model import Model
from stateview.model.writes import Reply
from stateview.serving.answers import Answer
from stateview.serving.expressions.computing import apply_rules
from stateview.serving.expressions.scope import Scope
from stateview.serving.responses import served_headers
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, replaced, resolve


def enclosing_array(body: Json, pointer: Pointer | None) -> Pointer | None:
    """Where the body lists the written entities, if it does."""
    holder, slash, _ = (pointer or "").rpartition("/")
    return holder if slash and type(resolve(body, holder)) is list else None


def plain_body(reply: Reply, envelope: Json, entity: Json) -> Json:
    """The entity in the recorded envelope, before any rule."""
    if reply.pointer is None:
        return envelope
    if type(entity) is dict:
        shown = {name: entity[name] for name in reply.members if name in entity}
        if reply.open:
            shown |= {name: value for name, value in entity.items() if name not in reply.hidden}
        entity = shown
    array = enclosing_array(envelope, reply.pointer)
    return replaced(envelope, reply.pointer, entity) if array is None else replaced(envelope, array, [entity])


def reply_to(model: Model, reply: Reply, scopes: Sequence[Scope]) -> Answer:
    """There is a scope for each entity that the call wrote."""
    record = model.capture.records[reply.ordinal]
    headers = apply_rules(reply.header_rules, served_headers(record), scopes[0])
    headers = {name: as_text(value) for name, value in headers.items() if value is not None}
    envelope = record.response.value
    if envelope is ABSENT:
        text = record.response.text
        return Answer(record.status, text, headers, encoding="text" if text else "empty", record_ordinal=reply.ordinal)
    body = apply_rules(reply.rules, plain_body(reply, envelope, scopes[0].own), scopes[0])
    shown = resolve(body, reply.pointer or "")
    if lacking := [name for name in reply.expected if type(shown) is dict and name not in shown]:
        message = f"This write's answer always showed {', '.join(lacking)}, which the state does not hold here."
        scopes[0].trace.doubts.append(Doubt(DoubtCode.MISSING_FIELD, message))
    if (array := enclosing_array(envelope, reply.pointer)) is not None:
        others = [apply_rules(reply.rules, plain_body(reply, envelope, scope.own), scope) for scope in scopes[1:]]
        body = replaced(body, array, [element for one in (body, *others) for element in resolve(one, array)])
    return Answer(record.status, body, headers, record_ordinal=reply.ordinal)
