"""What the names of members suggest. They only rank what the values allow."""

from __future__ import annotations

import enum
import re
from functools import lru_cache
from typing import Final

from stateview.values.pointers import Pointer, split
from stateview.values.words import ID_WORDS, names_an_id, singular, words

_FILLERS: Final = ID_WORDS | {"new", "is", "data", "attribute", "relationship", "connect", "set"}
_MODIFIED: Final = re.compile(r"updat|modif|chang|edit|touch|mtime|revis")


class Likeness(enum.IntEnum):
    NONE = 0
    PARTIAL = 1
    """`title` and `title.rendered`, or `name` and `info.name`."""
    RENAMED = 2
    """`author_id` and `author`, or `dueDate` and `due_date`."""
    SAME = 3


@lru_cache(maxsize=8192)
def stem(name: str) -> tuple[str, ...]:
    """The words of a name or pointer that say what it is about: `/tag_ids` gives tag."""
    every = [singular(word) for word in words(name) if not word.isdigit()]
    return tuple(word for word in every if word not in _FILLERS) or tuple(every[-1:])


@lru_cache(maxsize=8192)
def name_keys(pointer: Pointer) -> tuple[str, ...]:
    """Two names with any `likeness` share one of these."""
    return tuple(dict.fromkeys((*stem(pointer), "".join(stem(pointer)))))


@lru_cache(maxsize=8192)
def member_name(pointer: Pointer) -> str:
    """The last name that is no position in an array."""
    return next((name for name in reversed(split(pointer)) if not name.isdigit()), "")


@lru_cache(maxsize=65536)
def likeness(member: Pointer, field: Pointer) -> Likeness:
    if member == field:
        return Likeness.SAME
    one, other = stem(member), stem(field)
    if one and "".join(one) == "".join(other):
        return Likeness.RENAMED
    return Likeness.PARTIAL if set(one) & set(other) else Likeness.NONE


def names_an_identity(pointer: Pointer) -> bool:
    return names_an_id(member_name(pointer))


def names_a_modification(pointer: Pointer) -> bool:
    return _MODIFIED.search(member_name(pointer).lower()) is not None
