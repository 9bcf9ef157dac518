"""Markdown in which captured text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from stateview.values.text import inert


def code(text: str) -> str:
    """A code span, the one place where no markup, link, mention or emoji acts."""
    shown = inert(text)
    if not shown.strip():
        return ""
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    padding = " " if "`" in (shown[0], shown[-1]) else ""
    return f"{fence}{padding}{shown}{padding}{fence}"


def prose(text: str) -> str:
    """A sentence that may quote the capture. Plain words stay as they are, and the others become code spans."""
    words = [(_PLAIN.fullmatch(word) and word) or code(word) for word in inert(text).split()]
    return " ".join(words)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """The cells are Markdown already."""
    lines = [header, ["---"] * len(header), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return ["| " + " | ".join(cells) + " |" for cells in lines]


# Letters and digits, with marks inside only where they mean nothing. `www.x`, `@name`, `#7` and `:smile:` all act.
_PLAIN = re.compile(r"[(\"']?[^\W_]+(?:[-'’,][^\W_]+)*[)\"']?[.,;:?]?")
