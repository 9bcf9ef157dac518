"""What a withheld write may have changed."""

from __future__ import annotations

from dataclasses import replace

from stateview.learning.writes.gate.playback import GateResult
from stateview.model.model import Model
from stateview.model.plans import DocumentPlan
from stateview.model.timeline import Part
from stateview.model.writes import WritePlan


def with_reach(model: Model, outcome: GateResult) -> Model:
    withheld = [plan for plan in model.writes.values() if plan.reason] if model.profile.guesses else []
    if not withheld:
        return model
    reads = _ReadsInOrder(model, outcome)
    reaching = {plan.tool: replace(plan, reaches=_reach(model, plan, reads)) for plan in withheld}
    return replace(model, writes={**model.writes, **reaching})


class _ReadsInOrder:
    """By type or document tool, the place in the timeline of its last initial, passing and failing read."""

    def __init__(self, model: Model, outcome: GateResult) -> None:
        self.places = model.timeline.places()
        self._initial: dict[str, int] = {}
        self._passing: dict[str, int] = {}
        self._failing: dict[str, int] = {}
        passed = {check.ordinal: check.passed for checks in outcome.checks.values() for check in checks}
        for ordinal, entry in model.timeline.entries.items():
            match = model.manifest.matches.get(ordinal)
            plan = model.plans.get(match.tool.name) if match else None
            if plan and entry.part is Part.INITIAL:
                self._initial[plan.subject] = self.places[ordinal]
            elif plan and ordinal in passed:
                (self._passing if passed[ordinal] else self._failing)[plan.subject] = self.places[ordinal]

    def spares(self, subject: str, place: int) -> bool:
        return self._initial.get(subject, -1) > place or (
            self._passing.get(subject, -1) > place > self._failing.get(subject, -1)
        )


def _reach(model: Model, plan: WritePlan, reads: _ReadsInOrder) -> tuple[str, ...]:
    """A POST that names nothing in its path is often a query or a report, so reads after it can clear it."""
    if plan.target:
        return (plan.target.type_id or plan.target.document or "",)
    tool = model.manifest.tools[plan.tool]
    entries = model.timeline.entries
    places = [reads.places[one] for one in tool.ordinals if one in entries and entries[one].part is Part.WRITE]
    if not places:
        return ()
    following = (
        one for one in model.plans.values() if one.route or (isinstance(one, DocumentPlan) and one.follows_writes)
    )
    subjects = dict.fromkeys(plan.subject for plan in following)
    if tool.method != "POST" or tool.template.parameters:
        return tuple(subjects)
    return tuple(subject for subject in subjects if not reads.spares(subject, min(places)))
