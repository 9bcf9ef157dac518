"""The ways in which a call spells an order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from stateview.serving.queries.arguments import Argument, name_of
from stateview.serving.queries.vocabulary import descends, hints
from stateview.values.scalars import to_integer, to_truth
from stateview.values.words import letters


class SortItem(NamedTuple):
    word: str
    descending: bool | None = None
    nulls_first: bool | None = None


_SHORT: Final = {"-1": True, "1": False, "d": True, "a": False, "descend": True, "ascend": False, "-": True}
_DIRECTION = r"(asc|desc)(?:ending|end)?"
_NULLS = re.compile(r"(.*?)[ ._:]*nulls[ _]?(first|last)", re.IGNORECASE | re.DOTALL)
_SUFFIXED = re.compile(rf"(.*?[^ :.|_-])(?:[ :.|_-]+|(?-i:(?<=[a-z])(?=[AD]))){_DIRECTION}", re.IGNORECASE | re.DOTALL)
_PREFIXED = re.compile(rf"{_DIRECTION}[(:_ ]([^)]+)\)?", re.IGNORECASE)
_FIELD_MEMBERS: Final = ("field", "fieldname", "property", "column", "colid", "key", "by", "name", "id", "attribute")
_DIRECTION_MEMBERS: Final = ("order", "dir", "direction", "sort", "sortorder", "desc", "descending", "type")
_LONGEST: Final = 256


def direction_in(text: str) -> bool | None:
    """Whether a direction's value means downwards: `desc`, `-1`, or the `true` of `reverse=true`."""
    for found in (descends(text), _SHORT.get(text.lower()), to_truth(text)):
        if found is not None:
            return found
    return None


@lru_cache(maxsize=4096)
def sort_items(texts: tuple[str, ...]) -> tuple[SortItem, ...]:
    """`-year,title`, `year desc`, `year,desc`, `YEAR_DESC`, `desc(year)` and `year.desc.nullslast`."""
    items: list[SortItem] = []
    for piece in (piece.strip()[:_LONGEST] for text in texts for piece in re.split("[,;]", text)):
        if items and descends(piece) is not None:
            items[-1] = items[-1]._replace(descending=descends(piece))
        elif piece:
            items.append(_item(piece))
    return tuple(items)


def _item(piece: str) -> SortItem:
    nulls_first = None
    if found := _NULLS.fullmatch(piece):
        piece, nulls_first = found[1], found[2].lower() == "first"
    if found := _SUFFIXED.fullmatch(piece):
        return SortItem(found[1], descends(found[2]), nulls_first)
    if found := _PREFIXED.fullmatch(piece):
        return SortItem(found[2], descends(found[1]), nulls_first)
    if piece[1:] and piece[0] in "-!+":
        return SortItem(piece[1:], piece[0] != "+", nulls_first)
    return SortItem(piece, None, nulls_first)


def gather_sorts(given: Sequence[Argument]) -> tuple[dict[str, tuple[str, ...]], list[Argument]]:
    """Respells `sort[year]=-1` and `sort[0][field]=year&sort[0][dir]=desc` as `sort=year desc`; and the others."""
    sorts: dict[str, dict[str, list[str]]] = {}
    others = []
    ranks = {one.path[:-1]: rank for one in given if (rank := _rank(one)) is not None}
    for argument in sorted(given, key=lambda one: ranks.get(one.path[:-1], 0)) if ranks else given:
        path = argument.path
        end = next((end for end in range(1, len(path)) if "sort" in hints(path[end - 1])), None)
        if end and _rank(argument) is not None:
            continue
        part = _sort_part(argument, path[end:]) if end else None
        if part is None:
            others.append(argument)
        else:
            slot, index, text = part
            pair = sorts.setdefault(name_of(path[:end]), {}).setdefault(slot, ["", ""])
            pair[index] = text
    return {name: tuple(" ".join(pair).strip() for pair in pairs.values()) for name, pairs in sorts.items()}, others


def _rank(argument: Argument) -> int | None:
    """`sort[year][priority]=2` puts `year` before a key whose priority is 1."""
    path = argument.path
    is_rank = len(path) > 2 and letters(path[-1]) == "priority" and "sort" in hints(path[-3])
    return -number if is_rank and (number := to_integer(argument.text)) is not None else None


def _sort_part(argument: Argument, below: Sequence[str]) -> tuple[str, int, str] | None:
    """Which key the argument belongs to, whether it gives its field (0) or direction (1), and the text."""
    position = "".join(part for part in below if part.isdigit())
    names = [part for part in below if not part.isdigit()]
    direction = direction_in(argument.text)
    if not names:
        return position, 0, argument.text
    if letters(names[-1]) in _FIELD_MEMBERS and (direction is None or (position and argument.text.isdigit())):
        return position, 0, argument.text
    if direction is None:
        return None
    word = "desc" if direction else "asc"
    names = names[:-1] if letters(names[-1]) in _DIRECTION_MEMBERS else names
    return (argument.name, 0, f"{'.'.join(names)} {word}") if names else (position, 1, word)
