"""From the hidden calls' results to the share of another person's new calls that will agree.

The recorded calls are taken for a sample of what people ask. One that could be hidden counts as it came out. One that
could not counts as a miss if the rules get it wrong even now, or if only its own recording showed its entities: then
the next such call will ask for what nobody recorded. The others count as the tool's hidden calls did.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import sqrt
from typing import Final, NamedTuple

from stateview.basis.calls import Call
from stateview.basis.context import Context
from stateview.basis.evidence import DoubtCode
from stateview.learning.plans.coverage import coverage_of
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.timeline import Part
from stateview.model.writes import WritePlan
from stateview.review.forecast.experiment import predictions
from stateview.review.forecast.hiding import RecordedCall, recorded_calls, shows_more, witnesses
from stateview.review.forecast.results import CallKind, Forecast, Prediction, ToolForecast
from stateview.review.unseen import Openings, Seen, openings_of, seen_by_type
from stateview.serving.entity_lookup import reach
from stateview.serving.evaluator import evaluate
from stateview.serving.nearest_call import named_values
from stateview.values.clocks import read_clock
from stateview.values.sampling import spread
from stateview.values.text import counted

_PRIOR_CALLS: Final = 2
"""A tool's own results are weighed against this many calls' worth of what is known without them."""
_THINNING_CREDIT: Final = 0.368
"""A list's rules are learned worse from a thinned capture than from the whole one, which new calls will meet. So a
hidden call that was missed, and that the whole capture's rules compute, is weighed as in the .632 estimator."""
_CONFIRMED_WRITE: Final = 0.75
"""What is assumed of a write that reproduced its recordings and the reads after them, until hidden ones tell more."""
_MANY_CALLS: Final = 25
"""Beyond this a route's weight grows as a root: so many calls come from a page's loop, not from a person."""
_ENTITIES_TRIED: Final = 12
_LACKS_DATA: Final = frozenset({DoubtCode.MISSING_FIELD, DoubtCode.INCOMPLETE_STATE})


def forecast(model: Model, context: Context) -> Forecast:
    calls = {tool: recorded_calls(model, plan) for tool, plan in model.plans.items()}
    found = predictions(model, calls, context)
    computed = {tool: _computed(model, model.plans[tool], own) for tool, own in calls.items()}
    usual = _rate((found.get(ordinal) for own in computed.values() for ordinal in own), 0.5)
    shown = witnesses(call for own in calls.values() for call in own)
    reads = _ReadEstimator(model, found, usual, shown, seen_by_type(model))
    tools = {
        tool: reads.estimate(model.plans[tool], calls[tool], computed[tool])
        for tool in context.progress.each("Forecast", calls)
    }
    written = (found.get(ordinal) for tool in model.writes for ordinal in model.manifest.tools[tool].ordinals)
    usual = _rate(written, _CONFIRMED_WRITE)
    writes = (write for write in model.writes.values() if write.tool not in model.timeline.harmless_tools)
    return Forecast(tools | {write.tool: _estimate_write(model, write, found, usual) for write in writes})


def _rate(results: Iterable[Prediction | None], prior: float) -> float:
    agreed = [result.agreed for result in results if result]
    return (sum(agreed) + _PRIOR_CALLS * prior) / (len(agreed) + _PRIOR_CALLS)


def _computed(model: Model, plan: Plan, calls: Sequence[RecordedCall]) -> set[int]:
    """The calls that nothing speaks against before they are hidden."""
    coverage = coverage_of(model, plan)
    if plan.reason or not coverage.computed:
        return set()
    faulty = (*coverage.replayed, *(check.ordinal for check in coverage.failed))
    lines = {model.manifest.matches[ordinal].line for ordinal in faulty}
    return {call.record.ordinal for call in calls if model.manifest.matches[call.record.ordinal].line not in lines}


class _ReadEstimator(NamedTuple):
    model: Model
    found: Mapping[int, Prediction]
    usual: float
    """How the computed calls of all tools fared when hidden."""
    shown: Counter[Hashable]
    seen: Mapping[str, Seen]

    def estimate(self, plan: Plan, calls: Sequence[RecordedCall], computed: set[int]) -> ToolForecast:
        openings = openings_of(self.model, plan)
        answerable = self._answerable(plan, openings)
        rate = _rate(map(self.found.get, computed), self.usual * answerable)
        untested = [call for call in calls if call.record.ordinal not in self.found]
        unruled = [call for call in untested if call.record.ordinal not in computed]
        novel = [call for call in untested if call.record.ordinal in computed and self._is_novel(plan, call, openings)]
        tested = tuple(self.found[call.record.ordinal] for call in calls if call.record.ordinal in self.found)
        credit = _THINNING_CREDIT if plan.kind == "list" else 0.0
        agreeing = sum(1.0 if one.agreed else credit * (one.ordinal in computed) for one in tested)
        agreeing += (rate + credit * (1 - rate)) * (len(untested) - len(unruled) - len(novel))
        if unruled and not computed:
            # The nearest recording is right as often as it was for the hidden calls, as where every answer is empty.
            agreeing += len(unruled) * sum(one.agreed for one in tested) / (len(tested) + _PRIOR_CALLS)
        allowances = [
            f"No rule gives {counted(len(unruled), 'other call')}." if unruled else "",
            f"{counted(len(novel), 'call')} showed entities that no other did, as new ones will." if novel else "",
            f"The state lacks data for {1 - answerable:.0%} of the unopened entities." if answerable < 1 else "",
        ]
        expected = agreeing / max(len(calls), 1)
        if openings and _most_are_recorded(openings, calls):
            expected, tested = 1 - (1 - expected) * len(openings.unopened) / openings.entities, ()
            allowances = [f"{openings.opened:,} of {openings.entities:,} known entities have a recording of their own."]
        if openings and (seen := self.seen[openings.type_id]).share < 1:
            # People open what their lists show, and about half of the time that is a page which was recorded.
            expected *= (1 + seen.share) / 2
            allowances.append(f"Only {seen.held:,} of {seen.total:,} entities were seen.")
        weight = self._weight(plan, calls, openings)
        return ToolForecast(_kind_of(plan), weight, expected, tested, tuple(filter(None, allowances)))

    def _weight(self, plan: Plan, calls: Sequence[RecordedCall], openings: Openings | None) -> float:
        """A second visit makes about as many new calls as the first made different ones after its first."""
        if not calls:
            return 0
        distinct = len({_question(call.record.call) for call in calls})
        asked = min(distinct, sqrt(distinct * _MANY_CALLS))
        if openings and openings.unopened:
            return asked
        can_vary = self.model.manifest.tools[plan.tool].template.parameters or named_values(calls[0].record.call)
        return asked - (0.5 if can_vary and not openings else 1)

    def _is_novel(self, plan: Plan, call: RecordedCall, openings: Openings | None) -> bool:
        """Only it showed some of its entities, and there are more of their kind that nobody saw."""
        if not (plan.route and call.line and shows_more(call, self.shown)):
            return False
        collection = reach(plan.route, call.line.match, self.model.initial)
        if collection is None or not collection.complete:
            return True
        own = self.model.initial.collections.get(call.line.collection or "")
        is_one_parents = collection is not own or bool(plan.route.collection and plan.route.collection.parameters)
        return is_one_parents and bool(openings and openings.unopened)

    def _answerable(self, plan: Plan, openings: Openings | None) -> float:
        """Of the entities that nobody opened, the share that the state has all the data for."""
        if plan.kind != "item" or openings is None or not openings.unopened:
            return 1.0
        calls = map(openings.call_for, spread(openings.unopened, _ENTITIES_TRIED))
        answers = [evaluate(self.model, self.model.initial, call)[0] for call in calls]
        whole = [one.source == "state" and _LACKS_DATA.isdisjoint(it.code for it in one.doubts) for one in answers]
        return sum(whole) / len(whole)


def _most_are_recorded(openings: Openings, calls: Sequence[RecordedCall]) -> bool:
    """The calls differ in little but their entity, so another person's will mostly repeat them."""
    successes = sum(call.record.succeeded for call in calls)
    return openings.opened > max(len(openings.unopened), _ENTITIES_TRIED) and successes <= 1.5 * openings.opened


def _question(call: Call) -> Hashable:
    """Equal for the calls of a page that polls, which differ only in the time that they name."""
    return call.segments, frozenset(pair for pair in named_values(call) if read_clock(pair[1]) is None)


def _kind_of(plan: Plan) -> CallKind:
    if plan.route is None:
        return "others"
    return "lists" if plan.route.kind == "list" else "items"


def _estimate_write(model: Model, write: WritePlan, found: Mapping[int, Prediction], usual: float) -> ToolForecast:
    ordinals = model.manifest.tools[write.tool].ordinals
    weight = sum(model.timeline.entries[ordinal].part is Part.WRITE for ordinal in ordinals)
    if not write.served:
        return ToolForecast("writes", weight, 0.0, allowances=("It is withheld.",))
    tested = tuple(found[ordinal] for ordinal in ordinals if ordinal in found)
    return ToolForecast("writes", weight, _rate(tested, usual), tested)
