"""What may come next in a GraphQL document that is being typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from stateview.dialects.invocations import TYPENAME
from stateview.dialects.shapes.schema import Link, ObjectType, RootField, Schema
from stateview.dialects.shapes.sightings import FRAME
from stateview.values.exact import Json, dumps, kind_of
from stateview.values.text import shortened

_TOKEN: Final = re.compile(r'"(?:[^"\\]|\\.)*"?|\.\.\.|\$?\w+|\S')
_LAST_WORD: Final = re.compile(r"\w*\Z")
_LONGEST_HINT: Final = 40
Choice = tuple[str, str, str]
"""The text to insert, its label and its hint."""
_Scope = list[ObjectType] | dict[str, RootField]


def choices_in_document(text: str, schema: Schema) -> tuple[str, str, Iterator[Choice]]:
    """The text before the word that is being typed, that word, and the fields or arguments that fit there."""
    partial = _LAST_WORD.search(text)
    before = text[: partial.start() if partial else None]
    writes = before.lstrip().startswith("mutation")
    roots = {
        root.name: root
        for root in schema.roots.values()
        if root.endpoint.language == "GraphQL" and root.writes == writes
    }
    return before, text[len(before) :], _choices(_TOKEN.findall(before), roots, schema)


def _choices(tokens: list[str], roots: dict[str, RootField], schema: Schema) -> Iterator[Choice]:
    scopes: list[_Scope] = []
    arguments: list[Json] = []
    field = name = ""
    for at, token in enumerate(tokens):
        if arguments:
            if token in "{[":
                arguments.append(_inside(arguments[-1], name if token == "{" or tokens[at - 1] == ":" else ""))
            elif token in "}])":
                arguments.pop()
            name = token if token.isidentifier() else name if token == ":" else ""
        elif token == "(":
            arguments.append(_recorded_arguments(scopes[-1], field) if scopes else {})
        elif token == "{":
            named = [own for own in schema.types if own.name == field] if tokens[at - 2 : at - 1] == ["on"] else []
            scopes.append(named or (_below(scopes[-1], field) if scopes else roots))
        elif token == "}":
            del scopes[-1:]
        elif token.isidentifier() and tokens[at - 1] != "@":
            field = token
    if arguments and tokens[-1] != ":" and type(arguments[-1]) is dict:
        yield from ((f"{own}: ", own, _example(value)) for own, value in arguments[-1].items())
    elif scopes and not arguments:
        yield from _fields(scopes[-1])


def _inside(value: Json, name: str) -> Json:
    value = value.get(name, {}) if type(value) is dict and name else value
    return value[0] if type(value) is list and value else value


def _link(scope: _Scope, field: str) -> Link | None:
    if isinstance(scope, dict):
        return scope[field].link if field in scope else None
    return next((own.links[field] for own in scope if field in own.links), None)


def _below(scope: _Scope, field: str) -> _Scope:
    if isinstance(scope, dict) and field not in scope:
        return {name.removeprefix(f"{field}."): root for name, root in scope.items() if name.startswith(f"{field}.")}
    if isinstance(scope, list) and field == FRAME and any(own.frame_typename is not None for own in scope):
        return scope
    link = _link(scope, field)
    return list(dict.fromkeys(one.type for one in link.alternatives.values())) if link else []


def _recorded_arguments(scope: _Scope, field: str) -> Json:
    link = _link(scope, field)
    return link.example.arguments if link else {}


def _fields(scope: _Scope) -> Iterator[Choice]:
    if isinstance(scope, dict):
        for name, root in scope.items():
            group, dot, _ = name.partition(".")
            yield (f"{group} {{ ", group, "fields") if dot else (_opening(name, root.link), name, _gives(root.link))
        return
    for own in scope:
        yield from [(f"{FRAME} {{ ", FRAME, "holds the fields")] if own.frame_typename is not None else []
        plain = (name for name in own.members if name.isidentifier())
        yield from ((f"{name} ", name, _example(own.members[name])) for name in plain)
        yield from ((_opening(name, link), name, _gives(link)) for name, link in own.links.items())
    yield f"{TYPENAME} ", TYPENAME, "the type's name"


def _opening(name: str, link: Link) -> str:
    return name if link.example.arguments else f"{name} {{ " if link.alternatives else f"{name} "


def _gives(link: Link) -> str:
    own = (
        link.listing.type.name
        if link.listing
        else " or ".join(dict.fromkeys(one.type.name for one in link.alternatives.values()))
    )
    given = f"[{own}]" if link.listing or link.many else own
    return f"({', '.join(link.example.arguments)}) {given}".removeprefix("() ")


def _example(value: Json) -> str:
    return kind_of(value) if type(value) is dict else shortened(dumps(value).decode(), _LONGEST_HINT)
