"""Values of which callers chose different members. A member that one lacks is unknown, not absent."""

from __future__ import annotations

from stateview.values.equality import same
from stateview.values.exact import Json


def combined(own: Json, other: Json) -> Json:
    """`own`, with the members that only `other` has, at any depth."""
    if type(own) is dict and type(other) is dict:
        both = {name: combined(value, other[name]) if name in other else value for name, value in own.items()}
        return both | {name: value for name, value in other.items() if name not in own}
    if type(own) is list and type(other) is list and len(own) == len(other):
        return list(map(combined, own, other))
    return own


def narrowed(value: Json, like: Json) -> Json:
    """`value`, with only the members that `like` has. An element beyond the end of `like` follows its first."""
    if type(value) is dict and type(like) is dict:
        return {name: narrowed(value[name], member) for name, member in like.items() if name in value}
    if type(value) is list and type(like) is list and like:
        return [narrowed(item, like[at if at < len(like) else 0]) for at, item in enumerate(value)]
    return value


def conflicts(one: Json, other: Json) -> bool:
    """They differ in a member that both have."""
    return not same(narrowed(one, other), narrowed(other, one))
