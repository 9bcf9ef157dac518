"""The quantities and situations of a page.

Each has the names that applications give it. They are matched against the letters of a member's name, and only rank.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Generic, TypeVar

from stateview.serving.expressions.facts import Facts
from stateview.serving.queries.vocabulary import hints_at_paging

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Measure(Generic[Value]):
    phrase: str
    of: Callable[[Facts], Value]
    names: str = ""
    opposite_names: str = ""
    """For a situation, the names of its negation."""
    rare: bool = False
    """Unless its name suggests it, it is tried only when nothing else fits."""


def _more(facts: Facts) -> bool:
    return facts.offset + facts.listed < facts.total


def _page(facts: Facts) -> int:
    return facts.offset // facts.limit + 1 if facts.limit else 1


def _pages(facts: Facts) -> int:
    return -(-facts.total // facts.limit) if facts.limit else min(facts.total, 1)


def _size(facts: Facts) -> int:
    return facts.limit or facts.listed


def _if(holds: object, value: int) -> int | None:
    return value if holds else None


_THINGS = "(items?|elements|results?|rows?|records?|hits|docs|documents|entries|objects|matches|size)"
_TOTAL = (
    rf"(?!.*page).*(total.*|count|matched|found|filtered)|(num|nb|n|numberof|full)({_THINGS}|found)|hits|available|all"
)
_LISTED = rf"(item|result|row|record|page|current)?(count|size|length)|(num|numberof)?{_THINGS}(onpage|returned)?"
_PAGE = r"(current|self)?(page(number|num|no|index)?|number)|current"
_PAGES = r".*(total|num|nb|numberof|max)pages?|pages?(count|total)|pages"
_LAST_PAGE = r"pages|last(page)?(number)?"
_FIRST_SHOWN = r"from|(start|first)(index|item|row)?|pagingcounter"
_LAST_SHOWN = r"to|(end|last)(index|item|row)?|stop"
_LIMIT = r".*(limit|perpage|pagesize|pagelen(gth)?|max(results|items|size))|size|take|top|rows"
_OFFSET = r"(self)?(offset|skip(ped|count)?|start(at|index)?|from)"
_NEXT, _PREVIOUS = r"next.*", r"prev.*"

QUANTITIES: Final[dict[str, Measure[int | None]]] = {
    "total": Measure("the number of matches", lambda f: f.total, _TOTAL),
    "listed": Measure("the number listed", lambda f: f.listed, _LISTED + "|.*returned"),
    "all": Measure(
        "the size of the collection, whatever the conditions",
        lambda f: f.count_all(),
        ".*unfiltered.*|outof",
        rare=True,
    ),
    "limit": Measure("the page size", lambda f: f.limit, _LIMIT),
    "offset": Measure("the number skipped", lambda f: f.offset, _OFFSET),
    "page": Measure("the page's number", _page, _PAGE),
    "page from 0": Measure("the page's number, from 0", lambda f: _page(f) - 1, _PAGE),
    "pages": Measure("the number of pages", _pages, _PAGES),
    "last page": Measure("the number of pages, at least 1", lambda f: max(_pages(f), 1), _LAST_PAGE),
    "last page from 0": Measure("the last page's number, from 0", lambda f: max(_pages(f) - 1, 0), _LAST_PAGE),
    "next page": Measure("the next page's number", lambda f: _if(_more(f), _page(f) + 1), _NEXT),
    "next page from 0": Measure("the next page's number, from 0", lambda f: _if(_more(f), _page(f)), _NEXT),
    "previous page": Measure("the previous page's number", lambda f: _if(f.offset, _page(f) - 1), _PREVIOUS),
    "previous page from 0": Measure(
        "the previous page's number, from 0", lambda f: _if(f.offset, _page(f) - 2), _PREVIOUS
    ),
    "next offset": Measure("the next page's offset", lambda f: _if(_more(f), f.offset + _size(f)), _NEXT),
    "previous offset": Measure(
        "the previous page's offset", lambda f: _if(f.offset, max(f.offset - _size(f), 0)), _PREVIOUS
    ),
    "last offset": Measure("the last page's offset", lambda f: max(_pages(f) - 1, 0) * _size(f), "last(offset|skip)"),
    "full pages' end": Measure(
        "the number of matches on full pages", lambda f: f.total - f.total % (_size(f) or 1), "last(offset|skip)"
    ),
    "first position": Measure("the first entity's position", lambda f: _if(f.listed, f.offset + 1), _FIRST_SHOWN),
    "last position": Measure("the last entity's position", lambda f: _if(f.listed, f.offset + f.listed), _LAST_SHOWN),
    "last index": Measure(
        "the last entity's position, from 0", lambda f: _if(f.listed, f.offset + f.listed - 1), _LAST_SHOWN
    ),
    "remaining": Measure(
        "the number of matches after this page", lambda f: max(f.total - f.offset - f.listed, 0), ".*(remaining|left).*"
    ),
    "following page": Measure("the page's number plus 1", lambda f: _page(f) + 1, rare=True),
    "window start": Measure("the number skipped plus 1", lambda f: f.offset + 1, rare=True),
    "window end": Measure("the number skipped plus the page size", lambda f: f.offset + _size(f), rare=True),
    "last window": Measure("the offset of the last full window", lambda f: max(f.total - _size(f), 0), rare=True),
}

SITUATIONS: Final[dict[str, Measure[bool]]] = {
    "more": Measure(
        "a further page follows",
        _more,
        r".*(more|next|truncated|continu).*|after",
        r"(is|on)?(last|final|end)(page)?|done|(is)?complete",
    ),
    "earlier": Measure("a page comes before", lambda f: f.offset > 0, r".*prev.*|before", r"(is|on)?first(page)?"),
    "paged": Measure("a paging parameter is given", lambda f: any(map(hints_at_paging, f.arguments))),
    "partial": Measure("some matches are not listed", lambda f: f.listed < f.total, "status|partial"),
    "empty": Measure("nothing is listed", lambda f: not f.listed, "(is)?empty"),
    "no match": Measure("nothing matches", lambda f: not f.total),
    "sorted": Measure("a sort is asked for", lambda f: f.gives("sort"), "sorted", "unsorted"),
    "related": Measure("there are related entities", lambda f: bool(f.related), rare=True),
    "one page": Measure("the matches fit on one page", lambda f: _pages(f) < 2, rare=True),
    "full": Measure("the page is full", lambda f: f.listed == f.limit, rare=True),
    "past the end": Measure("the page lies past the end", lambda f: f.offset >= max(f.total, 1), rare=True),
}
