"""Answers a write to an entity that the state does not hold."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt
from stateview.basis.profile import Tier
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import State
from stateview.model.writes import Target
from stateview.serving.answers import Answer, refusal
from stateview.serving.reads import answer_read
from stateview.serving.rules import Rule, first_result
from stateview.values.exact import ABSENT

_AS_READ: Final = Doubt("borrowed-convention", "No recorded write named a missing entity, so this is a read's answer.")


def answer_missing(model: Model, target: Target, match: Match, state: State) -> Answer:
    answer = first_result(model.profile, _ANSWERS, model, target, match, state)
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


_ANSWERS: Final = (Rule(Tier.EXTENDED, _as_a_read_of_it),)
