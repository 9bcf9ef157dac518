"""Gives a recorded call its recorded answer where the rules alone would give another, or none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import DEPARTED, Situation, State
from stateview.model.writes import WritePlan
from stateview.serving.answers import Answer
from stateview.serving.evaluator import evaluate
from stateview.serving.expressions.scope import Refused
from stateview.serving.replay import replay_record
from stateview.serving.situations.index import Placed, Situations
from stateview.serving.writes.performing import perform
from stateview.serving.writes.state_draft import Draft, changed_members
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.partial import conflicts
from stateview.values.pointers import nodes

_REASON: Final = "recorded-situation"
_UNMODELLED: Final = ("no-state-target", "no-observation")
_NOT_APPLIED: Final = Doubt(DoubtCode.NOT_APPLIED, "This is the recorded answer. The state did not change.")
_ELSEWHERE: Final = Doubt(DoubtCode.OUTDATED, "This call was recorded after other writes than those served.")
_OTHER_VALUES: Final = Doubt(
    DoubtCode.UNMODELLED_EFFECT, "This is the recorded answer. The state may hold other ids or clocks than it shows."
)


def no_worse_than_replay(situations: Situations, state: State, call: Call) -> tuple[Answer, State]:
    """As `evaluate`, and under `--strict` no more than that."""
    model = situations.model
    answer, after = evaluate(model, state, call)
    match = model.manifest.route(call) if model.profile.guesses else None
    if match is None:
        return answer, after
    plan = model.writes.get(match.tool.name)
    is_harmless = plan is not None and plan.served and not plan.operations
    if fitting := situations.in_situation(match, state.situation):
        placed, situation = _in_turn(fitting, state.situation)
        if plan is None:
            read = _recorded_read(model, placed.record, match, answer, varies=_varies(fitting))
            answer = replace(read, changes=answer.changes) if answer.changes else read
        elif not placed.writes:
            answer, after = _as_recorded(placed.record, match, "recorded-rejection"), state
        elif is_harmless:
            answer = answer if _gives(answer, placed.record) else _as_recorded(placed.record, match, "harmless-write")
        else:
            answer, after = _recorded_write(model, plan, state, match, placed.record)
        return answer, after if situation is state.situation else replace(after, situation=situation)
    if answer.source == "none":
        answer, after = _in_place_of_a_refusal(situations, state, match, answer)
    return answer, after if after is state else replace(after, situation=DEPARTED)


def _varies(fitting: Sequence[Placed]) -> bool:
    first = fitting[0].record
    return any(one.record.status != first.status or _differ(one.record, first) for one in fitting[1:])


def _differ(one: Record, other: Record) -> bool:
    return conflicts(one.selected, other.selected) if one.route else not same(one.selected, other.selected)


def _in_turn(fitting: Sequence[Placed], situation: Situation) -> tuple[Placed, Situation]:
    """A call whose answer changed by itself gets each in turn, and then keeps the last."""
    first = fitting[0].record.ordinal
    asked = min(situation.asked.get(first, 0), len(fitting) - 1)
    placed = fitting[asked]
    if placed.writes:
        changes = placed.after.changes > placed.moment.changes
        return placed, Situation(placed.record.ordinal, asked={} if changes else situation.asked)
    if not _varies(fitting[asked:]):
        return placed, situation
    return placed, replace(situation, asked={**situation.asked, first: asked + 1})


def _gives(answer: Answer, record: Record) -> bool:
    if answer.source == "none" or answer.status != record.status:
        return False
    return not record.response.usable or same(record.as_selected(answer.body), record.selected)


def _as_recorded(record: Record, match: Match, reason: str, *doubts: Doubt) -> Answer:
    return replace(replay_record(record, match, reason), doubts=doubts, tool=match.tool.name)


def _recorded_read(model: Model, record: Record, match: Match, answer: Answer, *, varies: bool) -> Answer:
    recorded = _as_recorded(record, match, _REASON)
    if _gives(answer, record):
        if answer.record_ordinal == record.ordinal:
            return answer
        return replace(answer, headers={**answer.headers, **recorded.headers})
    if answer.status == record.status and type(answer.body) is dict and type(recorded.body) is dict:
        per_response = model.plans[match.tool.name].per_response_members
        if set(changed_members(answer.body, recorded.body)).issubset(per_response):
            return replace(answer, body=recorded.body)
    if not varies:
        return recorded
    message = "The answer to this call changed with no write between, so its recordings are given in turn."
    return replace(recorded, doubts=(Doubt(DoubtCode.VOLATILE, message),))


def _recorded_write(model: Model, plan: WritePlan, state: State, match: Match, record: Record) -> tuple[Answer, State]:
    """The state takes the ids and clocks that the application made up."""
    outcomes = plan.outcomes.get(record.ordinal, ())
    with suppress(Refused):
        answer, after = perform(model, plan, state, match, outcomes) if plan.served else (None, state)
        if answer and after is not state:
            doubts = () if outcomes or _gives(answer, record) else (_OTHER_VALUES,)
            recorded = _as_recorded(record, match, "", *doubts)
            return replace(recorded, source="state", view=answer.view, reason=None, changes=answer.changes), after
    return _not_applied(plan, state, match, record, plan.reason.code if plan.reason else _REASON)


def _not_applied(plan: WritePlan, state: State, match: Match, record: Record, reason: str) -> tuple[Answer, State]:
    answer = _as_recorded(record, match, reason, _NOT_APPLIED)
    if not answer.exact_match:
        other = Doubt(DoubtCode.OTHER_REQUEST, f"This is the answer to another call, #{record.ordinal}.")
        answer = replace(answer, doubts=(*answer.doubts, other))
    return answer, _lacking(plan, state, match)


def _lacking(plan: WritePlan, state: State, match: Match) -> State:
    """Later reads of what the write would have changed say that they lack it."""
    left = Doubt(DoubtCode.NOT_APPLIED, f"{match.tool.label} was answered as recorded, and the state does not show it.")
    draft = Draft(state)
    draft.leave_doubts((subject, left) for subject in plan.reaches or filter(None, [plan.type_id]))
    return draft.state


def _answered_in_vain(model: Model, plan: WritePlan, state: State, match: Match) -> tuple[Answer, State] | None:
    """A new call to a write that no read confirms gets an answer like the recorded ones, and changes nothing."""
    with suppress(Refused):
        answer, after = perform(model, replace(plan, reason=None), state, match)
        unchanged = Doubt(DoubtCode.NOT_APPLIED, "No read confirms what this write does, so the state did not change.")
        answer = replace(answer, changes=(), doubts=(*answer.doubts, unchanged))
        return answer, state if after is state else _lacking(plan, state, match)
    return None


def _in_place_of_a_refusal(situations: Situations, state: State, match: Match, refusal: Answer) -> tuple[Answer, State]:
    model, recorded = situations.model, situations.recorded(match)
    plan, reason = model.writes.get(match.tool.name), refusal.reason or _REASON
    if not recorded and plan and reason == "unconfirmed":
        return _answered_in_vain(model, plan, state, match) or (refusal, state)
    if not recorded:
        record = _acknowledgement(model, plan) if plan and plan.reason and reason in _UNMODELLED else None
        return _not_applied(plan, state, match, record, reason) if plan and record else (refusal, state)
    placed = max(recorded, key=lambda one: (one.writes, one.record.succeeded))
    if plan and placed.writes:
        return _not_applied(plan, state, match, placed.record, reason)
    return _as_recorded(placed.record, match, reason, _ELSEWHERE), state


def _acknowledgement(model: Model, plan: WritePlan) -> Record | None:
    """The answer that every successful call got, if it tells nothing of what was sent and so fits any other."""
    records = [model.capture.records[ordinal] for ordinal in model.manifest.tools[plan.tool].ordinals]
    succeeded = [record for record in records if record.succeeded and record.ordinal not in plan.rejected_ordinals]
    if not succeeded or plan.effect == "create" or "location" in succeeded[0].response_headers:
        return None
    first = succeeded[0]
    if not all(same(record.response.value, first.response.value) for record in succeeded):
        return None
    answered = {value for _, value in nodes(first.response.value, elements=4) if type(value) in (str, int)}
    sent = {value for _, value in nodes(first.call.body, elements=4) if type(value) in (str, int)}
    is_plain = first.response.value is ABSENT or (len(answered) <= 2 and not any(map(_has_digits, answered)))
    return first if is_plain and answered.isdisjoint({*sent, *first.call.segments}) else None


def _has_digits(value: str | int) -> bool:
    """It may be an id, unless it is a code of success."""
    return value not in (0, 1, 200) and any(map(str.isdigit, str(value)))
