"""Gathers a capture's secrets, and decides which are distinctive enough to be masked wherever they recur."""

from __future__ import annotations

import hashlib
import html
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, quote_plus

from stateview.capture.charsets import to_utf8
from stateview.capture.records import Record, Vault
from stateview.capture.secrets.credentials import credentials_in
from stateview.capture.secrets.names import (
    STAND_IN_PREFIX,
    UNSURE,
    NameClass,
    classify,
    is_label,
    is_words,
    looks_generated,
    names_a_user,
)
from stateview.capture.secrets.parts import SENT, parts_of
from stateview.capture.secrets.places import Rewriter, SecretPlace
from stateview.capture.substring_search import SubstringSearch
from stateview.values.exact import Json, dumps, items_of
from stateview.values.pointers import last_name, leaves, split, walk

UNKNOWN = f"{STAND_IN_PREFIX}new"
"""Stands for a guessable secret that the capture does not hold."""
_SHORTEST_RECURRING = 6
_SHORTEST_RECURRING_WORD = 8
_SHORTEST_RECURRING_NUMBER = 14
_SHORTEST_UNGUESSABLE = 20
_COMMON = re.compile(
    "password|passwort|administrator|changeme|postgres(ql)?|database|internet|computer|football|baseball|sunshine"
    "|princess|security|required|optional|disabled|anonymous|undefined|development|production|localhost|deleted",
    re.IGNORECASE,
)


@dataclass(slots=True, repr=False)
class _Secret:
    first_seen: int
    is_password: bool = False
    sent: bool = False
    sure: bool = False
    """Not only under a name that a cursor may have."""
    issued_on: str | None = None
    """The path whose answer first showed it, beside a list."""
    names: set[str] = field(default_factory=set)
    header: str = ""
    may_be_data: bool = True
    """Only under a name that an entity's id or slug may have."""


class SecretFinder:
    def __init__(self) -> None:
        self._secrets: dict[str, _Secret] = {}
        self._paged_paths: set[str] = set()
        self._public: set[str] = set()
        """User names and the words of paths, which a lazy password may repeat."""

    def see_headers(self, credentials: Mapping[tuple[str, str], int]) -> None:
        for (header, value), ordinal in credentials.items():
            for credential in credentials_in(header, value):
                secret = self._secrets.setdefault(credential.value, _Secret(ordinal))
                secret.sure = secret.sent = True
                secret.may_be_data &= not credential.sure
                secret.header = secret.header or credential.label or f"header {header.lstrip(':')}"
                secret.is_password |= credential.naming is NameClass.PASSWORD
                self._public.add(credential.user.lower())

    def see_record(self, record: Record, positions: Iterable[int]) -> None:
        parts = parts_of(record)
        for position in positions:
            places: list[SecretPlace] = []
            Rewriter(places.append).json(parts[position])
            for place in places:
                self._see_place(place, record, sent=SENT[position])
            if any(place.naming is NameClass.PASSWORD for place in places):
                self._public.update(_user_names(parts[position]))

    def _see_place(self, place: SecretPlace, record: Record, *, sent: bool) -> None:
        if not sent and is_label(place.name, place.value):
            return
        path = record.call.path
        secret = self._secrets.get(place.value)
        if secret is None:
            secret = self._secrets[place.value] = _Secret(record.ordinal)
            if not sent and not place.listed and _holds_list(record.response.value):
                secret.issued_on = path
        secret.names.add(place.name)
        secret.sent |= sent
        secret.may_be_data &= place.naming in UNSURE
        secret.is_password |= place.naming is NameClass.PASSWORD
        secret.sure |= place.naming is not NameClass.TOKEN
        if secret.issued_on == path and (sent or f"{path}?" in place.text or place.text.startswith("?")):
            self._paged_paths.add(path)

    def vault(self, records: Sequence[Record]) -> Vault:
        """A token is a cursor if a list's answer issued it, and that list links to or is sent such tokens."""
        cursors = {
            value: secret
            for value, secret in self._secrets.items()
            if not secret.sure and secret.issued_on in self._paged_paths
        }
        data = _shown_as_data({value for value, secret in self._secrets.items() if secret.may_be_data}, records)
        secrets = {value: one for value, one in self._secrets.items() if value not in cursors and value not in data}
        if any(secret.is_password for secret in secrets.values()):
            places = {f"{record.origin}/{record.call.path}".lower() for record in records}
            words = {word for place in places for word in re.split("[/.:]", place)}
            self._public.update(word for word in words if not looks_generated(word))
        stand_ins = _stand_ins(secrets)
        spellings = {
            spelling: stand_ins[value]
            for value, secret in secrets.items()
            if self._is_distinctive(value, secret)
            for spelling in _spellings(value)
        }
        paging_names = frozenset(name for secret in cursors.values() for name in secret.names)
        names = {stand_ins[value]: min(secret.names, default=secret.header) for value, secret in secrets.items()}
        return Vault({**spellings, **stand_ins}, SubstringSearch(spellings), paging_names, names=names)

    def _is_distinctive(self, value: str, secret: _Secret) -> bool:
        """`hunter2` is, but `admin`, `1234` or a user's own name would wreck ordinary data."""
        if secret.is_password and value.lower() in self._public:
            return False
        if value.isdecimal():
            return len(value) >= _SHORTEST_RECURRING_NUMBER
        if is_words(value) and not looks_generated(value):
            long_enough = len(value) >= _SHORTEST_RECURRING_WORD * (1 if secret.sent else 2)
            return long_enough and (secret.sent or " " not in value) and not _COMMON.fullmatch(value)
        return len(value) >= _SHORTEST_RECURRING and (secret.sent or value.count(" ") < 2 or value.startswith("-----"))


def _shown_as_data(values: set[str], records: Sequence[Record]) -> set[str]:
    """The values that a read shows as an ordinary member, or in a list's items, or that a path holds."""
    search, found = SubstringSearch(values), set[str]()
    for record in records if values else ():
        found.update(values.intersection(record.call.segments))
        body = record.response.value
        if record.call.method == "GET" and record.response.usable and search.any_within(dumps(body)):
            for pointer, value in walk(body, elements=sys.maxsize):
                if type(value) is str and value in values:
                    listed = any(step.isdecimal() for step in split(pointer))
                    if listed or classify(last_name(pointer)) in (None, NameClass.PARAMETER):
                        found.add(value)
    return found


def hashed_stand_in(value: str, *, is_password: bool) -> str | None:
    """The same in every capture. None for a value that could be guessed from its hash."""
    if is_password or len(value) < _SHORTEST_UNGUESSABLE:
        return None
    return STAND_IN_PREFIX + hashlib.sha256(to_utf8(value)).hexdigest()[:12]


def _stand_ins(secrets: Mapping[str, _Secret]) -> dict[str, str]:
    """Guessable values are numbered, in the order in which they appear. Those seen only in headers come last."""
    stand_ins = {}
    count = 0
    for value, secret in sorted(secrets.items(), key=lambda item: (not item[1].names, item[1].first_seen, item[0])):
        hashed = hashed_stand_in(value, is_password=secret.is_password)
        count += hashed is None
        stand_ins[value] = hashed or f"{STAND_IN_PREFIX}{count}"
    return stand_ins


def _spellings(value: str) -> Iterator[str]:
    """As it is, in a URL or a form, in JSON inside a string, and in a page."""
    yield value
    if not (value.isalnum() and value.isascii()):
        data = to_utf8(value)
        yield from (quote(data), quote(data, safe=""), quote(data, safe="!*'()"), quote_plus(data))
        for escaped in (dumps(value)[1:-1].decode(), json.dumps(value)[1:-1]):
            yield from (escaped, escaped.replace("/", "\\/"))
        yield from (html.escape(value), html.escape(value, quote=False))


def _user_names(part: Json) -> Iterator[str]:
    for item in items_of(part):
        if type(item) is list:
            yield from _user_names(item)
        for pointer, value in leaves(item):
            if pointer and type(value) is str and names_a_user(split(pointer)[-1]):
                yield from (value.lower(), value.lower().partition("@")[0])


def _holds_list(body: Json) -> bool:
    return any(type(value) is list for _, value in leaves(body))
