"""Keeps credentials out of a review's anchors while the capture shows them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from stateview.capture.records import Capture
from stateview.review.marks import Review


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
    return Review.of(marks, (replace(override, path=swapped(override.path)) for override in review.overrides))
