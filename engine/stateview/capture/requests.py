"""One spelling for a request, whether it was recorded or is sent to the stand-in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote, urlencode

from stateview.basis.calls import Call, split_query
from stateview.basis.errors import InputError
from stateview.basis.profile import Profile, Tier
from stateview.capture.bodies import parse_sent
from stateview.capture.cache_busters import without_busters
from stateview.capture.headers import part_headers, request_headers
from stateview.capture.records import Capture
from stateview.capture.secrets import mask_call
from stateview.capture.secrets.headers import masked_headers
from stateview.capture.secrets.masking import is_credential_parameter
from stateview.capture.users import user_carrying
from stateview.values.exact import ABSENT

USER_HEADER = "x-stateview-user"
_OVERRIDE_HEADERS = ("x-http-method-override", "x-method-override", "x-http-method")
_OVERRIDE_NAME = "_method"
_METHODS = {"GET": "GET", "HEAD": "HEAD", "PUT": "PUT", "PATCH": "PATCH", "MERGE": "PATCH", "DELETE": "DELETE"}


class MethodOverride(NamedTuple):
    """Gives the call that a POST stands for, or None."""

    apply: Callable[[Call], Call | None]
    tier: Tier = Tier.EXTENDED


def _by_header(call: Call) -> Call | None:
    for name in _OVERRIDE_HEADERS:
        if method := _METHODS.get(call.headers.get(name, "").upper()):
            return replace(call, method=method, headers={key: one for key, one in call.headers.items() if key != name})
    return None


def _by_parameter(call: Call) -> Call | None:
    if method := _METHODS.get(dict(call.query).get(_OVERRIDE_NAME, "").upper()):
        return replace(call, method=method, query=tuple(pair for pair in call.query if pair[0] != _OVERRIDE_NAME))
    return None


def _by_member(call: Call) -> Call | None:
    named = call.body.get(_OVERRIDE_NAME) if type(call.body) is dict else None
    if type(named) is str and (method := _METHODS.get(named.upper())):
        rest = {name: member for name, member in call.body.items() if name != _OVERRIDE_NAME}
        return replace(call, method=method, body=rest or ABSENT)
    return None


METHOD_OVERRIDES = (MethodOverride(_by_header), MethodOverride(_by_parameter), MethodOverride(_by_member))


def as_meant(call: Call, overrides: Sequence[MethodOverride]) -> Call:
    """`POST /books/7` with `X-HTTP-Method-Override: PUT` is `PUT /books/7`."""
    if call.method == "POST":
        for override in overrides:
            call = override.apply(call) or call
    return call


def live_call(
    method: str, path: str, query: str, header_pairs: Iterable[tuple[str, str]], data: bytes, profile: Profile
) -> Call:
    """A request to the stand-in. Raises InputError for a malformed or oversized body."""
    headers = request_headers(header_pairs)
    body = parse_sent(data, headers.get("content-type", ""), profile.limits)
    return as_meant(Call(method.upper(), path, split_query(query), body, headers), profile.pick(METHOD_OVERRIDES))


def user_named(name: str, capture: Capture) -> str:
    """Raises InputError unless the capture has such a user."""
    if not capture.users:
        raise InputError("The capture does not show several users, so a call cannot name one.")
    if found := next((own for own in (name, name.lower()) if own in capture.users), None):
        return found
    raise InputError(f"The capture has no user {name[:40]!r}. Its users are {', '.join(capture.users)}.")


def user_sending(header_pairs: Iterable[tuple[str, str]], capture: Capture) -> str:
    """The user whom a request to the stand-in names, or whose credential it carries. Raises InputError."""
    headers = part_headers(header_pairs)
    if USER_HEADER in headers.kept:
        return user_named(unquote(headers.kept[USER_HEADER]), capture)
    return user_carrying(masked_headers(headers.credentials, capture.vault), capture)


def own_credentials(call: Call, recorded: Call) -> dict[str, str]:
    """By each `name=value` that `as_recorded` put in place of the caller's own, that one. Links hand it back."""
    sent = dict(call.query)
    swapped = (pair for pair in recorded.query if pair[0] in sent and pair not in call.query)
    return {urlencode([pair]): urlencode([(pair[0], sent[pair[0]])]) for pair in swapped}


def as_recorded(call: Call, capture: Capture) -> Call:
    """The call as this capture would hold it: no cache-busters, secrets masked, and the caller's own key ignored."""
    call = mask_call(without_busters(call, capture.cache_busters), capture)
    query = []
    for name, value in call.query:
        recorded = capture.vault.parameters.get(name, ())
        if value in recorded or not is_credential_parameter(name, value, capture.vault):
            query.append((name, value))
        elif recorded:
            query.append((name, recorded[0]))
    return replace(call, query=tuple(query))
