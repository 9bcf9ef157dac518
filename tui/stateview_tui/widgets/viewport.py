"""A window onto an outline. It scrolls by rows, which may differ in height, and draws only those in view."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size, clamp
from textual.strip import Strip
from textual.widget import Widget

from stateview_tui.display import Link
from stateview_tui.themes import palette_of
from stateview_tui.widgets.drawing import Pen
from stateview_tui.widgets.outline import Outline, Path
from stateview_tui.widgets.rows import Row

MARGIN: Final = 1
"""The cursor's mark is drawn in the left one, the scroll bar in the right one."""
_WHEEL_ROWS: Final = 3
_KEPT_DRAWINGS: Final = 500
_DIALOG_FRAME: Final = 6


class Viewport(Widget):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.outline = Outline([])
        self.header: Row | None = None
        self.top = 0
        self.cursor = 0
        self.wrap = False
        self.marked = ""
        self._pen: Pen | None = None
        self._drawn: dict[tuple[Path, bool], list[Strip]] = {}
        self._frame: list[tuple[int | None, Strip]] = []
        self._dragging = False

    @property
    def cursor_tone(self) -> str | None:
        """None hides the cursor."""
        return "cursor" if self.has_focus else None

    @property
    def chosen_link(self) -> Link | None:
        return None

    @property
    def page_height(self) -> int:
        return max(1, self.size.height - (self.header is not None))

    @property
    def pen(self) -> Pen:
        width = max(self.size.width - 2 * MARGIN, 8)
        pen = Pen(self.app.console, palette_of(self.app), width, self.page_height, self.wrap, self.marked)
        if pen != self._pen or len(self._drawn) > _KEPT_DRAWINGS:
            self._pen, self._drawn = pen, {}
        return pen

    def redraw(self) -> None:
        """Call it when the rows have changed."""
        self._drawn = {}
        self.refresh()

    def index_at(self, y: int) -> int | None:
        return self._frame[y][0] if 0 <= y < len(self._frame) else None

    def scroll_rows(self, top: int) -> None:
        self.top = clamp(top, 0, len(self.outline))
        self.outline.unfold(max(self.cursor, self.top) + 1, 2 * self.page_height)
        self.top = min(self.top, self._top_ending_at(len(self.outline) - 1))
        self.refresh()

    def keep_cursor_in_view(self, ahead: int = 0) -> None:
        """`ahead` asks for that many rows after the cursor too."""
        if self.size.height and self.outline:
            last = len(self.outline) - 1
            self.top = min(self.cursor, max(self.top, self._top_ending_at(min(last, self.cursor + ahead))))
            self.top = min(self.top, self._top_ending_at(last)) if last - self.top < self.page_height else self.top
        self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """For a dialog, which is as tall as its rows while the screen has room."""
        most = viewport.height - _DIALOG_FRAME
        pen = replace(self.pen, width=width - 2 * MARGIN, height=most)
        rows = (self.outline.row(self.outline.path_at(index)) for index in range(min(most, len(self.outline))))
        return min(most, sum(len(pen.draw(row)) + row.gap for row in rows))

    def render_lines(self, crop: Region) -> list[Strip]:
        self._frame = self._lay_out()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._frame[y][1] if y < len(self._frame) else Strip.blank(self.size.width - MARGIN)
        return Strip.join([line, self._scroll_bar(y)]).apply_style(self.rich_style)

    def on_resize(self) -> None:
        self.keep_cursor_in_view()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.scroll_rows(self.top + _WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.scroll_rows(self.top - _WHEEL_ROWS)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.get_content_offset_capture(self).x == self.size.width - 1:
            self._dragging = True
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._dragging:
            share = event.get_content_offset_capture(self).y / max(1, self.size.height - 1)
            self.scroll_rows(round(share * len(self.outline)))

    def on_mouse_up(self) -> None:
        if self._dragging:
            self._dragging = False
            self.release_mouse()

    def _strips(self, pen: Pen, path: Path, chosen: Link | None = None) -> list[Strip]:
        row = self.outline.row(path)
        folded = bool(row.children) and not self.outline.is_open(path)
        if chosen:
            return pen.draw(row, folded=folded, chosen=chosen)
        if (path, folded) not in self._drawn:
            self._drawn[path, folded] = pen.draw(row, folded=folded)
        return self._drawn[path, folded]

    def _top_ending_at(self, last: int) -> int:
        """The earliest top from which that row is wholly in view."""
        pen, room = self.pen, self.page_height
        for index in range(last, -1, -1):
            path = self.outline.path_at(index)
            row = self.outline.row(path)
            room -= len(self._strips(pen, path)) if self.wrap or row.lines > 1 else 1
            if room < 0:
                return min(last, index + 1)
            room -= row.gap
        return 0

    def _lay_out(self) -> list[tuple[int | None, Strip]]:
        pen, margin = self.pen, Strip.blank(MARGIN)
        frame: list[tuple[int | None, Strip]] = []
        if self.header:
            frame.append((None, Strip.join([margin, pen.draw(self.header)[0]])))
        for index in range(self.top, len(self.outline)):
            if len(frame) > self.size.height:
                break
            path = self.outline.path_at(index)
            if self.outline.row(path).gap and index > self.top:
                frame.append((None, Strip.blank(pen.width + MARGIN)))
            if index == self.cursor and self.cursor_tone:
                frame += [(index, line) for line in self._under_cursor(pen, path, self.cursor_tone)]
            else:
                frame += [(index, Strip.join([margin, line])) for line in self._strips(pen, path)]
        return frame

    def _under_cursor(self, pen: Pen, path: Path, tone: str) -> list[Strip]:
        mark = Strip([Segment("▌", pen.palette["heading" if self.has_focus else "faint"])], MARGIN)
        lines = self._strips(pen, path, self.chosen_link if self.has_focus else None)
        return [Strip.join([mark, line]).apply_style(pen.palette[tone]) for line in lines]

    def _scroll_bar(self, y: int) -> Strip:
        height, total = self.size.height, len(self.outline)
        more_below = len(self._frame) > height
        if not (self.top or more_below):
            return Strip.blank(MARGIN)
        length = clamp(height * height // max(total, height + 1), 1, height)
        start = min(height - length, height * self.top // total) if more_below else height - length
        glyph = "▐" if start <= y < start + length else " "
        return Strip([Segment(glyph, palette_of(self.app)["faint"])], MARGIN)
