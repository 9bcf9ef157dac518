"""The Reasons pane: what is not answered from the state, and why."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from stateview.manifest.tools import Exclusion
from stateview.model.plans import Reason
from stateview.review.glossary import code_in_words
from stateview.review.overrides import describe_override
from stateview.workspace.console.examples import call_for_plan
from stateview_tui.display import Link, Parts, good, joined, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.failures import suggestion_row
from stateview_tui.panes.pane import Detail, Group, Listing, SessionPane
from stateview_tui.panes.standing import glyph_of, override_rows, review_rows, tool_cell
from stateview_tui.widgets.rows import BULLET, Cell, Column, Columns, Row, Topic, fact, prose, section

_NOTES = {
    "Overrides": "The corrections in effect. Press o to remove one.",
    "Review file": "What went wrong with the review file, and its entries that match nothing here. They are kept.",
    "Settled doubts": "What the further recordings settled.",
    "Limitations": "What was skipped or repaired while the capture was read.",
    "Unknowns": "What no capture can establish.",
}
_NOTE_LINES = 3
_EXCLUDED = "Requests that are not part of the API: pages, assets and other origins."


class Replayed(NamedTuple):
    tool: str
    reason: Reason


class Note(NamedTuple):
    heading: str
    text: str


Entry: TypeAlias = Replayed | Note | Exclusion
_ALL_WELL = Note("Recordings", "No route is only replayed.")


class ReasonsPane(SessionPane[Entry]):
    title = "Reasons"
    about = "Each route that is only replayed, with why and what to record. Limitations and excluded routes too."
    empty = "Every read is answered from the state, and nothing was left out."
    kinds = ("reason",)
    columns = Columns([Column("only replayed", keeps_end=True), Column("because", 24)])

    def listing(self) -> Listing[Entry]:
        workspace, model = self.session.workspace, self.model
        main, noise = (self._replayed(keys) for keys in self.ranked("plan"))
        texts = {
            "Overrides": [describe_override(override, model) for override in model.overrides],
            "Review file": [*workspace.warnings, *self.session.verdicts.unmatched],
            "Settled doubts": self.session.shown.settled,
            "Limitations": model.limitations,
            "Unknowns": model.unknowns,
        }
        notes = [
            Group[Entry](heading, about, [Note(heading, text) for text in texts[heading]], starts_open=True)
            for heading, about in _NOTES.items()
        ]
        minor = Group("Minor routes", "Routes that were recorded once, and translation files.", noise if main else [])
        return Listing(
            main or noise or [_ALL_WELL],
            [minor, *notes, Group("Excluded routes", _EXCLUDED, model.manifest.excluded)],
        )

    def badge(self) -> Parts:
        return [warn(str(self.session.shown.model_counts.recorded))] if self.session.shown.model_counts.recorded else []

    def link(self, item: Entry) -> Link:
        return Link("reason", item.tool if isinstance(item, Replayed) else item)

    def row(self, item: Entry) -> Row:
        if isinstance(item, Note):
            mark = good("✓") if item is _ALL_WELL else BULLET
            return Row([Cell([item.text], [mark, " "])], lines=_NOTE_LINES, topic=Topic(value=item.text))
        if isinstance(item, Exclusion):
            cells = [Cell([item.path], ["  ", muted(f"{item.method} ")]), Cell([muted(code_in_words(item.reason))])]
            return Row(cells, self.columns, topic=Topic(exclusion=item))
        topic = Topic(tool=item.tool, subject=self.subject("plan", item.tool))
        if call := call_for_plan(self.model, item.tool):
            topic["call"] = call
        name = tool_cell(self.session, item.tool, glyph_of(self.model, self.model.plans[item.tool]))
        return Row([name, Cell([warn(code_in_words(item.reason.code))])], self.columns, topic=topic)

    def searched_text(self, item: Entry) -> str:
        code = item.reason.code if isinstance(item, Replayed) else item.reason if isinstance(item, Exclusion) else ""
        return f"{self.row(item).text} {code}"

    def detail(self, item: Entry) -> Detail:
        if isinstance(item, Note):
            about = _NOTES.get(item.heading, "A read that the state could not reproduce would be listed here.")
            rows = [prose(*citing.sentence(self.model, item.text)), prose(muted(about), gap=True)]
            return Detail([strong(item.heading)], rows)
        return self._exclusion(item) if isinstance(item, Exclusion) else self._reason(*item)

    def _replayed(self, tools: Iterable[str]) -> list[Entry]:
        return [Replayed(tool, reason) for tool in tools if (reason := self.model.plans[tool].reason)]

    def _reason(self, name: str, reason: Reason) -> Detail:
        model, tool = self.model, self.model.manifest.tools[name]
        rows = [
            *citing.reason_rows(model, replace(reason, ordinals=())),
            *([suggestion_row(self.session, name)] if model.plans[name].result == "fails" else []),
            fact("Meanwhile", "A call gets the nearest recording, and is told so."),
            fact("Plan", citing.cite_tool(model, name)),
            *review_rows(self.session, self.subject("plan", name)),
            *override_rows(self.session, name),
            *section("Records that show why", citing.record_rows(model, reason.ordinals)),
        ]
        return Detail(joined([strong(tool.label), warn(code_in_words(reason.code))]), rows)

    def _exclusion(self, exclusion: Exclusion) -> Detail:
        rows = [
            prose(_EXCLUDED),
            fact("Reason", code_in_words(exclusion.reason), muted(f" ({exclusion.reason})")),
            fact("Origin", exclusion.origin),
            *section("Records", citing.record_rows(self.model, exclusion.ordinals)),
        ]
        return Detail(joined([strong(f"{exclusion.method} {exclusion.path}"), "excluded"]), rows)
