"""One line of text whose links can be clicked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from rich.cells import cell_len
from textual import events
from textual.containers import Horizontal
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from stateview_tui.display import Part, Parts, display, joined, keycap, link_under, muted, plain
from stateview_tui.themes import palette_of
from stateview_tui.widgets.drawing import Pen
from stateview_tui.widgets.rows import Cell, Row
from stateview_tui.widgets.sheet import Sheet

Wording: TypeAlias = Callable[[int], Parts]
"""Gives the text for a width."""


class Bar(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Bar { height: 1; padding: 0 1; }"

    def __init__(self, wording: Wording, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._wording = wording

    def render_line(self, y: int) -> Strip:
        pen = Pen(self.app.console, palette_of(self.app), max(self.size.width, 1), 1)
        return pen.draw(Row([Cell(self._wording(pen.width))]))[0].apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if link := link_under(event.style):
            self.post_message(Sheet.Followed(link))


def field(sign: str, box: Input, *, id: str | None = None) -> Horizontal:
    """A line to type in, after a sign."""
    return Horizontal(Bar(lambda _: [keycap(sign)]), box, id=id, classes="field")


def entitle(widget: Widget, title: Parts, subtitle: Parts = ()) -> None:
    """Write on the widget's border."""
    palette = palette_of(widget.app)
    widget.border_title, widget.border_subtitle = display(title, palette), display(subtitle, palette)


def width_of(parts: Parts) -> int:
    return cell_len(plain(parts))


def first_fitting(width: int, *wordings: Parts) -> Parts:
    return next((parts for parts in wordings if width_of(parts) <= width), wordings[-1])


def window(choices: Sequence[list[Part]], current: int, width: int) -> Parts:
    """As many of the choices as fit with the current one among them, and how many are left out at each end."""

    def wording(start: int, end: int) -> Parts:
        before, after = f"‹{start}" if start else "", f"{len(choices) - end}›" if end < len(choices) else ""
        return joined([muted(before), *choices[start:end], muted(after)], " ")

    start, end = current, current + 1
    while start > 0 and width_of(wording(start - 1, end)) <= width:
        start -= 1
    while end < len(choices) and width_of(wording(start, end + 1)) <= width:
        end += 1
    return wording(start, end)
