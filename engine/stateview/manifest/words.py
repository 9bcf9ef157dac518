"""What the spelling of a path segment suggests."""

from __future__ import annotations

import re
from datetime import date
from typing import Final

from stateview.values.scalars import DAY, UUID
from stateview.values.words import singular, words

API_WORDS: Final = frozenset({"api", "apis"})
QUERY_WORDS: Final = frozenset(
    {"search", "query", "list", "find", "filter", "count", "stats", "lookup", "aggregate", "autocomplete", "suggest"}
)
_ROUTE_WORDS: Final = QUERY_WORDS | frozenset(
    "me my self current new edit settings preferences config all bulk batch create update delete export import "  # noqa: SIM905
    "login logout status health info summary schema latest recent paginate uid api apis".split()
)
_READ_VERBS: Final = QUERY_WORDS | frozenset(
    "get fetch read show view retrieve describe paginate page browse info detail details all msearch mget "  # noqa: SIM905
    "scroll select load".split()
)
_WRITE_VERBS: Final = frozenset(
    "create add new insert save update edit set put patch modify change rename upsert delete remove destroy "  # noqa: SIM905
    "del clear purge archive restore move copy import upload mark reset cancel close reopen bulk batch".split()
)

CREATING_VERBS: Final = frozenset({"create", "add", "new", "insert", "upsert", "register"})
REMOVING_VERBS: Final = frozenset({"delete", "remove", "destroy", "del", "rm", "drop", "purge", "trash"})

_VERSION = re.compile(r"v\d+([._]\d+)*([a-z]+\d*)?|\d{1,2}\.\d{1,2}", re.IGNORECASE | re.ASCII)
_HASH = re.compile(r"[0-9a-fA-F]{32,}")
_CALLED = re.compile(r"([\w.]+\((?:\w+=)?(?:guid)?('?))([^'(),]+)(\2\))")
_SUFFIXED = re.compile(r"(.+?)(\.json|:[a-z][A-Za-z]+)")


def format_of(text: str) -> str | None:
    """The name of a format that is always a parameter: id, uuid, hash or date."""
    if text.isascii() and text.isdigit():
        return "id"
    if len(text) >= 32:
        return "uuid" if UUID.fullmatch(text) else "hash" if _HASH.fullmatch(text) else None
    return "date" if DAY.fullmatch(text) and _is_date(text) else None


def _is_date(text: str) -> bool:
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True


def split_affixes(segment: str) -> tuple[str, str, str]:
    """The prefix, value and suffix of `Books('x')`, `7.json` or `7:cancel`."""
    if found := _CALLED.fullmatch(segment):
        return found[1], found[3], found[4]
    found = _SUFFIXED.fullmatch(segment)
    if found and (found[2] == ".json" or format_of(found[1]) or verb_of(found[2])):
        return "", found[1], found[2]
    return "", segment, ""


def is_version(segment: str) -> bool:
    return _VERSION.fullmatch(segment) is not None


def is_fixed(segment: str) -> bool:
    """An empty segment, a version or a route word, which no template rule touches."""
    return not segment or is_version(segment) or segment.removesuffix(".json").lstrip("_$").lower() in _ROUTE_WORDS


def _words_of(segment: str) -> tuple[str, ...]:
    return words(segment.removesuffix(".json"))


def is_plural(segment: str) -> bool:
    last = _words_of(segment)[-1:]
    return bool(last) and singular(last[0]) != last[0]


def verb_of(segment: str) -> str | None:
    """`read` for `books.list` or `getBook`, `write` for `set-tag` or `deleteByQuery`, None for a noun."""
    said = _words_of(segment.rpartition(".")[2] if not segment.endswith(".json") else segment)
    for word in (*said[:1], *said[-1:]):
        if word in _WRITE_VERBS and not (word in ("bulk", "batch") and _READ_VERBS.intersection(said)):
            return "write"
        if word in _READ_VERBS:
            return "read"
    return None


def without_verbs(segment: str) -> str:
    """The noun in `books.list`, `ListBooks` or `getBookById`; empty for a bare verb."""
    said = _words_of(segment)
    said = said[: said.index("by")] if "by" in said else said
    return "_".join(singular(word) for word in said if word not in _READ_VERBS and word not in _WRITE_VERBS)
