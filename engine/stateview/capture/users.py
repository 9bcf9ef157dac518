"""Tells apart the people who made a capture's calls, by their sign-ins and the credentials that they sent."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.basis.calls import Pairs
from stateview.capture.logins import LOGIN_WORDS, login_in
from stateview.capture.records import Capture, Record, User
from stateview.capture.secrets.finding import UNKNOWN
from stateview.capture.secrets.names import STAND_IN_PREFIX, is_session_cookie
from stateview.values.exact import Json, JsonObject, as_text, dumps, is_scalar
from stateview.values.pointers import walk
from stateview.values.words import ID_WORDS, letters, noun_of

SELF_NOUNS: Final = frozenset({"me", "self", "myself", "whoami", "current", "user", "userinfo", "current_user"})
"""A read of such a path shows the caller."""
USER_NAMES: Final = ("username", "user_name", "login", "email", "user", "identifier", "identity", "log")
_STAND_IN: Final = re.compile(rf"{STAND_IN_PREFIX}[0-9a-z]+")
_OF_ONE_REQUEST: Final = re.compile("srf|nonce|signature|dpop", re.IGNORECASE)
_LARGEST_GRANT: Final = 32_000


@dataclass(eq=False, slots=True)
class _Person:
    facts: dict[str, str] = field(default_factory=dict)
    """The name that they signed in with, the subject of their JWT and the id in their profile, as far as known."""
    profile: JsonObject = field(default_factory=dict)
    same_as: _Person | None = None
    is_visitor: bool = False
    """Their credential was only good for getting to a sign-in."""

    @property
    def itself(self) -> _Person:
        return self.same_as.itself if self.same_as else self


def with_users(capture: Capture) -> Capture:
    """Each call names its user, if the capture has several."""
    if not _may_have_several(capture):
        return capture
    users, callers = users_in(capture)
    if len(users) < 2 or not (sum(user.is_named for user in users) > 1 or _share_a_path(capture, callers)):
        return capture
    records = dict(capture.records)
    for ordinal, name in callers.items():
        records[ordinal] = replace(records[ordinal], call=replace(records[ordinal].call, user=name))
    return replace(capture, records=records, users={user.name: user for user in users})


def users_in(capture: Capture) -> tuple[list[User], dict[int, str]]:
    """The users in order of appearance, and by ordinal the name of each call's."""
    people = _People(capture)
    for record in sorted(capture.records.values(), key=lambda one: (one.recording, one.started or 0, one.ordinal)):
        people.follow(record.masked or record)
    return people.users()


def user_carrying(sent: Pairs, capture: Capture) -> str:
    """The recorded user whose credential is among these masked headers, if any. A token counts before a cookie."""
    carried = sorted(_carried(sent), key=lambda pair: pair[0].startswith("cookie"))
    return next((user.name for _, one in carried for user in capture.users.values() if one in user.credentials), "")


def _may_have_several(capture: Capture) -> bool:
    if len({one.sent for one in capture.credentials.values() if one.sent}) > 1:
        return True
    posts = (record.call for record in capture.records.values() if record.call.method == "POST")
    return len({login.user for call in posts if _names_a_sign_in(call.path) and (login := login_in(call))}) > 1


def _share_a_path(capture: Capture, callers: Mapping[int, str]) -> bool:
    """Otherwise they may be one person's keys to two services."""
    visits = {(capture.records[ordinal].call.path, name) for ordinal, name in callers.items()}
    return len(visits) > len({path for path, _ in visits})


def _names_a_sign_in(path: str) -> bool:
    return not LOGIN_WORDS.isdisjoint(noun_of(path).split("_"))


def _carried(headers: Pairs) -> Iterator[tuple[str, str]]:
    """Each header or cookie by its name, with the stand-in in it."""
    for name, value in headers:
        cookies = (one.partition("=") for one in value.split("; ")) if name.endswith("cookie") else None
        places = [(f"cookie {own}", text) for own, _, text in cookies] if cookies else [(name, value)]
        for place, text in places:
            if not _OF_ONE_REQUEST.search(place):
                yield from ((place, one) for one in _STAND_IN.findall(text) if one != UNKNOWN)


def _granted(record: Record) -> set[str]:
    """The stand-ins in the answer to a write."""
    body = record.response
    is_searched = record.call.method != "GET" and body.usable and body.size <= _LARGEST_GRANT
    return set(_STAND_IN.findall(dumps(body.value).decode())) - {UNKNOWN} if is_searched else set()


def _profile_in(body: Json) -> tuple[str, JsonObject] | None:
    """The outermost object that has an id or a user's name, and that value."""
    holders = sorted((pair for pair in walk(body, elements=0) if type(pair[1]) is dict), key=lambda p: p[0].count("/"))
    for pointer, holder in holders:
        ids = [value for name, value in holder.items() if letters(name) in (*ID_WORDS, "sub") and is_scalar(value)]
        if pointer.count("/") <= 2 and (found := ids or list(_names_in(holder))):
            return as_text(found[0]), holder
    return None


def _names_in(profile: JsonObject) -> Iterator[str]:
    by_noun = {noun_of(name): value for name, value in profile.items() if type(value) is str and value}
    return (by_noun[noun] for noun in (*USER_NAMES, "name") if noun in by_noun)


class _People:
    """Follows the records in order of time."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._ranks = self._ranked_places()
        self._sent = {one for headers in set(capture.credentials.values()) for _, one in _carried(headers.sent)}
        self._holders: dict[str, list[_Person]] = {}
        """By credential, who has held it."""
        self._by_fact: dict[tuple[str, str], _Person] = {}
        self._signed_in: dict[int, _Person] = {}
        """By recording, the last to sign in."""
        self._callers: dict[int, _Person] = {}

    def _ranked_places(self) -> dict[str, tuple[bool, bool]]:
        """The headers and cookies that may tell people apart: those with several values, of which most come again."""
        uses: dict[str, Counter[str]] = {}
        given: set[str] = set()
        handed: set[str] = set()
        for ordinal, headers in self._capture.credentials.items():
            for place, one in _carried(headers.sent):
                uses.setdefault(place, Counter())[one] += 1
            given.update(one for _, one in _carried(headers.given))
            if headers.given and (record := self._capture.records.get(ordinal)) and login_in(record.call):
                handed.update(place for place, _ in _carried(headers.given))
        return {
            place: (place in handed or place == "authorization", not place.startswith("cookie"))
            for place, counts in uses.items()
            if len(counts) > 1 and (not place.startswith("cookie") or place in handed or is_session_cookie(place))
            if len(counts.keys() - given) <= max(4, counts.total() // 2)
        }

    def follow(self, record: Record) -> None:
        headers = self._capture.credentials_of(record)
        carried = [pair for pair in _carried(headers.sent) if pair[0] in self._ranks]
        credential = max(carried, key=lambda pair: self._ranks[pair[0]])[1] if carried else ""
        granted = _granted(record)
        issued = granted | {one for _, one in _carried(headers.given)}
        if name := self._signs_in_as(record, credential, granted, issued):
            person = self._sign_in(record, name, credential)
        elif credential:
            person = self._holder_of(credential)
        elif not self._ranks and record.recording in self._signed_in:
            person = self._signed_in[record.recording].itself
        else:
            return
        shows_self = record.call.method == "GET" and noun_of("".join(record.call.segments[-1:])) in SELF_NOUNS
        is_plain = shows_self and not record.call.query and not record.call.path.rstrip("/").endswith("s")
        if is_plain and record.succeeded and (found := _profile_in(record.response.value)):
            person = self._recognised(person, "id", found[0])
            person.profile = person.profile or found[1]
        self._callers[record.ordinal] = person
        renewed = (one for one in issued if name or (one in self._sent and one not in self._holders))
        for one in filter(None, [*renewed, "" if name and issued & self._sent else credential]):
            if person not in self._holders.setdefault(one, [])[-1:]:
                self._holders[one].append(person)

    def _signs_in_as(self, record: Record, credential: str, granted: set[str], issued: set[str]) -> str:
        """An administrator who makes an account presents a name and a password too, and stays who they are."""
        login = login_in(record.call) if record.call.method == "POST" and 200 <= record.status < 400 else None
        if login is None or not login.user:
            return ""
        is_new = not self._sent.isdisjoint(granted if credential else issued)
        return login.user[0] if is_new or _names_a_sign_in(record.call.path) else ""

    def _sign_in(self, record: Record, name: str, credential: str) -> _Person:
        person = self._signed_in[record.recording] = self._recognised(_Person(), "name", name)
        for earlier in self._holders.get(credential, ())[-1:]:
            earlier.itself.is_visitor = not earlier.itself.facts
        return person

    def _holder_of(self, credential: str) -> _Person:
        person = self._holders[credential][-1].itself if credential in self._holders else _Person()
        subject = self._capture.vault.claims.get(credential, {}).get("claims", {}).get("sub")
        return self._recognised(person, "subject", as_text(subject)) if is_scalar(subject) else person

    def _recognised(self, person: _Person, kind: str, value: str) -> _Person:
        """Who the fact says that they are: another, if it contradicts what was known of them."""
        if person.facts.get(kind, value) != value:
            person = _Person()
        known = self._by_fact.setdefault((kind, value), person).itself
        if known is not person:
            known.facts = person.facts | known.facts
            known.profile = known.profile or person.profile
            person.same_as = known
        known.facts[kind] = value
        return known

    def users(self) -> tuple[list[User], dict[int, str]]:
        ordinals: dict[_Person, list[int]] = {}
        for ordinal, person in self._callers.items():
            if not person.itself.is_visitor:
                ordinals.setdefault(person.itself, []).append(ordinal)
        credentials: dict[_Person, set[str]] = {}
        for credential, holders in self._holders.items():
            if len(own := _distinct(holders)) == 1:
                credentials.setdefault(own[0], set()).add(credential)
        users: dict[str, User] = {}
        for number, (person, own_ordinals) in enumerate(ordinals.items(), 1):
            given = "-".join((person.facts.get("name") or next(_names_in(person.profile), "")).split())
            name = given if given and given not in users else f"{given or 'user'}-{number}"
            held = frozenset(credentials.get(person, ()))
            users[name] = User(name, tuple(own_ordinals), held, person.profile, bool(person.facts))
        return list(users.values()), {ordinal: user.name for user in users.values() for ordinal in user.ordinals}


def _distinct(holders: Iterable[_Person]) -> Sequence[_Person]:
    return [person for person in dict.fromkeys(one.itself for one in holders) if not person.is_visitor]
