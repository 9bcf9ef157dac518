"""The console: it answers reads as they are typed, runs writes on Enter, and shows what outside clients do."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, Final

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message
from textual.widget import Widget

from stateview.basis.errors import InputError
from stateview.basis.progress import Progress
from stateview.review.files import data_folder
from stateview.workspace.call_parsing import parse_call
from stateview.workspace.console.completions import complete
from stateview.workspace.stand_in import Activity
from stateview_tui.console.answers import Answered, View
from stateview_tui.console.pages import (
    COMMANDS,
    activity_parts,
    choice_rows,
    help_rows,
    log_rows,
    task_rows,
    unfinished_rows,
)
from stateview_tui.console.prompt import Prompt
from stateview_tui.display import accent, good, joined, muted, strong, warn
from stateview_tui.jobs import start_job
from stateview_tui.keys import Scope, bindings
from stateview_tui.session import Session
from stateview_tui.widgets.bar import entitle, field
from stateview_tui.widgets.rows import Row, prose
from stateview_tui.widgets.sheet import Sheet

_LOGGED_CALLS: Final = 500
_LOG_SECONDS: Final = 0.1


class Console(Widget):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.CONSOLE)

    class StateChanged(Message):
        pass

    def __init__(self, session: Session) -> None:
        super().__init__(classes="box -idle")
        self.session = session
        self.prompt = Prompt(session)
        self.answer = Sheet(id="answer")
        self._view = View()
        self._ran: Answered | list[Row] | None = None
        """The outcome of a write or a command, which stays until something new is typed."""
        self._log: deque[Activity] = deque(maxlen=_LOGGED_CALLS)
        self._logged: Activity | None = None
        self._is_following = False
        self._revision = session.workspace.revision

    def compose(self) -> ComposeResult:
        yield field("›", self.prompt)
        yield self.prompt.offers
        yield self.answer

    def on_mount(self) -> None:
        self.follow_server()

    def follow_server(self) -> None:
        if self.session.server and not self._is_following:
            self._is_following = True
            # Polled, so that a busy client costs ten redraws a second and never waits for the UI.
            self.session.workspace.listen(self._log.append)
            self.set_interval(_LOG_SECONDS, self.catch_up)
        self.evaluate()

    def evaluate(self) -> None:
        """Show what belongs to the text as it now stands."""
        text, view = self.prompt.value.strip(), replace(self._view, side_by_side=self.session.side_by_side)
        if text:
            self._ran = None
        self.set_class(bool(text or self._ran or self.session.server), "-answering")
        self.set_class(not (text or self._ran), "-logging")
        self.set_entered(self.has_class("-entered"))
        self._entitle()
        start_job(
            self, "evaluate", partial(self._rows_for, self.prompt.value, view), self.answer.show, refused=self._explain
        )

    def set_entered(self, entered: bool) -> None:
        self.set_class(entered, "-entered")
        self.set_class(not entered and not self.has_class("-answering"), "-idle")

    def forget(self) -> None:
        """The model is a new one."""
        self._ran, self._revision = None, self.session.workspace.revision
        self.evaluate()

    def catch_up(self) -> None:
        if self._log and self._log[-1] is not self._logged:
            self._logged = self._log[-1]
            self._entitle()
            if self._tell_change() or self.prompt.value.strip() in ("", "log"):
                self._ran = None
                if not self.answer.has_focus:
                    self.evaluate()

    def on_input_changed(self, changed: Prompt.Changed) -> None:
        changed.stop()
        self.evaluate()

    def on_input_submitted(self, submitted: Prompt.Submitted) -> None:
        submitted.stop()
        try:
            self._ran = self._run(submitted.value.strip())
        except InputError as error:
            self.workers.cancel_group(self, "evaluate")
            self.answer.show([prose(warn(str(error)))])
            return
        if self._ran:
            self.prompt.start_over()
            self._tell_change()

    def on_prompt_passed(self) -> None:
        self.answer.focus()
        if self.answer.cursor == 0:
            self.answer.move_to(1)

    def action_toggle_table(self) -> None:
        self._view = replace(self._view, table=not self._view.table, compare=False)
        self.evaluate()

    def action_toggle_compare(self) -> None:
        self._view = replace(self._view, compare=not self._view.compare)
        self.evaluate()

    def _run(self, text: str) -> Answered | list[Row] | None:
        """None for what was already answered as it was typed."""
        workspace = self.session.workspace
        if text == "undo":
            return [prose(good(workspace.undo()))]
        if text == "reset":
            workspace.reset()
            return [prose(good("The state is back to how it started."), muted(" undo takes that back."))]
        if text.partition(" ")[0] == "task":
            return [prose(good(f"Saved {self._save_task(text)}."), muted(" stateview bundle takes it along."))]
        if not text or text in COMMANDS:
            self.on_prompt_passed()
            return None
        call = parse_call(text, workspace.model)
        self.session.history.add(text)
        if not workspace.is_write(call):
            self.prompt.start_over(self.prompt.value)
            return None
        answer = workspace.call(call)
        # A refused write stays in the prompt, to be corrected.
        return None if answer.source == "none" else Answered(workspace.model, call, answer)

    def _save_task(self, text: str) -> Path:
        from stateview.workspace.tasks import save_task, tasks_folder

        name, _, prompt = text.removeprefix("task").strip().partition(" ")
        workspace, capture = self.session.workspace, self.session.live_capture or data_folder() / "demo.har"
        return save_task(tasks_folder(capture), name, prompt.strip(), workspace.model, workspace.state)

    def _rows_for(self, typed: str, view: View, _: Progress) -> Sequence[Row]:
        workspace, server, ran, text = self.session.workspace, self.session.server, self._ran, typed.strip()
        if ran:
            return ran.rows(view) if isinstance(ran, Answered) else ran
        if text == "log" or (server and not text):
            return log_rows(list(self._log), server.url if server else None)
        if text in ("", "help"):
            return help_rows(workspace.model)
        if text.partition(" ")[0] == "task":
            return task_rows(workspace.model, workspace.state)
        if text in COMMANDS:
            return [prose(accent(f"⏎ runs {text}: "), COMMANDS[text].lower())]
        call = parse_call(text, workspace.model)
        answer = workspace.preview(call)
        if answer.reason == "bad-document" and (choices := complete(typed, workspace.model, workspace.state)):
            return choice_rows(choices)
        if answer.tool is None and (completions := complete(text, workspace.model, workspace.state)):
            return unfinished_rows(completions)
        return Answered(workspace.model, call, answer, workspace.is_write(call)).rows(view)

    def _explain(self, problem: str) -> None:
        self.answer.show([prose(muted(problem))])

    def _tell_change(self) -> bool:
        before, self._revision = self._revision, self.session.workspace.revision
        if before != self._revision:
            self.post_message(self.StateChanged())
        return before != self._revision

    def _entitle(self) -> None:
        workspace, server = self.session.workspace, self.session.server
        changed = warn("state changed by writes" if workspace.state is not workspace.model.initial else "")
        comparing = accent("comparing" if self._view.compare else "")
        title = joined([strong("Console"), muted(f"serving {server.url}" if server else ""), changed, comparing])
        log_is_hidden = bool(self.prompt.value) or self.screen.has_class("-narrow")
        entitle(self, title, activity_parts(self._logged) if self._logged and log_is_hidden else ())
