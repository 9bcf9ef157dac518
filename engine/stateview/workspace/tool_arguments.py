"""Calls that name a tool and its arguments, as the console's second form and MCP do."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Final, Literal, TypeAlias

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.manifest.tools import Tool
from stateview.manifest.tree import unused
from stateview.model.model import Model
from stateview.review.interfaces.endpoints import on_the_wire
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.text import unaccented

Place: TypeAlias = Literal["path", "query", "body", "whole-body"]
BODY_METHODS: Final = frozenset({"POST", "PUT", "PATCH"})


SHOW: Final = "_show"
"""Kept for the argument by which an agent narrows a long answer."""
_LONGEST_NAME: Final = 64
_SAFE: Final = re.compile(rf"[a-zA-Z0-9_.-]{{1,{_LONGEST_NAME}}}")


@dataclass(frozen=True)
class Signature:
    """The arguments that a tool was recorded with."""

    tool: Tool
    example: Call
    query: Mapping[str, str]
    """An example value for each parameter."""
    body: Mapping[str, Json]
    """An example value for each top-level member."""
    takes_body: bool

    @cached_property
    def safe_names(self) -> dict[str, str]:
        """By an argument's own name, one that every MCP client accepts: `$or[0][status]` is `or.0.status`."""
        path = self.tool.template.parameters
        own = [*path, *(f"query.{name}" if name in path else name for name in self.query)]
        own += [f"body.{name}" for name in self.body] if "body" in own else []
        taken = {"body", SHOW, *self.body, *own}
        return {name: name if _SAFE.fullmatch(name) else unused(_made_safe(name), taken, _LONGEST_NAME) for name in own}

    def locate(self, name: str) -> tuple[Place, str]:
        """Where an argument goes, and its name there. `query.x` and `body.x` settle a clash of names."""
        name = next((own for own, safe in self.safe_names.items() if safe == name), name)
        if name in self.tool.template.parameters:
            return "path", name
        if name in self.query:
            return "query", name
        if name in self.body:
            return "body", name
        if name.startswith("query."):
            return "query", name.removeprefix("query.")
        if name.startswith("body."):
            return "body", name.removeprefix("body.")
        if not self.takes_body:
            return "query", name
        return "whole-body" if name == "body" else "body", name


def _made_safe(name: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]+", ".", unaccented(name)).strip(".")[:_LONGEST_NAME] or "argument"


def signature_of(model: Model, name: str) -> Signature:
    model = model if name in model.manifest.tools else on_the_wire(model)
    tool = model.manifest.tools.get(name)
    if tool is None:
        similar = get_close_matches(name[:80], model.manifest.tools, n=3)
        hint = f"Did you mean {' or '.join(similar)}?" if similar else "`stateview extract` lists the tools."
        raise InputError(f"There is no tool named {name[:80]!r}, and a path starts with a slash. {hint}")
    calls = [model.manifest.matches[ordinal].call for ordinal in tool.ordinals]
    query: dict[str, str] = {}
    body: dict[str, Json] = {}
    for call in calls:
        query.update(call.query)
        if type(call.body) is dict:
            body.update((member, value) for member, value in call.body.items() if body.get(member) is None)
    takes_body = tool.method in BODY_METHODS or any(call.body is not ABSENT for call in calls)
    return Signature(tool, calls[0], dict(sorted(query.items())), dict(sorted(body.items())), takes_body)


def bind(signature: Signature, arguments: Mapping[str, Json]) -> Call:
    """Path and query values may be text or JSON; a list repeats a query parameter, and null leaves it out."""
    placed: dict[Place, dict[str, Json]] = {"path": {}, "query": {}, "body": {}, "whole-body": {}}
    for given, value in arguments.items():
        place, name = signature.locate(given)
        if (place, given) == ("body", "body") and type(value) is dict and type(signature.body[name]) is not dict:
            place = "whole-body"  # A recorded member has the name, but was never an object.
        placed[place][name] = value
    query = tuple(
        (name, _in_url(item))
        for name, value in placed["query"].items()
        for item in (value if _repeats(value) else [value])
        if item is not None
    )
    body = _body(signature, placed["whole-body"].get("body", ABSENT), placed["body"])
    return Call(signature.tool.method, _path(signature, placed["path"]), query, body)


def _in_url(value: Json) -> str:
    """JSON Schema takes `2.0` for the integer 2, and so does a client that holds every number as a double."""
    return str(int(value)) if type(value) is float and value.is_integer() else as_text(value)


def _repeats(value: Json) -> bool:
    return type(value) is list and not any(type(item) in (dict, list) for item in value)


def _path(signature: Signature, values: Mapping[str, Json]) -> str:
    tool = signature.tool
    if missing := [name for name in tool.template.parameters if values.get(name) in (None, "")]:
        raise InputError(f"{tool.name} needs a value for {' and '.join(missing)}: its path is {tool.template}.")
    path = tool.template.fill({name: _in_url(value) for name, value in values.items()})
    return path + "/" if signature.example.path.endswith("/") and path != "/" else path


def _body(signature: Signature, whole: Json, members: dict[str, Json]) -> Json:
    if whole is ABSENT:
        return members if members or type(signature.example.body) is dict else ABSENT
    if not members:
        return whole
    if type(whole) is not dict:
        raise InputError(f"`body` is not an object, so {' and '.join(members)} cannot be added to it.")
    return {**whole, **members}
