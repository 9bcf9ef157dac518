"""A capture once it is read."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stateview.basis.calls import Call, Pairs
from stateview.capture.substring_search import SubstringSearch
from stateview.values.exact import ABSENT, Json, JsonObject, dumps


@dataclass(frozen=True, slots=True)
class Body:
    media_type: str = ""
    size: int = 0
    """In decoded bytes; 0 when there was no body."""
    json_like: bool = False
    value: Json = ABSENT
    """The parsed JSON, shared by all who read it and never changed."""
    text: str | None = None
    """A JSON-like body that has no `value`, kept for replay."""
    problem: str | None = None
    """Why a JSON-like body has no `value`."""

    @property
    def usable(self) -> bool:
        return self.value is not ABSENT


@dataclass(frozen=True, slots=True)
class Record:
    ordinal: int
    origin: str
    call: Call
    status: int
    """0 when no answer came."""
    response: Body = Body()
    response_headers: Mapping[str, str] = field(default_factory=dict)
    """Names are in lower case. Credentials are never among them."""
    request: Body = Body()
    """Its value is `call.body`."""
    started: float | None = None
    """In seconds since the epoch."""
    finished: float | None = None
    recording: int = 0
    """0 for the capture itself, then one number for each further recording."""
    masked: Record | None = field(default=None, repr=False, compare=False)
    """Where secrets are shown and this record has one, the record as it would be otherwise."""

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    def fingerprint(self) -> str:
        """A hash of the content, which names the record wherever it stands in a file, masked or not."""
        if self.masked:
            return self.masked.fingerprint()
        bodies = [None if body is ABSENT else body for body in (self.call.body, self.response.value)]
        content = [self.call.method, self.call.path, sorted(self.call.query), self.status, *bodies]
        return hashlib.sha256(dumps(content, sort_keys=True)).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class RedactedWrite:
    """A write whose URL was blanked, so that it may have touched anything."""

    before_ordinal: int
    """The ordinal of the first record after it."""
    started: float | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Vault:
    """The capture's secrets, held only to mask them in what is typed or sent later."""

    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """By secret, in each of its spellings."""
    recurring: SubstringSearch = field(default_factory=SubstringSearch)
    """The spellings that are masked wherever they stand."""
    paging_names: frozenset[str] = frozenset()
    """Names such as `token` that proved to carry a cursor."""
    parameters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The query parameters that are named like a credential, with their values as the records have them.

    One that proved to carry data has none.
    """
    shown: bool = False
    names: Mapping[str, str] = field(default_factory=dict)
    """By stand-in, what the secret was called."""
    claims: Mapping[str, Json] = field(default_factory=dict)
    """By stand-in, the header and the masked claims of the JWT that it replaces."""


class CredentialHeaders(NamedTuple):
    """A record's credential headers and cookies, with stand-ins for their values."""

    sent: Pairs = ()
    given: Pairs = ()
    """One pair for each cookie that the answer set."""


_NO_CREDENTIALS = CredentialHeaders()


@dataclass(frozen=True, slots=True)
class User:
    """One of several people whose calls a capture holds."""

    name: str
    ordinals: tuple[int, ...]
    credentials: frozenset[str]
    """The stand-ins of the tokens and cookies that were theirs alone."""
    profile: JsonObject
    """What a route such as `/me` showed of them."""
    is_named: bool
    """Otherwise they are known only by a credential."""


@dataclass(frozen=True, slots=True)
class Capture:
    name: str
    records: Mapping[int, Record]
    """By ordinal, in file order. An entry that could not be read leaves a gap."""
    limitations: tuple[str, ...] = ()
    redacted_writes: tuple[RedactedWrite, ...] = ()
    charged: int = 0
    """The bytes of budget that the records hold."""
    cache_busters: frozenset[str] = frozenset()
    """The query parameters that were dropped because they only defeat caches."""
    vault: Vault = field(default_factory=Vault, repr=False, compare=False)
    credentials: Mapping[int, CredentialHeaders] = field(default_factory=dict, repr=False)
    """By ordinal, for the records that had any."""
    users: Mapping[str, User] = field(default_factory=dict, repr=False)
    """By name, in order of appearance. Empty unless there are several."""

    def credentials_of(self, record: Record) -> CredentialHeaders:
        return self.credentials.get(record.ordinal, _NO_CREDENTIALS)
