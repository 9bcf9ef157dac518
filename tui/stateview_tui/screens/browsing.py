"""What a screen with a list and its detail does: searching, sorting, maximising and reading."""

from __future__ import annotations

from typing import Final

from stateview_tui.display import Link
from stateview_tui.panes.browser import Browser
from stateview_tui.panes.entities import EntitiesPane
from stateview_tui.screens import sharing
from stateview_tui.screens.framed import Framed
from stateview_tui.screens.searching import SearchBox
from stateview_tui.widgets.rows import Topic
from stateview_tui.widgets.sheet import Sheet

_MAXIMISED: Final = ("-only-list", "-only-detail", "-only-console")


class BrowsingScreen(Framed):
    def __init__(self, browser: Browser, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.browser = browser
        self._search = SearchBox(browser)

    @property
    def sheet(self) -> Sheet:
        """The one that the keys act on."""
        return self.focused if isinstance(self.focused, Sheet) else self._main_sheet

    @property
    def topic(self) -> Topic:
        return self.browser.topic

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("sort", "collection"):
            return isinstance(self.browser.pane, EntitiesPane)
        return action != "back" or bool(self.browser.trail)

    def on_descendant_focus(self) -> None:
        if self.focused is not self._search:
            self.browser.set_class(self.focused is self.browser.detail, "-reading")

    def on_sheet_moved(self) -> None:
        self.query_one("#footer").refresh()

    def on_browser_shown(self) -> None:
        self._refresh_bars()

    def action_search(self) -> None:
        self._search.open_on(self.sheet)

    def action_back(self) -> None:
        self._restore()
        self.browser.go_back()

    def action_switch(self) -> None:
        self._restore()
        self.set_focus(self.browser.detail if self.focused is self.browser.table else self.browser.table)

    def action_leave(self) -> None:
        """One step out at a time."""
        if not (self._search.clear_from(self.sheet) or self._restore()):
            self.set_focus(self._main_sheet)

    def action_maximise(self) -> None:
        if not self._restore():
            # Not `has_focus`, which is set by a message and so lags behind a key that was typed ahead.
            places = (self.focused is self._main_sheet, self.focused is self.browser.detail, True)
            self.add_class(_MAXIMISED[places.index(True)])

    def action_collection(self, step: int) -> None:
        if isinstance(pane := self.browser.pane, EntitiesPane) and (link := pane.neighbour(step)):
            self._go_to(link, leave_trail=False)

    def action_sort(self) -> None:
        self.browser.sort()

    def action_step(self, step: int) -> None:
        sheet = self._stepped_sheet
        if not sheet.step(step):
            self.notify(f"Nothing here matches “{sheet.marked}”." if sheet.marked else "There is no difference here.")
        elif self.focused is not sheet:
            self._restore()
            self.set_focus(sheet)

    def action_toggle_wrap(self) -> None:
        self.browser.detail.wrap = not self.browser.detail.wrap
        self.browser.detail.keep_cursor_in_view()

    def action_pager(self) -> None:
        sharing.page_body(self, self.topic)

    @property
    def _main_sheet(self) -> Sheet:
        return self.browser.table

    @property
    def _stepped_sheet(self) -> Sheet:
        return self.browser.detail

    def _follow(self, link: Link) -> None:
        """Turning from one type's entities to another's is no step to return from."""
        self._go_to(link, leave_trail=link.kind != "entities" or not isinstance(self.browser.pane, EntitiesPane))

    def _go_to(self, link: Link, *, leave_trail: bool) -> None:
        self._restore()
        self.browser.go_to(link, leave_trail=leave_trail)

    def _open_pane(self, number: int) -> None:
        self._restore()
        self.browser.open(self.browser.panes[number])
        self.set_focus(self.browser.table)

    def _restore(self) -> bool:
        """End any maximising. False if there was none."""
        maximised = any(map(self.has_class, _MAXIMISED))
        self.remove_class(*_MAXIMISED)
        return maximised

    def _refresh_bars(self) -> None:
        for bar in ("#header", "#tabs", "#footer"):
            self.query_one(bar).refresh()
