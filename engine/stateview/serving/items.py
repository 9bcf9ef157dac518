"""Answers a call for one entity."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import ItemPlan
from stateview.model.state import State
from stateview.serving.answers import Answer
from stateview.serving.audiences import denial_of, doubts_of_access, is_anothers
from stateview.serving.entity_lookup import find
from stateview.serving.record_index import Recordings
from stateview.serving.rendering import render_all
from stateview.serving.replay import replay, replay_record, same_request
from stateview.serving.responses import respond_item, respond_missing, unshaped
from stateview.serving.set_answers import set_missing_answer
from stateview.serving.variants import replay_for_form

ABSENCES: Final = (404, 410, 400)
"""The statuses that say an entity is not there, the plainest first."""


def answer_item(model: Model, plan: ItemPlan, match: Match, state: State) -> Answer | None:
    plain = unshaped(plan, match)
    entity = find(plan.route, plain or match, state)
    if entity is None:
        return set_missing_answer(model, match) or _answer_missing(model, plan, match)
    of_another = is_anothers(model, entity, match.call)
    if of_another and (denial := denial_of(model, plan.route, match)):
        return denial
    if replayed := replay_for_form(model, plan, match):
        return replayed
    if plain is None:
        return replay(model, plan, match, "projection")
    recordings = Recordings.of(model, plan)
    line = recordings.own_line(match) or recordings.lines.best(plain)
    if line is None:
        return None
    rendered = render_all(model, plan, [entity], state)
    if isinstance(rendered, Answer):
        return rendered
    (shown,), doubts = rendered
    answer = respond_item(model, plan, line, match, entity, shown, state)
    return replace(
        answer,
        view="item",
        doubts=(*doubts, *answer.doubts, *(doubts_of_access(model, plan.route, match) if of_another else ())),
        record_ordinal=line.record.ordinal,
        exact_match=same_request(line.record, match),
        tool=plan.tool,
        entity=entity,
    )


def _answer_missing(model: Model, plan: ItemPlan, match: Match) -> Answer:
    own = Recordings.of(model, plan).rejections.exact(match)
    usual = None if plan.missing_ordinal is None else model.capture.records[plan.missing_ordinal]
    if own and usual and own.status in (*ABSENCES, usual.status):
        return replace(replay_record(own, match, ""), source="state", view="missing", reason=None)
    answer = respond_missing(model, plan, match)
    if answer.source == "none":
        return answer
    return replace(answer, view="missing", exact_match=usual is not None and same_request(usual, match))
