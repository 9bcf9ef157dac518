"""Gathers the pages of one selection."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from stateview.learning.structure import Reading
from stateview.model.types import Route
from stateview.serving.queries.arguments import Argument, arguments
from stateview.serving.queries.vocabulary import is_projection
from stateview.values.words import TOTAL_WORDS, words

VIEWER = ":viewer"
"""Stands among the conditions for the user or header that chooses the answer."""
_NEUTRAL_WORDS = TOTAL_WORDS | {"meta", "format", "locale", "lang", "facets", "version", "pretty"}
_PAGING_BY_NUMBER = frozenset({"limit", "offset", "page", "end"})


class Page(NamedTuple):
    reading: Reading
    position: int
    """Its page number or offset; 0 for the first page and for a cursor."""
    limit: int | None
    first: bool


@dataclass(eq=False)
class PageGroup:
    """The lines of one tool and path that differ only in their paging."""

    route: Route
    conditions: frozenset[tuple[str, str]]
    """The arguments that may narrow it."""
    is_sorted: bool
    is_ranked: bool
    """It searches, so its order may be by relevance."""
    pages: list[Page] = field(default_factory=list)

    @property
    def cited(self) -> tuple[int, ...]:
        return tuple(page.reading.record.ordinal for page in self.pages[:8])

    @cached_property
    def ids(self) -> list[str]:
        """In the order of the pages. The longest run of one page size leads, and the others add what it lacks."""
        by_size: dict[int | None, list[Page]] = {}
        for page in self.pages:
            by_size.setdefault(page.limit, []).append(page)
        chains = [
            [own for page in sorted(pages, key=_place) for own in page.reading.ids if own] for pages in by_size.values()
        ]
        starts = [any(page.first for page in pages) for pages in by_size.values()]
        ranked = sorted(zip(starts, chains, strict=True), key=lambda pair: (not pair[0], -len(set(pair[1]))))
        return list(dict.fromkeys(own for _, chain in ranked for own in chain))


def _place(page: Page) -> tuple[bool, int]:
    return not page.first, page.position


def page_groups_of(readings: Sequence[Reading], routes: Mapping[str, Route]) -> list[PageGroup]:
    """`readings` are each line's latest, of one collection."""
    groups: dict[Hashable, PageGroup] = {}
    for reading in readings:
        route = routes[reading.match.tool.name]
        if route.kind == "item":
            continue
        given = [own for own in arguments(reading.match.call).values() if own.text not in ("", "null")]
        paging = [own for own in given if _pages(own, reading)]
        rest = [own for own in given if own not in paging]
        order = frozenset((own.name, own.text) for own in rest if _orders(own, reading))
        others = frozenset((own.name, own.text) for own in rest if not _is_neutral(own)) - order
        others |= {(VIEWER, reading.match.viewer)} if route.audience else set()
        name = route.tool, reading.match.call.path, others, order
        if name not in groups:
            groups[name] = PageGroup(
                route, others, bool(order), any("search" in reading.roles(own) for own, _ in others)
            )
        groups[name].pages.append(_page(reading, paging))
    return list(groups.values())


def _pages(argument: Argument, reading: Reading) -> bool:
    """`from=20` pages; `from=2026-01-01` filters."""
    roles = reading.roles(argument.name)
    return "cursor" in roles or (not _PAGING_BY_NUMBER.isdisjoint(roles) and argument.text.lstrip("-").isdecimal())


def _orders(argument: Argument, reading: Reading) -> bool:
    named_so = not {"sort", "direction"}.isdisjoint(reading.roles(argument.name))
    return named_so or reading.orders(argument.name, argument.text)


def _is_neutral(argument: Argument) -> bool:
    return is_projection(argument.name) or (
        _NEUTRAL_WORDS.issuperset(words(argument.name)[-1:]) and len(argument.path) == 1
    )


def _page(reading: Reading, paging: Sequence[Argument]) -> Page:
    numbers = {
        reading.roles(own.name)[0]: int(own.text) for own in paging if own.text.isdecimal() and len(own.text) < 18
    }
    cursor = any(reading.roles(own.name)[0] == "cursor" for own in paging)
    first = not cursor and not numbers.get("offset") and numbers.get("page", 1) <= 1
    position = numbers.get("offset", numbers.get("page", 0))
    return Page(reading, position, numbers.get("limit"), first)
