"""Results go to stdout; progress, warnings and errors go to stderr. Nothing written here can act on a terminal."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from stateview.basis.progress import Progress
from stateview.values.text import inert, inert_json

_CLEAR_LINE = "\r\x1b[K"
_BAR_WIDTH = 20


def say(*lines: str) -> None:
    _write("".join(inert(line) + "\n" for line in lines).encode())


def say_json(document: bytes) -> None:
    _write(inert_json(document))
    if not document.endswith(b"\n"):
        _write(b"\n")


def _write(data: bytes) -> None:
    """As UTF-8, whatever the locale."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def warn(message: str) -> None:
    log(f"stateview: {message}")


def log(line: str) -> None:
    sys.stderr.write(inert(line) + "\n")


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    """Indented rows with their cells aligned."""
    cells = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Draws on a terminal only, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    try:
        yield Progress(_draw_progress)
    finally:
        _redraw("")


def _draw_progress(stage: str, done: int, total: int) -> None:
    filled = min(_BAR_WIDTH, _BAR_WIDTH * done // total) if total else 0
    _redraw(f"{'━' * filled}{'·' * (_BAR_WIDTH - filled)} {inert(stage)}")


def _redraw(text: str) -> None:
    sys.stderr.write(_CLEAR_LINE + text[: shutil.get_terminal_size().columns - 1])
    sys.stderr.flush()
