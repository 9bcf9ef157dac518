"""A masked JWT keeps its claims, so that a front end which reads them can be given one without a real signature."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping
from typing import Final

from stateview.capture.secrets.finding import hashed_stand_in
from stateview.capture.secrets.names import STAND_IN_PREFIX
from stateview.capture.secrets.shapes import JWT
from stateview.values.exact import Json, JsonObject, dumps, loads

_STAND_IN: Final = re.compile(rf"{STAND_IN_PREFIX}[0-9a-f]{{12}}".encode())
_ISSUED: Final = re.compile(rf"eyJ[\w-]+\.eyJ[\w-]+\.({STAND_IN_PREFIX}[0-9a-f]{{12}})".encode())
_SESSION_CLAIMS: Final = ("jti", "sid", "session_state", "at_hash", "c_hash")
_STARTS: Final = ("iat", "nbf", "auth_time")
_SHORTEST_LIFE: Final = 24 * 3600
_CLOCK_SKEW: Final = 5


def claims_by_stand_in(stand_ins: Mapping[str, str], mask: Callable[[Json], Json]) -> dict[str, Json]:
    found = {}
    for secret, stand_in in stand_ins.items():
        if JWT.pattern.fullmatch(secret):
            try:
                header, claims = (loads(base64.urlsafe_b64decode(part + "==")) for part in secret.split(".")[:2])
            except ValueError:
                continue
            sessions = {name: str(claims[name]) for name in _SESSION_CLAIMS if name in claims}
            hidden = {name: hashed_stand_in(value, is_password=False) or stand_in for name, value in sessions.items()}
            found[stand_in] = {"header": header, "claims": mask(claims) | hidden}
    return found


def with_jwts(content: bytes, claims: Mapping[str, Json], now: int) -> bytes:
    """Each stand-in for a JWT becomes one, issued `now`. The stand-in takes the place of its signature."""

    def issue(found: re.Match[bytes]) -> bytes:
        recorded = claims.get(found[0].decode())
        if recorded is None:
            return found[0]
        return b".".join([_encoded(recorded["header"]), _encoded(_fresh(recorded["claims"], now)), found[0]])

    return _STAND_IN.sub(issue, content) if claims and STAND_IN_PREFIX.encode() in content else content


def without_jwts(content: bytes) -> bytes:
    """The JWTs that `with_jwts` issued become their stand-ins again."""
    return _ISSUED.sub(rb"\1", content) if b".eyJ" in content else content


def _fresh(claims: JsonObject, now: int) -> JsonObject:
    """It lasts at least a day, since the capture may hold no call that renews it."""
    fresh: JsonObject = {name: now - _CLOCK_SKEW for name in _STARTS if name in claims}
    if type(expires := claims.get("exp")) is int:
        life = expires - claims["iat"] if type(claims.get("iat")) is int else 0
        fresh["exp"] = now + max(life, _SHORTEST_LIFE)
    return claims | fresh


def _encoded(part: Json) -> bytes:
    return base64.urlsafe_b64encode(dumps(part)).rstrip(b"=")
