"""Proposals for objects and arrays that one expression gives whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal

from stateview.learning.responses.link_candidates import links
from stateview.learning.responses.member_values import NAMED, MemberValues, Proposal
from stateview.model import envelope_expressions as x
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import Json
from stateview.values.pointers import leaves

_Meaning = Literal["url", "label", "number", "current"]
_ORDERS: Final[tuple[Literal["mention", "relation", "text", "number"], ...]] = ("mention", "relation", "number", "text")


def side_loads(column: MemberValues) -> Iterator[Proposal]:
    """`included`: the related entities, each once, in one of the usual orders."""
    if column.kinds == {list} and any(cell.facts.related for cell in column.cells):
        yield from column.fitting(NAMED, *map(x.SideLoaded, _ORDERS))


def tallies(column: MemberValues) -> Iterator[Proposal]:
    """A facet: `{"poetry": 6, "travel": 9}` counts the matches by a field."""
    cell = next((cell for cell in column.cells if cell.value and cell.facts.matches), None)
    if cell and column.kinds == {dict} and all(type(count) is int for count in cell.value.values()):
        for pointer, value in sorted(leaves(cell.facts.matches[0].fields)):
            if type(value) is not str or value in cell.value:
                yield from column.fitting(NAMED, x.Aggregate("tally", pointer))


def listed_values(column: MemberValues) -> Iterator[Proposal]:
    """`ids: [4, 7]` beside the entities that have them."""
    cell = next((cell for cell in column.cells if cell.value and cell.facts.entities), None)
    if cell and column.kinds == {list} and len(cell.value) == cell.facts.listed:
        pointers = sorted(one for one, value in leaves(cell.facts.entities[0].fields) if value == cell.value[0])
        yield from column.fitting(NAMED, *(x.Aggregate("each", pointer) for pointer in pointers))


def page_menus(column: MemberValues) -> Iterator[Proposal]:
    """`[{url, label: "Previous"}, {url, label: "1", active}, …, {url, label: "Next"}]`."""
    if column.kinds != {list} or not all(len(menu) > 2 and type(menu[1]) is dict for menu in column.values):
        return
    first_pages = [menu[1] for menu in column.values]
    members = tuple((name, meaning) for name, value in first_pages[0].items() if (meaning := _meaning(value)))
    url = next((name for name, meaning in members if meaning == "url"), None)
    menu = column.values[0]
    if url is None or type(menu[0]) is not dict or type(menu[-1]) is not dict:
        return
    for _, link in links(column.holding((page.get(url) for page in first_pages), "first")):
        if isinstance(link, x.Link):
            pages = [name for name, _ in link.sets if "page" in hints(name)]
            menus = (x.PageMenu(link, name, (menu[0], menu[1], menu[-1]), members) for name in pages)
            yield from column.fitting(NAMED, *menus)


def _meaning(value: Json) -> _Meaning | None:
    """Of a member of the entry for page 1."""
    if type(value) is bool:
        return "current"
    return "number" if value == 1 else "label" if value == "1" else "url" if "?" in str(value) else None
