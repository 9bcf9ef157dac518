"""Reads a GraphQL document into its selected fields, and writes one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice
from typing import Final

from graphql import GraphQLError, parse, print_ast
from graphql.language import ast

from stateview.basis.errors import InputError
from stateview.dialects.invocations import Invocation, Selected, merged_by_alias
from stateview.values.exact import ABSENT, Json, JsonObject, dumps, loads
from stateview.values.pointers import Pointer, join, walk

MOST_TOKENS: Final = 20_000
MOST_FIELDS: Final = 10_000
DEEPEST: Final = 32
_TOKEN: Final = re.compile(r'"(?:[^"\\\n]|\\.)*+"|\w+|[^\s,]')
_QUOTED_TYPES: Final = frozenset({"String", "ID"})


def read_document(text: str, operation_name: str | None, variables: JsonObject) -> Invocation:
    """Fragments are spread, variables filled in and `@skip` obeyed. Raises InputError."""
    definitions = parsed(text).definitions
    operations = [one for one in definitions if isinstance(one, ast.OperationDefinitionNode)]
    named = [one for one in operations if not operation_name or (one.name and one.name.value == operation_name)]
    if len(named) != 1:
        wanted = f"no operation named {operation_name}" if operation_name else "no single operation to run"
        raise InputError(f"The document has {wanted}. Name one in operationName.")
    (operation,) = named
    if operation.operation is ast.OperationType.SUBSCRIPTION:
        raise InputError("Subscriptions are not served.")
    fields = _Spreader(operation, definitions, variables).fields(operation.selection_set, (), (), 1)
    name = operation.name.value if operation.name else ""
    return Invocation(name, tuple(merged_by_alias(fields)), operation.operation is ast.OperationType.MUTATION)


@lru_cache(maxsize=256)
def parsed(text: str) -> ast.DocumentNode:
    if sum(1 for _ in islice(_TOKEN.finditer(text), MOST_TOKENS + 1)) > MOST_TOKENS:
        raise InputError(f"The document has more than {MOST_TOKENS:,} tokens.")
    try:
        return parse(text)
    except GraphQLError as error:
        place = f" (line {error.locations[0].line}, column {error.locations[0].column})" if error.locations else ""
        raise InputError(f"{error.message.rstrip('.')}{place}.") from None


def _too_deep() -> InputError:
    return InputError(f"The document is nested too deeply: more than {DEEPEST} levels.")


class _Spreader:
    def __init__(
        self, operation: ast.OperationDefinitionNode, definitions: Sequence[ast.DefinitionNode], given: JsonObject
    ) -> None:
        self._fragments = {one.name.value: one for one in definitions if isinstance(one, ast.FragmentDefinitionNode)}
        self._variables = dict(given)
        self._types: dict[str, str] = {}
        self._count = 0
        for declared in operation.variable_definitions or ():
            name = declared.variable.name.value
            self._types[name] = print_ast(declared.type)
            if name not in given and declared.default_value:
                self._variables[name] = self._value(declared.default_value, "", set())
            elif given.get(name) is None and isinstance(declared.type, ast.NonNullTypeNode):
                raise InputError(f"The variable ${name} of type {self._types[name]} was not given.")

    def fields(
        self, within: ast.SelectionSetNode, conditions: tuple[str, ...], spread: tuple[str, ...], depth: int
    ) -> Iterator[Selected]:
        if depth > DEEPEST or len(spread) > 2 * DEEPEST:
            raise _too_deep()
        for node in filter(self._is_included, within.selections):
            self._count += 1
            if self._count > MOST_FIELDS:
                raise InputError(
                    f"The document selects more than {MOST_FIELDS:,} fields once its fragments are spread."
                )
            if isinstance(node, ast.FieldNode):
                below = self.fields(node.selection_set, (), spread, depth + 1) if node.selection_set else ()
                # A selection that was skipped whole still makes an object.
                nothing = (Selected("", ""),) if node.selection_set else ()
                yield replace(self._field(node), selection=tuple(below) or nothing, conditions=conditions)
            elif isinstance(node, ast.InlineFragmentNode):
                own = (node.type_condition.name.value,) if node.type_condition else ()
                yield from self.fields(node.selection_set, (*conditions, *own), (*spread, ""), depth)
            elif isinstance(node, ast.FragmentSpreadNode):
                fragment = self._fragment(node.name.value, spread)
                narrowed = (*conditions, fragment.type_condition.name.value)
                yield from self.fields(fragment.selection_set, narrowed, (*spread, node.name.value), depth)

    def _fragment(self, name: str, spread: Sequence[str]) -> ast.FragmentDefinitionNode:
        if name in spread:
            cycle = " → ".join(filter(None, (*spread[spread.index(name) :], name)))
            raise InputError(f"The document's fragments form a cycle: {cycle}.")
        if name not in self._fragments:
            raise InputError(f"The document spreads the fragment {name}, and does not define it.")
        return self._fragments[name]

    def _is_included(self, node: ast.SelectionNode) -> bool:
        for directive in node.directives or ():
            if directive.name.value in ("include", "skip") and directive.arguments:
                holds = self._value(directive.arguments[0].value, "", set()) is True
                if holds == (directive.name.value == "skip"):
                    return False
        return True

    def _field(self, node: ast.FieldNode) -> Selected:
        enums: set[Pointer] = set()
        arguments = self._members(node.arguments or (), "", enums)
        types = {
            one.name.value: self._types.get(one.value.name.value, "")
            for one in node.arguments or ()
            if isinstance(one.value, ast.VariableNode)
        }
        location = (node.loc.start_token.line, node.loc.start_token.column) if node.loc else (1, 1)
        alias = (node.alias or node.name).value
        return Selected(
            node.name.value, alias, arguments, location=location, argument_types=types, enums=frozenset(enums)
        )

    def _members(
        self, nodes: Sequence[ast.ArgumentNode | ast.ObjectFieldNode], at: Pointer, enums: set[Pointer]
    ) -> JsonObject:
        """A member whose variable was not given is left out."""
        values = {one.name.value: self._value(one.value, join(at, one.name.value), enums) for one in nodes}
        return {name: value for name, value in values.items() if value is not ABSENT}

    def _value(self, node: ast.ValueNode, at: Pointer, enums: set[Pointer]) -> Json:
        if at.count("/") > DEEPEST:
            raise _too_deep()
        match node:
            case ast.VariableNode():
                value = self._variables.get(node.name.value, ABSENT)
                word = value[0] if type(value) is list and value else value
                is_quoted = self._types.get(node.name.value, "").strip("[]!") in _QUOTED_TYPES
                if type(word) is str and word.isidentifier() and not is_quoted:
                    enums.add(at)
                return value
            case ast.ObjectValueNode():
                return self._members(node.fields, at, enums)
            case ast.ListValueNode():
                items = (self._value(one, at, enums) for one in node.values)
                return [None if item is ABSENT else item for item in items]
            case ast.IntValueNode() | ast.FloatValueNode():
                return loads(node.value)
            case ast.EnumValueNode():
                enums.add(at)
                return node.value
            case ast.StringValueNode() | ast.BooleanValueNode():
                return node.value
        return None


def write_document(asked: Selected, writes: bool) -> tuple[str, JsonObject]:
    """The text and its variables. An object that may hold an enum stays a variable, since only its type can tell."""
    declared: list[str] = []
    variables: JsonObject = {}

    def written(one: Selected) -> str:
        arguments = []
        for name, value in one.arguments.items():
            words = (own for at, own in walk(value, elements=100) if at and type(own) is str and own.isidentifier())
            is_object = type(value) is dict or (type(value) is list and dict in map(type, value))
            if type_name := one.argument_types.get(name) if is_object and any(words) else None:
                variable = f"{name}{len(variables)}" if name in variables else name
                variables[variable] = value
                declared.append(f"${variable}: {type_name}")
            spelled = f"${variable}" if type_name else _literal(value, join("", name), one.enums)
            arguments.append(f"{name}: {spelled}")
        text = one.name if one.alias == one.name else f"{one.alias}: {one.name}"
        text += f"({', '.join(arguments)})" if arguments else ""
        runs = groupby(one.selection, key=lambda below: below.conditions)
        inside = [_under(conditions, " ".join(map(written, fields))) for conditions, fields in runs]
        return f"{text} {{ {' '.join(inside)} }}" if inside else text

    body = written(asked)
    head = ("mutation" if writes else "query") + (f"({', '.join(declared)})" if declared else "")
    return f"{head} {{ {body} }}", variables


def _under(conditions: Sequence[str], fields: str) -> str:
    for condition in reversed(conditions):
        fields = f"... on {condition} {{ {fields} }}"
    return fields


def _literal(value: Json, at: Pointer, enums: frozenset[Pointer]) -> str:
    if type(value) is dict:
        return "{" + ", ".join(f"{name}: {_literal(one, join(at, name), enums)}" for name, one in value.items()) + "}"
    if type(value) is list:
        return "[" + ", ".join(_literal(one, at, enums) for one in value) + "]"
    return value if type(value) is str and at in enums and value.isidentifier() else dumps(value).decode()
