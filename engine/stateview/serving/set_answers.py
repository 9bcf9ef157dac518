"""The answers that the analyst wrote."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.calls import Call
from stateview.basis.overrides import FixAnswer, SetMissingAnswer
from stateview.capture.requests import as_recorded
from stateview.capture.secrets import mask_call
from stateview.capture.secrets.parts import map_strings
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import missing_ordinal_of
from stateview.serving.answers import Answer
from stateview.serving.responses.headers import served_headers
from stateview.values.exact import ABSENT, Json


def fixed_answer(model: Model, call: Call) -> Answer | None:
    """Checks never ask for it, so that it earns no plan a tick."""

    def line(one: Call) -> object:
        return mask_call(as_recorded(one, model.capture), model.capture, always=True).line

    for override in model.overrides:
        if isinstance(override, FixAnswer) and override.method == call.method and line(override.call) == line(call):
            match = model.manifest.route(call)
            return replace(
                _answer(override.status, override.body), view="fixed", tool=match.tool.name if match else None
            )
    return None


def set_missing_answer(model: Model, match: Match) -> Answer | None:
    def filled(text: str) -> str:
        for name, value in match.path_values.items():
            text = text.replace(f"{{{name}}}", value)
        return text

    for override in model.overrides:
        if isinstance(override, SetMissingAnswer) and model.manifest.tool_for(override) is match.tool:
            answer = _answer(override.status, map_strings(override.body, filled))
            usual = missing_ordinal_of(model.plans[match.tool.name])
            recorded = (
                {} if usual is None or answer.encoding == "empty" else served_headers(model.capture.records[usual])
            )
            return replace(answer, headers={**recorded, **answer.headers}, view="missing", tool=match.tool.name)
    return None


def _answer(status: int, body: Json) -> Answer:
    if body is ABSENT:
        return Answer(status, encoding="empty")
    return Answer(status, body, {"content-type": "application/json"})
