"""Where a body keeps its records, and whether two bodies hold the same kind."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from stateview.values.exact import Json, JsonObject, is_scalar
from stateview.values.pointers import Pointer, join, last_name
from stateview.values.words import IDENTITY_NAMES, IDENTITY_WORDS, noun_of, words

ID_NAMES: Final = tuple(name for name in IDENTITY_NAMES if name not in ("key", "slug", "name"))
_LIST_NAMES: Final = frozenset(
    "data results result items rows records hits docs value values content entries edges nodes member "  # noqa: SIM905
    "list objects elements resources documents".split()
)
_ASIDE_NAMES: Final = frozenset(
    {"included", "includes", "errors", "warnings", "links", "facets", "meta", "aggregations", "columns", "sort"}
)
_WIDEST_ENVELOPE: Final = 40
_SAMPLE: Final = 8


def sounds_like_identity(pointer: Pointer) -> bool:
    return not IDENTITY_WORDS.isdisjoint(words(pointer)[-1:])


def has_id(holder: JsonObject, names: Sequence[str] = ID_NAMES) -> bool:
    return any(is_scalar(holder.get(name)) for name in names)


def is_object_list(value: Json) -> bool:
    return type(value) is list and (not value or (type(value[0]) is dict and type(value[-1]) is dict))


def object_lists(
    body: Json, noun: str = "", depth: int = 4, pointer: Pointer = ""
) -> Iterator[tuple[Pointer, list[JsonObject]]]:
    """The arrays that may be a body's list: not an entity's own, and not its `errors` unless that is the `noun`."""
    if is_object_list(body):
        yield pointer, body
    elif type(body) is dict and depth and len(body) <= _WIDEST_ENVELOPE:
        entity = has_id(body) and "jsonrpc" not in body
        for name in sorted(body):
            if type(body[name]) not in (dict, list) or (name.lstrip("_") in _ASIDE_NAMES and noun_of(name) != noun):
                continue
            if not entity or _lists_beside_id(body, name):
                yield from object_lists(body[name], noun, depth - 1, join(pointer, name))


def _lists_beside_id(body: JsonObject, name: str) -> bool:
    """A page that has an id of its own also has a total; an order with `items` has none."""
    return is_list_name(name) and type(body[name]) is list and not {"totalResults", "totalItems"}.isdisjoint(body)


def is_list_name(name: str) -> bool:
    said = words(name)
    return bool(said) and said[-1] in _LIST_NAMES


def main_list(body: Json) -> list[JsonObject] | None:
    lists = [(is_list_name(last_name(at)), len(items), items) for at, items in object_lists(body)]
    return max(lists, key=lambda entry: entry[:2])[2] if lists else None


def wrapped_objects(body: Json, depth: int = 2, pointer: Pointer = "") -> Iterator[tuple[Pointer, JsonObject]]:
    """What may be an item read's entity: the body, a wrapper member, or the only element of an array there."""
    if type(body) is list and len(body) == 1:
        body, pointer = body[0], join(pointer, 0)
    if type(body) is dict:
        yield pointer, body
        for name in sorted(body) if depth and len(body) <= _WIDEST_ENVELOPE else ():
            if type(body[name]) in (dict, list):
                yield from wrapped_objects(body[name], depth - 1, join(pointer, name))


def records_in(body: Json) -> Sequence[JsonObject]:
    """A body's list, or else the object that it wraps."""
    listed = main_list(body)
    if listed is not None and (type(body) is list or not has_id(body, IDENTITY_NAMES)):
        return [item for item in listed if type(item) is dict]
    found = [holder for _, holder in wrapped_objects(body)]
    if not found or has_id(found[0], IDENTITY_NAMES) or len(found[0]) > 4:
        return found[:1]
    return [max(found, key=len)]


class BodyShape(NamedTuple):
    """The members of some records."""

    always: frozenset[str]
    ever: frozenset[str]

    @classmethod
    def of(cls, answers: Iterable[Sequence[JsonObject]]) -> BodyShape | None:
        """None when the answers hold no record. One that selects a few members does not lessen `always`."""
        outlines = [[_outline(item) for item in objects[:_SAMPLE]] for objects in answers if objects]
        if not outlines:
            return None
        always = max((frozenset.intersection(*found) for found in outlines), key=len)
        return cls(always, frozenset().union(*(names for found in outlines for names in found)))

    def differs_from(self, other: BodyShape) -> bool:
        """Each has members that the other never has. A summary does not differ from its detail."""
        own, others = len(self.always - other.ever), len(other.always - self.ever)
        shared = len(self.ever & other.ever)
        return own > 0 and others > 0 and (own + others > 2 or shared < 2) and shared < 2 * (own + others)


def _outline(holder: JsonObject) -> frozenset[str]:
    """A small object is often a frame around its real members."""
    inner = (f"{name}/{part}" for name, value in holder.items() if type(value) is dict for part in value)
    return frozenset((*holder, *inner) if len(holder) <= 6 else holder)
