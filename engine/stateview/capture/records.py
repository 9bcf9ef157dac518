"""A capture once it is read."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from stateview.basis.calls import Call, Pairs
from stateview.capture.substring_search import SubstringSearch
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, dumps
from stateview.values.partial import narrowed
from stateview.values.pointers import Pointer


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


KEY_SEGMENT: Final = "{id}"


@dataclass(frozen=True, slots=True)
class PlainRoute:
    """The route that stands for a GraphQL field or an RPC method, with what its dialect tells of it."""

    label: str
    method: str
    segments: tuple[str, ...]
    kind: Literal["list", "item", "document", "unknown", "create", "keyed", "write"]
    """A `keyed` write names its entity in the path. What `unknown` reads and a `write` changes is left to learn."""
    home: tuple[str, ...] = ()
    """The path of the collection that it shows, counts or writes."""
    identity: str = ""
    pointer: Pointer | None = ""
    """Where its answer shows the entity or the list."""
    named_by: str = ""
    """The member that holds the path's key."""
    parent: tuple[str, ...] = ()
    """For a nested list, the home of the entity whose key that is."""
    document: tuple[str, ...] = ()
    """The path of the document that a write sets members of."""
    several: bool = False
    """The path may hold several keys, with commas between."""

    @property
    def is_only_nested(self) -> bool:
        """It gives the entities that others name, and no caller asks for it."""
        return self.segments[:-1] == self.home


@dataclass(frozen=True, slots=True)
class Lowered:
    """Where a plain call comes from."""

    exchange: Record
    route: PlainRoute | None = None
    """None for an exchange that gave no plain call, such as a handshake."""
    operation: str = ""
    selected: Json = ABSENT
    """The answer as far as the caller selected it. The record's own also has what other calls showed."""
    place: float = 0
    """Its place in the file, between its exchange's ordinal and the next."""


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
    lowered: Lowered | None = field(default=None, repr=False, compare=False)

    @property
    def route(self) -> PlainRoute | None:
        return self.lowered.route if self.lowered else None

    @property
    def heading(self) -> tuple[str, str]:
        """Its method and target. For a plain call, such as `query` and `Shelf › books(first: 5)`."""
        if self.lowered is None or self.route is None:
            return self.call.method, self.call.target
        verb, _, name = self.route.label.partition(" ")
        keys = (key for own, key in zip(self.route.segments, self.call.segments, strict=True) if own == KEY_SEGMENT)
        sent = self.call.body.items() if type(self.call.body) is dict else self.call.query
        arguments = ", ".join([*keys, *(f"{own}: {as_text(value)}" for own, value in sent)])
        operation = f"{self.lowered.operation} › " if self.lowered.operation not in ("", name) else ""
        return verb, operation + name + (f"({arguments})" if arguments else "")

    @property
    def place(self) -> float:
        return self.lowered.place if self.lowered and self.lowered.route else self.ordinal

    @property
    def selected(self) -> Json:
        """What the application answered, which is all that a check may compare."""
        return self.lowered.selected if self.lowered and self.lowered.route else self.response.value

    def as_selected(self, body: Json) -> Json:
        """Another answer to this call, without the members that the caller did not select."""
        return narrowed(body, self.selected) if self.route else body

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    def fingerprint(self) -> str:
        """A hash of the content, which names the record wherever it stands in a file, masked or not."""
        if self.masked:
            return self.masked.fingerprint()
        bodies = [None if body is ABSENT else body for body in (self.call.body, self.selected)]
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
