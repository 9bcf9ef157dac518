"""Which parameters reshape a tool's answers, and how. The objects decide; names say what to try."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

from stateview.basis.calls import Call
from stateview.learning.responses.shaped_readings import ShapedReading
from stateview.model.shaping import ShapingParameter, ShapingRole
from stateview.serving.queries.arguments import Path, arguments
from stateview.serving.queries.vocabulary import hints
from stateview.serving.responses.field_selection import (
    EVERY,
    FieldSelection,
    ShapingRequest,
    Unreadable,
    read_shaping_request,
)
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import Pointer, join, leaves, resolve, split
from stateview.values.words import letters, noun_of

_COMPARED: Final = 40
_WRAPPERS: Final = frozenset({"filter", "query", "q", "options", "params"})
_EXPANDING: Final = r"expand|embed(ded)?|includes?|populate|with|appends?|relations?|joins?|load|preload|extend|eager"


class ShapingRoleRule(NamedTuple):
    shaping_role: ShapingRole
    names: str
    """Matched against the letters of a parameter's name."""
    shown_by: Callable[[ShapedReading, ShapingRequest], bool]
    needs_name: bool = False


def shaping_request_of(parameters: Sequence[ShapingParameter], call: Call) -> ShapingRequest | None:
    try:
        return read_shaping_request(parameters, call)
    except Unreadable:
        return None


def named_paths(call: Call) -> Iterator[Path]:
    """`fields` in `fields[0]=a`, and `filter[include]` in `filter[include]=author`."""
    for argument in arguments(call).values():
        path = argument.path[: 2 if letters(argument.path[0]) in _WRAPPERS else 1]
        if _suggested(path):
            yield path


def shaping_role_of(path: Path, samples: Sequence[ShapedReading]) -> ShapingRole | None:
    """A parameter with no telling name must show its effect in every recording, and be known for nothing else."""
    suggested = _suggested(path)
    if not suggested and hints(path[-1]):
        return None
    for rule in suggested or [rule for rule in _SHAPING_ROLES if not rule.needs_name]:
        parameter = [ShapingParameter(path, rule.shaping_role)]
        asked = ((one, shaping_request_of(parameter, one.reading.match.call)) for one in samples if one.objects)
        shown = [rule.shown_by(one, request) for one, request in asked if request and request.parameters]
        if any(shown) and (suggested or all(shown)):
            return rule.shaping_role
    return None


def _suggested(path: Path) -> list[ShapingRoleRule]:
    return [rule for rule in _SHAPING_ROLES if re.fullmatch(rule.names, letters(path[-1]))]


def selection_in(request: ShapingRequest) -> FieldSelection:
    """While learning, every sparse fieldset is taken for the tool's own."""
    selected = {
        name: inner
        for selection in (request.own, *request.by_type.values())
        for name, inner in selection.selected.items()
    }
    return FieldSelection(selected, request.own.excluded)


def opened_members(sample: ShapedReading) -> list[Pointer]:
    """Those that the plain form lacks or only names: `author`, or `expand/author` in a container of expansions."""
    found: set[Pointer] = set()
    for whole, shown in zip(sample.wholes[:_COMPARED], sample.objects, strict=False):
        found.update(_opened(whole, shown, ""))
    return sorted(found)


def member_for(name: str, sample: ShapedReading) -> Pointer | None:
    """Where the sample shows an expansion of this name."""
    opened = opened_members(sample)
    inside = [
        join(member, inner)
        for member in opened
        for shown in sample.objects[:_COMPARED]
        if type(holder := resolve(shown, member)) is dict
        for inner in sorted(holder)
    ]
    return next((member for member in (*opened, *inside) if noun_of(split(member)[-1]) == noun_of(name)), None)


def _opened(whole: JsonObject, shown: JsonObject, at: Pointer) -> Iterator[Pointer]:
    for name, value in shown.items():
        if name not in whole or (_holds_objects(value) and not _holds_objects(whole[name])):
            yield join(at, name)
        elif not at and type(value) is dict and type(whole[name]) is dict:
            yield from _opened(whole[name], value, join(at, name))


def _holds_objects(value: Json) -> bool:
    return type(value[0] if type(value) is list and value else value) is dict


def _names_in(sample: ShapedReading) -> set[str]:
    """The members of the objects, and of the objects in them."""
    pointers = (pointer for shown in sample.objects[:_COMPARED] for pointer, _ in leaves(shown))
    return {name for pointer in pointers for name in split(pointer)[:2]}


def _dropped(sample: ShapedReading) -> set[str]:
    whole = {name for pointer, _ in leaves(sample.wholes[0]) for name in split(pointer)[:2]}
    return whole - _names_in(sample)


def _selects(sample: ShapedReading, request: ShapingRequest) -> bool:
    asked = selection_in(request)
    if any(names[-1] in _dropped(sample) for names in asked.excluded if names):
        return True
    if any(inner and join("", name) in opened_members(sample) for name, inner in asked.selected.items()):
        return True
    if sample.plan.on_request & asked.selected.keys() & _names_in(sample):
        return True
    return bool(_dropped(sample) and asked.selected.keys() & _names_in(sample))


def _excludes(sample: ShapedReading, request: ShapingRequest) -> bool:
    return any(names[-1] in _dropped(sample) for names in request.own.excluded if names)


def _expands(sample: ShapedReading, request: ShapingRequest) -> bool:
    return any(member_for(name, sample) for name in request.own.expanded)


def _expands_by_any_name(sample: ShapedReading, request: ShapingRequest) -> bool:
    """A bare `_embed`, or a word that is not the member's name."""
    return bool(opened_members(sample)) and (EVERY in request.own.expanded or len(request.own.expanded) == 1)


def _side_loads(sample: ShapedReading, request: ShapingRequest) -> bool:
    body, own = sample.reading.record.response.value, split(sample.plan.route.pointer)[:1]
    if not own or type(body) is not dict or not request.side_loaded.expanded:
        return False
    plain: Json = next(
        (line.record.response.value for line in sample.plan.lines if not arguments(line.record.call)), {}
    )
    beside = (value for name, value in body.items() if name != own[0] and not plain.get(name))
    return any(type(value) is list and _holds_objects(value) for value in beside)


_SHAPING_ROLES: Final = (
    ShapingRoleRule("expand", _EXPANDING, _expands),
    ShapingRoleRule("side-load", _EXPANDING + "|sideload", _side_loads, needs_name=True),
    ShapingRoleRule(
        "select",
        r"(select(ed)?|only|return|include|opt)?(fields?|columns?)|select|projection|only|attrs|attributes(toretrieve)?"
        r"|props|properties|keys|fl|source(includes)?|pick|includes?",
        _selects,
    ),
    ShapingRoleRule("exclude", r"(source)?(exclude[sd]?|omit|except|without)(fields?|keys)?", _excludes),
    ShapingRoleRule("expand", _EXPANDING, _expands_by_any_name, needs_name=True),
)
