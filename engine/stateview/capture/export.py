"""Export."""

from __future__ import annotations

from collections.abc import Iterable

from stateview.capture.records import Capture


def export_har(capture: Capture, ordinals: Iterable[int]) -> bytes:
    raise NotImplementedError
