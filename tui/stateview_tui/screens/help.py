"""The help: what the screen behind it is for, and every key."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from stateview_tui.display import keycap
from stateview_tui.keys import KEYS, PANE_KEYS, Scope
from stateview_tui.screens.dialogs import Dialog
from stateview_tui.widgets.rows import Row, prose, section
from stateview_tui.widgets.sheet import Sheet


class HelpScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "close")]
    KEYS_LINE = "↓ more · Esc close"

    def __init__(self, introduction: list[Row]) -> None:
        super().__init__("Help")
        self._introduction = introduction

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box -tall"):
            yield Sheet()

    def on_mount(self) -> None:
        self.query_one(Sheet).show([*self._introduction, *(row for scope in Scope for row in _keys_of(scope))])


def _keys_of(scope: Scope) -> list[Row]:
    keys = [(f"{PANE_KEYS[0]}–{PANE_KEYS[-1]}", "Pick a pane")] if scope is Scope.GO else []
    keys += [(key.label, key.help) for key in KEYS if key.scope is scope]
    return section(scope.value, [prose(words, lead=[keycap(label.ljust(8))]) for label, words in keys])
