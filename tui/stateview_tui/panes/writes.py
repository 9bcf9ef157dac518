"""The Writes pane: what each write tool does, and the gate's verdict."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.evidence import Evidence
from stateview.model.writes import WritePlan
from stateview.review.diagnosis import diagnose_check
from stateview.review.glossary import code_in_words
from stateview.values.pointers import dotted
from stateview.values.text import counted
from stateview_tui.display import Link, Span, bad, good, joined, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.failures import check_row, suggestion_row
from stateview_tui.panes.pane import Detail, Group, Listing, SessionPane
from stateview_tui.panes.standing import REVIEW_COLUMN, override_rows, review_cell, review_rows, tool_cell
from stateview_tui.widgets.bar import width_of
from stateview_tui.widgets.rows import PROSE_LINES, Cell, Column, Columns, Row, Topic, each, fact, prose, section

_WIDEST_FIELD = 18
_MOST_OPEN_CONSTANTS = 3


class WritesPane(SessionPane[WritePlan]):
    title = "Writes"
    about = (
        "What each write does to the state. It changes it only if later reads in the capture confirm that. "
        "✓ served, ✗ contradicted, ○ withheld for another reason."
    )
    empty = "The capture holds no writes. Record a create, an update or a delete, and a read after each."
    kinds = ("write",)
    columns = Columns([Column("route", keeps_end=True), Column("effect", 8), REVIEW_COLUMN])

    def listing(self) -> Listing[WritePlan]:
        main, noise = ([self.model.writes[key] for key in keys] for keys in self.ranked("write"))
        main.sort(key=lambda write: write.contradiction is None)
        about = "They touch nothing that the state holds, as a sign-in does."
        return Listing(main, [Group("Harmless writes", about, noise, starts_open=not main)])

    def link(self, item: WritePlan) -> Link:
        return Link("write", item.tool)

    def row(self, item: WritePlan) -> Row:
        subject = self.subject("write", item.tool)
        cells = [tool_cell(self.session, item.tool, _glyph(item)), Cell([muted(item.effect)])]
        example = self.model.capture.records[self.model.manifest.tools[item.tool].ordinals[0]].call
        topic = Topic(tool=item.tool, subject=subject, call=example)
        return Row([*cells, review_cell(self.session, subject)], self.columns, topic=topic)

    def searched_text(self, item: WritePlan) -> str:
        return f"{self.row(item).text} {item.tool} {_verdict(item).text}"

    def detail(self, item: WritePlan) -> Detail:
        model, tool = self.model, self.model.manifest.tools[item.tool]
        target = [" of ", citing.cite_type(model, item.type_id)] if item.type_id else []
        rows = [
            *(citing.reason_rows(model, item.reason) if item.reason else [_served(item)]),
            *([suggestion_row(self.session, item.tool)] if item.contradiction else []),
            *review_rows(self.session, self.subject("write", item.tool)),
            *override_rows(self.session, item.tool),
            fact("Effect", item.effect, *target),
            *([fact("Accepts", ", ".join(item.accepted_members))] if item.accepted_members else []),
            *self._contradiction(item),
            *self._field_rules(item),
            *section("Rejects", citing.evidence_rows(model, [one.evidence for one in item.constraints])),
            *section("Confirmed by", citing.record_rows(model, item.checked_ordinals, good("✓"))),
            *section("Recorded calls", citing.record_rows(model, tool.ordinals), muted("t tries one in the console")),
            *section("Evidence", citing.evidence_rows(model, [one for one in item.evidence if not one.pointer])),
        ]
        return Detail(joined([strong(tool.label), _verdict(item)]), rows)

    def _contradiction(self, write: WritePlan) -> list[Row]:
        if not (check := write.contradiction):
            return []
        diagnosis = prose(*citing.sentence(self.model, diagnose_check(self.model, check).sentence))
        return section("Contradicted by", [diagnosis, check_row(self.session, check)], holds_stops=True)

    def _field_rules(self, write: WritePlan) -> list[Row]:
        """What the request decides comes first. Constants are many and dull, so they are folded."""
        rules = sorted((one for one in write.evidence if one.pointer), key=lambda one: not one.rule.startswith("sent"))
        fixed = [one for one in rules if one.rule == "constant"]
        taught = {one.ordinals for one in rules}
        shared = taught.pop() if len(taught) == 1 else ()
        width = min(_WIDEST_FIELD, max((width_of([dotted(one.pointer or "")]) for one in rules), default=0))
        columns = Columns([Column(width=width), Column()])

        def row(rule: Evidence) -> Row:
            name = dotted(rule.pointer or "")
            words = citing.evidence_parts(self.model, replace(rule, ordinals=()) if shared else rule)
            return Row(
                [Cell([Span(name, "name")]), Cell(words)],
                columns,
                PROSE_LINES,
                topic=Topic(value=name, pointer=rule.pointer or ""),
            )

        rows = [row(one) for one in rules if one.rule != "constant"]
        if fixed:
            label = Cell([muted(counted(len(fixed), "constant"))])
            rows.append(Row([label], children=each(fixed, row), starts_open=len(fixed) <= _MOST_OPEN_CONSTANTS))
        return section(
            "Field rules",
            rows,
            *([muted("from "), *citing.cite_records(shared), " "] if shared else []),
            muted("o changes one"),
        )


def _served(write: WritePlan) -> Row:
    confirmed = "later reads confirm it, and none contradicts it"
    return prose(f"Served: {confirmed if write.checked_ordinals else 'no read contradicts it'}.")


def _glyph(write: WritePlan) -> Span:
    return good("✓") if write.served else bad("✗") if write.contradiction else warn("○")


def _verdict(write: WritePlan) -> Span:
    glyph = _glyph(write)
    return Span(
        f"{glyph.text} {'withheld: ' + code_in_words(write.reason.code) if write.reason else 'served'}", glyph.tone
    )
