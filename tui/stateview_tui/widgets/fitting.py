"""Where a long text breaks, and what a long path loses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from rich.cells import cell_len, chop_cells

# A method stays with its path, and a glyph with the word that it marks.
_WORD: Final = re.compile(r"\s*(?:\(?(?:GET|HEAD|POST|PUT|PATCH|DELETE|[✓✗≈○◆▸]) )?\S+\s*|\s+")
_PIECE: Final = re.compile(r"[/?&.]*[^/?&.,]*,*\s*")
_PLACEHOLDER: Final = re.compile(r"\{[^{}/]{3,}\}")


def line_starts(text: str, room: int) -> Iterator[int]:
    """Where each line after the first begins."""
    at = used = 0
    for piece in _pieces(text, room):
        if used and used + cell_len(piece.rstrip()) > room:
            yield at
            used = 0
        at, used = at + len(piece), used + cell_len(piece)


def _pieces(text: str, room: int) -> Iterator[str]:
    """Words. One that is longer than a line comes apart at its punctuation, or failing that anywhere."""
    for word in _WORD.findall(text):
        for piece in [word] if cell_len(word.rstrip()) <= room else filter(None, _PIECE.findall(word)):
            yield from [piece] if cell_len(piece.rstrip()) <= room else chop_cells(piece, room)


def shortened_path(path: str, room: int) -> str:
    """The last words tell paths apart, so the names of placeholders go first, and then whole segments of the start."""
    if cell_len(path) > room:
        path = _PLACEHOLDER.sub("{…}", path)
    if cell_len(path) <= room:
        return path
    end = path[len(path) - room + 1 :]
    while end and cell_len(end) >= room:
        end = end[1:]
    return "…" + (end[end.index("/") :] if "/" in end.rstrip("/") else end)
