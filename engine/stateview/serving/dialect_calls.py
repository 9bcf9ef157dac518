"""Tells the calls that are in a capture's GraphQL or RPC from plain ones."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.capture.records import Capture
from stateview.dialects.captures import LoweredCapture, endpoints_in
from stateview.model.model import Model
from stateview.model.state import State
from stateview.serving import evaluator
from stateview.serving.answers import Answer

if TYPE_CHECKING:
    from stateview.dialects.invocations import Endpoint, Invocation
    from stateview.dialects.shapes.schema import RootField


def _read(capture: Capture, call: Call) -> tuple[Endpoint, list[Invocation] | InputError] | None:
    for endpoint in endpoints_in(capture):
        try:
            if (invocations := endpoint.read(call)) is not None:
                return endpoint, invocations
        except InputError as error:
            return endpoint, error
    return None


def dialect_writes(capture: Capture, call: Call) -> bool | None:
    """None for a call that is in no dialect of the capture's."""
    found = _read(capture, call)
    if found is None or not isinstance(capture, LoweredCapture):
        return None
    endpoint, invocations = found
    for one in invocations if isinstance(invocations, list) else ():
        roots = (capture.schema.roots.get((endpoint.path, asked.name)) for asked in one.fields)
        if one.writes or (one.writes is None and any(root is None or root.writes for root in roots)):
            return True
    return False


def root_of(capture: Capture, call: Call) -> RootField | None:
    """The first recorded field or method that a call asks for."""
    found = _read(capture, call)
    if found is None or isinstance(found[1], InputError) or not isinstance(capture, LoweredCapture):
        return None
    roots = (capture.schema.roots.get((found[0].path, asked.name)) for one in found[1] for asked in one.fields)
    return next(filter(None, roots), None)


def answer_in_dialect(
    model: Model, state: State, call: Call, evaluate: evaluator.Evaluator
) -> tuple[Answer, State] | None:
    """None for a call that is in no dialect of the capture's. `evaluate` answers plain calls."""
    if (found := _read(model.capture, call)) is None:
        return None
    from stateview.serving.dialect_answers import answer_invocations

    return answer_invocations(model, *found, state, call, evaluate)


def evaluate_in_any_dialect(model: Model, state: State, call: Call) -> tuple[Answer, State]:
    plainly = partial(evaluator.evaluate, model)
    return answer_in_dialect(model, state, call, plainly) or plainly(state, call)
