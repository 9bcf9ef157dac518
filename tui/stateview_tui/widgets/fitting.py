"""Where a long text breaks, and what a long path loses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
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


@lru_cache(maxsize=64)
def shortened_paths(paths: tuple[str, ...], room: int) -> dict[str, str]:
    """Each as `shortened_path` gives it, unless that makes two alike. Those lose what they have in common instead."""
    alike: dict[str, list[str]] = {}
    for path in dict.fromkeys(paths):
        alike.setdefault(shortened_path(path, room), []).append(path)
    return {
        path: short if len(group) == 1 or short == path else _telling(path, group, room)
        for short, group in alike.items()
        for path in group
    }


def _telling(path: str, group: list[str], room: int) -> str:
    holders = Counter(segment for other in group for segment in set(other.split("/")))
    segments = path.split("/")
    kept = set(range(len(segments)))
    for at in sorted(kept, key=lambda at: (-holders[segments[at]], at))[:-1]:
        kept.remove(at)
        runs = groupby(range(len(segments)), kept.__contains__)
        path = "/".join("/".join(segments[one] for one in run) if is_kept else "…" for is_kept, run in runs)
        if cell_len(path) <= room:
            return path
    return shortened_path(segments[kept.pop()], room)
