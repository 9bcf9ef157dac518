"""The stand-in's answers to new calls, on the state that the capture's own writes left."""

from __future__ import annotations

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.review.compare.agreement import judge
from stateview.review.compare.forgiven_differences import Forgiveness
from stateview.review.compare.id_pairs import IdPairs
from stateview.review.compare.outcomes import Outcome
from stateview.workspace import Workspace
from stateview.workspace.faults import evaluate_or_refuse

_STAMP_SLACK_SECONDS = 3600


class Predictor:
    def __init__(self, workspace: Workspace, known: int = 0) -> None:
        self.known = known
        """How many of the new records its model was learned from."""
        self._model = model = workspace.model
        self.state = model.initial
        for ordinal in model.timeline.entries:
            match = model.manifest.matches.get(ordinal)
            if match and model.capture.records[ordinal].status and workspace.is_write(match.call):
                self.state = workspace.evaluate(self.state, match.call)[1]
        self._pairs = IdPairs(model)
        self._minted = {name for plan in model.plans.values() for name in plan.per_response_members}

    def changes_data(self, call: Call) -> bool:
        """The capture itself shows that this read would have an effect."""
        return bool(evaluate_or_refuse(self._model, self.state, call)[0].changes)

    def judge(self, record: Record) -> Outcome:
        """The stand-in answers from a model that has not seen the record."""
        model = self._model
        answer, self.state = evaluate_or_refuse(model, self.state, self._pairs.translate(record.call))
        match = model.manifest.route(record.call)
        if match and match.tool.name in model.writes:
            self._pairs.learn(record.call, record.response.value, answer)
        end, origin = model.timeline.end or 0, model.manifest.origin
        stamps = end - 1, max(end, record.finished or 0) + _STAMP_SLACK_SECONDS
        return judge("", record, answer, Forgiveness(self._pairs, (origin, origin), self._minted, stamps, stamps))
