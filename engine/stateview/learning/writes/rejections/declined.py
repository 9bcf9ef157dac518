"""The writes that were rejected in their body, under a status of success."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Final

from stateview.manifest.body_shapes import has_id
from stateview.model.model import Model
from stateview.values.exact import Json, JsonObject
from stateview.values.words import letters, words

_SUCCESS_FLAGS: Final = frozenset({"ok", "success", "succeeded", "successful", "issuccess"})
_ERROR_MEMBERS: Final = frozenset({"error", "errors", "err", "validationerrors"})
_CODE_WORDS: Final = frozenset({"code", "errcode", "errno", "status", "ret", "retcode", "result", "stat"})
_FAILURES: Final = frozenset({"error", "err", "fail", "failed", "failure", "invalid", "ko", "nok"})
_MOST_ANSWERS: Final = 200


def declined_writes(model: Model) -> frozenset[int]:
    """An answer that is an entity is none: a job may well have `status: "failed"`."""
    records = (model.capture.records[ordinal] for ordinal in model.manifest.matches)
    answers = {one.ordinal: one.response.value for one in records if one.succeeded and type(one.response.value) is dict}
    others = list(answers.values())[:_MOST_ANSWERS]

    @cache
    def usual(name: str) -> int | None:
        return _usual_code(name, others)

    return frozenset(
        ordinal
        for ordinal, body in answers.items()
        if model.manifest.matches[ordinal].tool.name not in model.timeline.read_tools
        and any(_says_failure(name, value) or _is_another_code(value, usual(name)) for name, value in body.items())
        and not _is_entity(body)
    )


def _is_entity(body: JsonObject) -> bool:
    return has_id({name: value for name, value in body.items() if not _CODE_WORDS.intersection(words(name))})


def _says_failure(name: str, value: Json) -> bool:
    if letters(name) in _SUCCESS_FLAGS:
        return value is False
    if letters(name) in _ERROR_MEMBERS:
        return bool(value)
    return type(value) is str and value.lower() in _FAILURES and bool(_CODE_WORDS.intersection(words(name)))


def _usual_code(name: str, answers: Sequence[JsonObject]) -> int | None:
    """The number that most of the application's answers carry in this member, as in `{"code": 0, "data": …}`."""
    if not _CODE_WORDS.intersection(words(name)):
        return None
    counts = Counter(body[name] for body in answers if type(body.get(name)) is int)
    return next((code for code, count in counts.most_common(1) if 2 * count > len(answers)), None)


def _is_another_code(value: Json, usual: int | None) -> bool:
    return usual is not None and type(value) is int and value != usual and not 200 <= value < 300
