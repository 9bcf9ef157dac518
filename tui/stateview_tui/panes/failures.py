"""Why a check failed, and what would mend it. Plans and Writes both show this."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Final

from stateview.model.model import Model
from stateview.model.plans import Check
from stateview.review.diagnosis import Diagnosis, DifferenceGroup, ExplainedDifference, diagnose_check
from stateview.values.diff import Difference, diff
from stateview.values.exact import ABSENT
from stateview.values.pointers import last_name
from stateview.values.text import counted
from stateview_tui.display import Link, Part, Parts, Span, bad, joined, keycap, linked, links_in, muted, warn
from stateview_tui.panes import citing
from stateview_tui.session import Session
from stateview_tui.widgets.diff_rows import Diff
from stateview_tui.widgets.json_rows import preview
from stateview_tui.widgets.rows import Cell, Deferred, Row, Topic, bullet, each, fact, prose, section

_MOST_OPEN_GROUPS: Final = 12
_MOST_OPEN_FINDINGS: Final = 4


def suggestion_row(session: Session, tool: str) -> Row:
    """One row whatever the outcome, so that nothing moves under the cursor when it arrives."""
    tried = session.extras.ask(("suggestions", tool), partial(session.workspace.suggestions, tool))
    if tried is None:
        return fact("Try", muted("Trying overrides that might mend it…"))
    if not tried.value:
        return fact(
            "Try", muted("None of the overrides that were tried mends it. "), keycap("o"), muted(" lists others.")
        )
    first, *others = [
        [linked(one.label, Link("suggestion", one.overrides)), muted(f" · {one.outcome}")] for one in tried.value
    ]
    row = fact("Try", *first, muted(" · press "), keycap("o"))
    row.children = [fact("  or", *parts) for parts in others]
    return row


def group_rows(model: Model, diagnosis: Diagnosis) -> list[Row]:
    def group_row(group: DifferenceGroup) -> Row:
        calls = counted(len({finding.ordinal for finding in group.findings}), "call")
        size = muted(f"  {counted(len(group.findings), 'difference')} in {calls}")
        findings = each(group.findings, partial(_finding_row, model))
        cell = Cell([Span(group.pattern or "the whole body", "name"), size])
        return Row([cell], lines=2, children=findings, starts_open=False, topic=Topic(pointer=group.pattern))

    groups = diagnosis.groups
    few = len(groups) <= _MOST_OPEN_GROUPS
    return section("Differences", each(groups, group_row), muted("by pointer"), starts_open=few)


def finding_rows(model: Model, diagnosis: Diagnosis | None) -> list[Row]:
    """The diagnosis, which unfolds to its findings."""
    if diagnosis is None:
        return []
    row = prose(*citing.sentence(model, diagnosis.sentence), lead=["  "])
    findings = [finding for group in diagnosis.groups for finding in group.findings]
    row.children, row.starts_open = each(findings, partial(_finding_row, model)), len(findings) <= _MOST_OPEN_FINDINGS
    return [row]


def check_row(session: Session, check: Check) -> Row:
    """A checked line, which unfolds to its diff."""
    model = session.model
    differences = check.differences or check.waived
    if not differences:
        return citing.record_row(model, check.ordinal, Span("✓", "good"))
    row = citing.record_row(model, check.ordinal, warn("≈") if check.passed else bad("✗"))
    row.children = Deferred(partial(_diff_rows, session, check))
    row.starts_open, row.holds_stops = not check.passed, True
    return row


def _diff_rows(session: Session, check: Check) -> Sequence[Row]:
    model = session.model
    groups = diagnose_check(model, check).groups if check.differences else ()
    record, differences = model.capture.records[check.ordinal], check.differences or check.waived
    recorded, place = record.selected, _place
    if record.route:
        from stateview.serving.callers_shapes import in_callers_shape

        was, now = (in_callers_shape(model, record, body) for body in (recorded, check.rendered))
        if was is not ABSENT and now is not ABSENT and (in_shape := diff(was, now)):
            recorded, differences, place = was, tuple(in_shape), _place_in_any_shape
    findings = {place(finding.difference): finding for group in groups for finding in group.findings}

    def explain(difference: Difference) -> Parts:
        finding = findings.get(place(difference))
        return _explanation(model, finding) if finding else [muted("waived: it may change by itself")] * check.passed

    titles = f"recorded #{check.ordinal}", "computed by the rules"
    return Diff(recorded, differences, titles, session.side_by_side, explain).rows()


def _place(difference: Difference) -> tuple[str, str]:
    return difference.kind, difference.pointer


def _place_in_any_shape(difference: Difference) -> tuple[str, str]:
    return difference.kind, f"{difference.item_id} {last_name(difference.pattern)}"


def _explanation(model: Model, finding: ExplainedDifference) -> list[Part]:
    words = citing.sentence(model, finding.sentence, () if finding.source is None else (finding.source,))
    unnamed = [ordinal for ordinal in finding.writes_between if Link("record", ordinal) not in set(links_in(words))]
    writes = [muted("writes in between "), *citing.cite_records(unnamed)] if unnamed else []
    entity = [muted("entity "), citing.cite_entity(finding.entity)] if finding.entity else []
    match = model.manifest.matches.get(finding.ordinal)
    role: list[Part] = []
    if finding.parameter and match:
        role = [muted("role "), linked(finding.parameter, Link("role", (match.tool.name, finding.parameter)))]
    return joined([words, joined([writes, [*entity], role])], " ")


def _finding_row(model: Model, finding: ExplainedDifference) -> Row:
    difference = finding.difference
    values = [*preview(difference.recorded), muted(" → "), *preview(difference.rendered)]
    change: list[Part] = values if difference.kind == "changed" else [warn(difference.kind)]
    value = difference.rendered if difference.recorded is ABSENT else difference.recorded
    topic = citing.record_topic(model, finding.ordinal) | Topic(pointer=difference.pointer, value=value)
    parts = joined([citing.cite_record(finding.ordinal), change, _explanation(model, finding)], "  ")
    row = bullet(*parts, mark=" ", topic=topic)
    row.lines = 4
    return row
