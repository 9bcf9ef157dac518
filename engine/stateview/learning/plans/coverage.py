"""How many of a tool's recorded calls the learned rules give by themselves.

Serving falls back on a call's own recording wherever it can, so `Plan.checks` pass on rules that explain nothing.
Here each call is answered as a new one would be: its members by the query, its envelope by the learned expressions.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from stateview.capture.records import Record
from stateview.learning.plans.answer_comparison import differences, sort_out
from stateview.model.expressions import Recorded
from stateview.model.model import Model
from stateview.model.plans import Check, DocumentPlan, EntityPlan, Line, ListPlan, Plan, response_of
from stateview.model.timeline import Part
from stateview.serving.evaluator import evaluate
from stateview.serving.nearest_call import named_values
from stateview.values.pointers import Pointer, join

Grade: TypeAlias = Literal["whole", "partly", "replayed", "failing"]
"""`failing`: the rules were given up for their mistakes, or get no call right. `replayed`: there are none to try."""


@dataclass(frozen=True)
class Coverage:
    grade: Grade
    checks: tuple[Check, ...] = ()
    """What the rules alone answered."""
    replayed: tuple[int, ...] = ()
    """The calls that no rule answers."""
    left_out: tuple[int, ...] = ()
    """The calls that could not be checked: they came after a write that is not modelled, or an override drops them."""

    @cached_property
    def computed(self) -> int:
        return sum(check.passed for check in self.checks)

    @property
    def calls(self) -> int:
        return len(self.checks) + len(self.replayed) + len(self.left_out)

    @cached_property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]


def coverage_of(model: Model, plan: Plan) -> Coverage:
    """Worked out when first asked for, so that it never delays an answer."""
    found: Coverage | None = plan.cache.get(Coverage)
    if found is None:
        found = plan.cache[Coverage] = _measure(model, plan)
    return found


def unsteady_members(plan: Plan) -> list[Pointer]:
    """The envelope members that changed between repeats of one call, such as a timing. No rule could give them."""
    response = response_of(plan)
    parts = response.envelope.parts if response and response.envelope else ()
    return [
        "".join(join("", name) for name in part.address[1:])
        for part in parts
        if part.address[0] == "body" and isinstance(part.expression, Recorded) and part.expression.volatile
    ]


def _measure(model: Model, plan: Plan) -> Coverage:
    checks = tuple(_checks(model, plan))
    matches, entries = model.manifest.matches, model.timeline.entries
    accounted = {matches[check.ordinal].line for check in checks}
    unchecked: dict[object, Record] = {}
    for record in _answered(model, plan):
        line = matches[record.ordinal].line
        if entries[record.ordinal].part is Part.CHECKED and checks:
            accounted.add(line)
        unchecked.setdefault(line, record)
    rest = [record.ordinal for line, record in unchecked.items() if line not in accounted]
    replayed = tuple(ordinal for ordinal in rest if not checks or entries[ordinal].part is Part.INITIAL)
    left_out = (*sorted(set(rest).difference(replayed)), *_dropped_by_overrides(model, plan))
    found = Coverage("partly", checks, replayed, left_out)
    if found.failed and (plan.reason or not found.computed):
        return replace(found, grade="failing")
    if not checks:
        return replace(found, grade="replayed")
    return replace(found, grade="whole") if found.computed == found.calls else found


def _answered(model: Model, plan: Plan) -> Iterator[Record]:
    """A call that failed, or whose answer was not kept, leaves nothing to compute."""
    records = (model.capture.records[ordinal] for ordinal in model.manifest.tools[plan.tool].ordinals)
    return (record for record in records if record.succeeded and (record.response.usable or not record.response.size))


def _dropped_by_overrides(model: Model, plan: Plan) -> Iterator[int]:
    for route in model.manifest.excluded:
        for ordinal in route.ordinals if route.reason == "left-out" else ():
            match = model.manifest.route(model.capture.records[ordinal].call)
            if match and match.tool.name == plan.tool:
                yield ordinal


def _checks(model: Model, plan: Plan) -> Iterator[Check]:
    failed = {check.ordinal: check for check in plan.checks if not check.passed}
    if not isinstance(plan, EntityPlan) or (plan.reason and not failed):
        yield from plan.checks if failed or _is_computed_document(model, plan) else ()
        return
    alone = _without_fallbacks(plan)
    trial = replace(model, plans=ChainMap({plan.tool: alone}, model.plans))  # type: ignore[arg-type]
    made = {check.ordinal: check for check in plan.checks}
    for ordinal in dict.fromkeys([*made, *plan.replayed]):
        # The write gate checked a later read on the state as the writes left it, which is not kept.
        if ordinal in failed or (ordinal in made and model.timeline.entries[ordinal].part is not Part.INITIAL):
            yield made[ordinal]
            continue
        record = model.capture.records[ordinal]
        answer = evaluate(trial, plan.state_at(ordinal) or model.initial, record.call, doubting=False)[0]
        if answer.source == "state" and answer.membership != "recorded":
            check = sort_out(alone, record, answer, differences(model, alone, record, answer))
            if ordinal in made or not check.passed:
                yield check


def _is_computed_document(model: Model, plan: Plan) -> bool:
    """A document is its own recording, unless it counts a list, heads a read or is kept up by a write."""
    if plan.reason or not isinstance(plan, DocumentPlan):
        return False
    written = (write.target.document for write in model.writes.values() if write.served and write.target)
    return bool(plan.counts or plan.head_of) or plan.tool in written


def _without_fallbacks(plan: EntityPlan) -> EntityPlan:
    asks_query = isinstance(plan, ListPlan) and plan.query is not None
    return replace(
        plan,
        lines=tuple(map(_by_query, plan.lines)) if asks_query else plan.lines,
        reason=None,
        replayed={},
        volatile_members=(*plan.volatile_members, *unsteady_members(plan)),
        by_rules_alone=True,
    )


def _by_query(line: Line) -> Line:
    """A call without arguments may list the whole collection; one with arguments has to pick it."""
    is_whole = line.membership == "all" and not named_values(line.match.call)
    return line if is_whole else replace(line, membership="query")
