"""Credential headers and cookies, kept by name with stand-ins for their values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Final
from urllib.parse import unquote

from stateview.basis.calls import Pairs
from stateview.capture.charsets import to_utf8
from stateview.capture.records import CredentialHeaders, Record, Vault
from stateview.capture.secrets.credentials import set_cookies
from stateview.capture.secrets.finding import UNKNOWN, hashed_stand_in
from stateview.capture.secrets.jwts import without_jwts
from stateview.capture.secrets.names import STAND_IN_PREFIX, is_session_cookie, looks_generated

_SCHEME: Final = re.compile(r"(?:[A-Za-z]{3,20} +(?=\S))?")
_PREFERENCE: Final = re.compile(r"[A-Za-z]{0,12}(?:-[A-Z]{2})?|\d{1,4}")
_KEPT_ATTRIBUTE: Final = re.compile(r"(?i)path=/[\w/.-]*|httponly")
_EXPIRED: Final = re.compile(r"(?i);\s*(?:max-age=(?:0|-\d+)\s*(?:;|$)|expires=[^;]*\b(?:19[67]\d|200\d)\b)")
REMOVED: Final = "Max-Age=0"
"""Ends a Set-Cookie header that takes its cookie away."""


def masked_credentials(headers: Mapping[int, CredentialHeaders], vault: Vault) -> dict[int, CredentialHeaders]:
    @cache
    def masked(one: CredentialHeaders) -> CredentialHeaders:
        return CredentialHeaders(*(tuple(_masked(pairs, vault)) for pairs in one))

    return {ordinal: masked(one) for ordinal, one in headers.items()}


def masked_headers(pairs: Pairs, vault: Vault) -> Pairs:
    """Credential headers that a client sent to the stand-in, as the records would have them."""
    return tuple(_masked(tuple((name, without_jwts(to_utf8(value)).decode()) for name, value in pairs), vault))


def handed_back(records: Mapping[int, Record], headers: Mapping[int, CredentialHeaders]) -> dict[tuple[str, str], int]:
    """Headers of no telling name that come with a credential, and that later requests send back as they are."""
    given = {
        (name, value): ordinal
        for ordinal, one in headers.items()
        if ordinal in records and any(name != "set-cookie" for name, _ in one.given)
        for name, value in records[ordinal].response_headers.items()
        if looks_generated(value) and name not in records[ordinal].call.headers
    }
    sent = {pair for record in records.values() for pair in record.call.headers.items()} if given else set()
    return {pair: ordinal for pair, ordinal in given.items() if pair in sent}


def _masked(pairs: Pairs, vault: Vault) -> Iterator[tuple[str, str]]:
    for name, value in pairs:
        if name == "cookie":
            yield name, "; ".join(_cookie(one, vault) for one in value.split(";"))
        elif name == "set-cookie":
            yield from ((name, _set_cookie(one, vault)) for one in set_cookies(value))
        else:
            scheme = found[0] if (found := _SCHEME.match(value)) else ""
            yield name, scheme + _stand_in(value.removeprefix(scheme), vault)


def _cookie(cookie: str, vault: Vault) -> str:
    name, _, spelled = cookie.strip().partition("=")
    value = unquote(spelled.strip('"'))
    is_preference = _PREFERENCE.fullmatch(value) and not (is_session_cookie(name) and value)
    return f"{name}={value if is_preference else _stand_in(value, vault)}"


def _set_cookie(header: str, vault: Vault) -> str:
    """Without Domain, Secure and a date, which would keep a browser from giving it to the stand-in."""
    cookie, *attributes = (part.strip() for part in header.split(";"))
    ending = [REMOVED] if _EXPIRED.search(header) or (cookie.endswith(("=", '=""')) and cookie.count("=") == 1) else []
    return "; ".join([_cookie(cookie, vault), *filter(_KEPT_ATTRIBUTE.fullmatch, attributes), *ending])


def _stand_in(value: str, vault: Vault) -> str:
    if value.startswith(STAND_IN_PREFIX):
        return value
    return vault.stand_ins.get(value) or hashed_stand_in(value, is_password=False) or UNKNOWN
