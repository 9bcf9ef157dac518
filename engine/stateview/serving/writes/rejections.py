"""Answers a write as the application answered a recorded call that failed for the same cause."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import Entity, State
from stateview.model.writes import Constraint, Rejection, Target, WritePlan
from stateview.serving.answers import Answer, refusal
from stateview.serving.entity_lookup import key_value
from stateview.serving.expressions.lookups import label
from stateview.serving.expressions.scope import Refused, Scope
from stateview.serving.reads import answer_read
from stateview.serving.replay import replay_record, same_request
from stateview.serving.writes.constraints import breaks, demand, is_own, is_sure, offered
from stateview.serving.writes.patches import as_plain_update
from stateview.serving.writes.targets import single_calls
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import map_scalars, replaced, resolve

_Renames = list[tuple[str | None, str | None]]
_JSON: Final = {"content-type": "application/json"}
_BORROWED: Final = Doubt(
    DoubtCode.BORROWED_CONVENTION, "This is the recorded answer to another call that failed alike."
)
_AS_READ: Final = Doubt(
    DoubtCode.BORROWED_CONVENTION, "No recorded write named a missing entity, so this is a read's answer."
)


def rejected(model: Model, plan: WritePlan, match: Match, held: Entity | None, scope: Scope) -> Answer | None:
    """`match` names one entity, which is `held` if the state has it."""
    assert plan.target
    for rejection in plan.rejections:
        record = model.capture.records[rejection.ordinal]
        recorded = single_calls(plan.target, model.manifest.matches[record.ordinal])[0]
        renames = _CAUSES[rejection.cause](plan, rejection, recorded, match, held, scope)
        if renames is not None:
            return _answer(record, match, renames)
    if held is None and plan.target.route and plan.target.route.kind == "item" and not _creates(plan):
        return None
    broken = [constraint for constraint in plan.constraints if breaks(constraint, plan, held, scope)]
    return _for_breaking(model, plan, broken, match, held, scope) if broken else None


def _creates(plan: WritePlan) -> bool:
    return plan.effect == "create" or any(operation.kind == "create" for operation in plan.operations)


def _for_breaking(
    model: Model, plan: WritePlan, broken: Sequence[Constraint], match: Match, held: Entity | None, scope: Scope
) -> Answer:
    """In the words of the rejection that showed the first, with the complaints that this call deserves."""
    value = offered(broken[0], held, scope)
    first = next(
        (one for one in broken if one.field == broken[0].field and type(one.rejected) is type(value)), broken[0]
    )
    if first.ordinal is None:
        body = {"error": first.kind, "message": f"The write is rejected unless {demand(first)}."}
        return Answer(409 if first.kind in ("unique", "state") else 422, body, _JSON, reason="constraint")
    record = model.capture.records[first.ordinal]
    answer = replay_record(record, match, "recorded-rejection")
    renames: _Renames = [(label(one.rejected), label(offered(one, held, scope))) for one in broken]
    if held and plan.target and plan.target.route and is_own(first, plan):
        recorded = single_calls(plan.target, model.manifest.matches[record.ordinal])[0]
        renames += [(key_value(part, recorded), key_value(part, match)) for part in plan.target.route.key]
    # A number in the words is a limit, unless it is the very value and no limit.
    limits = {f"{limit:.12g}" for one in broken for limit in (one.minimum, one.maximum) if limit is not None}
    known = [(old, new) for old, new in renames if old and new is not None and old not in limits]
    body = _renamed(_with_complaints(model, plan, first, broken, answer.body), known)
    is_only_one = all(one.ordinal == first.ordinal or one.field == first.field for one in broken)
    if is_only_one and is_sure(first, plan, value):
        return replace(answer, body=body)
    message = f"#{first.ordinal} suggests that a call is rejected, in these words, unless {demand(first)}."
    return replace(answer, body=body, doubts=(Doubt(DoubtCode.BORROWED_CONVENTION, message),))


def _with_complaints(
    model: Model, plan: WritePlan, first: Constraint, broken: Sequence[Constraint], body: Json
) -> Json:
    kept = {one.complaint for one in broken if one.ordinal == first.ordinal}
    spared = {one.complaint for one in plan.constraints if one.ordinal == first.ordinal and one.complaint} - kept
    for complaint in sorted(spared, key=lambda one: (len(one), one), reverse=True):
        body = replaced(body, complaint, ABSENT)
    holder = first.complaint.rpartition("/")[0]
    for other in broken if first.complaint else ():
        if other.ordinal is None or other.ordinal == first.ordinal or other.field == first.field:
            continue
        if other.complaint and other.complaint.rpartition("/")[0] == holder:
            words, others = (
                resolve(model.capture.records[other.ordinal].response.value, other.complaint),
                resolve(body, holder),
            )
            body = (
                replaced(body, holder, [*others, words])
                if type(others) is list
                else replaced(body, other.complaint, words)
            )
    return body


def _answer(record: Record, match: Match, renames: _Renames) -> Answer:
    answer = replay_record(record, match, "recorded-rejection")
    if same_request(record, match):
        return answer
    known = [(old, new) for old, new in renames if old and new is not None]
    return replace(answer, body=_renamed(answer.body, known), doubts=(_BORROWED,))


def _renamed(body: Json, renames: Iterable[tuple[str, str]]) -> Json:
    def rename(_: str, text: Json) -> Json:
        for old, new in renames if type(text) is str else ():
            text = new.join(re.split(rf"(?<!\w){re.escape(old)}(?!\w)", text))
        return text

    return map_scalars(body, rename)


def _missing(
    plan: WritePlan, _: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    assert plan.target and plan.target.route
    return None if held else [(key_value(part, recorded), key_value(part, match)) for part in plan.target.route.key]


def _value(
    plan: WritePlan, rejection: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    old, new = (resolve(one.call.body, rejection.members[0]) for one in (recorded, match))
    return [(as_text(old), as_text(new))] if same(old, new) else None


def _same_call(
    plan: WritePlan, rejection: Rejection, recorded: Match, match: Match, held: Entity | None, scope: Scope
) -> _Renames | None:
    unchanged = rejection.entity is ABSENT or (held is not None and same(held.fields, rejection.entity))
    if plan.target and plan.target.patch and held and unchanged:
        recorded = _as_plain(plan.target, recorded, held)
    is_same = recorded.line == match.line and recorded.path_values == match.path_values
    return [] if unchanged and is_same else None


def _as_plain(target: Target, match: Match, held: Entity) -> Match:
    try:
        return as_plain_update(target, match, held.fields)[0]
    except Refused:
        return match


_CAUSES: Final[dict[str, Callable[[WritePlan, Rejection, Match, Match, Entity | None, Scope], _Renames | None]]] = {
    "missing": _missing,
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
