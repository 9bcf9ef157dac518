"""Answers with a recording."""

from __future__ import annotations

from dataclasses import replace

from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.serving.answers import Answer, refusal
from stateview.serving.record_index import Recordings
from stateview.serving.responses import served_headers


def same_request(record: Record, match: Match) -> bool:
    return record.call is match.call or match.line_of(record.call) == match.line


def nearest_record(model: Model, plan: Plan, match: Match) -> Record | None:
    *exact, nearest = Recordings.of(model, plan).replays
    return next(filter(None, (ranking.exact(match) for ranking in exact)), None) or nearest.best(match)


def replay(model: Model, plan: Plan, match: Match, reason: str) -> Answer:
    record = nearest_record(model, plan, match)
    if record is None:
        return refusal("no-recording", f"No call to {match.tool.label} was answered in the capture.")
    return replay_record(record, match, reason)


def replay_record(record: Record, match: Match, reason: str) -> Answer:
    body = record.response
    answer = Answer(
        record.status,
        headers=served_headers(record),
        source="recording",
        view="recorded",
        reason=reason,
        record_ordinal=record.ordinal,
        exact_match=same_request(record, match),
    )
    if body.usable:
        return replace(answer, body=body.value)
    return replace(answer, body=body.text, encoding="text") if body.text else replace(answer, encoding="empty")
