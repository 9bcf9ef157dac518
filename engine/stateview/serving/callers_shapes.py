"""A plain answer as the caller of its GraphQL field or RPC method would have got it."""

from __future__ import annotations

from stateview.capture.records import Record
from stateview.dialects.captures import LoweredCapture
from stateview.dialects.plain_calls import PlainAnswer, PlainCall
from stateview.dialects.raising import Raising
from stateview.model.model import Model
from stateview.serving.evaluator import evaluate
from stateview.values.exact import ABSENT, Json
from stateview.values.partial import combined


def in_callers_shape(model: Model, record: Record, body: Json) -> Json:
    """`body` answers the record's call. What is nested in it comes from the starting state.

    ABSENT for a record that no field of the caller's stands for.
    """
    capture, route = model.capture, record.route
    asked = capture.selections.get(record.ordinal) if isinstance(capture, LoweredCapture) else None
    if asked is None or route is None or not isinstance(capture, LoweredCapture) or not record.succeeded:
        return ABSENT

    def ask(plain: PlainCall) -> PlainAnswer:
        if plain.call.line == record.call.line:
            return PlainAnswer(record.status, body if route.kind == "list" else combined(body, record.response.value))
        answer, _ = evaluate(model, model.initial, plain.call, doubting=False)
        return PlainAnswer(answer.status, answer.body, answer.source == "none")

    raising = Raising(capture.schema, ask)
    if root := capture.schema.root_of(route):
        result = raising.root(root, asked)
        return {asked.alias or asked.name: result.value} if result else ABSENT
    parent = next(own for own in capture.schema.types if own.home == route.parent)
    return raising.below(parent, record.call.segments[len(parent.home)], asked)
