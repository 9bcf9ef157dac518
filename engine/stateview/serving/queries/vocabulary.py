"""What parameter names suggest.

The `is_…` tests are the conservative lists that both profiles share. `hints` is the wider list, which only ranks.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from stateview.values.words import letters

_SEARCH: Final = frozenset({"q", "query", "search", "searchterm", "term", "keyword", "keywords"})
_LIMIT: Final = frozenset(
    {"limit", "per_page", "perpage", "page_size", "size", "count", "take", "itemsperpage", "maxsize"}
    | {"max_results", "maxresults"}
)
_OFFSET: Final = frozenset({"offset", "start", "_start", "skip"})
_RANDOM: Final = frozenset({"random", "rand", "shuffle", "seed"})
_DIRECTIONS: Final = {"asc": False, "ascending": False, "desc": True, "descending": True}

_SORT_NAME = re.compile(r"(sort|sorts|sorter|sorters|sorting|order|ordering)(by|on)?(field|column|col|key|property)?s?")
_DIRECTION_NAME = re.compile(r"(sort|sorts|sorter|sorters|order|orderby|sortby)?(order|direction|dir)")
_PROJECTION_NAME = re.compile(r"fields(\[.*\])?|\$?select", re.IGNORECASE)

# Each pattern is matched against a name's letters alone, so `page[size]`, `pageSize` and `page_size` are one.
_PAGING = r"(page|paging|pagination|pager|params|options|opts|query|filter|q)?"
_HINTS: Final = {
    role: re.compile(pattern)
    for role, pattern in {
        "limit": _PAGING + r"(limit|(items|results|rows|hits|records|entries)?perpage|per|pagesize|pagelen(gth)?|size"
        r"|count|take|top|first|last|rows|length|num|n|ps|amount|max(size|results?|items|count|records|rows|keys)?(count)?)",
        "offset": _PAGING + r"(offset|start(at|index|row)?|skip(count)?|from|first(result)?|begin)",
        "page": _PAGING + r"(p|pg|paged|(current)?page(number|num|no|index)?|number|current|index)",
        "end": _PAGING + r"(end|stop|to|end(index|row))",
        "cursor": _PAGING + r"((next|start|page|continuation|skip|scroll)*(cursor|token|marker|bookmark)|continue|next"
        r"|(starting|search|start)?after(id)?|(ending)?before(id)?|(since|max|min|last|from)id|startkey)",
        "search": r"(filters?)?(q|s|k|kw|query(string|text)?|(full)?text|(quick|global)?search(term|text|query|string"
        r"|value|key(word)?)?s?|terms?|keywords?|find|phrase)",
    }.items()
}


def descends(value: str) -> bool | None:
    """Whether a direction word means downwards; None for any other value."""
    return _DIRECTIONS.get(value.lower())


def is_direction(name: str, value: str) -> bool:
    """`_order=desc` and `sortDirection=asc` are; `dir=/home` is not."""
    return descends(value) is not None and _DIRECTION_NAME.fullmatch(letters(name)) is not None


def is_sort(name: str, value: str) -> bool:
    """`sortKey`, `sort[0][field]` and `order=name` are; `order=desc`, `_order=7` and `order_id` are not."""
    if is_direction(name, value):
        return False
    if _DIRECTION_NAME.fullmatch(letters(name)):
        return name.lower() == "order"
    return _SORT_NAME.fullmatch(letters(name.partition("[")[0])) is not None


def is_reversal(name: str, value: str) -> bool:
    return letters(name) in ("reverse", "reversed") and value.lower() not in ("false", "0")


def is_random(name: str) -> bool:
    return letters(name) in _RANDOM


def asks_for_order(name: str, value: str) -> bool:
    """A line with such a parameter does not show the collection's own order."""
    return is_sort(name, value) or is_direction(name, value) or is_reversal(name, value) or is_random(name)


def asks_for_the_last(name: str) -> bool:
    return letters(name) in ("last", "tail")


def is_search(name: str) -> bool:
    return name.lower() in _SEARCH


def paging_role(name: str) -> str | None:
    """limit, offset or page."""
    lower = name.lower()
    return "limit" if lower in _LIMIT else "offset" if lower in _OFFSET else "page" if lower == "page" else None


def is_paging(name: str) -> bool:
    return paging_role(name) is not None


def is_projection(name: str) -> bool:
    return _PROJECTION_NAME.fullmatch(name) is not None


@lru_cache(maxsize=8192)
def hints(name: str) -> tuple[str, ...]:
    """The roles that a name is known for: sort, direction, limit, offset, page, end, cursor, search."""
    found = [role for role, pattern in _HINTS.items() if pattern.fullmatch(letters(name))]
    parts = [letters(part) for part in re.split(r"[\[.]", name)]
    if any(map(_SORT_NAME.fullmatch, parts)) or letters(name) == "o":
        found.append("sort")
    if _DIRECTION_NAME.fullmatch(letters(name)) or letters(name) in ("reverse", "sortdesc", "sortasc", *_DIRECTIONS):
        found.append("direction")
    return tuple(found)


@lru_cache(maxsize=8192)
def hints_at_paging(name: str) -> bool:
    return any(role in ("limit", "offset", "page", "end", "cursor") for role in hints(name))
