"""Answers a read by its tool's plan."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.profile import Tier
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import DocumentPlan, ItemPlan, ListPlan, Plan
from stateview.model.state import State
from stateview.serving.answers import Answer
from stateview.serving.documents import answer_document, with_counts
from stateview.serving.doubts import with_doubts
from stateview.serving.items import answer_item
from stateview.serving.lists import answer_list
from stateview.serving.record_index import Recordings
from stateview.serving.replay import replay, replay_record
from stateview.serving.rules import Rule, first_result

_REJECTIONS: Final = frozenset({400, 403, 404, 405, 409, 410, 416, 422, 501})


def answer_read(model: Model, plan: Plan, match: Match, state: State) -> Answer:
    return with_doubts(model, plan, match, state, answer_without_doubts(model, plan, match, state))


def answer_without_doubts(model: Model, plan: Plan, match: Match, state: State) -> Answer:
    answer = first_result(model.profile, _WAYS, model, plan, match, state)
    return answer or replay(model, plan, match, plan.reason.code if plan.reason else "unrecorded-request")


def answer_head(model: Model, call: Call, state: State) -> Answer | None:
    """The status and headers of the GET on the same path."""
    match = model.manifest.route(replace(call, method="GET"))
    if match is None or match.tool.name not in model.plans:
        return None
    answer = answer_read(model, model.plans[match.tool.name], match, state)
    return answer if answer.source == "none" else replace(answer, body=None, encoding="empty", exact_match=False)


def _recorded_rejection(model: Model, plan: Plan, match: Match, state: State) -> Answer | None:
    """A list call that the application only ever rejected is rejected again: `?sort=nonsense` answered 400.

    A 404 may only be a page past the end, so it holds while no write has been served.
    """
    if plan.shape != "list" or Recordings.of(model, plan).own_line(match):
        return None
    record = Recordings.of(model, plan).rejections.exact(match)
    if record is None or record.status not in _REJECTIONS or (state.writes and record.status in (404, 416)):
        return None
    return replay_record(record, match, "recorded-rejection")


def _by_shape(model: Model, plan: Plan, match: Match, state: State) -> Answer | None:
    match plan:
        case _ if plan.reason:
            return None
        case ItemPlan():
            return answer_item(model, plan, match, state)
        case ListPlan():
            return answer_list(model, plan, match, state)
        case DocumentPlan(head_of=None):
            return answer_document(model, plan, match, state)
        case DocumentPlan():
            head = answer_head(model, match.call, state)
            return with_counts(model, plan, match, state, head) if head and head.status < 300 else head
    return None


_WAYS: Final = (Rule(Tier.EXTENDED, _recorded_rejection), Rule(Tier.CORE, _by_shape))
