"""Applies a write call to a state."""

from __future__ import annotations

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import State
from stateview.serving.answers import Answer, refusal


def apply_write(model: Model, state: State, match: Match) -> tuple[Answer, State]:
    return refusal("write-withheld", f"{match.tool.label} has no write plan.", match.tool.name), state
