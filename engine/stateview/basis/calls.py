"""A request, whether recorded, typed or served."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias
from urllib.parse import parse_qsl, quote, unquote, urlencode

from stateview.values.equality import freeze
from stateview.values.exact import ABSENT, Json

Pairs: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Call:
    method: str
    path: str
    """Percent-encoded, as sent."""
    query: Pairs = ()
    """Decoded, in the order sent."""
    body: Json = ABSENT
    headers: Mapping[str, str] = field(default_factory=dict)
    """Names are in lower case. Credentials are never among them."""
    user: str = ""
    """Who makes it, by name. Empty if that is unknown, or if the capture has only one user."""

    @property
    def segments(self) -> tuple[str, ...]:
        return split_path(self.path)

    @property
    def line(self) -> tuple[Hashable, ...]:
        """Equal for calls that ask the same thing, whatever the order of their parameters."""
        by_name = tuple(sorted(dict.fromkeys(self.query), key=lambda pair: pair[0]))
        return self.method, self.segments, by_name, freeze(self.body)

    @property
    def target(self) -> str:
        """The path and query, readable and fit to be sent again."""
        query = urlencode(self.query, safe="[]$,:/()*'@!|", quote_via=quote, errors="backslashreplace")
        return f"{self.path}?{query}" if query else self.path


def split_path(path: str) -> tuple[str, ...]:
    """Decoded segments. One trailing slash names the same resource; an empty segment inside counts."""
    inner = path.removeprefix("/").removesuffix("/")
    if not inner:
        return ()
    return tuple(map(unquote, inner.split("/")) if "%" in inner else inner.split("/"))


def split_query(query: str) -> Pairs:
    return tuple(parse_qsl(query, keep_blank_values=True)) if query else ()
