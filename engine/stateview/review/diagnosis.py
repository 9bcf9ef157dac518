"""Why a plan fails, a write is contradicted or a line is unexplained."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from stateview.learning.plans.answer_comparison import STATUS
from stateview.learning.plans.coverage import coverage_of
from stateview.model.model import Model
from stateview.model.plans import Check
from stateview.review.difference_causes import Cause, DifferenceExplainer, ExplainedDifference, RecordedWrites
from stateview.values.diff import diff
from stateview.values.pointers import Pointer
from stateview.values.text import counted

__all__ = ["Diagnosis", "DifferenceGroup", "ExplainedDifference", "diagnose", "diagnose_check", "diagnose_unexplained"]

_CAUSES: Final[dict[Cause, str]] = {
    "status": "the state answers with another status",
    "drift": "other reads show another value, with no write in between",
    "contradiction": "the application did not do what the write's rules say",
    "write": "a write came between the reads that disagree",
    "absent-field": "the state lacks a field that was recorded",
    "envelope": "no rule gives the recorded value",
    "not-held": "the state lacks an entity that was recorded",
    "dropped": "a role drops an entity that was recorded",
    "unlisted": "the state does not list an entity that was recorded",
    "extra": "the state lists an entity that was not recorded",
    "order": "the entities come in another order",
}


class DifferenceGroup(NamedTuple):
    pattern: Pointer
    findings: tuple[ExplainedDifference, ...]


class Diagnosis(NamedTuple):
    sentence: str
    groups: tuple[DifferenceGroup, ...]
    """The largest first."""


def failed_checks(model: Model, tool: str) -> list[Check]:
    """The calls that a plan's rules get wrong, or the read that contradicted a write."""
    if write := model.writes.get(tool):
        return [write.contradiction] if write.contradiction else []
    return coverage_of(model, model.plans[tool]).failed


def diagnose(model: Model, tool: str) -> Diagnosis | None:
    """None when no check of the tool failed."""
    failed = failed_checks(model, tool)
    if not failed:
        return None
    if tool in model.writes:
        return diagnose_check(model, failed[0])
    calls = counted(coverage_of(model, model.plans[tool]).calls, "call")
    verb = "differs" if len(failed) == 1 else "differ"
    return _diagnosis(model, failed, f"{len(failed)} of {calls} {verb}")


def diagnose_check(model: Model, check: Check) -> Diagnosis:
    """For a line that passes, it explains what was waived."""
    if not check.passed:
        return _diagnosis(model, [check], f"#{check.ordinal} differs")
    groups = _groups(model, [replace(check, differences=check.waived)])
    waived = f", apart from what is waived {_places(groups)}" if groups else ""
    return Diagnosis(f"The state reproduces #{check.ordinal}{waived}.", groups)


def diagnose_unexplained(model: Model, ordinal: int) -> Diagnosis | None:
    """How a line's members differ from those that the learned query picks. None if the query cannot answer it."""
    plan = model.plans[model.manifest.matches[ordinal].tool.name]
    line = next((line for line in plan.lines if line.record.ordinal == ordinal), None)
    selection = DifferenceExplainer(model, ordinal, RecordedWrites(model)).selection
    if line is None or selection is None or plan.route is None:
        return None
    at = plan.route.pointer
    differences = tuple(
        replace(one, pointer=at + one.pointer, pattern=at + one.pattern)
        for one in diff(list(line.member_ids), [entity.id for entity in selection.entities], str)
    )
    return _diagnosis(model, [Check(ordinal, differences)], f"#{ordinal} differs") if differences else None


def _diagnosis(model: Model, checks: Sequence[Check], opening: str) -> Diagnosis:
    groups = _groups(model, checks)
    [(cause, _)] = Counter(finding.cause for finding in groups[0].findings).most_common(1)
    scope = {1: "", 2: ", both"}.get(len(checks), ", all") if len(groups) == 1 else ""
    return Diagnosis(f"{opening}{scope} {_places(groups)}: {_CAUSES[cause]}.", groups)


def _groups(model: Model, checks: Sequence[Check]) -> tuple[DifferenceGroup, ...]:
    writes = RecordedWrites(model)
    by_pattern: dict[Pointer, list[ExplainedDifference]] = {}
    for check in checks:
        inquiry = DifferenceExplainer(model, check.ordinal, writes)
        for difference in check.differences:
            finding = inquiry.blame(difference, check.blamed) if check.blamed else inquiry.explain(difference)
            by_pattern.setdefault(difference.pattern, []).append(finding)
    groups = (DifferenceGroup(pattern, tuple(findings)) for pattern, findings in by_pattern.items())
    return tuple(sorted(groups, key=lambda group: (-len(group.findings), group.pattern)))


def _places(groups: Sequence[DifferenceGroup]) -> str:
    pattern = groups[0].pattern
    first = {"": "in the whole body", STATUS: "in the status"}.get(pattern, f"at {pattern}")
    return first if len(groups) == 1 else f"{first} and {counted(len(groups) - 1, 'other place')}"
