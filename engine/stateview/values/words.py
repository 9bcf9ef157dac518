"""The words in a name, and the lists of words that several stages go by."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

import inflection

IDENTITY_NAMES: Final = ("id", "uid", "uuid", "_id", "ID", "UID", "Id", "guid", "key", "slug", "name")
"""The exact member names that identify an object under `--strict`, the likeliest first."""
ID_WORDS: Final = frozenset({"id", "uid", "uuid", "guid", "pk", "sid", "gid"})
"""An identity that the application makes up."""
KEY_WORDS: Final = ID_WORDS | {"key", "slug", "code", "ref"}
"""Any handle on an entity. Beside a noun, as in `shelf_code`, such a word adds nothing to it."""
IDENTITY_WORDS: Final = (
    KEY_WORDS
    | {"name", "number", "identifier", "iid", "login", "username", "email"}
    | {"handle", "sku", "isbn", "alias", "hash", "sha"}
)
"""Whatever may tell one entity from the others."""
TOTAL_WORDS: Final = frozenset({"total", "totals", "count"})
COUNT_WORDS: Final = TOTAL_WORDS | {"counts", "num", "number", "size", "length"}
"""Also the words that count only in some names: `numItems`, but not `pageSize`."""
_PERSON_WORDS: Final = frozenset(
    {"user", "owner", "author", "creator", "by", "editor", "assignee", "account", "member"}
)

_WORD = re.compile(r"[^\W\d_]+|\d+")
_CASE_CHANGE = re.compile(r"(?<=a)(?=A)|(?<=A)(?=Aa)")
# The library's rules are meant for plurals. They would also turn `meta` into `metum` and `campus` into `campu`.
_LOOKS_PLURAL = re.compile(r".+[^siu]s|people|children")
_PLAIN_PLURALS: Final = frozenset({"cookies", "caches", "drives", "curves", "bases", "saves", "waves", "valves"})


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """`sort[0][fieldName]` gives sort, 0, field, name. Letters of any script are kept."""
    return tuple(word.lower() for run in _WORD.findall(name) for word in _split_at_capitals(run))


def _split_at_capitals(run: str) -> list[str]:
    cases = "".join("A" if letter.isupper() else "a" for letter in run)
    starts = [0, *(found.start() for found in _CASE_CHANGE.finditer(cases))]
    return [run[start:end] for start, end in zip(starts, [*starts[1:], len(run)], strict=True)]


@lru_cache(maxsize=8192)
def letters(name: str) -> str:
    """A name without its case, punctuation and positions."""
    return "".join(word for word in words(name) if not word.isdigit())


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    """`word` is in lower case. One that is no plural comes back as it is."""
    if word in _PLAIN_PLURALS:
        return word[:-1]
    return inflection.singularize(word) if _LOOKS_PLURAL.fullmatch(word) else word


def names_a_person(name: str) -> bool:
    """`owner_id`, `createdBy` or `/author/login`."""
    return not _PERSON_WORDS.isdisjoint(words(name))


def names_an_id(name: str) -> bool:
    """`id`, `shelfId` and `tag_uuids` do."""
    return any(singular(word) in ID_WORDS for word in words(name)[-1:])


def noun_of(name: str) -> str:
    """One spelling for `work_pools`, `work-pool`, `WorkPools` and `work_pools.json`."""
    return "_".join(map(singular, words(name.removesuffix(".json"))))
