"""What may come next in a call that is being typed."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Final
from urllib.parse import quote, unquote

from stateview.basis.calls import Call, split_path
from stateview.dialects.captures import schema_in
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tools import Match, Tool
from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.subjects import parameters_of
from stateview.review.wording import readable
from stateview.values.exact import ABSENT, dumps
from stateview.values.pointers import dotted
from stateview.workspace.call_parsing import AS, METHODS, starts_document
from stateview.workspace.console.values import field_values, sample, values_for
from stateview.workspace.tool_arguments import signature_of

_MOST: Final = 40
_RECORDS_READ: Final = 500
_READABLE: Final = "[]$,:/()*'@!|"


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """The whole line after it is chosen."""
    label: str
    hint: str = ""


def complete(text: str, model: Model, state: State) -> list[Completion]:
    """Completes at the end of the text: a method, tool, path, parameter, value, body or GraphQL field."""
    found: dict[str, Completion] = {}
    for completion in _Completer(model, state).line(text):
        if completion.text != text:
            found.setdefault(completion.text, completion)
        if len(found) == _MOST:
            break
    return list(found.values())


class _Completer:
    def __init__(self, model: Model, state: State) -> None:
        self._model = model
        self._state = state
        self._tools = model.manifest.tools

    def line(self, text: str) -> Iterator[Completion]:
        first, space, rest = text.lstrip().partition(" ")
        if first == AS and space:
            yield from self._as_user(rest)
        elif (
            (space or first[:1] == "{")
            and starts_document(text, self._model)
            and (schema := schema_in(self._model.capture))
        ):
            from stateview.workspace.console.documents import choices_in_document

            yield from _matching(*choices_in_document(text, schema))
        elif first.startswith("/"):
            yield from self._target("", "GET", text.lstrip())
        elif not space:
            operations = ((f"{word} {{ ", word, "GraphQL") for word in ("query", "mutation"))
            yield from _matching("", first, operations if starts_document("{", self._model) else [])
            methods = [method for method in METHODS if any(tool.method == method for tool in self._tools.values())]
            yield from _matching("", first, ((f"{method} ", method, "method") for method in methods))
            yield from _matching("", first, [(f"{AS} ", AS, "call as a user")] if self._model.capture.users else [])
            yield from _matching("", first, ((f"{name} ", name, tool.label) for name, tool in self._tools.items()))
        elif first in self._tools:
            yield from self._tool_arguments(self._tools[first], text)
        elif first.upper() in METHODS:
            yield from self._target(f"{first} ", first.upper(), rest.lstrip())

    def _as_user(self, text: str) -> Iterator[Completion]:
        name, space, rest = text.partition(" ")
        if space:
            yield from (replace(one, text=f"{AS} {name} {one.text}") for one in self.line(rest) if one.label != AS)
        else:
            yield from _matching(f"{AS} ", name, ((f"{own} ", own, "user") for own in self._model.capture.users))

    def _target(self, before: str, method: str, target: str) -> Iterator[Completion]:
        path, question_mark, query = target.partition("?")
        if not question_mark and " " not in path:
            yield from self._path(before, method, path or "/")
        elif match := self._model.manifest.route(Call(method, path.rstrip())):
            if target.endswith(" "):
                yield from self._bodies(before + target, match.tool)
            elif question_mark:
                yield from self._query(f"{before}{path}?", query, match.tool)

    def _path(self, before: str, method: str, path: str) -> Iterator[Completion]:
        head, _, partial = path.rpartition("/")
        typed = split_path(head)
        tools = (tool for tool in self._tools.values() if tool.method == method)
        onward = [tool for tool in tools if _continues(tool.template, typed)]
        # Literal routes come first, so that a long run of ids does not bury them.
        onward.sort(key=lambda tool: (isinstance(tool.template.segments[len(typed)], Parameter), -len(tool.ordinals)))
        choices = (choice for tool in onward for choice in self._next_segments(tool, len(typed)))
        yield from _matching(f"{before}{head}/", partial, choices)

    def _next_segments(self, tool: Tool, position: int) -> Iterator[tuple[str, str, str]]:
        """The next segment, and the literal ones that must follow it."""
        segment, *rest = tool.template.segments[position:]
        literals = [str(literal) for literal in takewhile(lambda one: isinstance(one, str), rest)]
        slash = len(literals) < len(rest) or self._model.capture.records[tool.ordinals[0]].call.path.endswith("/")
        if isinstance(segment, Parameter):
            texts = [segment.prefix + value + segment.suffix for value in self._path_values(tool, segment.name)]
        else:
            texts = [segment]
        for text in texts:
            inserted = Template((text, *literals)).fill({})[1:] + "/" * slash
            yield inserted, unquote(inserted), str(tool.template)

    def _path_values(self, tool: Tool, name: str) -> list[str]:
        """What the state holds for this parameter, then what was recorded."""
        route = self._model.route_of(tool.name)
        fields = [part.field for part in (route.key if route else ()) if (part.place, part.name) == ("path", name)]
        held = field_values(sample(self._state, route), fields[0]) if fields else []
        return list(dict.fromkeys([*held, *(match.path_values[name] for match in self._accepted(tool))]))

    def _query(self, before: str, query: str, tool: Tool) -> Iterator[Completion]:
        *earlier, pair = query.split("&")
        before += query[: len(query) - len(pair)]
        name, equals, partial = pair.partition("=")
        if equals:
            values = self._values(tool, unquote(name))
            yield from _matching(f"{before}{name}=", partial, ((_encoded(value), value, "") for value in values))
        else:
            given = {unquote(pair.partition("=")[0]) for pair in earlier}
            open_ones = ((one, hint) for one, hint in self._parameters(tool).items() if one not in given)
            yield from _matching(before, name, ((f"{_encoded(one)}=", one, hint) for one, hint in open_ones))

    def _parameters(self, tool: Tool) -> dict[str, str]:
        """The query's parameters, each with what it does."""
        plan = self._model.plans.get(tool.name)
        roles = parameters_of(plan) if plan else {}
        hints = {name: "no role" for call in self._calls(tool) for name, _ in call.query}
        for name, role in roles.items():
            if role.role != "none" and (
                name in hints or (tool.method == "GET" and readable(name, self._model) == name)
            ):
                hints[name] = (
                    f"{'ignored' if role.role == 'inert' else role.role} {', '.join(map(dotted, role.fields))}".rstrip()
                )
        return dict(sorted(hints.items(), key=lambda entry: (entry[1] in ("no role", "ignored"), entry[0])))

    def _values(self, tool: Tool, name: str) -> list[str]:
        if name in tool.template.parameters:
            return self._path_values(tool, name)
        plan = self._model.plans.get(tool.name)
        role = parameters_of(plan).get(name) if plan else None
        recorded = (value for call in self._calls(tool) for given, value in call.query if given == name)
        return list(dict.fromkeys([*recorded, *(values_for(self._state, plan, role) if plan and role else ())]))

    def _bodies(self, before: str, tool: Tool) -> Iterator[Completion]:
        for call in self._calls(tool):
            if call.body is not ABSENT:
                body = dumps(call.body).decode()
                yield Completion(before + body, body, "recorded body")

    def _tool_arguments(self, tool: Tool, text: str) -> Iterator[Completion]:
        head, _, word = text.rpartition(" ")
        name, equals, partial = word.partition("=")
        if equals:
            values = self._values(tool, name)
            yield from _matching(f"{head} {name}=", partial, ((shlex.quote(value), value, "") for value in values))
            return
        members = signature_of(self._model, tool.name).body
        hints = {**dict.fromkeys(tool.template.parameters, "path"), **self._parameters(tool)}
        hints |= {member: "body" for member in members if member not in hints}
        open_ones = ((one, hint) for one, hint in hints.items() if f" {one}=" not in head)
        yield from _matching(f"{head} ", name, ((f"{one}=", one, hint) for one, hint in open_ones))

    def _calls(self, tool: Tool) -> list[Call]:
        return [match.call for match in self._accepted(tool)]

    def _accepted(self, tool: Tool) -> list[Match]:
        """What the application rejected is not proposed."""
        records = self._model.capture.records
        return [self._model.manifest.matches[at] for at in tool.ordinals[:_RECORDS_READ] if records[at].status < 400]


def _matching(before: str, partial: str, choices: Iterable[tuple[str, str, str]]) -> Iterator[Completion]:
    """A choice is the text to insert, its label and its hint. Those that start with `partial` come first."""
    wanted = unquote(partial).casefold()
    containing: list[Completion] = []
    for inserted, label, hint in choices:
        if label.casefold().startswith(wanted):
            yield Completion(before + inserted, label, hint)
        elif len(wanted) > 1 and wanted in label.casefold():
            containing.append(Completion(before + inserted, label, hint))
    yield from containing


def _continues(template: Template, typed: Sequence[str]) -> bool:
    return len(template.segments) > len(typed) and Template(template.segments[: len(typed)]).match(typed) is not None


def _encoded(text: str) -> str:
    return quote(text, safe=_READABLE, errors="backslashreplace")
