"""The name and password that a call presents."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from stateview.basis.calls import Call
from stateview.capture.secrets.names import NameClass, classify, names_a_user
from stateview.values.pointers import last_name, scalars

LOGIN_WORDS: Final = frozenset({"login", "signin", "sign", "session", "token", "auth", "authenticate", "logon"})
SIGN_OUT: Final = re.compile(r"(?i)(?:log|sign)[-_]?(?:out|off)")


class Login(NamedTuple):
    user: tuple[str, ...]
    password: str


def login_in(call: Call) -> Login | None:
    """One password, perhaps beside a name. A second one confirms or replaces it."""
    members = scalars(call.body, 3) if type(call.body) is dict else ()
    texts = [(last_name(pointer), value) for pointer, value in members if type(value) is str]
    passwords = [value for name, value in texts if classify(name) is NameClass.PASSWORD]
    if len(passwords) != 1:
        return None
    return Login(tuple(sorted(value.lower() for name, value in texts if names_a_user(name))), passwords[0])
