"""The help: the terms on the screen behind it, what that screen is for, and every key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from stateview.review.glossary import TERMS, Term, terms_in
from stateview_tui.display import Span, keycap, muted
from stateview_tui.keys import KEYS, PANE_KEYS, Scope
from stateview_tui.screens.dialogs import Dialog
from stateview_tui.widgets.rows import Row, prose, section
from stateview_tui.widgets.sheet import Sheet


class HelpScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "close")]
    KEYS_LINE = "↓ more · Esc close"

    def __init__(self, introduction: list[Row], in_view: str) -> None:
        """`in_view` is the text on the screen, with the selected row first."""
        super().__init__("Help")
        self._introduction, self._in_view = introduction, in_view

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box -tall"):
            yield Sheet()

    def on_mount(self) -> None:
        shown = terms_in(self._in_view)
        others = sorted(term for term in TERMS if term not in shown)
        keys = [row for scope in Scope for row in _keys_of(scope)]
        on_screen = section("Words on this screen", _term_rows(shown), muted("Space folds them · the keys follow"))
        self.query_one(Sheet).show(
            [*on_screen, *self._introduction, *keys, *section("Other words", _term_rows(others))]
        )


def _term_rows(terms: Sequence[Term]) -> list[Row]:
    width = max((len(term.name) for term in terms), default=0) + 2
    return [prose(term.meaning, lead=[Span(term.name.ljust(width), "name")]) for term in terms]


def _keys_of(scope: Scope) -> list[Row]:
    keys = [(f"0–{PANE_KEYS[-1]}", "Pick a pane")] if scope is Scope.GO else []
    keys += [(key.label, key.help) for key in KEYS if key.scope is scope]
    return section(scope.value, [prose(words, lead=[keycap(label.ljust(8))]) for label, words in keys])
