"""A sheet whose rows share columns, under a line of titles that stays in place."""

from __future__ import annotations

from dataclasses import dataclass

from textual import events
from textual.geometry import clamp
from textual.message import Message

from stateview_tui.widgets.drawing import column_at, shows_whole
from stateview_tui.widgets.rows import Columns, titles
from stateview_tui.widgets.sheet import Sheet
from stateview_tui.widgets.viewport import MARGIN


class Table(Sheet):
    @dataclass
    class Opened(Message):
        """Enter was pressed on a row."""

    @dataclass
    class TitleClicked(Message):
        pass

    columns: Columns | None = None
    column: int | None = None
    """The chosen column, in a table that can be sorted."""
    _sorted: tuple[int, bool] | None = None

    def set_columns(self, columns: Columns, *, sortable: bool = False, order: tuple[int, bool] | None = None) -> None:
        if columns is not self.columns:
            self.column = 0 if sortable else None
        self.columns, self._sorted = columns, order
        self._write_titles()

    @property
    def cursor_tone(self) -> str:
        return "cursor" if self.has_focus else "resting"

    @property
    def chosen_link(self) -> None:
        """Enter opens the row, so none of its links is singled out."""

    def action_across(self, step: int) -> None:
        if self.column is None:
            super().action_across(step)
        else:
            self._choose_column(self.column + step)

    def action_follow(self) -> None:
        if self.row and self.row.children:
            self.action_fold()
        else:
            self.post_message(self.Opened())

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y == 0 and self.columns and self.column is not None:
            self._choose_column(column_at(self.columns, offset.x - MARGIN, self.pen.width))
            self.post_message(self.TitleClicked())

    def _choose_column(self, column: int) -> None:
        if not (columns := self.columns):
            return
        self.column = column = clamp(column, 0, len(columns.members) - 1)
        columns.first = max(1, min(columns.first, column))
        while columns.first < column and not shows_whole(columns, column, self.pen.width):
            columns.first += 1
        self._write_titles()

    def _write_titles(self) -> None:
        self.header = titles(self.columns, self.column, self._sorted) if self.columns else None
        self.redraw()
