"""The plain route of each root field, nested list and type."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from stateview.basis.calls import split_path
from stateview.capture.records import KEY_SEGMENT, PlainRoute
from stateview.dialects.invocations import Endpoint
from stateview.dialects.shapes.schema import Listing, ObjectType, RootField, RowsPlace
from stateview.manifest.words import REMOVING_VERBS
from stateview.values.pointers import join
from stateview.values.words import words


def give_home(own: ObjectType, endpoint: Endpoint) -> None:
    own.home = (*split_path(endpoint.path), "types", own.name)
    own.by_key = _about(PlainRoute(f"nested {own.name}", "GET", (*own.home, KEY_SEGMENT), "item"), own, own.key)


def unkeyed(endpoint: Endpoint, name: str, writes: bool) -> PlainRoute:
    operation = "mutation" if writes else "query"
    label = f"{operation if endpoint.language == 'GraphQL' else 'method'} {name}"
    segments = (*split_path(endpoint.path), operation, name)
    return PlainRoute(label, "POST", segments, "write") if writes else PlainRoute(label, "GET", segments, "document")


def item(root: RootField, own: ObjectType, member: str, place: RowsPlace, *, is_alone: bool) -> PlainRoute:
    route = _by(root.route, own, member, *([] if is_alone else [own.name]))
    return replace(route, kind="item", pointer=join("", *place.path))


def root_listing(root: RootField, own: ObjectType, places: list[RowsPlace]) -> Listing:
    return _listing(_about(root.route, own), own, places)


def nested_listing(parent: ObjectType, name: str, own: ObjectType, places: list[RowsPlace], holder: str) -> Listing:
    route = PlainRoute(f"field {parent.name}.{name}", "GET", (*parent.home, KEY_SEGMENT, name), "list")
    return _listing(replace(_about(route, own, holder), parent=parent.home), own, places)


def _listing(route: PlainRoute, own: ObjectType, places: list[RowsPlace]) -> Listing:
    rows = replace(route, kind="list", pointer=join("", *places[0].path))
    count = replace(route, label=f"{route.label} (count)", segments=(*route.segments, "count"), kind="document")
    return Listing(own, places, rows, count)


def write(root: RootField, own: ObjectType, kind: Literal["create", "write"]) -> PlainRoute:
    pointer = join("", *root.subject.path) if root.subject else None
    return replace(_about(root.route, own), kind=kind, pointer=pointer)


def keyed_write(root: RootField, own: ObjectType, member: str, several: bool) -> PlainRoute:
    """Whether the entity is then gone is for later reads to show. The name only proposes it."""
    method = "PATCH" if REMOVING_VERBS.isdisjoint(words(root.name)) else "DELETE"
    return replace(_by(root.route, own, member), method=method, kind="keyed", several=several)


def _about(route: PlainRoute, own: ObjectType, named_by: str = "") -> PlainRoute:
    return replace(route, home=own.home, identity=own.key, named_by=named_by)


def _by(route: PlainRoute, own: ObjectType, member: str, *further: str) -> PlainRoute:
    telling = (*further, *([] if member == own.key else [member]))
    label = f"{route.label} by {' '.join(telling)}" if telling else route.label
    return replace(_about(route, own, member), label=label, segments=(*route.segments, *telling, KEY_SEGMENT))
