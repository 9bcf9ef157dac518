"""Where in a response a pointer leads: into an entity, or into what surrounds it."""

from __future__ import annotations

from itertools import takewhile

from stateview.model.types import Route
from stateview.values.pointers import Pointer, join, split


def field_at(route: Route | None, pointer: Pointer) -> Pointer | None:
    """The pointer within the entity; empty for the entity itself, and None for the envelope.

    With the list at `/results`, both `/results/3/owner/name` and `/results/*/owner/name` give `/owner/name`.
    """
    if route is None:
        return None
    names, prefix = split(pointer), split(route.pointer)
    depth = len(prefix) + (route.kind == "list")
    inside = len(names) >= depth and all(name in (own, "*") for own, name in zip(prefix, names, strict=False))
    return join("", *names[depth:]) if inside else None


def up_to_array(pattern: Pointer) -> Pointer:
    """An override names an array whole: `/tags/*/name` gives `/tags`."""
    return join("", *takewhile(lambda name: name != "*", split(pattern)))
