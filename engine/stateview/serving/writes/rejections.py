"""Answers a write as the application answered a recorded call that failed for the same cause."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import Entity, State
from stateview.model.writes import Rejection, Target, WritePlan
from stateview.serving.answers import Answer, refusal
from stateview.serving.entity_lookup import key_value
from stateview.serving.expressions.lookups import entity_index, label
from stateview.serving.expressions.scope import Scope
from stateview.serving.reads import answer_read
from stateview.serving.replay import replay_record, same_request
from stateview.serving.writes.targets import single_calls
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import resolve

_Renames = list[tuple[str | None, str | None]]
_BORROWED: Final = Doubt(
    DoubtCode.BORROWED_CONVENTION, "This is the recorded answer to another call that failed alike."
)
_AS_READ: Final = Doubt(
    DoubtCode.BORROWED_CONVENTION, "No recorded write named a missing entity, so this is a read's answer."
)


def rejected(model: Model, plan: WritePlan, match: Match, held: Entity | None, scope: Scope) -> Answer | None:
    """`match` names one entity, which is `held` if the state has it."""
    for rejection in plan.rejections:
        record = model.capture.records[rejection.ordinal]
        assert plan.target
        recorded = single_calls(plan.target, model.manifest.matches[record.ordinal])[0]
        renames = _CAUSES[rejection.cause](plan, rejection, recorded, match, held, scope)
        if renames is not None:
            return _answer(record, match, renames)
    return None


def _answer(record: Record, match: Match, renames: _Renames) -> Answer:
    answer = replay_record(record, match, "recorded-rejection")
    if same_request(record, match):
        return answer
    known = [(old, new) for old, new in renames if old and new is not None]
    return replace(answer, body=_renamed(answer.body, known), doubts=(_BORROWED,))


def _renamed(value: Json, renames: Iterable[tuple[str, str]]) -> Json:
    if type(value) is dict:
        return {name: _renamed(member, renames) for name, member in value.items()}
    if type(value) is list:
        return [_renamed(element, renames) for element in value]
    for old, new in renames if type(value) is str else ():
        value = new.join(re.split(rf"(?<!\w){re.escape(old)}(?!\w)", value))
    return value


def _missing(
    plan: WritePlan, _: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    assert plan.target and plan.target.route
    return None if held else [(key_value(part, recorded), key_value(part, match)) for part in plan.target.route.key]


def _duplicate(
    plan: WritePlan, rejection: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    old, new = (label(resolve(one.call.body, rejection.members[0])) for one in (recorded, match))
    collection = scope.state.collections.get(scope.collection)
    other = entity_index(collection, rejection.field).get(new) if collection else None
    return [(old, new)] if other is not None and other is not held else None


def _omitted(
    plan: WritePlan, rejection: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    return [] if all(resolve(match.call.body, member) is ABSENT for member in rejection.members) else None


def _value(
    plan: WritePlan, rejection: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    old, new = (resolve(one.call.body, rejection.members[0]) for one in (recorded, match))
    return [(as_text(old), as_text(new))] if same(old, new) else None


def _same_call(
    plan: WritePlan, _: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    return [] if recorded.call.line == match.call.line else None


_CAUSES: Final[dict[str, Callable[[WritePlan, Rejection, Match, Match, Entity | None, Scope], _Renames | None]]] = {
    "missing": _missing,
    "duplicate": _duplicate,
    "omitted": _omitted,
    "value": _value,
    "same-call": _same_call,
}


def answer_missing(model: Model, target: Target, match: Match, state: State) -> Answer:
    answer = _as_a_read_of_it(model, target, match, state) if model.profile.guesses else None
    return answer or refusal("missing-entity", "The state holds no such entity, so there is nothing to write to.")


def _as_a_read_of_it(model: Model, target: Target, match: Match, state: State) -> Answer | None:
    """`DELETE /books/99` is answered as `GET /books/99` is."""
    route = target.route
    if route is None or route.tool not in model.plans:
        return None
    tool, call = model.manifest.tools[route.tool], match.call
    path = "/".join(call.path.split("/")[: len(tool.template.segments) + 1])
    read = model.manifest.route(replace(call, method=tool.method, path=path, query=(), body=ABSENT))
    if read is None or read.tool is not tool:
        return None
    answer = answer_read(model, model.plans[tool.name], read, state)
    if answer.view != "missing":
        return None
    return replace(answer, doubts=(*answer.doubts, _AS_READ), exact_match=False)
