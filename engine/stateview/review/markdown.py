"""Markdown in which captured text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from stateview.values.text import inert

# Letters and digits, with marks only where they mean nothing: `www.x`, `@name`, `#7` and `:smile:` all act.
_PLAIN = re.compile(r"[(\"']?[^\W_]+(?:[-'’,][^\W_]+)*[)\"']?[.,;:?]?")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_PUNCTUATED = re.compile(r"(\(?)(.+?)([.,;:)]{0,3})$")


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
    return _LIST_NUMBER.sub(r"\1\\\2", " ".join(map(_word, inert(text).split())))


def _word(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    return _PUNCTUATED.sub(lambda found: found[1] + code(found[2]) + found[3], word)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """The cells are Markdown already."""
    lines = [header, ["---"] * len(header), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return ["| " + " | ".join(cells) + " |" for cells in lines]
