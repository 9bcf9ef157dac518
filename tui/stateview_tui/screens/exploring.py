"""Asking the live application: the plan, the progress, and what came of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Final, Literal

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from stateview.basis.errors import InputError
from stateview.basis.progress import Progress
from stateview.exploring import reports
from stateview.exploring.client import Settings
from stateview.exploring.explorer import Explorer, explored_path
from stateview.exploring.recorded_headers import read_header
from stateview.values.text import counted
from stateview.workspace import Options
from stateview_tui.display import bad, good, keycap, muted, strong, warn
from stateview_tui.jobs import Stages, start_job
from stateview_tui.keys import Scope, bindings
from stateview_tui.screens.dialogs import TextPrompt
from stateview_tui.screens.framed import Card
from stateview_tui.screens.loading import meter
from stateview_tui.screens.picker import PickerScreen
from stateview_tui.widgets.bar import entitle
from stateview_tui.widgets.rows import Row, bullet, prose, section
from stateview_tui.widgets.sheet import Sheet

_Step = Literal["planning", "planned", "running", "ended", "refused"]
_KEYS_AT: Final[dict[str, tuple[_Step, ...]]] = {
    "begin": ("planned",),
    "open_result": ("ended",),
    "give_header": ("planned", "ended"),
    "cancel": ("running",),
    "close": ("planning", "planned", "ended", "refused"),
}


@dataclass(frozen=True, slots=True)
class _Plan:
    explorer: Explorer
    rows: list[Row]
    progress: Progress


class ExploringScreen(Card):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.EXPLORING)
    AUTO_FOCUS = ""

    def __init__(self, capture: Path, options: Options) -> None:
        super().__init__()
        self._capture, self._options, self._settings = capture, options, Settings()
        self._output = explored_path(capture)
        self._step: _Step = "planning"
        self._plan: _Plan | None = None
        self._sheet = Sheet()

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box -tall"):
            yield self._sheet
        yield self.footer()

    def on_mount(self) -> None:
        self.set_interval(Stages.TICK_SECONDS, self._show_progress)
        self._make_plan()

    def on_unmount(self) -> None:
        self.action_cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_result = action != "open_result" or bool(self._plan and self._plan.explorer.status.added)
        return has_result and self._step in _KEYS_AT.get(action, (self._step,))

    def action_begin(self) -> None:
        if plan := self._plan:
            self._show("running", [])
            start_job(
                self, "explore", lambda progress: self._explore(plan, progress), self._ended, refused=self._refused
            )

    def action_cancel(self) -> None:
        """The job goes on, to tell what was gathered."""
        if self._plan:
            self._plan.progress.cancel()

    def action_close(self) -> None:
        self.app.pop_screen()

    def action_give_header(self) -> None:
        self.app.push_screen(TextPrompt("A header to send", placeholder="Cookie: session=…"), self._add_header)

    def action_open_result(self) -> None:
        app = self.app
        app.pop_screen()
        app.post_message(PickerScreen.Picked(self._output))

    def _add_header(self, line: str | None) -> None:
        try:
            added = (read_header(line),) if line else ()
        except InputError:
            self.notify("A header is a name, a colon and a value.", severity="error")
            return
        if added:
            self._settings = replace(self._settings, headers=(*self._settings.headers, *added))
            self._make_plan()

    def _make_plan(self) -> None:
        self._show("planning", [prose(muted("Working out what to ask…"))])
        start_job(self, "explore", self._planned_reads, self._planned, refused=self._refused)

    def _planned_reads(self, _: Progress) -> _Plan:
        progress = Progress()
        explorer = Explorer(self._capture, self._options, self._settings, progress)
        reads = [
            bullet(strong(label), muted(f"  {what}"), mark=keycap(f"{count:>3}"))
            for label, count, what in reports.planned_reads(explorer)
        ]
        about = [*map(prose, reports.plan_sentences(explorer)), prose(f"The answers go into {self._output.name}.")]
        nothing = [prose(good("No read is left open."))]
        return _Plan(explorer, [*about, *section("It starts with these calls", reads or nothing)], progress)

    def _planned(self, plan: _Plan) -> None:
        self._plan = plan
        self._show("planned", plan.rows)

    def _explore(self, plan: _Plan, progress: Progress) -> list[Row]:
        explorer = plan.explorer
        status = explorer.run(self._output)
        explorer.learn(self._output, progress)
        rows = [bullet(status.ending, mark=warn("!") if status.failed else good("✓"))]
        rows.append(
            bullet(f"{self._output.name} holds the capture and {counted(status.added, 'new record')}.", mark=muted("•"))
        )
        if status.added and not self._options.no_forecast:
            status.doing = "Forecasting"
            rows.append(
                bullet(strong(reports.forecast_sentence(explorer.first, explorer.latest, progress)), mark=muted("•"))
            )
        settled = [bullet(one, mark=good("✓")) for one in reports.settled_sentences(explorer.first, explorer.latest)]
        return [*rows, *self._rounds(explorer), *section("Settled", settled)]

    def _ended(self, rows: list[Row]) -> None:
        self._show("ended", rows)

    def _refused(self, reason: str) -> None:
        self._show("refused", [prose(reason, lead=[bad("✗ ")])])

    def _show_progress(self) -> None:
        if self._step == "running" and self._plan:
            explorer = self._plan.explorer
            sent, most = explorer.status.sent, explorer.settings.max_calls
            spent = prose(*meter(sent / most), muted(f"  {sent:,} of at most {most:,} calls"))
            self._sheet.show(
                [spent, prose(strong(explorer.status.doing), lead=[keycap("› ")]), *self._rounds(explorer)]
            )

    def _rounds(self, explorer: Explorer) -> Iterator[Row]:
        yield from (bullet(note, mark=warn("!")) for note in list(explorer.status.notes))
        asked = [one for one in list(explorer.status.rounds) if one.asked]
        rows = [
            prose(f"round {number}  ", *meter(one.agreed / one.asked), muted(f"  {one.agreed} of {one.asked}"))
            for number, one in enumerate(asked, 1)
        ]
        yield from section("Answers that it had predicted", rows)

    def _show(self, step: _Step, rows: list[Row]) -> None:
        self._step = step
        entitle(self.query_one("#card"), [strong("Ask the application")])
        self._sheet.show(rows)
        self.refresh_bindings()
        self.query_one("#footer").refresh()

    def action_scroll(self, step: int) -> None:
        self._sheet.action_page(step)
