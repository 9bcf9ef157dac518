"""Keeps credentials out of a review: its anchors while the capture shows them, and whatever the analyst types."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from stateview.basis.calls import Call
from stateview.basis.overrides import FixAnswer, NameType, Override, SetAnswer, SetFieldRule, SetMemberRule
from stateview.basis.overrides.answers import answer_text, json_text
from stateview.capture.records import Capture
from stateview.capture.secrets import mask_call, mask_text
from stateview.review.marks import Review
from stateview.values.exact import Json, loads
from stateview.values.pointers import last_name


class PathMask:
    """A credential may be a segment of an example path. The file then holds its stand-in, as it does otherwise."""

    def __init__(self, capture: Capture) -> None:
        self._stand_ins = {
            shown: masked
            for record in capture.records.values()
            if record.masked
            for shown, masked in zip(record.call.path.split("/"), record.masked.call.path.split("/"), strict=False)
            if shown != masked
        }

    def hide(self, review: Review) -> Review:
        return _with_segments(review, self._stand_ins)

    def show(self, review: Review) -> Review:
        return _with_segments(review, {masked: shown for shown, masked in self._stand_ins.items()})


def _with_segments(review: Review, segments: Mapping[str, str]) -> Review:
    if not segments:
        return review

    def swapped(text: str) -> str:
        return re.sub(r"(?<=/)[^/\s]+", lambda found: segments.get(found[0], found[0]), text)

    marks = (
        replace(mark, anchor=replace(mark.anchor, path=swapped(mark.anchor.path)), conclusion=swapped(mark.conclusion))
        for mark in review.marks
    )
    return Review.of(marks, (override.with_paths(swapped) for override in review.overrides))


def without_secrets(override: Override, capture: Capture) -> Override:
    """Typed values are masked even while secrets are shown, so that the model holds what the file does."""
    match override:
        case SetAnswer():
            answer = answer_text(override.status, _masked(override.body, capture))
            if isinstance(override, FixAnswer):
                return FixAnswer.of(mask_call(override.call, capture, always=True), answer)
            return replace(override, answer=answer)
        case SetFieldRule():
            return replace(override, rule=_masked_rule(override.rule, last_name(override.field), capture))
        case SetMemberRule():
            return replace(override, rule=_masked_rule(override.rule, override.member.rpartition("/")[2], capture))
        case NameType():
            return replace(override, name=mask_text(override.name, capture))
    return override


def _masked(value: Json, capture: Capture) -> Json:
    return mask_call(Call("POST", "/", body=value), capture, always=True).body


def _masked_rule(rule: str, name: str, capture: Capture) -> str:
    """A constant is masked as it would be in the member that it is for."""
    before, word, constant = rule.partition("constant " if rule.startswith("constant ") else " or ")
    return before + word + json_text(_masked({name: loads(constant.encode())}, capture)[name]) if word else rule
