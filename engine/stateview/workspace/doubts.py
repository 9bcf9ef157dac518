"""The doubts that only a workspace knows of: the analyst's flags, and self-tests."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.state import State
from stateview.review.subjects import Address
from stateview.review.verdicts import Verdicts
from stateview.serving.answers import Answer
from stateview.serving.queries.arguments import arguments
from stateview.workspace.learned import Learned


@dataclass(frozen=True, slots=True)
class Exchange:
    learned: Learned
    verdicts: Verdicts
    call: Call
    tool: str
    answer: Answer


def _flagged(exchange: Exchange) -> Iterator[Doubt]:
    """The answer uses a plan, type, role or write that the analyst flagged. A role that the call omits is not used."""
    verdicts = exchange.verdicts
    for address in _used(exchange) if verdicts.flagged else ():
        if subject := verdicts.flagged.get(address):
            comment = verdicts.standing(subject).comment
            message = f"The {subject.kind} {subject.label} was flagged in the review"
            yield Doubt(DoubtCode.FLAGGED, f"{message}: {comment}" if comment else f"{message}.")


def _used(exchange: Exchange) -> Iterator[Address]:
    model, tool = exchange.learned.model, exchange.tool
    plan, write = model.plans.get(tool), model.writes.get(tool)
    yield "plan" if plan else "write", tool, ""
    if exchange.answer.source != "state":
        return
    if type_id := (plan.route.type_id if plan and plan.route else write.type_id if write else None):
        yield "type", type_id, ""
    for name in dict.fromkeys([*(name for name, _ in exchange.call.query), *arguments(exchange.call)]):
        yield "role", tool, name


def _failed_self_test(exchange: Exchange) -> Iterator[Doubt]:
    """A new call to a list that mispredicted lines hidden from it. A recorded line was checked, so it needs none."""
    answer = exchange.answer
    if answer.source != "state" or answer.membership != "query" or answer.exact_match:
        return
    result = exchange.learned.self_test(exchange.tool)
    if result and result.failed:
        hidden = len(result.predicted) + len(result.missed)
        yield Doubt(
            DoubtCode.SELF_TEST,
            f"In its self-test this route predicted {len(result.predicted)} of {hidden} hidden calls.",
        )


def with_doubts(answer: Answer, call: Call, learned: Learned, verdicts: Verdicts) -> Answer:
    if answer.tool is None or answer.source == "none":
        return answer
    exchange = Exchange(learned, verdicts, call, answer.tool, answer)
    found = [*_flagged(exchange), *(_failed_self_test(exchange) if learned.model.profile.guesses else ())]
    return replace(answer, doubts=tuple(dict.fromkeys((*answer.doubts, *found)))) if found else answer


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
