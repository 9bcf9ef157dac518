"""A model in figures and short phrases."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from stateview.dialects.captures import unlowered
from stateview.learning.plans.coverage import coverage_of
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.values.text import counted


class ModelCounts(NamedTuple):
    records: int
    reads: int
    failing: int
    whole: int
    partly: int
    """The plans whose rules give some of their recorded calls, and not all."""
    recorded: int
    """The read tools that stay recordings, whether or not a plan was tried."""
    writes: int
    writes_served: int


def model_counts(model: Model) -> ModelCounts:
    plans = model.plans.values()
    recorded = sum(plan.shape == "recorded" for plan in plans)
    grades = Counter(coverage_of(model, plan).grade for plan in plans)
    return ModelCounts(
        records=len(unlowered(model.capture).records),
        reads=len(plans),
        failing=grades["failing"],
        whole=grades["whole"],
        partly=grades["partly"],
        recorded=recorded,
        writes=len(model.writes),
        writes_served=sum(write.served for write in model.writes.values()),
    )


def grades_text(counts: ModelCounts) -> str:
    """Such as `9 whole, 2 partly computed, 1 failing, 3 only replayed`."""
    replayed = counts.reads - counts.whole - counts.partly - counts.failing
    figures = {"whole": counts.whole, "partly computed": counts.partly, "failing": counts.failing}
    told = [f"{number:,} {grade}" for grade, number in {**figures, "only replayed": replayed}.items() if number]
    return ", ".join(told) or "none"


def passes(plan: Plan) -> bool:
    return plan.result not in ("fails", "recorded")


def waivers(plan: Plan) -> tuple[str, ...]:
    """The patterns at which a volatile field or member excused a difference."""
    return tuple(sorted({difference.pattern for check in plan.checks for difference in check.waived}))


def result_text(plan: Plan) -> str:
    if plan.result == "waived":
        return f"passes with {counted(len(waivers(plan)), 'waiver')}"
    return "nothing to test" if plan.result == "untested" else plan.result


def coverage_text(model: Model, plan: Plan) -> str:
    """Such as `10 of 16 calls computed`."""
    coverage = coverage_of(model, plan)
    if coverage.grade == "replayed":
        return f"{counted(coverage.calls, 'call')} replayed" if coverage.calls else "replayed"
    text = f"{coverage.computed:,} of {counted(coverage.calls, 'call')} computed"
    if coverage.grade == "failing":
        return f"fails, {text}"
    notes = {"waived": f", with {counted(len(waivers(plan)), 'waiver')}", "untested": ", but every list was empty"}
    return text + (notes.get(plan.result, "") if coverage.computed else "")


def glyph(model: Model, plan: Plan) -> str:
    """A whole plan gets its tick only if it had something to reproduce, and needed no waiver."""
    grade = coverage_of(model, plan).grade
    whole = {"waived": "≈", "untested": "?"}.get(plan.result, "✓")
    return {"whole": whole, "partly": "◐", "replayed": "○", "failing": "✗"}[grade]
