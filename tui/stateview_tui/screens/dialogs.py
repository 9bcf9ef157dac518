"""Small questions, asked over the screen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from stateview.values.text import inert
from stateview_tui.display import Link, Parts, Span, keycap, strong
from stateview_tui.keys import Scope, bindings
from stateview_tui.widgets.bar import entitle, field
from stateview_tui.widgets.rows import Cell, Row, prose
from stateview_tui.widgets.sheet import Caption, Sheet
from stateview_tui.widgets.table import Table

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Gives None when it is closed unanswered."""

    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.DIALOG)
    KEYS_LINE = ""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def on_mount(self) -> None:
        entitle(self.query_one("#card"), [strong(self._heading)], [self.KEYS_LINE])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    def action_close(self) -> None:
        self.answer(None)

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:
            self.dismiss(answer)


class Choice(NamedTuple, Generic[Answer]):
    parts: Parts
    value: Answer
    key: str = ""
    """Chooses it at once."""
    lines: int = 3


class Menu(Dialog[Answer]):
    KEYS_LINE = "⏎ choose · Esc cancel"

    def __init__(self, title: str, choices: Sequence[Choice[Answer]], question: str = "") -> None:
        super().__init__(title)
        self._choices, self._question = choices, question

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box"):
            if self._question:
                yield Caption([prose(self._question), prose("")])
            yield Table()

    def on_mount(self) -> None:
        self.query_one(Table).show([_choice_row(number, choice) for number, choice in enumerate(self._choices)])

    def on_table_opened(self) -> None:
        self.answer(self._choices[self.query_one(Table).cursor].value)

    def on_sheet_followed(self, followed: Sheet.Followed) -> None:
        self.answer(self._choices[followed.link.target].value)

    def on_key(self, event: events.Key) -> None:
        for choice in self._choices:
            if choice.key == event.key:
                event.stop()
                self.answer(choice.value)


def _choice_row(number: int, choice: Choice[Answer]) -> Row:
    spans = [Span(part) if isinstance(part, str) else part for part in choice.parts]
    clickable = [span._replace(link=Link("choice", number)) for span in spans]
    return Row([Cell(clickable, [keycap(f"{choice.key}  ")] if choice.key else ())], lines=choice.lines)


class TextPrompt(Dialog[str]):
    KEYS_LINE = "⏎ done · Esc cancel"

    def __init__(self, title: str, text: str = "", placeholder: str = "") -> None:
        super().__init__(title)
        self._input = Input(inert(text), placeholder, select_on_focus=False)

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box"):
            yield field("›", self._input)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        self.answer(submitted.value)
