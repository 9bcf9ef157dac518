"""The line in which a call is typed, with its completions and history."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.message import Message
from textual.widgets import Input

from stateview.values.text import inert
from stateview.workspace.console.completions import Completion, complete
from stateview_tui.console.pages import COMMANDS
from stateview_tui.display import Link, Part, Parts, Span, muted
from stateview_tui.jobs import start_job
from stateview_tui.keys import Scope, bindings
from stateview_tui.session import Session
from stateview_tui.widgets.bar import Bar, window


class Prompt(Input):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.PROMPT)

    class Passed(Message):
        """The cursor went on, into the answer."""

    def __init__(self, session: Session) -> None:
        super().__init__(placeholder="Press : and type a call, such as GET /…", select_on_focus=False, id="prompt")
        self._session = session
        self.offers = Bar(self._wording, id="completions")
        self._completions: Sequence[Completion] = ()
        self._completed: str | None = None
        """The text that they complete."""
        self._chosen: int | None = None
        self._recalled = 0
        """How far back in the history the text is from."""
        self._draft = ""
        self._put_text: str | None = None

    def put(self, text: str) -> None:
        self.value = self._put_text = inert(text)
        self.cursor_position = len(self.value)
        # The text's new width is known only once it has been laid out.
        self.call_after_refresh(lambda: self.scroll_to(x=self.max_scroll_x, animate=False))

    def on_focus(self) -> None:
        self.placeholder = "Type a call; Tab completes it"
        self._look_ahead()

    def on_input_changed(self) -> None:
        if self.value != self._put_text:
            self._recalled, self._chosen, self._put_text = 0, None, None
        if self._chosen is None:
            self._look_ahead()

    def start_over(self, text: str = "") -> None:
        self._recalled, self._chosen = 0, None
        self.put(text)

    def action_complete(self, step: int) -> None:
        """Tab goes round the completions. A sole one is final, so that the next Tab completes what follows it."""
        if self._chosen is None and self._completed != self.value:
            self._offer(self.value, self._find(self.value))
        if not self._completions:
            self.post_message(self.Passed())
            return
        chosen = (min(step, 0) if self._chosen is None else self._chosen + step) % len(self._completions)
        self._chosen = chosen if len(self._completions) > 1 else None
        self.put(self._completions[chosen].text)
        self.offers.refresh()

    def action_recall(self, step: int) -> None:
        entries = self._session.history.entries
        if step > 0 and not self._recalled:
            self.post_message(self.Passed())
            return
        if not self._recalled:
            self._draft = self.value
        self._chosen, self._recalled = None, min(self._recalled - step, len(entries))
        if step < 0 and self._recalled == 1 < len(entries) and entries[-1] == self.value:
            self._recalled = 2
        self.put(entries[-self._recalled] if self._recalled else self._draft)

    def _look_ahead(self) -> None:
        text = self.value
        start_job(self, "complete", lambda _: self._find(text), partial(self._offer, text))

    def _find(self, text: str) -> list[Completion]:
        workspace = self._session.workspace
        commands = [Completion(name, name, words) for name, words in COMMANDS.items() if text and name.startswith(text)]
        return [*(one for one in commands if one.text != text), *complete(text, workspace.model, workspace.state)]

    def _offer(self, text: str, completions: Sequence[Completion]) -> None:
        if self._chosen is None and text == self.value:
            self._completed, self._completions = text, completions
            self.offers.refresh()

    def _wording(self, width: int) -> Parts:
        def offer(number: int, completion: Completion) -> list[Part]:
            label = Span(completion.label, "tab" if number == self._chosen else "name", Link("call", completion.text))
            explained = completion.hint and number == (self._chosen or 0)
            return [label, muted(f" ({completion.hint}) " if explained else " ")]

        offers = [offer(number, completion) for number, completion in enumerate(self._completions)]
        return window(offers, self._chosen or 0, width) if offers else ()
