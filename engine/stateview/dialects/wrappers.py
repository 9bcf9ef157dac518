"""From a plain list's answer to all that a caller may select of its wrapper: edges, cursors and totals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.dialects.invocations import Selected
from stateview.dialects.plain_calls import FIRST_CURSOR, LAST_CURSOR, PlainAnswer
from stateview.dialects.shapes.schema import Link, Listing
from stateview.values.exact import Json, JsonObject
from stateview.values.partial import combined
from stateview.values.pointers import join, last_name, replaced, resolve


@dataclass(frozen=True, slots=True)
class OnDemand:
    """A member that is worked out only if it is selected, so that no other answer has its doubt."""

    give: Callable[[], tuple[Json, Doubt | None]]


def whole_wrapper(listing: Listing, answer: PlainAnswer, asked: Selected) -> JsonObject:
    body, rows = answer.body, resolve(answer.body, listing.route.pointer or "")
    cursors = [OnDemand(partial(_cursor, listing, answer, asked, row, at)) for at, row in enumerate(rows)]
    for place in listing.places:
        on_edge = listing.cursors.on_edge or "cursor"
        edges = [{place.node: row, on_edge: cursor} for row, cursor in zip(rows, cursors, strict=True)]
        body = replaced(body, join("", *place.path), edges if place.node else rows)
    ends = {FIRST_CURSOR: cursors[0], LAST_CURSOR: cursors[-1]} if cursors else {}
    for pointer in listing.cursors.ends:
        if (end := resolve(body, pointer)) in (FIRST_CURSOR, LAST_CURSOR):
            body = replaced(body, pointer, ends.get(end))
    if not asked.whole and answer.matches is not None:
        body = combined(body, _as_connections_usually_have(answer, answer.matches, len(rows), ends, asked.name))
    whole: JsonObject = body
    return whole


def wrapper_of_keys(link: Link, keys: list[Json]) -> JsonObject:
    wrapper: JsonObject = dict.fromkeys(link.usual.type.members if link.usual else (), len(keys))
    for place in link.key_places:
        wrapper[place.path[0]] = [{place.node: key} for key in keys] if place.node else keys
    return wrapper


def _cursor(
    listing: Listing, answer: PlainAnswer, asked: Selected, row: JsonObject, at: int
) -> tuple[str, Doubt | None]:
    sorts = [last_name(pointer) for pointer in answer.sorts]
    token, is_sure = listing.cursors.write(row, listing.type.key, answer.offset + at, sorts, asked.arguments)
    message = f"The recordings do not show how {asked.name} makes this cursor. It works here all the same."
    return token, None if is_sure else Doubt(DoubtCode.UNEXPLAINED_RESPONSE, message)


def _as_connections_usually_have(
    answer: PlainAnswer, matches: int, listed: int, ends: dict[str, OnDemand], field: str
) -> JsonObject:
    """The members of a Relay connection, for a list that was never recorded with them."""

    def usual(name: str, value: Json) -> OnDemand:
        message = f"No recording selects {name} of {field}. It is given as connections usually give it."
        given = value.give()[0] if type(value) is OnDemand else value
        return OnDemand(lambda: (given, Doubt(DoubtCode.BORROWED_CONVENTION, message)))

    page = {
        "hasNextPage": answer.offset + listed < matches,
        "hasPreviousPage": answer.offset > 0,
        "startCursor": ends.get(FIRST_CURSOR),
        "endCursor": ends.get(LAST_CURSOR),
    }
    return {
        "totalCount": usual("totalCount", matches),
        "pageInfo": {name: usual(name, one) for name, one in page.items()},
    }
