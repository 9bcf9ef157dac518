"""A short name for each type, which no other type has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Final
from urllib.parse import unquote

from stateview.manifest.templates import Template
from stateview.manifest.words import API_WORDS, is_version, verb_of, without_verbs
from stateview.values.words import IDENTITY_WORDS, noun_of

_CONTAINERS: Final = frozenset({"record", "item", "row", "entry", "object", "entity", "document", "data", "index"})
"""They say that something is held, and not what."""


def type_names(homes: Mapping[str, Template], given: Mapping[str, str]) -> dict[str, str]:
    """By type id. `given` are the analyst's names, to which the others give way.

    `/api/collections/tickets/records` is `tickets`. `/issues/{id}/comments` is `comments`, or `issues comments`
    beside `/pulls/{id}/comments`. Where no word tells two apart, the path itself is the name.
    """
    choices = {type_id: _choices(type_id, home, homes) for type_id, home in homes.items()}
    for type_id, name in given.items():
        choices[type_id].insert(0, name)
    while True:
        users = Counter(own[0] for own in choices.values())
        clashing = [type_id for type_id, own in choices.items() if users[own[0]] > 1 and len(own) > 1]
        if not clashing:
            return {type_id: own[0] for type_id, own in choices.items()}
        for type_id in [own for own in clashing if own not in given] or clashing:
            choices[type_id].pop(0)


def _choices(type_id: str, home: Template, homes: Mapping[str, Template]) -> list[str]:
    """From the shortest to the one that is surely unique."""
    *before, last = _nouns(home) or [type_id]
    namesakes = [own for own in map(_nouns, homes.values()) if own[-1:] == (last,) and list(own[:-1]) != before]
    shared = set(before).intersection(*namesakes)
    telling = [word for word in reversed(before) if word not in shared]
    longer = [" ".join([*reversed(telling[:count]), last]) for count in range(1, len(telling) + 1)]
    return [*([last] if not (namesakes and longer) else []), *longer, type_id]


@lru_cache(maxsize=4096)
def _nouns(home: Template) -> tuple[str, ...]:
    """The words of the path that may say what it holds."""
    nouns: list[str] = []
    follows_noun = False
    for segment in home.segments:
        word = unquote(segment).removesuffix(".json") if isinstance(segment, str) else ""
        if verb_of(word) and without_verbs(word) not in _CONTAINERS:
            word = without_verbs(word)
        telling = bool(word) and word not in API_WORDS and not is_version(word)
        if telling and not (follows_noun and noun_of(word) in _CONTAINERS | IDENTITY_WORDS):
            nouns.append(word)
        follows_noun = telling
    return tuple(nouns)
