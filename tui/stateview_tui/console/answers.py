"""An answer as rows: its verdict, its doubts, and its body, changes or comparison."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from stateview.basis.calls import Call
from stateview.manifest.body_shapes import object_lists
from stateview.model.model import Model
from stateview.review.subjects import parameters_of
from stateview.serving.answers import Answer, Change
from stateview.values.diff import diff
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, join, leaves, replaced, resolve, split
from stateview.workspace.console.explaining import nearest_recording, provenance, query_steps
from stateview_tui.display import Link, Part, Span, accent, bad, good, joined, linked, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.exchange import header_rows
from stateview_tui.widgets.diff_rows import Diff
from stateview_tui.widgets.json_rows import json_row, json_rows, preview
from stateview_tui.widgets.object_table import object_columns, object_row
from stateview_tui.widgets.rows import Cell, Deferred, Row, Topic, bullet, chained, each, prose, titles

_SOURCE_TONES: Final = {"state": "good", "recording": "warn", "none": "bad"}
_CHANGE_SIGNS: Final = {"created": good("+"), "deleted": bad("-"), "updated": warn("~"), "document": warn("~")}


@dataclass(frozen=True, slots=True)
class View:
    """How answers are shown."""

    table: bool = True
    compare: bool = False
    side_by_side: bool = True


@dataclass(frozen=True, slots=True)
class Answered:
    model: Model
    call: Call
    answer: Answer
    pending: bool = False
    """A write that has not been run."""

    def rows(self, view: View) -> list[Row]:
        """One row, which holds the rest. Slow for a comparison of long bodies."""
        answer = self.answer
        doubts = [
            bullet(*citing.sentence(self.model, doubt.message), muted(f" ({doubt.code})"), mark=warn("?"))
            for doubt in answer.doubts
        ]
        changes = [_change_row(change, view, linking=not self.pending) for change in answer.changes]
        topic = Topic(call=self.call, body=answer.body, value=answer.body)
        if answer.tool:
            topic["tool"] = answer.tool
        verdict = prose(*self.verdict(), topic=topic)
        verdict.children = chained([*doubts, *changes], self._comparison(view) if view.compare else self._body(view))
        verdict.holds_stops = view.compare or bool(changes)
        return [verdict]

    def verdict(self) -> list[Part]:
        answer, tone = self.answer, _SOURCE_TONES[self.answer.source]
        source = [
            Span(part, tone) if isinstance(part, str) else part
            for part in citing.sentence(self.model, provenance(answer))
        ]
        status: list[Part] = [citing.status_of(answer.status)]
        if self.pending and answer.source != "none":
            status = [accent("Not run yet: ⏎ runs this write"), muted(" · it would give "), *status]
        tool = [citing.cite_tool(self.model, answer.tool)] if answer.tool and not answer.selection else []
        return joined([status, [*source], query_steps(answer), tool if not self.pending else []])

    def _body(self, view: View) -> Sequence[Row]:
        answer = self.answer
        if answer.source == "none" and type(answer.body) is dict and "message" in answer.body:
            return [prose(*citing.sentence(self.model, str(answer.body["message"])))]
        if answer.encoding == "empty":
            return [prose(muted("No body.")), *header_rows(answer.headers)]
        pointer = self._list_pointer() if view.table else None
        if pointer is None:
            return [*json_rows(answer.body), *header_rows(answer.headers)]
        around = replaced(answer.body, pointer, ABSENT) if pointer else None
        around = around if any(value != {} for _, value in leaves(around)) else None
        envelope = (
            [Row([Cell([muted("beside the list: "), *preview(around)])], topic=Topic(value=around))] if around else []
        )
        table = _table(resolve(answer.body, pointer), pointer, self._leading_members())
        return chained(table, [*envelope, *header_rows(answer.headers)])

    def _leading_members(self) -> list[str]:
        """The identity, and the fields that the call's parameters act on, so that a filter is seen to work."""
        plan = self.model.plans.get(self.answer.tool or "")
        if not (plan and plan.route):
            return []
        roles = parameters_of(plan)
        fields = [field for name, _ in self.call.query if name in roles for field in roles[name].fields]
        named = [value.lstrip("-") for _, value in self.call.query]
        key = self.model.types[plan.route.type_id].key
        return [*_tops(key[:1]), *named, *_tops(fields)]

    def _list_pointer(self) -> Pointer | None:
        """Where the body holds a list of objects."""
        plan = self.model.plans.get(self.answer.tool or "")
        # An answer in a dialect has its list wherever its caller selected it.
        is_shaped = plan is not None and self.model.manifest.route(self.call) is None
        within = (at for at, _ in object_lists(self.answer.body, depth=5)) if is_shaped else ()
        for pointer in (*within, plan.route.pointer if plan and plan.route else "", ""):
            items = resolve(self.answer.body, pointer)
            if type(items) is list and items and all(type(item) is dict for item in items):
                return pointer
        return None

    def _comparison(self, view: View) -> list[Row]:
        record = nearest_recording(self.model, self.call)
        if record is None or not record.response.usable:
            return [prose(muted("There is no recording of this route to compare with."))]
        differences = diff(record.response.value, self.answer.body)
        outcome = warn("differs from") if differences else good("same as")
        heading = citing.record_row(self.model, record.ordinal, outcome, citing.status_of(record.status), " ")
        titles = f"recording #{record.ordinal}", "this answer"
        return [
            heading,
            *(Diff(record.response.value, differences, titles, view.side_by_side).rows() if differences else []),
        ]


def _tops(pointers: Sequence[Pointer]) -> list[str]:
    return [name for pointer in pointers for name in split(pointer)[:1]]


def _table(items: list[Json], pointer: Pointer, first: Sequence[str]) -> Sequence[Row]:
    columns = object_columns(items, first)

    def row(position: int) -> Row:
        item, at = items[position], join(pointer, position)
        made = object_row(columns, item, Topic(value=item, pointer=at))
        made.unfolds_quietly, made.starts_open = True, False
        made.children = Deferred(lambda: [json_row(item, at, depth=1)])
        return made

    return chained([titles(columns)], each(range(len(items)), row))


def _change_row(change: Change, view: View, *, linking: bool) -> Row:
    name = change.collection if change.kind == "document" else f"{change.collection}/{change.id}"
    held = linking and change.kind in ("created", "updated")
    entity = linked(name, Link("entity", (change.collection, change.id))) if held else strong(name)
    verb = "rewrites" if change.kind == "document" else change.kind.removesuffix("d") + "s"
    row = bullet(f"{verb} ", entity, mark=_CHANGE_SIGNS[change.kind])
    if change.before is not ABSENT and change.after is not ABSENT:
        row.children = Diff(
            change.before, diff(change.before, change.after), ("before", "after"), view.side_by_side
        ).rows()
        row.holds_stops = True
    else:
        row.children, row.starts_open = json_rows(change.after if change.before is ABSENT else change.before), False
    return row
