"""The read routes whose paths a write tool shares, restated in that tool's own parameters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stateview.learning.writes.events import Event, History
from stateview.manifest.templates import Parameter, Segment, Template
from stateview.manifest.tools import Tool
from stateview.model.types import KeyPart, Route
from stateview.serving.entity_lookup import find

Aligned = tuple[Route, Sequence[Segment]]
"""A route, and the segments by which the write's path is longer."""


def shared_parameters(read: Sequence[Segment], write: Sequence[Segment]) -> dict[str, str]:
    """The write's name for each parameter of the read, as far as their paths agree."""
    names = {}
    for one, other in zip(read, write, strict=False):
        if not _same_segment(one, other):
            break
        if isinstance(one, Parameter) and isinstance(other, Parameter):
            names[one.name] = other.name
    return names


def shared_length(read: Sequence[Segment], write: Sequence[Segment]) -> int:
    agreeing = map(_same_segment, read, write)
    return next((at for at, same in enumerate(agreeing) if not same), min(len(read), len(write)))


def _same_segment(one: Segment, other: Segment) -> bool:
    if isinstance(one, Parameter) and isinstance(other, Parameter):
        return one.prefix == other.prefix
    return one == other


def restated(route: Route, names: Mapping[str, str]) -> Route:
    """Where the write's path does not give the collection, all of the type's collections are searched."""
    collection = route.collection
    if collection and all(name in names for name in collection.parameters):
        own = (replace(one, name=names[one.name]) if isinstance(one, Parameter) else one for one in collection.segments)
        collection = Template(tuple(own))
    else:
        collection = None
    key = tuple(replace(part, name=names.get(part.name, "")) if part.place == "path" else part for part in route.key)
    return replace(route, collection=collection, key=key, evidence=())


def aligned_routes(history: History, tool: Tool, without: int = 0) -> Iterator[Aligned]:
    """The GET routes whose path the write's begins with, the longest first; or equals `without` its last segments."""
    tools, own = history.model.manifest.tools, tool.template.segments
    near = history.routes_along(own, without)
    for route in sorted(near, key=lambda one: -len(tools[one.tool].template.segments)):
        segments = tools[route.tool].template.segments
        kept = segments[: len(segments) - without]
        if tools[route.tool].method != "GET" or shared_length(kept, own) < len(kept):
            continue
        if not without or (len(kept) == len(own) and tools[route.tool].template.ends_in_parameter):
            yield restated(route, shared_parameters(kept, own)), own[len(kept) :]


def item_routes(history: History, tool: Tool, calls: Sequence[Event]) -> Iterator[Aligned]:
    """A list that no item read goes with has its items one segment below it."""
    found: list[Aligned] = []
    plans = history.model.plans
    for route, tail in aligned_routes(history, tool):
        if route.kind == "item" and all(part.place == "path" for part in route.key):
            found.append((route, tail))
        elif route.kind == "list" and tail and isinstance(tail[0], Parameter):
            if any(len(own) == len(tail) - 1 and plans[item.tool].shape == "item" for item, own in found):
                continue
            found.append((_below(history, route, tail[0], calls), tail[1:]))
    return iter(sorted(found, key=lambda pair: (len(pair[1]), plans[pair[0].tool].shape != "item")))


def _below(history: History, route: Route, parameter: Parameter, calls: Sequence[Event]) -> Route:
    """Keyed by the identity, unless the recorded paths name entities by another field."""
    fields = history.unique_fields(route.type_id)
    options = [replace(route, kind="item", key=(KeyPart("path", parameter.name, field),)) for field in fields]
    named = (one for one in options if any(find(one, call.match, history.model.initial) for call in calls[:3]))
    return next(named, options[0])
