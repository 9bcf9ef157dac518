"""Keeps each user, or each value of a choosing header, to the entities that are theirs to see."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.manifest.tools import DENIALS, Match
from stateview.model.model import Model
from stateview.model.state import Entity
from stateview.model.types import Audience, Route
from stateview.serving.answers import Answer
from stateview.serving.entity_lookup import find
from stateview.serving.replay import replay_record


def audiences_of(model: Model, type_id: str) -> list[Audience | None]:
    """One for each of the type's lists."""
    return [plan.route.audience for plan in model.plans_of(type_id) if plan.route and plan.route.kind == "list"]


def maker_of(model: Model, type_id: str, call: Call) -> str:
    """The viewer to whom an entity belongs that this call creates."""
    return next((one.chooser.viewer_of(call) for one in audiences_of(model, type_id) if one), "")


def is_anothers(model: Model, entity: Entity, call: Call) -> bool:
    """None of its type's lists gives it to this caller."""
    audiences = audiences_of(model, entity.type_id) if model.manifest.has_choosers else []
    return bool(audiences) and all(one and not one.admits(one.chooser.viewer_of(call), entity) for one in audiences)


def denial_of(model: Model, route: Route, match: Match) -> Answer | None:
    """The answer to a call for another's entity, if this route was seen to turn such a call away."""
    denials = [record for record in _calls_for_anothers(model, route, match) if record.status in DENIALS]
    if not denials:
        return None
    record = max(denials, key=lambda one: match.line_of(one.call) == match.line)
    answer = replay_record(record, match, "recorded-rejection")
    if answer.exact_match:
        return answer
    message = f"The entity is another's, and #{record.ordinal} was turned away from such a one in these words."
    return replace(answer, doubts=(Doubt(DoubtCode.OTHER_REQUEST, message),))


def doubts_of_access(model: Model, route: Route, match: Match) -> list[Doubt]:
    """For a call for another's entity that is let through."""
    if any(record.succeeded for record in _calls_for_anothers(model, route, match)):
        return []
    message = "No list gives this entity to this caller, so the application may turn the call away."
    return [Doubt(DoubtCode.MAY_BE_REJECTED, message)]


def _calls_for_anothers(model: Model, route: Route, match: Match) -> Iterator[Record]:
    for ordinal in match.tool.ordinals:
        recorded = model.manifest.matches[ordinal]
        if (entity := find(route, recorded, model.initial)) and is_anothers(model, entity, recorded.call):
            yield model.capture.records[ordinal]
