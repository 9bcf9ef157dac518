"""The Probes pane: where another recording of the application disagrees with the state's answers."""

from __future__ import annotations

from stateview.review.compare import Outcome
from stateview.values.exact import ABSENT
from stateview.workspace.console.explaining import provenance
from stateview_tui.display import Link, Parts, bad, good, joined, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.exchange import request_rows
from stateview_tui.panes.pane import Detail, Group, Listing, SessionPane
from stateview_tui.widgets.diff_rows import Diff
from stateview_tui.widgets.json_rows import json_rows
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, Topic, fact, prose, section


class ProbesPane(SessionPane[Outcome]):
    title = "Probes"
    about = "The calls of the --probe recordings, played against a fresh state. Disagreements come first."
    empty = "The probes hold no call of this API."
    kinds = ("probe",)
    columns = Columns([Column("probe call"), Column("differs", 7)])

    def listing(self) -> Listing[Outcome]:
        comparison = self.session.shown.comparison
        agreeing = [outcome for outcome in comparison.outcomes if outcome.agrees]
        about = f"{comparison.agreed} of {comparison.total} calls were answered as the application answered them."
        disagreements = comparison.disagreements
        return Listing(disagreements, [Group("Agreeing calls", about, agreeing, starts_open=not disagreements)])

    def badge(self) -> Parts:
        comparison = self.session.shown.comparison
        return [bad(f"✗{comparison.total - comparison.agreed}")] if comparison.agreed < comparison.total else []

    def link(self, item: Outcome) -> Link:
        return Link("probe", (item.probe, item.record.ordinal))

    def row(self, item: Outcome) -> Row:
        call = item.record.call
        name = Cell([call.target], [good("✓") if item.agrees else bad("✗"), muted(f" {call.method} ")])
        topic = Topic(call=call, body=item.answer.body, value=item.answer.body)
        if item.tool:
            topic["tool"] = item.tool
        return Row([name, Cell([warn(item.kind or "")])], self.columns, topic=topic)

    def detail(self, item: Outcome) -> Detail:
        record, answer = item.record, item.answer
        statuses: Parts = [
            citing.status_of(record.status),
            " from the application, ",
            citing.status_of(answer.status),
            " here",
        ]
        rows = [
            prose(item.sentence or "The answer is the application's."),
            fact("Status", *statuses),
            fact("Answered", provenance(answer)),
            *([fact("Tool", citing.cite_tool(self.model, item.tool))] if item.tool else []),
            *(
                fact("Doubt", *citing.sentence(self.model, doubt.message), muted(f" ({doubt.code})"))
                for doubt in answer.doubts
            ),
            *self._bodies(item),
            *request_rows(record),
        ]
        return Detail(
            joined([strong(f"{record.call.method} {record.call.path}"), f"{item.probe} #{record.ordinal}"]), rows
        )

    def _bodies(self, outcome: Outcome) -> list[Row]:
        if outcome.differences and outcome.expected is not ABSENT:
            titles = "the application", "stateview"
            diff = Diff(outcome.expected, outcome.differences, titles, self.session.side_by_side)
            return section("Differences", diff.rows(), holds_stops=True)
        recorded = outcome.record.response
        theirs = json_rows(recorded.value) if recorded.usable and not outcome.agrees else []
        return [*section("Our answer", json_rows(outcome.answer.body)), *section("The application's", theirs)]
