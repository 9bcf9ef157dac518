"""The objects in a recorded result, by their fields' own names and not their aliases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, TypeAlias

from stateview.capture.records import Record
from stateview.dialects.invocations import (
    TYPENAME,
    Endpoint,
    FieldResult,
    Selected,
    is_failure,
    merged_by_alias,
)
from stateview.dialects.shapes.global_ids import GlobalId, unwrapped
from stateview.dialects.shapes.schema import ObjectType
from stateview.manifest.body_shapes import has_id
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import resolve
from stateview.values.words import names_an_id

Seen: TypeAlias = Any
"""A result in which each object is a `SeenObject`."""
Declared: TypeAlias = Mapping[tuple[str, str], str]
"""From an introspection result: by a type's name and a field's, the object type that the field gives."""

FRAME: Final = "attributes"
_UNTYPED = ObjectType("")


@dataclass(eq=False, slots=True)
class Step:
    """One root field of one recorded exchange."""

    record: Record
    endpoint: Endpoint
    operation: str
    asked: Selected
    result: FieldResult
    writes: bool = False
    is_declared: bool = False
    """Its dialect says whether it writes."""
    seen: Seen = None


@dataclass(eq=False, slots=True)
class SeenObject:
    step: Step
    path: tuple[str, ...]
    typename: str
    members: JsonObject = field(default_factory=dict)
    links: list[tuple[Selected, Seen]] = field(default_factory=list)
    unasked: list[str] = field(default_factory=list)
    meets: set[str] = field(default_factory=set)
    misses: set[str] = field(default_factory=set)
    global_ids: dict[str, GlobalId] = field(default_factory=dict)
    frame: SeenObject | None = None
    is_listed: bool = False
    is_below_an_id: bool = False
    """It stands inside an object that has something like an id."""
    type: ObjectType = field(default_factory=lambda: _UNTYPED)

    @property
    def key(self) -> Json:
        return self.members.get(self.type.key)


def objects_in(seen: Seen) -> list[SeenObject]:
    """Those at the top, through any arrays."""
    if type(seen) is list:
        return [one for item in seen for one in objects_in(item)]
    return [seen] if type(seen) is SeenObject else []


def all_objects(seen: Seen) -> Iterator[SeenObject]:
    for one in objects_in(seen):
        yield one
        for _, below in one.links:
            yield from all_objects(below)


def objects_at(seen: Seen, path: tuple[str, ...]) -> list[SeenObject]:
    found = objects_in(seen)
    for name in filter(None, path):
        found = [below for one in found for asked, own in one.links if asked.name == name for below in objects_in(own)]
    return found


def declared_types(introspection: Json) -> dict[tuple[str, str], str]:
    """The root types go by `query` and `mutation`."""
    roots = {str(resolve(introspection, f"/{name}Type/name")): name for name in ("query", "mutation")}
    declared = {}
    for owner in _objects(resolve(introspection, "/types")):
        for member in _objects(owner.get("fields")):
            given: Json = member.get("type")
            while type(given) is dict and given.get("ofType"):
                given = given["ofType"]
            if resolve(given, "/kind") == "OBJECT" and type(given.get("name")) is str:
                name = str(owner.get("name"))
                declared[roots.get(name, name), str(member.get("name"))] = given["name"]
    return declared


def _objects(value: Json) -> list[JsonObject]:
    return [one for one in value if type(one) is dict] if type(value) is list else []


def sight(step: Step, declared: Declared) -> Seen:
    value = None if step.result.value is ABSENT else step.result.value
    if step.asked.name.startswith("__"):
        return value
    typename = declared.get(("mutation" if step.writes else "query", step.asked.name), "")
    return _seen(value, step.asked, (step.asked.name,), typename, step, declared)


def _seen(value: Json, asked: Selected, path: tuple[str, ...], typename: str, step: Step, declared: Declared) -> Seen:
    if type(value) is list and asked.opens:
        items = [_seen(item, asked, path, typename, step, declared) for item in value]
        for item in objects_in(items):
            item.is_listed = True
        return items
    if type(value) is not dict or not asked.opens or is_failure(value):
        return value
    shown = merged_by_alias(one for one in asked.selection if one.alias in value)
    told = next((value[one.alias] for one in shown if one.name == TYPENAME), None)
    found = SeenObject(step, path, told if type(told) is str else typename)
    _note_conditions(found, asked, value)
    if asked.whole:
        found.unasked = [name for name in value if all(one.alias != name for one in shown)]
        # What an entity embeds unasked stays in it, as it does in any other API.
        shown += (Selected(name, name, whole=not has_id(value)) for name in found.unasked)
    for one in (one for one in shown if one.name != TYPENAME or asked.whole):
        member = value[one.alias]
        if one.opens and _holds_objects(member):
            below = declared.get((found.typename, one.name), "")
            found.links.append((one, _seen(member, one, (*path, one.name), below, step, declared)))
        else:
            found.members[one.stored_name] = _plain(member, one.name, found) if names_an_id(one.name) else member
    _lift_frame(found)
    for _, below in found.links if any(map(names_an_id, found.members)) else ():
        for inner in all_objects(below):
            inner.is_below_an_id = True
    return found


def _lift_frame(found: SeenObject) -> None:
    """`{id, attributes {…}}` is one entity."""
    if len(found.links) == 1 and found.members.keys() <= {"id"} and not found.unasked:
        ((asked, frame),) = found.links
        if asked.name == FRAME and type(frame) is SeenObject and "id" not in frame.members:
            found.members, found.links, found.frame = found.members | frame.members, frame.links, frame
            found.meets |= frame.meets


def _holds_objects(value: Json) -> bool:
    if type(value) is list:
        return not value or any(map(_holds_objects, value))
    return value is None or (type(value) is dict and not is_failure(value))


def _note_conditions(found: SeenObject, asked: Selected, value: JsonObject) -> None:
    conditional = [one for one in asked.selection if one.conditions]
    if not conditional:
        return
    lacking = {one.conditions for one in conditional if one.alias not in value}
    held = {one.conditions for one in conditional} - lacking
    plain = {one.alias for one in asked.selection if not one.conditions or one.conditions in lacking}
    telling = {one.conditions for one in conditional if one.conditions in held and one.alias not in plain}
    found.meets = {name for conditions in (telling if lacking else held) for name in conditions}
    found.misses = {conditions[-1] for conditions in lacking} - found.meets
    if lacking and len(telling) == 1 and not found.typename:
        # The fragment that applied tells the members of a union apart.
        found.typename = telling.pop()[-1]


def _plain(value: Json, name: str, found: SeenObject) -> Json:
    if type(value) is list:
        return [_plain(item, name, found) for item in value]
    if type(value) is str and (wrapped := unwrapped(value)):
        found.global_ids[name], value = wrapped
    return value
