"""A row, drawn as lines of a given width."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Final

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from stateview_tui.display import Link, Palette, Parts, Span, display, muted
from stateview_tui.widgets.fitting import line_starts, shortened_path, shortened_paths
from stateview_tui.widgets.rows import BULLET, Cell, Column, Columns, Lazy, Row

COLUMN_GAP: Final = 2
_NARROWEST: Final = 4


@dataclass(frozen=True, slots=True)
class Pen:
    console: Console
    palette: Palette
    width: int
    height: int
    """No row is drawn taller."""
    wrap: bool = False
    marked: str = ""
    """Text to highlight."""

    def draw(self, row: Row, *, folded: bool = False, chosen: Link | None = None) -> list[Strip]:
        cells = _folded(row) if folded and not row.unfolds_quietly else row.cells
        most = min(self.height, self.height if self.wrap else row.lines)
        if row.columns is None:
            return self._cell(cells[0], Column(width=self.width), most, chosen)
        placed = place(row.columns, self.width)
        drawn = [self._cell(cells[at], column, most, chosen) for at, column in placed]
        gap = Strip.blank(COLUMN_GAP)
        lines = []
        for y in range(max(map(len, drawn))):
            pieces = [
                piece
                for (at, column), strips in zip(placed, drawn, strict=True)
                for piece in (gap, strips[y] if y < len(strips) else self._blank(cells[at], column))
            ]
            lines.append(Strip.join(pieces[1:]).adjust_cell_length(self.width, Style()))
        return [self._with_overflow(lines[0], row.columns, placed[-1][0])] if row.heads_columns else lines

    def _with_overflow(self, line: Strip, columns: Columns, last_shown: int) -> Strip:
        before, after = columns.first - 1, len(columns.members) - 1 - last_shown
        words = (f" ‹{before}" if before else "") + (f" {after}›" if after else "")
        return Strip.join([line.crop(0, self.width - len(words)), Strip([Segment(words, self.palette["accent"])])])

    def _blank(self, cell: Cell, column: Column) -> Strip:
        return Strip.blank(column.width, self.palette[cell.shade])

    def _cell(self, cell: Cell, column: Column, most: int, chosen: Link | None) -> list[Strip]:
        lead = display(cell.lead, self.palette)
        # However deep the nesting, some room is kept for the value.
        lead.truncate(column.width * 2 // 3)
        room = column.width - lead.cell_len
        parts = _shortened(cell, room) if column.keeps_end and most == 1 else cell.parts
        text = display(parts, self.palette, limit=room * most, chosen=chosen)
        if self.marked:
            text.highlight_words([self.marked], self.palette["chosen"], case_sensitive=False)
        strips = []
        for number, line in enumerate(self._fit(text, room, most)):
            line.align("right" if column.right else "left", room)
            whole = Text.assemble(" " * lead.cell_len if number else lead, line)
            segments = [Segment(words, style or Style()) for words, style, _ in whole.render(self.console)]
            strips.append(Strip(segments, column.width).apply_style(self.palette[cell.shade]))
        return strips

    def _fit(self, text: Text, room: int, most: int) -> list[Text]:
        if text.cell_len <= room:
            return [text]
        if most == 1:
            text.truncate(room, overflow="ellipsis")
            return [text]
        lines = list(text.divide(islice(line_starts(text.plain, room), most)))
        for line in lines[:most]:
            line.rstrip()
        if len(lines) > most:
            lines[most - 1].append("…")
        for line in lines[:most]:
            line.truncate(room, overflow="ellipsis")
        return lines[:most]


def _shortened(cell: Cell, room: int) -> Parts:
    apart = shortened_paths(cell.peers, room)
    spans = [Span(part) if isinstance(part, str) else part for part in cell.parts]
    return [span._replace(text=apart.get(span.text) or shortened_path(span.text, room)) for span in spans]


def _folded(row: Row) -> Sequence[Cell]:
    cells = row.folded or row.cells
    at = next((at for at, cell in enumerate(cells) if cell.parts), 0)
    cell = cells[at]
    if BULLET in cell.lead:
        marked = cell._replace(lead=[muted("▸") if part == BULLET else part for part in cell.lead])
    else:
        marked = cell._replace(parts=[muted("▸ "), *cell.parts])
    return Lazy(len(cells), lambda position: marked if position == at else cells[position])


def place(columns: Columns, width: int) -> list[tuple[int, Column]]:
    """The position and the drawn width of each column that fits."""
    shown = [0, *range(columns.first, min(len(columns.members), columns.first + width))]
    fixed = sum(columns.members[at].width + COLUMN_GAP for at in shown) - COLUMN_GAP
    share = (width - fixed) // max(1, sum(not columns.members[at].width for at in shown))
    placed: list[tuple[int, Column]] = []
    for at in shown:
        column = columns.members[at]
        wanted = column.width or max(share, _NARROWEST)
        if placed and width < min(wanted, _NARROWEST):
            break
        placed.append((at, column._replace(width=min(wanted, width))))
        width -= wanted + COLUMN_GAP
    return placed


def shows_whole(columns: Columns, column: int, width: int) -> bool:
    return any(at == column and placed.width >= columns.members[at].width for at, placed in place(columns, width))


def column_at(columns: Columns, x: int, width: int) -> int:
    placed = place(columns, width)
    for at, column in placed:
        x -= column.width + COLUMN_GAP
        if x < 0:
            return at
    return placed[-1][0]
