"""Answers a list call from its query plan."""

from __future__ import annotations

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.state import State
from stateview.serving.answers import Selection


def select(model: Model, plan: Plan, match: Match, state: State) -> Selection | None:
    """None when the query cannot answer this call."""
    return None


def next_cursor(plan: Plan, match: Match, selection: Selection) -> str | None:
    """The cursor value that asks for the page after this one; None on the last page or without a cursor role."""
    return None
