"""Which part of an API a path belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from stateview.capture.records import Capture
from stateview.manifest.body_shapes import object_lists
from stateview.manifest.templates import Parameter, Segment, Template
from stateview.manifest.tools import Manifest, Tool
from stateview.manifest.tree import answered
from stateview.manifest.words import API_WORDS, is_version, verb_of, without_verbs
from stateview.values.words import IDENTITY_WORDS, noun_of

Shape: TypeAlias = tuple[str | None, ...]
"""A path with None for each parameter."""


def shape_of(segments: Sequence[Segment]) -> Shape:
    return tuple(segment if isinstance(segment, str) else None for segment in segments)


def roots(manifest: Manifest, capture: Capture) -> dict[str, Shape]:
    """By tool: its API base, any version segments, and one more segment."""
    groups: dict[Shape, list[Tool]] = {}
    for tool in manifest.tools.values():
        groups.setdefault(shape_of(tool.template.segments[:1]), []).append(tool)
    found = {}
    for tools in groups.values():
        base = _base_length(tools, capture)
        for tool in tools:
            shape, length = shape_of(tool.template.segments), base
            while length < len(shape) and is_version(shape[length] or ""):
                length += 1
            found[tool.name] = shape[: length + 1]
    return found


def _base_length(tools: Sequence[Tool], capture: Capture) -> int:
    """The shared leading literals, short of one that is read as a list or followed by a parameter."""
    shapes = [shape_of(tool.template.segments) for tool in tools]
    for length, segments in enumerate(zip(*shapes, strict=False)):
        followed = any(shape[length + 1 : length + 2] == (None,) for shape in shapes)
        ending = (tool for tool in tools if len(tool.template.segments) == length + 1)
        if None in segments or len(set(segments)) > 1 or followed or any(_lists(tool, capture) for tool in ending):
            return length
    return min(map(len, shapes))


def _lists(tool: Tool, capture: Capture) -> bool:
    bodies = (record.response.value for record in answered(capture.records[ordinal] for ordinal in tool.ordinals))
    return tool.method == "GET" and any(type(body) is list or any(object_lists(body, depth=1)) for body in bodies)


def resource_of(segments: Sequence[Segment]) -> Shape:
    """What a path is about, whatever its spelling.

    `/books`, `/book.json`, `/books/search` and `/books.list` are all about `book`. So are `/books/{id}`,
    `/books/slug/{slug}` and `/Books({id})`, followed by None.
    """
    parts: list[str | None] = []
    for own, following in zip(segments, (*segments[1:], None), strict=False):
        if isinstance(own, Parameter):
            parts += [noun_of(own.prefix.partition("(")[0]), None] if own.prefix else [None]
        elif is_version(own):
            parts.append(own)
        elif isinstance(following, Parameter):
            lookup = noun_of(own).removeprefix("by_") in IDENTITY_WORDS or (verb_of(own) and not without_verbs(own))
            parts += [] if lookup and _follows_noun(parts) else [noun_of(own) or own]
        elif following is None and verb_of(own) and (without_verbs(own) or _follows_noun(parts)):
            parts += [without_verbs(own)] if without_verbs(own) else []
        else:
            parts.append(noun_of(own) or own)
    return tuple(parts)


def _follows_noun(parts: Sequence[str | None]) -> bool:
    return bool(parts) and parts[-1] not in API_WORDS and not is_version(parts[-1] or "")


def without_item(resource: Shape) -> Shape:
    while resource and resource[-1] is None:
        resource = resource[:-1]
    return resource


def last_noun(resource: Shape) -> str:
    return next(filter(None, reversed(resource)), "")


def without_verb_segment(template: Template) -> Template:
    """`/books/search` reads `/books`."""
    *leading, last = template.segments or ("",)
    bare_verb = isinstance(last, str) and verb_of(last) and not without_verbs(last)
    return Template(tuple(leading)) if bare_verb and _follows_noun(shape_of(leading)) else template
