"""A call's query, the JSON in its values and its body, as one flat set of named arguments.

`where[age][$gt]=3`, `where={"age": {"$gt": 3}}` and the body `{"where": {"age": {"$gt": 3}}}` all give the
argument `where[age][$gt]`. Repeats, `tag[]=a`, `tag[0]=a` and arrays of scalars give one argument with several values.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Final, Literal, NamedTuple, TypeAlias

from stateview.basis.calls import Call
from stateview.values.exact import ABSENT, Json, as_text, dumps, loads
from stateview.values.pointers import join, replaced

_RISON_TOKEN: Final = re.compile(r"!\(|![tfn]|[(),:]|'(?:[^'!]|![!'])*'|[^ '!:(),]+")
_RISON_NUMBER: Final = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?", re.ASCII)
_SAME_IN_JSON: Final = {"!t": "true", "!f": "false", "!n": "null", ",": ",", ":": ":"}
Path: TypeAlias = tuple[str, ...]
Place: TypeAlias = Literal["query", "json", "body"]

BODY: Final = "body"
"""The name given to a body that is not an object."""

_BRACKETED = re.compile(r"([^\[\]]+)((?:\[[^\[\]]*\])+)")
_DEEPEST: Final = 24


class Argument(NamedTuple):
    name: str
    path: Path
    """The name's parts. Positions in arrays of objects stay: `or`, `0`, `title`."""
    values: tuple[Json, ...]
    """Scalars. Those from a query are strings; an empty array gives none."""
    place: Place = "query"
    """`json` is inside the value of the query parameter `path[0]`."""
    listed: bool = False
    """It was written as an array."""

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(as_text, self.values))

    @property
    def text(self) -> str:
        """The values, joined by commas."""
        return as_text(self.values[0]) if len(self.values) == 1 else ",".join(self.texts)


def name_of(path: Path) -> str:
    return path[0] if len(path) == 1 else path[0] + "".join(f"[{part}]" for part in path[1:])


@lru_cache(maxsize=4096)
def path_of(name: str) -> Path:
    found = _BRACKETED.fullmatch(name)
    return (found[1], *found[2][1:-1].split("][")) if found else (name,)


def arguments(call: Call) -> dict[str, Argument]:
    """By name, in the order sent for a query and in name order for JSON."""
    gathered: dict[Path, tuple[list[Json], Place, bool]] = {}
    for path, values, place, listed in _leaves(call):
        if len(path) > 1 and place == "query" and (not path[-1] or _is_position(path[-1])):
            path, listed = path[:-1], True
        gathered.setdefault(path, ([], place, listed))[0].extend(values)
    named = (Argument(name_of(path), path, tuple(values), *how) for path, (values, *how) in gathered.items())  # type: ignore[arg-type]
    return {argument.name: argument for argument in named}


def with_argument(call: Call, name: str, value: Json, like: Place = "query") -> Call:
    """The call with one argument set, or removed by ABSENT. One that is new goes to the place `like`."""
    held = arguments(call).get(name)
    path, place = path_of(name), held.place if held else like
    if place == "body":
        return replace(call, body=replaced({} if call.body is ABSENT else call.body, join("", *path), value))
    if place == "json":
        document = replaced(_json_in(dict(call.query).get(path[0], "{}")), join("", *path[1:]), value)
        name, value = path[0], dumps(document).decode()
    new = [] if value is ABSENT else [(name, as_text(value))]
    pairs: list[tuple[str, str]] = []
    for pair in call.query:
        own = pair[0] == name or (held is not None and held.listed and path_of(pair[0])[:-1] == path)
        pairs += new if own else [pair]
        new = [] if own else new
    return replace(call, query=(*pairs, *new))


def _is_position(part: str) -> bool:
    return part.isascii() and part.isdigit()


def _leaves(call: Call) -> Iterator[tuple[Path, list[Json], Place, bool]]:
    for name, text in dict.fromkeys(call.query):
        document = _json_in(text)
        if document is ABSENT:
            yield path_of(name), [text], "query", False
        else:
            yield from _flatten(path_of(name), document, "json")
    if call.body is not ABSENT and call.body is not None:
        yield from _flatten(() if type(call.body) is dict else (BODY,), call.body, "body")


def _json_in(text: str) -> Json:
    if text[:1] + text[-1:] == "()" and ":" in text:
        return read_rison(text)
    if text[:1] + text[-1:] not in ("{}", "[]"):
        return ABSENT
    try:
        return loads(text)
    except ValueError:
        return ABSENT


def _flatten(path: Path, value: Json, place: Place) -> Iterator[tuple[Path, list[Json], Place, bool]]:
    if type(value) not in (dict, list):
        yield path, [value], place, False
    elif len(path) >= _DEEPEST:
        yield path, [as_text(value)], place, False
    elif type(value) is dict:
        for name in sorted(value):
            yield from _flatten((*path, name), value[name], place)
    elif any(type(item) in (dict, list) for item in value):
        for position, item in enumerate(value):
            yield from _flatten((*path, str(position)), item, place)
    else:
        yield path, value, place, True


def read_rison(text: str) -> Json:
    """JSON spelled for URLs, `(filters:!((col:year,opr:gt,value:1990)),page:0)`. ABSENT for any other text."""
    tokens = _RISON_TOKEN.findall(text)
    if not text.startswith("(") or sum(map(len, tokens)) != len(text):
        return ABSENT
    closers: list[str] = []
    parts = []
    for token in tokens:
        if token in ("(", "!("):
            closers.append("}" if token == "(" else "]")
            parts.append("{" if token == "(" else "[")
        else:
            parts.append(closers.pop() if token == ")" and closers else _rison_scalar(token))
    try:
        return loads("".join(parts))
    except ValueError:
        return ABSENT


def _rison_scalar(token: str) -> str:
    if token in _SAME_IN_JSON or _RISON_NUMBER.fullmatch(token):
        return _SAME_IN_JSON.get(token, token)
    return dumps(re.sub("!(.)", r"\1", token[1:-1]) if token.startswith("'") else token).decode()
