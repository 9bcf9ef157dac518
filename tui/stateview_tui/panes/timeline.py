"""The Timeline pane: every record in order, with the bounds of the initial state drawn in."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from stateview.model.timeline import Part
from stateview.model.types import EntityType
from stateview_tui.display import Link, Span, accent, good, joined, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.exchange import request_rows, response_rows
from stateview_tui.panes.pane import Detail, Listing, SessionPane
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, bullet, fact, prose

_PARTS = {
    Part.INITIAL: Span("starting", "name"),
    Part.WRITE: warn("write"),
    Part.LATER: Span("later"),
    Part.CHECKED: good("checked"),
    Part.LEFT_OUT: muted("left out"),
}


class BoundBar(NamedTuple):
    """The types whose initial reads end at one write."""

    ordinal: int
    types: list[EntityType]


Entry: TypeAlias = int | BoundBar


class TimelinePane(SessionPane[Entry]):
    title = "Timeline"
    about = (
        "Every record in order. Early reads give the starting state; a bar marks the write that ends them; "
        "the reads after it check the writes."
    )
    empty = "The capture holds no records."
    kinds = ("record", "bound")
    broad = True
    columns = Columns([Column("#", 5, True), Column("request"), Column("", 3), Column("used as", 8)])

    def listing(self) -> Listing[Entry]:
        recorded = self.model.timeline.entries
        ended: dict[int, list[EntityType]] = {}
        for held in self.model.types.values():
            if held.bound and held.bound.ordinals and held.bound.ordinals[0] in recorded:
                ended.setdefault(held.bound.ordinals[0], []).append(held)
        entries: list[Entry] = list(recorded)
        for ordinal, types in ended.items():
            entries.insert(entries.index(ordinal), BoundBar(ordinal, types))
        return Listing(entries)

    def link(self, item: Entry) -> Link:
        return Link("bound", item.ordinal) if isinstance(item, BoundBar) else Link("record", item)

    def row(self, item: Entry) -> Row:
        if isinstance(item, BoundBar):
            names = ", ".join(held.name for held in item.types)
            return Row([Cell([accent(f"────── end of the starting reads of {names}")])])
        record, part = self.model.capture.records[item], self.model.timeline.entries[item].part
        tone = "muted" if part is Part.LEFT_OUT else "plain"
        method, target = record.heading
        request = [Span(f"{method} ", "warn" if part is Part.WRITE else "muted"), Span(target, tone)]
        cells = [Cell([muted(str(item))]), Cell(request), Cell([citing.status_of(record.status)]), Cell([_PARTS[part]])]
        return Row(cells, self.columns, topic=citing.record_topic(self.model, item))

    def searched_text(self, item: Entry) -> str:
        if isinstance(item, BoundBar):
            return self.row(item).text
        record, moment = self.model.capture.records[item], self.model.timeline.entries[item]
        return f"#{item} {' '.join(record.heading)} {record.status} {moment.part} {moment.note}"

    def detail(self, item: Entry) -> Detail:
        if isinstance(item, BoundBar):
            return self._bound(item)
        model = self.model
        record, moment, match = (
            model.capture.records[item],
            model.timeline.entries[item],
            model.manifest.matches.get(item),
        )
        part = Span(moment.part.value, _PARTS[moment.part].tone)
        rows = [
            fact("Used as", *joined([part, citing.sentence(model, moment.note)])),
            *([fact("Route", citing.cite_tool(model, match.tool.name))] if match else []),
            *([fact("From", f"further recording {record.recording}")] if record.recording else []),
            *request_rows(record),
            *response_rows(record),
        ]
        return Detail(
            joined(
                [strong(f"#{item}"), record.route.label if record.route else f"{record.call.method} {record.call.path}"]
            ),
            rows,
        )

    def _bound(self, bound: BoundBar) -> Detail:
        model = self.model
        rows = [prose("Reads above this bar give the starting state of these types. Reads after it check the writes.")]
        rows += [
            bullet(citing.cite_type(model, held.id), ": ", *citing.evidence_parts(model, held.bound))
            for held in bound.types
            if held.bound
        ]
        return Detail([strong(f"First write: #{bound.ordinal}")], rows)
