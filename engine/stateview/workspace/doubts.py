"""The doubts that only a workspace knows of: the analyst's flags, self-tests, and writes that it refused."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.plans.coverage import coverage_of
from stateview.manifest.tools import WRITE_METHODS
from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.subjects import Address
from stateview.review.verdicts import Verdicts
from stateview.review.wording import readable
from stateview.serving.answers import Answer
from stateview.serving.queries.arguments import arguments
from stateview.workspace.learned import Learned


class _Answered(NamedTuple):
    learned: Learned
    verdicts: Verdicts
    call: Call
    tool: str
    answer: Answer


def _flagged(answered: _Answered) -> Iterator[Doubt]:
    """The answer uses a plan, type, role or write that the analyst flagged. A role that the call omits is not used."""
    verdicts = answered.verdicts
    for address in _used(answered) if verdicts.flagged else ():
        if subject := verdicts.flagged.get(address):
            comment = verdicts.standing(subject).comment
            message = f"The {subject.kind} {readable(subject.label, answered.learned.model)} was flagged in the review"
            yield Doubt(DoubtCode.FLAGGED, f"{message}: {comment}" if comment else f"{message}.")


def _used(answered: _Answered) -> Iterator[Address]:
    model, tool = answered.learned.model, answered.tool
    yield "plan" if tool in model.plans else "write", tool, ""
    if answered.answer.source != "state":
        return
    if type_id := model.type_id_of(tool):
        yield "type", type_id, ""
    for name in dict.fromkeys([*(name for name, _ in answered.call.query), *arguments(answered.call)]):
        yield "role", tool, name


def _failed_self_test(answered: _Answered) -> Iterator[Doubt]:
    """A new call to a list that mispredicted lines hidden from it. A recorded line was checked, so it needs none."""
    answer = answered.answer
    if answer.source != "state" or answer.membership != "query" or answer.exact_match:
        return
    result = answered.learned.self_test(answered.tool)
    if result and result.failed:
        hidden = len(result.predicted) + len(result.missed)
        yield Doubt(
            DoubtCode.SELF_TEST,
            f"In its self-test this route predicted {len(result.predicted)} of {hidden} hidden calls.",
        )


def _mostly_uncomputed(model: Model, state: State, answer: Answer) -> Iterator[Doubt]:
    """Rules that miss most of their own recordings give a new answer no standing."""
    plan = model.view(answer.tool or "") if answer.source == "state" and answer.view in ("list", "item") else None
    if plan and (state.writes or not answer.exact_match):
        coverage = coverage_of(model, plan)
        if len(coverage.failed) > coverage.computed:
            message = f"This route's rules compute only {coverage.computed} of its {coverage.calls} recorded calls."
            yield Doubt(DoubtCode.FAILED_CHECK, message)


def _after_refusal(model: Model, state: State, answer: Answer) -> Iterator[Doubt]:
    """The same calls to the application would have changed what this read shows."""
    plan = model.plans.get(answer.tool or "") if state.refused and answer.source == "state" else None
    if plan and (write := state.refused.get(plan.subject)):
        yield Doubt(DoubtCode.NOT_APPLIED, f"{write} was refused here. The application would show its effect.")


def _unknown_user(model: Model, call: Call, tool: str) -> Iterator[Doubt]:
    chooser = model.manifest.tools[tool].chosen_by if tool in model.manifest.tools else None
    if chooser and chooser.is_user and not call.user:
        users = ", ".join(model.capture.users)
        yield Doubt(DoubtCode.OTHER_REQUEST, f"The answer depends on the user, and the call is by none of {users}.")


def with_doubts(answer: Answer, call: Call, state: State, learned: Learned, verdicts: Verdicts) -> Answer:
    if answer.tool is None or answer.source == "none":
        return answer
    answered = _Answered(learned, verdicts, call, answer.tool, answer)
    found = list(_flagged(answered))
    if learned.model.profile.guesses:
        found += _failed_self_test(answered)
        found += _mostly_uncomputed(learned.model, state, answer)
        found += _unknown_user(learned.model, call, answer.tool)
        found += _after_refusal(learned.model, state, answer)
    return replace(answer, doubts=tuple(dict.fromkeys((*answer.doubts, *found)))) if found else answer


def after_refused_write(state: State, call: Call, model: Model) -> State:
    """Notes the types that it would have changed: those of its plan, or else those that its path lies under."""
    match = model.manifest.route(call)
    if call.method not in WRITE_METHODS or not model.profile.guesses or (match and match.tool.name in model.plans):
        return state
    write = model.writes.get(match.tool.name) if match else None
    types = {*write.reaches, write.type_id or ""} - {""} if write else set()
    types = types or {one.type_id for path, one in state.collections.items() if f"{call.path}/".startswith(f"{path}/")}
    label = match.tool.label if match else f"A {call.method}"
    new = dict.fromkeys(sorted(types - state.refused.keys()), label)
    return replace(state, refused={**state.refused, **new}) if new else state


def after_flagged_write(state: State, answer: Answer, verdicts: Verdicts) -> State:
    """Later reads of what a flagged write changed rest on it too."""
    subject = verdicts.flagged.get(("write", answer.tool or "", ""))
    if subject is None:
        return state
    doubt = Doubt(DoubtCode.FLAGGED, f"The write {subject.label}, which was flagged in the review, changed this type.")
    touched = {
        change.type_id: tuple(dict.fromkeys((*state.doubts.get(change.type_id, ()), doubt)))
        for change in answer.changes
        if change.type_id
    }
    return replace(state, doubts={**state.doubts, **touched})
