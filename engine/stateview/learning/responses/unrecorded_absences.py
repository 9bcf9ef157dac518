"""How an application would say that an entity is missing, when no item route ever did."""

from __future__ import annotations

from dataclasses import replace
from http import HTTPStatus
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode, Evidence
from stateview.capture.records import Record
from stateview.model.expressions import Constant, Doubted
from stateview.model.model import Model
from stateview.model.plans import ItemPlan
from stateview.model.responses import Envelope, EnvelopePart
from stateview.serving.responses.parts import BODY, HEADERS, STATUS, Placeholder
from stateview.values.exact import Json
from stateview.values.words import words

GUESSED_MISSING: Final = "guessed-missing"
_MISSING: Final = HTTPStatus.NOT_FOUND
_MESSAGE_WORDS: Final = frozenset({"message", "msg", "detail", "error", "errors", "title", "reason", "description"})
_DOUBT: Final = Doubt(DoubtCode.UNEXPLAINED_RESPONSE, "No recording shows how this route words a missing entity.")


def plainest_error(model: Model) -> Record | None:
    """A 404 if there is one, else the shortest of the application's errors."""
    records = (model.capture.records[ordinal] for ordinal in model.manifest.matches)
    errors = (one for one in records if 400 <= one.status < 500 and type(one.response.value) is dict)
    return min(errors, key=lambda error: (error.status != _MISSING, error.response.size), default=None)


def guessed_absence(plan: ItemPlan, error: Record | None) -> tuple[Envelope, Evidence]:
    """A 404 with the members of the error, and none of what that said of its own call."""
    body = _reworded(error.response.value, "", error.status) if error else {"error": _MISSING.phrase}
    media_type = error.response.media_type if error else "application/json"
    parts = {STATUS: int(_MISSING), HEADERS: Placeholder.OBJECT, (*HEADERS, "content-type"): media_type, BODY: body}
    first, *others = (EnvelopePart(address, Constant(value)) for address, value in parts.items())
    cited = ((error or plan.lines[0].record).ordinal,)
    envelope = Envelope((replace(first, expression=Doubted(first.expression, _DOUBT)), *others), cited)
    style = f"in the style of #{error.ordinal}" if error else "in plain words, since the capture holds no error"
    return envelope, Evidence(GUESSED_MISSING, f"An entity that does not exist gets a 404 {style}.", cited)


def _reworded(value: Json, name: str, status: int) -> Json:
    if type(value) is dict:
        return {inner: _reworded(member, inner, status) for inner, member in value.items()}
    if type(value) is list:
        return [_reworded(item, name, status) for item in value[:1]]
    if value in (status, str(status)):
        return type(value)(int(_MISSING))
    if type(value) is not str or (status == _MISSING and " " not in value):
        return value
    if value.isupper():
        return _MISSING.name
    return _MISSING.phrase if " " in value or not _MESSAGE_WORDS.isdisjoint(words(name)) else value
