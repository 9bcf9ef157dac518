"""Finds a string as literal text with other values set into it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.learning.field_rules.examples import Row
from stateview.learning.field_rules.shapes import is_telling
from stateview.model.expressions import Composed, Constant, Expression
from stateview.serving.expressions.lookups import label
from stateview.values.pointers import Pointer, resolve

_STEPS: Final = 2000
_LONGEST_TEXT: Final = 1000
_Offsets = tuple[int, ...]


def compose(rows: Sequence[Row], pointer: Pointer, sources: Sequence[Expression]) -> Composed | None:
    """Reads all the rows' strings side by side, so that `7` in one is not taken for the id unless it is in each."""
    texts = [resolve(row.want, pointer) for row in rows]
    if not texts or any(type(text) is not str or not 0 < len(text) <= _LONGEST_TEXT for text in texts):
        return None
    parts = []
    for source in sources:
        values = [label(row.compute(source)) or "" for row in rows]
        if all(value and value in text for value, text in zip(values, texts, strict=True)):
            parts.append((source, values))
    parts.sort(key=lambda part: -sum(map(len, part[1])))
    found = _search(texts, parts) if parts else None
    if not found or all(isinstance(piece, str) for piece in found):
        return None
    return Composed(_joined(found))


def _search(texts: Sequence[str], parts: Sequence[tuple[Expression, list[str]]]) -> list[Expression | str] | None:
    """Depth first, trying each part before a literal character."""
    ends = tuple(map(len, texts))
    stack: list[tuple[_Offsets, tuple[Expression | str, ...]]] = [((0,) * len(texts), ())]
    visited: set[_Offsets] = set()
    while stack and len(visited) < _STEPS:
        offsets, pieces = stack.pop()
        if offsets == ends:
            return list(pieces)
        if offsets in visited:
            continue
        visited.add(offsets)
        letters = {text[at : at + 1] for text, at in zip(texts, offsets, strict=True)}
        if len(letters) == 1:
            stack.append((tuple(at + 1 for at in offsets), (*pieces, letters.pop())))
        for source, values in reversed(parts):
            if _stands_at(texts, offsets, values):
                ahead = tuple(at + len(value) for at, value in zip(offsets, values, strict=True))
                stack.append((ahead, (*pieces, source)))
    return None


def _stands_at(texts: Sequence[str], offsets: _Offsets, values: Sequence[str]) -> bool:
    if not all(map(str.startswith, texts, values, offsets)):
        return False
    if len(set(values)) > 1:
        return True
    text, start, end = texts[0], offsets[0], offsets[0] + len(values[0])
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    if before.isalnum() or after[:1].isalnum():
        return False
    # A short number between dots or after a colon is part of an address or a version.
    return is_telling(values[0]) or not (before in (".", ":") or (after[:1] in (".", ":") and after[1:].isdigit()))


def _joined(pieces: Sequence[Expression | str]) -> tuple[Expression, ...]:
    parts: list[Expression] = []
    for piece in pieces:
        if not isinstance(piece, str):
            parts.append(piece)
        elif parts and isinstance(last := parts[-1], Constant):
            parts[-1] = Constant(last.value + piece)
        else:
            parts.append(Constant(piece))
    return tuple(parts)
