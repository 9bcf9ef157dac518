"""The plain call that a field stands for. Recorded and served fields both come through here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from stateview.basis.calls import Call
from stateview.capture.records import PlainRoute
from stateview.dialects.invocations import Selected
from stateview.dialects.shapes.schema import KeyArgument, Listing, RootField, Schema
from stateview.manifest.plain_routes import template_of
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar, items_of
from stateview.values.pointers import Pointer, replaced, resolve

_DIRECTION: Final = re.compile(r"(?i)(asc|desc)(ending)?(_|\Z)")
FIRST_CURSOR: Final = "(the first row's cursor)"
LAST_CURSOR: Final = "(the last row's cursor)"
"""These stand in a plain answer where the caller gets a cursor."""


class PlainCall(NamedTuple):
    route: PlainRoute
    call: Call
    counts_only: bool = False
    """None of the rows that it lists is selected."""

    def sent_like(self, other: Call) -> Call:
        """With its headers and its user."""
        return replace(other, method=self.call.method, path=self.call.path, query=self.call.query, body=self.call.body)


class PlainAnswer(NamedTuple):
    status: int
    body: Json
    is_refused: bool = False
    offset: int = 0
    sorts: tuple[str, ...] = ()
    """The members that a list is sorted by, as pointers."""
    matches: int | None = None


def plain_call(route: PlainRoute, arguments: JsonObject, key: Json = None) -> PlainCall:
    """A read has each argument as a parameter, in JSON unless it is one scalar. A write has them as its body."""
    keys = items_of(key)
    path = template_of(route.segments).fill({"id": ",".join(map(as_text, keys))})
    if route.method != "GET":
        return PlainCall(route, Call(route.method, path, body=arguments or ABSENT))
    given = ((name, value) for name, value in arguments.items() if value is not None and value != {})
    return PlainCall(route, Call("GET", path, tuple((name, _as_parameter(value)) for name, value in given)))


def _as_parameter(value: Json) -> str:
    """An object's members have no order in a plain call, so `{year: desc, title: asc}` becomes an array."""
    if type(value) is dict and len(value) > 1 and all(_DIRECTION.match(as_text(one)) for one in value.values()):
        value = [{name: direction} for name, direction in value.items()]
    return as_text(value[0] if type(value) is list and len(value) == 1 and is_scalar(value[0]) else value)


def unkeyed_call(schema: Schema, root: RootField, asked: Selected) -> PlainCall:
    return plain_call(root.route, _data_in(schema, root, asked))


def _data_in(schema: Schema, root: RootField, asked: Selected) -> JsonObject:
    arguments: JsonObject = schema.plain(asked.arguments)
    for pointer in root.echoes.values():
        arguments = _without(arguments, pointer)
    return arguments


def keyed_calls(schema: Schema, root: RootField, asked: Selected) -> Iterator[tuple[KeyArgument, PlainCall]]:
    """One for each key argument that the field was given."""
    arguments = _data_in(schema, root, asked)
    for key in root.keys:
        value = resolve(arguments, key.pointer) if key.pointer else root.own_key
        is_several = key.route.several and type(value) is list and bool(value) and all(map(is_scalar, value))
        if is_several or (is_scalar(value) and value != ""):
            yield key, plain_call(key.route, _without(arguments, key.pointer), value)


def _without(arguments: JsonObject, pointer: Pointer) -> JsonObject:
    """The objects that held nothing else go too."""
    while pointer:
        arguments = replaced(arguments, pointer, ABSENT)
        pointer = pointer.rpartition("/")[0]
        if resolve(arguments, pointer):
            break
    return arguments


def selects_rows(listing: Listing, asked: Selected) -> bool:
    return any(_reaches(asked, place.path) for place in listing.places)


def _reaches(asked: Selected, path: Sequence[str]) -> bool:
    return not path or asked.whole or any(_reaches(one, path[1:]) for one in asked.selection if one.name == path[0])


def list_call(schema: Schema, listing: Listing, asked: Selected, parent: Json = None, *, rows: bool) -> PlainCall:
    arguments = schema.plain(listing.cursors.plain(asked.arguments))
    return plain_call(listing.route if rows else listing.count_route, arguments, parent)
