"""Reads what a call asks of the entities' form, in any of the usual spellings."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.basis.calls import Call
from stateview.model.shaping import TRIMMING_ROLES, ShapingParameter, ShapingRole
from stateview.serving.queries.arguments import Argument, arguments, path_of, with_argument
from stateview.values.exact import ABSENT
from stateview.values.pointers import join, replaced
from stateview.values.words import letters

EVERY: Final = "*"

_DEEPEST: Final = 8
_ITEM: Final = re.compile(r"([-+!]?)(?:(\w+):(?=\w+[!(]))?([^(){}!=;]+)(?:!\w+)*(?:[({](.*)[)}])?", re.DOTALL)
_ON: Final = ("true", "1", "")
_OFF: Final = ("false", "0")
_INNER_SHAPING_ROLES: Final[dict[str, ShapingRole]] = {
    "select": "select",
    "fields": "select",
    "expand": "expand",
    "populate": "expand",
    "include": "expand",
    "relation": "expand",
}


class Unreadable(Exception):
    """The value asks for more than fields and relations, such as a filter inside an expansion."""


@dataclass(slots=True)
class FieldSelection:
    """What is asked of one entity. An empty selection asks for it as it is."""

    selected: dict[str, FieldSelection] = field(default_factory=dict)
    excluded: list[tuple[str, ...]] = field(default_factory=list)
    expanded: dict[str, FieldSelection] = field(default_factory=dict)
    source: str | None = None
    """The relation, when the member is given another name."""

    def __bool__(self) -> bool:
        return bool(self.selected or self.excluded or self.expanded)

    def reach(self, shaping_role: ShapingRole, names: Sequence[str]) -> FieldSelection:
        if len(names) > _DEEPEST:
            raise Unreadable
        selection = self
        for name in names:
            inside = selection.selected if shaping_role == "select" else selection.expanded
            selection = inside.setdefault(name, FieldSelection())
        return selection


@dataclass(slots=True)
class ShapingRequest:
    parameters: list[ShapingParameter] = field(default_factory=list)
    """Those that the call gives."""
    own: FieldSelection = field(default_factory=FieldSelection)
    side_loaded: FieldSelection = field(default_factory=FieldSelection)
    by_type: dict[str, FieldSelection] = field(default_factory=dict)
    """Sparse fieldsets, by the name in the brackets."""
    summary: tuple[Hashable, ...] = ()
    trims: list[tuple[ShapingParameter, str]] = field(default_factory=list)
    """The parameters that leave out members or children, with their values."""


def read_shaping_request(parameters: Sequence[ShapingParameter], call: Call) -> ShapingRequest:
    """Raises Unreadable."""
    request = ShapingRequest()
    roots = {path_of(name)[0] for name, _ in call.query}.union(call.body if type(call.body) is dict else ())
    present = [parameter for parameter in parameters if parameter.path[0] in roots]
    for argument in arguments(call).values() if present else ():
        if parameter := next((one for one in present if argument.path[: len(one.path)] == one.path), None):
            if parameter not in request.parameters:
                request.parameters.append(parameter)
            _read_argument(request, parameter, argument)
    return request


def without_parameters(call: Call, parameters: Sequence[ShapingParameter]) -> Call:
    for path in (parameter.path for parameter in parameters):
        query = tuple(pair for pair in call.query if path_of(pair[0])[: len(path)] != path)
        body = replaced(call.body, join("", *path), ABSENT) if type(call.body) is dict else call.body
        call = replace(call, query=query, body=body)
        for argument in arguments(call).values() if len(path) > 1 else ():
            if argument.path[: len(path)] == path:
                call = with_argument(call, argument.name, ABSENT)
    return call


def _read_argument(request: ShapingRequest, parameter: ShapingParameter, argument: Argument) -> None:
    inner = [name for name in argument.path[len(parameter.path) :] if not name.isdigit()]
    texts = [text for value, text in zip(argument.values, argument.texts, strict=True) if value is not None]
    switches = bool(texts) and all(text in _ON + _OFF for text in texts)
    if parameter.shaping_role in TRIMMING_ROLES:
        request.trims.append((parameter, argument.text))
    elif parameter.shaping_role == "summarise":
        request.summary += ((argument.path, argument.texts),)
    elif parameter.shaping_role == "select" and len(inner) == 1 and not switches:
        _read_all(request.by_type.setdefault(inner[0], FieldSelection()), "select", texts)
    elif parameter.shaping_role == "side-load":
        _read_nested(request.side_loaded, "expand", inner, texts, switches)
    else:
        _read_nested(request.own, parameter.shaping_role, inner, texts, switches)


def _read_nested(
    selection: FieldSelection, shaping_role: ShapingRole, names: Sequence[str], texts: Sequence[str], switches: bool
) -> None:
    """`populate[cook][fields][0]=name`, `select[title]=true`, or a bare `_embed`."""
    if len(names) > _DEEPEST:
        raise Unreadable
    if switches and (shaping_role == "exclude" or (shaping_role == "select" and texts[0] in _OFF)):
        selection.excluded.append(tuple(names))
    elif switches and texts[0] in _OFF:
        return
    elif not names:
        _read_all(selection, shaping_role, [EVERY] if switches else texts)
    elif shaping_role == "expand" and (inner := _INNER_SHAPING_ROLES.get(letters(names[0]))):
        _read_nested(selection, inner, names[1:], texts, switches)
    elif len(names) == 1 and (switches or texts == [EVERY]):
        selection.reach(shaping_role, names[0].split("."))
    else:
        _read_nested(selection.reach(shaping_role, names[:1]), shaping_role, names[1:], texts, switches)


def _read_all(selection: FieldSelection, shaping_role: ShapingRole, texts: Sequence[str], depth: int = 0) -> None:
    for item in (item for text in texts for item in _items(text, "," if re.search("[,({]", text) else " ")):
        found = _ITEM.fullmatch(item)
        if found is None or depth > _DEEPEST:
            raise Unreadable
        sign, alias, path, inside = found.groups()
        names = re.split("[./]", path.strip())
        if shaping_role == "exclude" or sign in ("-", "!"):
            selection.excluded.append(tuple(names))
            continue
        inner = selection.reach(shaping_role, [alias] if alias else names)
        inner.source = path if alias else inner.source
        if inside is not None:
            _read_inside(inner, inside, depth + 1)


def _read_inside(selection: FieldSelection, text: str, depth: int) -> None:
    """The fields in `author(id,name)`, or the options in `Author($select=Name;$expand=Books)`."""
    if not re.match(r"\$?\w+=", text):
        _read_all(selection, "select", [text or EVERY], depth)
        return
    for option in _items(text, ";"):
        name, _, value = option.partition("=")
        if letters(name) not in _INNER_SHAPING_ROLES:
            raise Unreadable
        _read_all(selection, _INNER_SHAPING_ROLES[letters(name)], [value], depth)


def _items(text: str, separator: str) -> Iterator[str]:
    """Split outside brackets."""
    depth = start = 0
    for at, character in enumerate(text + separator):
        depth += (character in "({") - (character in ")}")
        if character == separator and not depth:
            if item := text[start:at].strip():
                yield item
            start = at + 1
    if depth:
        raise Unreadable
