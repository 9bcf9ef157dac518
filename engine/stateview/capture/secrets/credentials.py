"""The secrets inside credential headers and cookies."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stateview.capture.secrets.names import NameClass, is_secret, is_session_cookie, is_slug, looks_generated

URL_PASSWORD = ":password"
"""Stands for a header name beside the `user:password` of a URL."""
_SCHEME = re.compile(r"(?P<scheme>[A-Za-z][\w-]{1,30}) +(?P<rest>\S.*)", re.DOTALL)
_PARAMETER = re.compile(r'(?i)(?:token|signature|response|nonce|key|credential)="?([^",\s]+)')
# Cookies also remember ordinary things, such as the project last opened, and those recur in the data.
_ORDINARY = re.compile(
    r"(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24}|\d{4}-\d\d-\d\d.*|.*[@ {].*|/.*|[a-z_/.-]+"
)
_SHORTEST_UNNAMED = 16


class Credential(NamedTuple):
    value: str
    naming: NameClass = NameClass.CREDENTIAL
    user: str = ""
    label: str = ""
    sure: bool = True
    """A cookie may only remember a slug."""


def credentials_in(header: str, value: str) -> list[Credential]:
    return [found for found in _candidates(header, value) if is_secret(found.value, found.naming)]


def _candidates(header: str, value: str) -> Iterator[Credential]:
    if header == URL_PASSWORD:
        yield _login(value)
    elif header == "cookie":
        yield from _cookies(value.split(";"))
    elif header == "set-cookie":
        yield from _cookies([line.partition(";")[0] for line in set_cookies(value)])
    elif found := _SCHEME.fullmatch(value):
        yield Credential(found["rest"])
        yield from map(Credential, _PARAMETER.findall(found["rest"]))
        if found["scheme"].lower() == "basic":
            yield from _basic(found["rest"])
    elif header.endswith("authorization") or not _ORDINARY.fullmatch(value) or re.search("token|key|secret", header):
        yield Credential(value)


def set_cookies(value: str) -> list[str]:
    """Some producers join several Set-Cookie headers into one."""
    return re.split(r"\n|, (?=[^\s;=]+=)", value)


def _cookies(cookies: list[str]) -> Iterator[Credential]:
    for cookie in cookies:
        name, _, spelled = cookie.strip().partition("=")
        value = unquote(spelled.strip('"'))
        opaque = len(value) >= _SHORTEST_UNNAMED and looks_generated(value) and not _ORDINARY.fullmatch(value)
        if opaque or is_session_cookie(name):
            yield Credential(value, label=f"cookie {name}", sure=not is_slug(value))


def _basic(encoded: str) -> Iterator[Credential]:
    try:
        login = _login(base64.b64decode(encoded + "==").decode())
    except ValueError:
        return
    # Some services take the key as the user's name, with no password.
    yield login if len(login.value) > 1 else Credential(login.user, NameClass.MAYBE)


def _login(text: str) -> Credential:
    user, _, password = text.partition(":")
    return Credential(password, NameClass.PASSWORD, user)
