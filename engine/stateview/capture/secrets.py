"""Secrets."""

from __future__ import annotations

from stateview.basis.calls import Call
from stateview.capture.records import Capture


def mask_call(call: Call, capture: Capture) -> Call:
    return call


def mask_text(text: str, capture: Capture) -> str:
    return text
