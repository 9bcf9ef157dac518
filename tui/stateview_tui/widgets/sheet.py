"""Rows under a cursor that folds them, follows their citations and searches them. JSON and diffs are drawn in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Final, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.geometry import clamp
from textual.message import Message

from stateview_tui.display import Link, link_under
from stateview_tui.keys import Scope, bindings
from stateview_tui.widgets.drawing import shows_whole
from stateview_tui.widgets.outline import Outline, Path
from stateview_tui.widgets.rows import Columns, Row, Topic
from stateview_tui.widgets.viewport import Viewport

_OPENED_AT_ONCE: Final = 100


class Position(NamedTuple):
    """Where a reader was, to return to."""

    path: Path
    from_top: int
    choices: dict[Path, bool]


class Sheet(Viewport, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.MOVE)

    @dataclass
    class Moved(Message):
        sheet: Sheet

    @dataclass
    class Followed(Message):
        link: Link

    _link_number = 0

    def show(self, rows: Sequence[Row], position: Position | None = None) -> None:
        self.outline = Outline(rows)
        self.top = self.cursor = self._link_number = 0
        self.outline.unfold(0, _OPENED_AT_ONCE)
        self.redraw()
        if position:
            self.return_to(position)

    @property
    def path(self) -> Path:
        return self.outline.path_at(self.cursor) if self.outline else ()

    @property
    def row(self) -> Row | None:
        return self.outline.row(self.path) if self.outline else None

    @property
    def topic(self) -> Topic:
        topic, path = Topic(), self.path
        for depth in range(len(path)):
            topic.update(self.outline.row(path[: depth + 1]).topic)
        return topic

    @property
    def chosen_link(self) -> Link | None:
        links = self.row.links if self.row else []
        return links[min(self._link_number, len(links) - 1)] if links else None

    @property
    def position(self) -> Position:
        return Position(self.path, self.cursor - self.top, self.outline.choices)

    def return_to(self, position: Position) -> None:
        for path, opened in position.choices.items():
            if self.outline.holds(path) and self.outline.row(path).children:
                self.outline.choose(path, opened)
        path = position.path
        while not self.outline.holds(path):
            path = path[:-1]
        if path:
            index = self.outline.reveal(path)
            self.top = max(0, index - position.from_top)
            self.move_to(index)

    def move_to(self, index: int, ahead: int = 0) -> None:
        index = clamp(index, 0, max(0, len(self.outline) - 1))
        if index >= self.cursor:
            self.outline.unfold(index + 1, 2 * self.page_height)
        self.cursor, self._link_number = index, 0
        self.keep_cursor_in_view(ahead)
        self.post_message(self.Moved(self))

    @property
    def can_step(self) -> bool:
        return bool(self.marked) or self.outline.holds_stops

    def step(self, step: int) -> bool:
        """Go to the next match of the search, or without one to the next difference. False if there is none."""
        if self.marked:
            words = self.marked.casefold()
            return self._find(step, lambda row: words in row.text.casefold(), lambda _: True)
        return self._find(step, lambda row: row.stop, lambda row: row.holds_stops)

    def _find(self, step: int, wanted: Callable[[Row], bool], enter: Callable[[Row], bool]) -> bool:
        path = self.outline.find(self.path, step, wanted, enter)
        if path:
            self.move_to(self.outline.reveal(path), ahead=self.page_height // 3)
        return path is not None

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        rows = max(1, len({self.index_at(y) for y in range(self.size.height)} - {None}) - 1)
        self.scroll_rows(self.top + step * rows)
        self.move_to(self.cursor + step * rows)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.outline) - 1)

    def action_across(self, step: int) -> None:
        if not (row := self.row):
            return
        if 0 <= self._link_number + step < len(row.links):
            self._link_number += step
            self.refresh()
        elif row.columns and self._shift(row.columns, step):
            self.redraw()
        elif row.children and self.outline.is_open(self.path) == (step < 0):
            self.action_fold()
        elif step < 0 and len(self.path) > 1:
            self.move_to(self.outline.reveal(self.path[:-1]))

    def _shift(self, columns: Columns, step: int) -> bool:
        """Scroll a table that is too wide by one column. False at its edge."""
        last = len(columns.members) - 1
        more = (
            columns.first > 1 if step < 0 else columns.first < last and not shows_whole(columns, last, self.pen.width)
        )
        columns.first += step * more
        return more

    def action_fold(self) -> None:
        if self.row and self.row.children:
            self.outline.choose(self.path, not self.outline.is_open(self.path))
            self.move_to(self.cursor, ahead=min(len(self.row.children), self.page_height // 2))

    def action_follow(self) -> None:
        if link := self.chosen_link:
            self.post_message(self.Followed(link))
        else:
            self.action_fold()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = self.index_at(offset.y) if offset and offset.x < self.size.width - 1 else None
        if index is None:
            return
        again = index == self.cursor and event.chain > 1
        self.move_to(index)
        if link := link_under(event.style):
            self.post_message(self.Followed(link))
        elif again or not self.outline.is_open(self.path):
            self.action_fold()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()


class Caption(Sheet, can_focus=False):
    """Rows that are only read."""

    def __init__(self, rows: Sequence[Row], *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.outline = Outline(rows)

    def say(self, rows: Sequence[Row]) -> None:
        self.show(rows)
        self.refresh(layout=True)
