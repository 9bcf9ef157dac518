"""What a list's envelope and headers say of its total, and of further pages."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from stateview.basis.profile import Profile
from stateview.capture.records import Record
from stateview.model.plans import Line
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.vocabulary import hints, hints_at_paging
from stateview.values.exact import Json
from stateview.values.pointers import Pointer, join
from stateview.values.words import TOTAL_WORDS, letters, words

_NOT_ITEMS: Final = frozenset({"page", "pages", "limit", "time", "ms", "max", "per"})
_ALSO_TOTALS: Final = frozenset({"nbhits", "numfound", "found", "hits", "numresults", "recordsfiltered", "nbresults"})
_ITEMS: Final = "(item|row|record|result|entry|entrie|element|object|hit|doc|document|match|matche|size|number|num)s?"
_JOINED_TOTAL = re.compile(f"(total|count)(of)?{_ITEMS}(count)?|(total|{_ITEMS})(count|total)")
_MORE = re.compile(r"(has|is)?(more|next|truncated)(page|items|results|data)?|(odata|hydra)?next.*|continu(e|ation.*)")
_LISTED = re.compile(r"num(ber)?(of)?(elements|items|results|records|rows|entries)")
_LAST = re.compile(r"(is)?last(page)?|done")
_PAGES = re.compile(r"(.*total|num|nb|numberof|max|last)pages?|pages?(count|total)|pages")
_DECIMAL = re.compile(r"0|[1-9][0-9]{0,17}")
_RANGE_TOTAL = re.compile(r".*/([0-9]{1,18})")
_NEXT_LINK = re.compile(r"rel=\"?next")
_WIDEST: Final = 60


class Extent(NamedTuple):
    """What one answer says of the whole selection."""

    members: Mapping[Pointer, int]
    """The envelope members that count items."""
    headers: Mapping[str, int]
    more: bool | None
    """Whether another page follows; None when nothing tells."""

    @property
    def total(self) -> int | None:
        return max((*self.members.values(), *self.headers.values()), default=None)

    def is_all(self, listed: int) -> bool:
        """No total differs from the number listed, and no further page is announced."""
        return not self.more and all(total == listed for total in (*self.members.values(), *self.headers.values()))


def extent(record: Record, pointer: Pointer, profile: Profile) -> Extent:
    """`pointer` is where the list sits in the record's body."""
    read_extent = _from_whole_answer if profile.goes_by_values else _from_envelope
    return read_extent(record, pointer)


def match_totals(lines: Sequence[Line], pointer: Pointer, profile: Profile) -> dict[int, int | None]:
    """By ordinal, how many entities each line says that it matches.

    Of `total`, `count` and `matched`, one that stays the same while another varies is the size of the collection.
    """
    said = {line.record.ordinal: extent(line.record, pointer, profile) for line in lines}
    counts = {ordinal: {**one.members, **one.headers} for ordinal, one in said.items()}
    seen: dict[str, set[int]] = {}
    beyond_page = set()
    for line in lines:
        for name, count in counts[line.record.ordinal].items():
            seen.setdefault(name, set()).add(count)
            if count > len(line.member_ids):
                beyond_page.add(name)
    varying = {name for name, values in seen.items() if len(values) > 1}
    several = len(seen) > 1 and (varying & beyond_page or len(varying) > 1)
    telling = varying if several else seen.keys()
    return {
        ordinal: max((count for name, count in own.items() if name in telling), default=None)
        for ordinal, own in counts.items()
    }


def item_totals(body: Json, pointer: Pointer) -> dict[Pointer, int]:
    """Members at the top level, or in a top-level object such as `pageInfo`."""
    return _counts_named(body, pointer, _counts_items)


def page_counts(body: Json, pointer: Pointer) -> dict[Pointer, int]:
    """Members such as `numberOfElements`, which count a page and say nothing of the whole."""
    return _counts_named(body, pointer, lambda name: bool(_LISTED.fullmatch(letters(name))))


def _counts_named(body: Json, pointer: Pointer, fits: Callable[[str], bool]) -> dict[Pointer, int]:
    named = ((at, _count(value)) for at, name, value in _members(body, pointer, 2) if fits(name))
    return {at: count for at, count in named if count is not None}


def _from_envelope(record: Record, pointer: Pointer) -> Extent:
    """A total of -1 counts nothing, but it differs from the number listed, so there may be more."""
    flags = []
    for _, name, value in _members(record.response.value, pointer, 2):
        if _MORE.fullmatch(letters(name)):
            flags.append(_is_set(value))
        elif _counts_items(name) and type(value) in (int, float) and _count(value) is None:
            flags.append(True)
    return Extent(item_totals(record.response.value, pointer), {}, any(flags) if flags else None)


def _from_whole_answer(record: Record, pointer: Pointer) -> Extent:
    """Also deeper members, `total.value`, `isLast`, count headers, `Content-Range` and `Link`."""
    totals: dict[Pointer, int] = {}
    flags: list[bool] = []
    for at, name, value in _members(record.response.value, pointer, 3):
        spelled = letters(name)
        if (_counts_items(name) or spelled in _ALSO_TOTALS or at.endswith("/total/value")) and not _in_breakdown(at):
            totals.update({} if (count := _count(value)) is None else {at: count})
        elif _MORE.fullmatch(spelled):
            flags.append(_is_set(value))
        elif type(value) is bool and _LAST.fullmatch(spelled):
            flags.append(not value)
    flags += _pages_follow(record, pointer)
    headers: dict[str, int] = {}
    for name, text in record.response_headers.items():
        if name == "content-range" and (found := _RANGE_TOTAL.fullmatch(text)):
            headers[name] = int(found[1])
        elif _counts_items(name) and _DECIMAL.fullmatch(text):
            headers[name] = int(text)
        elif name == "link" and _NEXT_LINK.search(text):
            flags.append(True)
        elif _MORE.fullmatch(letters(name.removeprefix("x-"))):
            flags.append(text not in ("", "false"))
    return Extent(totals, headers, any(flags) if flags else None)


def _pages_follow(record: Record, pointer: Pointer) -> list[bool]:
    """`pages: 4` or `last_page: 4` on the first page says that more follow. It is empty when nothing tells."""
    numbers = {letters(name): _count(value) for _, name, value in _members(record.response.value, pointer, 3)}
    numbers |= {letters(name.removeprefix("x-")): _count(text) for name, text in record.response_headers.items()}
    last = next((number for name, number in numbers.items() if number and _PAGES.fullmatch(name)), None)
    if last is None:
        return []
    asked = {letters(name): _count(argument.text) for name, argument in arguments(record.call).items()}
    given = (number for name, number in (numbers | asked).items() if "page" in hints(name) and number is not None)
    page = next(given, None)
    if page is None:
        moved = any(hints_at_paging(name) and "limit" not in hints(name) for name in asked)
        return [True] if last > 1 and not moved else []
    # Pages may count from 0, so that the one before the last number proves nothing.
    return [True] if max(page, 1) < last - (page > 1) else [False] if page >= last else []


def _members(holder: Json, skipped: Pointer, depth: int, pointer: Pointer = "") -> Iterator[tuple[Pointer, str, Json]]:
    if type(holder) is dict and pointer != skipped and len(holder) <= _WIDEST:
        for name in sorted(holder):
            at = join(pointer, name)
            yield at, name, holder[name]
            if depth > 1 and type(holder[name]) is dict:
                yield from _members(holder[name], skipped, depth - 1, at)


def _in_breakdown(pointer: Pointer) -> bool:
    return not {"shards", "facets", "facet", "aggregations"}.isdisjoint(words(pointer))


@lru_cache(maxsize=4096)
def _counts_items(name: str) -> bool:
    """`total`, `totalRows`, `rowcount` and `X-Total-Count` do; `totalPages`, `pageCount` and `discount` do not."""
    said = words(name)
    joined = "".join(said)
    named = not TOTAL_WORDS.isdisjoint(said) or _JOINED_TOTAL.fullmatch(joined) is not None
    return named and _NOT_ITEMS.isdisjoint(said)


def _count(value: Json) -> int | None:
    if type(value) is str and _DECIMAL.fullmatch(value):
        return int(value)
    whole = type(value) is int or (type(value) is float and value.is_integer())
    return int(value) if whole and value >= 0 else None


def _is_set(value: Json) -> bool:
    return bool(value) and value != -1
