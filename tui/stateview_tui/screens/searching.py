"""The search line. It narrows a list, and finds text in a detail or an answer."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import BindingType
from textual.widgets import Input

from stateview_tui.keys import Scope, bindings
from stateview_tui.panes.browser import Browser
from stateview_tui.widgets.sheet import Sheet


class SearchBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.SEARCH)

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self._sheet: Sheet = browser.table

    def open_on(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.placeholder = "Words that a row must hold" if sheet is self._browser.table else "Text to find; n goes on"
        with self.prevent(Input.Changed):
            self.value = self._query_of(sheet)
        self._show(True)
        self.screen.set_focus(self)

    def clear_from(self, sheet: Sheet) -> bool:
        """False if the sheet was not being searched."""
        if not self._query_of(sheet):
            return False
        self._apply(sheet, "")
        return True

    def on_input_changed(self) -> None:
        self._apply(self._sheet, self.value)

    def on_input_submitted(self) -> None:
        self.screen.set_focus(self._sheet)
        if self._sheet.marked and not self._sheet.step(1):
            self.notify(f"Nothing here matches “{self.value}”.")

    def on_blur(self) -> None:
        self._show(False)

    def action_abandon(self) -> None:
        self._apply(self._sheet, "")
        self.screen.set_focus(self._sheet)

    def _show(self, shown: bool) -> None:
        self.screen.query_one("#search").display = shown
        self.screen.query_one("#footer").display = not shown

    def _query_of(self, sheet: Sheet) -> str:
        return self._browser.query_text if sheet is self._browser.table else sheet.marked

    def _apply(self, sheet: Sheet, query: str) -> None:
        if sheet is self._browser.table:
            self._browser.narrow(query)
        else:
            sheet.marked = query
            sheet.refresh()
