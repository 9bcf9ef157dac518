"""A model in figures and short phrases."""

from __future__ import annotations

from dataclasses import dataclass

from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.values.text import counted


@dataclass(frozen=True, slots=True)
class ModelCounts:
    records: int
    reads: int
    reads_from_state: int
    failing: int
    recorded: int
    """The read tools that stay recordings, whether or not a plan was tried."""
    writes: int
    writes_served: int


def model_counts(model: Model) -> ModelCounts:
    plans = model.plans.values()
    recorded = sum(plan.shape == "recorded" for plan in plans)
    return ModelCounts(
        records=len(model.capture.records),
        reads=len(plans),
        reads_from_state=len(plans) - recorded,
        failing=sum(plan.result == "fails" for plan in plans),
        recorded=recorded,
        writes=len(model.writes),
        writes_served=sum(write.served for write in model.writes.values()),
    )


def passes(plan: Plan) -> bool:
    return plan.result not in ("fails", "recorded")


def waivers(plan: Plan) -> tuple[str, ...]:
    """The patterns at which a volatile field or member excused a difference."""
    return tuple(sorted({difference.pattern for check in plan.checks for difference in check.waived}))


def result_text(plan: Plan) -> str:
    if plan.result == "waived":
        return f"passes with {counted(len(waivers(plan)), 'waiver')}"
    return "nothing to test" if plan.result == "untested" else plan.result
