"""Finds a string as literal text with other values set into it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final

from stateview.model.expressions import Composed, Constant, Expression
from stateview.serving.expressions.lookups import label
from stateview.values.exact import Json

_STEPS: Final = 2000
_LONGEST_TEXT: Final = 1000
_Offsets = tuple[int, ...]


def compose(texts: Sequence[Json], holes: Iterable[tuple[Expression, Iterable[Json]]]) -> Composed | None:
    """Each hole comes with its value beside each text. Of those that are equally long, the first wins.

    The texts are read side by side, so that `7` in one is not taken for the id unless it is in each.
    """
    if not texts or any(type(text) is not str or not 0 < len(text) <= _LONGEST_TEXT for text in texts):
        return None
    found_in_all: dict[tuple[str, ...], Expression] = {}
    for source, held in holes:
        if values := _found_in(texts, held):
            found_in_all.setdefault(values, source)
    parts = [(source, values) for values, source in found_in_all.items()]
    parts.sort(key=lambda part: -sum(map(len, part[1])))
    found = _search(tuple(texts), tuple(values for _, values in parts)) if parts else None
    if not found or all(isinstance(piece, str) for piece in found):
        return None
    return Composed(_joined([piece if isinstance(piece, str) else parts[piece][0] for piece in found]))


def _found_in(texts: Sequence[str], held: Iterable[Json]) -> tuple[str, ...]:
    """Nothing as soon as one value is no part of its text."""
    values = []
    for text, value in zip(texts, map(label, held), strict=True):
        if not value or value not in text:
            return ()
        values.append(value)
    return tuple(values)


@lru_cache(maxsize=512)
def _search(texts: tuple[str, ...], parts: tuple[tuple[str, ...], ...]) -> tuple[int | str, ...] | None:
    """Depth first, trying each part before a literal character. A part is given by its position."""
    ends, backwards = tuple(map(len, texts)), list(enumerate(parts))[::-1]
    stack: list[tuple[_Offsets, tuple[int | str, ...]]] = [((0,) * len(texts), ())]
    visited: set[_Offsets] = set()
    while stack and len(visited) < _STEPS:
        offsets, pieces = stack.pop()
        if offsets == ends:
            return pieces
        if offsets in visited:
            continue
        visited.add(offsets)
        letters = {text[at : at + 1] for text, at in zip(texts, offsets, strict=True)}
        if len(letters) == 1:
            stack.append((tuple(at + 1 for at in offsets), (*pieces, letters.pop())))
        for position, values in backwards:
            if texts[0].startswith(values[0], offsets[0]) and _stands_at(texts, offsets, values):
                ahead = tuple(at + len(value) for at, value in zip(offsets, values, strict=True))
                stack.append((ahead, (*pieces, position)))
    return None


def _stands_at(texts: Sequence[str], offsets: _Offsets, values: Sequence[str]) -> bool:
    if not all(map(str.startswith, texts, values, offsets)):
        return False
    return len(set(values)) > 1 or _stands_alone(values[0], texts[0], offsets[0])


def _stands_alone(value: str, text: str, start: int) -> bool:
    """The id 1 is not in `v1` or `12`, nor in an address, a port, a version or a time of day."""
    before, after = text[:start][-2:], text[start + len(value) :][:2]
    if before[-1:].isalnum() and value[0].isalnum():
        return False
    if value[-1].isalnum() and after[:1].isalnum():
        return False
    among_numbers = re.fullmatch(r"\d[.:]", before) or re.fullmatch(r"[.:]\d", after)
    is_port = before.endswith(":") and after.startswith("/")
    return not (value.isdigit() and (among_numbers or is_port))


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
