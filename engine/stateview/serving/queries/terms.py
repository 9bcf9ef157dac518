"""A call as a tree of terms, whichever syntax it came in.

`filter[year][$gt]=1990`, `{"filters": [{"field": "year", "op": "gt", "value": 1990}]}`, `year=gt.1990` and
`filter=year gt 1990` each give one term, whose key stays the same when the value changes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple, TypeAlias

from stateview.manifest.tools import Match
from stateview.model.bindings import Syntax
from stateview.model.types import Route
from stateview.serving.queries.arguments import Argument, Path, arguments, name_of
from stateview.serving.queries.field_names import Fields
from stateview.serving.queries.filter_parser import Clause, Expression, clauses_of, parse_expression, parse_values
from stateview.serving.queries.operators import meanings, takes_no_value
from stateview.serving.queries.search_words import as_field_test
from stateview.serving.queries.sort_spellings import gather_sorts
from stateview.serving.queries.vocabulary import hints
from stateview.serving.queries.weights import NameCost
from stateview.values.pointers import split
from stateview.values.words import letters, words


class Term(NamedTuple):
    key: str
    parameter: str
    """The argument that it came from."""
    texts: tuple[str, ...]
    subject: str
    """The part that may name a field, and perhaps an operator too."""
    operator: str = ""
    """Where the syntax sets it apart."""
    listed: bool = False
    """The syntax has already split its values."""
    broken: bool = False

    @property
    def text(self) -> str:
        return ",".join(self.texts)


class Branch(NamedTuple):
    kind: str
    parts: tuple[Node, ...]


Node: TypeAlias = Term | Branch
_Entry: TypeAlias = tuple[Path, Argument]

_LOGIC: Final = {"and": "and", "must": "and", "or": "or", "should": "or", "not": "not", "nor": "nor", "mustnot": "nor"}
_FIELD_MEMBERS: Final = (
    "field",
    "fieldname",
    "property",
    "propertyname",
    "column",
    "col",
    "attribute",
    "path",
    "key",
    "name",
)
_OPERATOR_MEMBERS: Final = ("operator", "op", "opr", "conditiontype", "comparator", "comparison", "condition", "type")
_VALUE_MEMBERS: Final = ("value", "values", "val")
_DIRECTED: Final = re.compile(r"(?i)([\w.]+(:(asc|desc))?,)*[\w.]+:(asc|desc)(,[\w.]+)*")
"""`year:desc` is a sort, whatever its parameter is called."""
_PREFIX = re.compile(r"(\$?(?:not[.:]\$?)?[a-z]+)[.:](.*)|(><|[<>!]=?|!?~|<>|=)(.+)|(!\*)()", re.DOTALL)
_SUFFIX = re.compile(r"(.*\w)([<>!~]=?)(.*)", re.DOTALL)
_RANGE = re.compile(r"([-\d:.TZ]*\d|\*)\.\.([-\d][-\d:.TZ]*|\*)")


def terms_of(nodes: Sequence[Node]) -> Iterator[Term]:
    for node in nodes:
        if isinstance(node, Term):
            yield node
        else:
            yield from terms_of(node.parts)


def open_arguments(route: Route, match: Match) -> list[Argument]:
    """The arguments and path values that the route does not use to find the collection."""
    used = {name_of(split(part.name)) if part.place == "body" else part.name for part in route.key}
    found = [argument for name, argument in arguments(match.call).items() if name not in used]
    used.update(route.collection.parameters if route.collection else ())
    spare = (("{" + name + "}", value) for name, value in match.path_values.items() if name not in used)
    return found + [Argument(name, (name,), (value,)) for name, value in spare]


def read_terms(given: Sequence[Argument], syntax: Syntax, fields: Fields) -> list[Node]:
    """All of the nodes must hold."""
    sorts, others = gather_sorts([it for it in given if it.values and (it.values != (None,) or it.path[1:])])
    nodes: list[Node] = [Term(name, name, texts, name, listed=True) for name, texts in sorts.items()]
    return nodes + _Reader(syntax, fields).nodes([(argument.path, argument) for argument in others], ())


def is_expression(argument: Argument, fields: Fields) -> bool:
    """`genre:poetry` is where entities have a genre; `10:30` and `http://host` are not."""
    if "sort" in hints(argument.name) or all(_DIRECTED.fullmatch(text) for text in argument.texts):
        return False
    parsed = (parse_expression(text) for text in argument.texts if not text.isalnum())
    clauses = (as_field_test(clause, fields) for found in parsed if found for clause in clauses_of(found))
    named = (clause.field for clause in clauses if meanings(clause.operator))
    return any(fit.cost < NameCost.PLAUSIBLE for name in named for fit in fields.fitting(words(name))[:1])


def has_prefix(argument: Argument) -> bool:
    return not hints(argument.name) and any(map(_split_prefix, argument.texts))


def _split_prefix(text: str) -> tuple[str, str] | None:
    found = _PREFIX.fullmatch(text)
    if not found:
        return None
    operator, value = (part for part in found.groups() if part is not None)
    return (operator, value) if meanings(operator) else None


class _Reader:
    def __init__(self, syntax: Syntax, fields: Fields) -> None:
        self.syntax = syntax
        self.fields = fields

    def nodes(self, entries: list[_Entry], way: Path) -> list[Node]:
        """Each entry has the part of its path that lies below `way`."""
        if way and (triple := _triple(entries, way)):
            return [triple]
        nodes: list[Node] = []
        for part, below in _by_first_part(entries).items():
            nodes += [node for rest, argument in below if not rest for node in self._leaf(argument, way, part)]
            below = [entry for entry in below if entry[0]]
            if below and (logic := _LOGIC.get(letters(part))):
                nodes += self._logical(logic, below, way)
            elif below:
                nodes += self.nodes(below, way if part.isdigit() and way else (*way, part))
        return nodes

    def _logical(self, logic: str, entries: list[_Entry], way: Path) -> list[Node]:
        if logic == "and":
            return self.nodes(entries, way) if way else [node for it in self._options(entries, way) for node in it]
        options = tuple(it[0] if len(it) == 1 else Branch("and", tuple(it)) for it in self._options(entries, way))
        return [Branch("not", (Branch("or", options),)) if logic == "nor" else Branch(logic, options)]

    def _options(self, entries: list[_Entry], way: Path) -> Iterator[list[Node]]:
        for part, below in _by_first_part(entries).items():
            positional = part.isdigit() and all(rest for rest, _ in below)
            yield self.nodes(below if positional else [((part, *rest), it) for rest, it in below], way)

    def _leaf(self, argument: Argument, way: Path, part: str) -> list[Node]:
        key = name_of(way if part.isdigit() and way else (*way, part))
        name, texts = argument.name, argument.texts
        if argument.listed and (triple := _positional([(text,) for text in texts], key, name)):
            return [triple]
        known = key in self.syntax.plain
        if key in self.syntax.expressions or (not known and is_expression(argument, self.fields)):
            logic = "or" if letters(part) == "or" else "and"
            nodes = [_expression(text, key, name, logic, self.fields) for text in texts if text.strip()]
            if logic == "or":
                return [Branch("or", tuple(nodes))]
            return [part for node in nodes for part in _conjuncts(node)]
        if (found := _SUFFIX.fullmatch(key)) and len(texts) == 1:
            operator = found[2] if found[3] else found[2] + "="
            return [_term(found[1], name, found[1], operator, (found[3] or texts[0],))]
        if (self.syntax.prefixed or not known) and has_prefix(argument):
            return [_prefixed(key, name, text) for text in texts]
        if len(texts) == 1 and (found := _RANGE.fullmatch(texts[0])):
            return [_term(key, name, key, "..", found.groups())]
        return [Term(key, name, texts, key, listed=argument.listed)]


def _by_first_part(entries: list[_Entry]) -> dict[str, list[_Entry]]:
    grouped: dict[str, list[_Entry]] = {}
    for rest, argument in entries:
        grouped.setdefault(rest[0], []).append((rest[1:], argument))
    return grouped


def _term(stem: str, parameter: str, subject: str, operator: str, texts: tuple[str, ...]) -> Term:
    return Term(f"{stem}[{operator}]", parameter, texts, subject, operator, len(texts) > 1)


def _prefixed(key: str, parameter: str, text: str) -> Term:
    operator, value = _split_prefix(text) or ("", text)
    if not operator:
        return Term(key, parameter, (text,), key)
    return _term(key, parameter, key, operator, parse_values(value) if value else ("true",))


def _triple(entries: list[_Entry], way: Path) -> Term | None:
    """`{"field": "year", "op": "gt", "value": 1990}`, or `["year", "in", [1, 2]]`."""
    if any(len(rest) != 1 for rest, _ in entries):
        return None
    parameter = name_of(way)
    if all(rest[0].isdigit() for rest, _ in entries):
        return _positional([argument.texts for _, argument in entries], parameter, parameter)
    members = {letters(rest[0]): argument for rest, argument in entries}
    field, operator, value = (
        next((members[name] for name in names if name in members), None)
        for names in (_FIELD_MEMBERS, _OPERATOR_MEMBERS, _VALUE_MEMBERS)
    )
    if not field and operator and value:
        # Whatever its member is called, the field is what remains of a condition.
        field = next((it for name, it in members.items() if name not in (*_OPERATOR_MEMBERS, *_VALUE_MEMBERS)), None)
        field = field if meanings(operator.text) else None
    token = operator.text if operator else "="
    if not field or not (value or takes_no_value(token)):
        return None
    return _term(f"{parameter}[{field.text}]", parameter, field.text, token, value.texts if value else ("true",))


def _positional(items: list[tuple[str, ...]], key: str, parameter: str) -> Term | None:
    if len(items) not in (3, 4) or any(len(item) != 1 for item in items[:-1]):
        return None
    (field,), (operator,), texts = items[-3:]
    return _term(f"{key}[{field}]", parameter, field, operator, texts) if meanings(operator) else None


def _expression(text: str, key: str, parameter: str, logic: str, fields: Fields) -> Node:
    def convert(expression: Expression) -> Node:
        if isinstance(expression, Clause):
            if not expression.field:
                return Term(key, parameter, expression.values, key)
            field, operator, values = as_field_test(expression, fields)
            return _term(f"{key}[{field}]", parameter, field, operator, values or ("true",))
        named = expression.kind == "comma" and letters(key) in ("and", "or")
        return Branch(logic if named else expression.kind, tuple(map(convert, expression.parts)))

    parsed = parse_expression(text)
    return convert(parsed) if parsed else Term(key, parameter, (text,), key, broken=True)


def _conjuncts(node: Node) -> tuple[Node, ...]:
    return node.parts if isinstance(node, Branch) and node.kind == "and" else (node,)
