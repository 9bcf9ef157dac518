"""The list and the detail in which every pane is shown, and the trail of the citations that were followed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from stateview_tui.display import Link, Parts, accent, joined, strong
from stateview_tui.jobs import start_job
from stateview_tui.panes.entities import EntitiesPane
from stateview_tui.panes.listed import Listed
from stateview_tui.panes.pane import Pane
from stateview_tui.session import Browsable
from stateview_tui.widgets.bar import Bar, entitle
from stateview_tui.widgets.outline import Path
from stateview_tui.widgets.rows import Topic
from stateview_tui.widgets.sheet import Position, Sheet
from stateview_tui.widgets.table import Table


class Place(NamedTuple):
    pane: Pane[Any]
    link: Link | None
    in_list: Position
    in_detail: Position
    focused: Widget | None
    query: str


class Browser(Widget):
    class Shown(Message):
        """The detail was drawn anew."""

    def __init__(self, session: Browsable, panes: Sequence[Pane[Any]]) -> None:
        super().__init__()
        self.session = session
        self.panes = panes
        self.pane = panes[0]
        self.table = Table(id="list")
        self.detail = Sheet(id="detail", classes="box")
        self.trail: list[Place] = []
        self._box = Vertical(Bar(self._chooser, id="chooser"), self.table, id="list-box", classes="box")
        self._listings: dict[Pane[Any], Listed[Any]] = {}
        self._left_at: dict[Pane[Any], Place] = {}
        self._listed = self._listing()
        self._selected: tuple[Path, Link | None] = (), None

    def compose(self) -> ComposeResult:
        yield self._box
        yield self.detail

    def on_mount(self) -> None:
        self._show(self._listed, None)

    @property
    def query_text(self) -> str:
        """What the list is narrowed by."""
        return self._listed.query

    @property
    def topic(self) -> Topic:
        return self.table.topic | self.detail.topic if self.screen.focused is self.detail else self.table.topic

    def place(self) -> Place:
        positions = self.table.position, self.detail.position
        return Place(self.pane, self._selected[1], *positions, self.screen.focused, self.query_text)

    def take_over(self, place: Place) -> None:
        """Stand where another browser of the same capture stood."""
        self.pane = next(pane for pane in self.panes if type(pane) is type(place.pane))
        if isinstance(self.pane, EntitiesPane) and isinstance(place.pane, EntitiesPane):
            self.pane.take_over(place.pane)
        self._list_anew(place)
        (self.detail if place.focused and place.focused.id == self.detail.id else self.table).focus()

    def open(self, pane: Pane[Any]) -> None:
        self._left_at[self.pane] = self.place()
        self.pane = pane
        self._show(self._listing(), self._left_at.get(pane))

    def reload(self) -> None:
        """List everything anew, because the model or the state changed. The cursor stays on its item."""
        self._list_anew(self.place())

    def redraw(self) -> None:
        """Draw the same items anew."""
        self._show(self._listed, self.place())

    def go_to(self, link: Link, *, leave_trail: bool = True) -> bool:
        """False if no pane lists what it names."""
        pane, origin = next(pane for pane in self.panes if link.kind in pane.kinds), self.place()
        self._turn(pane, link)
        path = self._listing(pane).path_of(link)
        if path is None and link.kind != "entities":
            self._turn(origin.pane, origin.link)
            return False
        self.trail += [origin] * leave_trail
        self._left_at[self.pane], self.pane = origin, pane
        self._show(self._listing(), None, path)
        self.table.focus()
        return True

    def go_back(self) -> None:
        place = self.trail.pop()
        self._left_at[self.pane], self.pane = self.place(), place.pane
        self._turn(place.pane, place.link)
        self._show(self._listing(), place)
        (place.focused or self.table).focus()

    def narrow(self, query: str, place: Place | None = None) -> None:
        whole = self._listing()
        if query.strip():
            start_job(self, "search", partial(whole.matching, query), partial(self._show, place=place))
        else:
            self._show(whole, self.place())

    def sort(self) -> None:
        if isinstance(self.pane, EntitiesPane) and self.table.column is not None:
            query = self.query_text
            self.pane.sort_by(self.table.column)
            del self._listings[self.pane]
            self._show(self._listing(), None)
            self.narrow(query)

    def on_table_title_clicked(self) -> None:
        self.sort()

    def on_table_opened(self) -> None:
        self.detail.focus()

    def on_sheet_moved(self, moved: Sheet.Moved) -> None:
        if moved.sheet is self.table and self.table.path != self._selected[0]:
            self._show_detail(None)

    def _list_anew(self, place: Place) -> None:
        self._listings.clear()
        self._show(self._listing(), place)
        if place.query:
            self.narrow(place.query, place)

    def _turn(self, pane: Pane[Any], link: Link | None) -> None:
        if link and pane.turn_to(link):
            self._listings.pop(pane, None)

    def _listing(self, pane: Pane[Any] | None = None) -> Listed[Any]:
        pane = pane or self.pane
        if pane not in self._listings:
            self._listings[pane] = Listed(pane, pane.listing())
        return self._listings[pane]

    def _show(self, listed: Listed[Any], place: Place | None, path: Path | None = None) -> None:
        """`path` selects a row. Otherwise the place's item is selected, or failing that the row where it was."""
        if not listed.query:
            self.workers.cancel_group(self, "search")
        self._listed, pane = listed, self.pane
        entities = pane if isinstance(pane, EntitiesPane) else None
        self._box.set_class(pane.broad, "-broad")
        self._box.children[0].display = entities is not None
        self._box.children[0].refresh()
        self.table.set_columns(pane.columns, sortable=entities is not None, order=entities.order if entities else None)
        self.table.show(listed.rows(), place.in_list if place else None)
        if place and place.link and listed.link_at(self.table.path) != place.link:
            path = listed.path_of(place.link)
        if path:
            self.table.move_to(self.table.outline.reveal(path), ahead=self.table.page_height // 2)
        self._show_detail(place)

    def _show_detail(self, place: Place | None) -> None:
        listed, path = self._listed, self.table.path
        self._selected = path, listed.link_at(path)
        self.session.extras.wanted.clear()
        title, rows = listed.detail_at(path)
        self.detail.marked = ""
        self.detail.show(rows, place.in_detail if place and place.link == self._selected[1] else None)
        entitle(self.detail, title)
        narrowed = accent(f"{len(listed):,} with “{listed.query}”" if listed.query else "")
        entitle(self._box, joined([strong(self.pane.title), narrowed]), ["Esc shows all"] if listed.query else ())
        self.post_message(self.Shown())

    def _chooser(self, width: int) -> Parts:
        return self.pane.chooser(width) if isinstance(self.pane, EntitiesPane) else ()
