"""Choosing a capture, or the demo."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Final, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.message import Message

from stateview.basis.limits import describe_size
from stateview_tui.display import Span, accent, muted, strong
from stateview_tui.keys import Scope, bindings
from stateview_tui.screens.dialogs import TextPrompt
from stateview_tui.screens.framed import Card
from stateview_tui.widgets.bar import entitle
from stateview_tui.widgets.rows import Column, Columns, Row, each, prose, table_row
from stateview_tui.widgets.sheet import Caption
from stateview_tui.widgets.table import Table

_CAPTURE_ENDINGS: Final = (".har", ".gz", ".zip", ".json")
_COLUMNS: Final = Columns([Column(), Column(width=12, right=True)])
_WELCOME: Final = (
    "Open a HAR capture of a web application. stateview works out the data behind it, "
    "lets you review each inference, and answers calls that were never recorded."
)


class _Entry(NamedTuple):
    path: Path | None
    """None is the demo."""
    name: Span
    note: str = ""


class PickerScreen(Card):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.PICKER)

    @dataclass
    class Picked(Message):
        capture: Path | None
        """None is the demo."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._entries: list[_Entry] = []

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box -tall"):
            yield Caption([prose(_WELCOME)], id="lead")
            yield Table()
        yield self.footer()

    def on_mount(self) -> None:
        self._open(self._folder)

    def on_table_opened(self) -> None:
        self._open(self._entries[self.query_one(Table).cursor].path)

    def action_parent(self) -> None:
        self._open(self._folder.parent)

    def action_type_path(self) -> None:
        def typed(text: str | None) -> None:
            if text and text.strip():
                self._open(self._folder / os.path.expanduser(text.strip()))  # noqa: PTH111 (Path's raises for ~nobody)

        self.app.push_screen(TextPrompt("Open", placeholder="The path of a capture or a folder"), typed)

    def _open(self, path: Path | None) -> None:
        if path is None or not os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
            self.post_message(self.Picked(path))
            return
        self._folder = path.resolve()
        demo = _Entry(None, accent("Try the demo: a dashboard server's capture, with one plan to mend"))
        self._entries = [demo, _Entry(self._folder.parent, Span("../", "name")), *_entries_of(self._folder)]
        self.query_one(Table).show(each(self._entries, _row))
        entitle(
            self.query_one("#card"), [strong("stateview"), muted(" · open a capture")], [f"in {self._folder.name}/"]
        )


def _entries_of(folder: Path) -> list[_Entry]:
    """Captures first, then folders. What cannot be read is left out."""
    files, folders = [], []
    with suppress(OSError):
        for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
            name = path.name.lower()
            with suppress(OSError):
                if path.is_dir() and not name.startswith("."):
                    folders.append(_Entry(path, Span(f"{path.name}/", "name")))
                elif name.endswith(_CAPTURE_ENDINGS) and not name.endswith(".review.json"):
                    files.append(_Entry(path, Span(path.name), describe_size(path.stat().st_size)))
    return files + folders


def _row(entry: _Entry) -> Row:
    return table_row(_COLUMNS if entry.note else None, entry.name, muted(entry.note))
