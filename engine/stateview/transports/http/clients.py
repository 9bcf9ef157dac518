"""What a request tells of its client: its sandbox, its session, and the address at which it sees the stand-in."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final
from urllib.parse import quote

from starlette.requests import Request

from stateview.capture.secrets.names import STAND_IN_PREFIX

SANDBOX_HEADER: Final = "x-stateview-sandbox"
ROUTED_HEADER: Final = "x-stateview-routed"
"""Holds the origin that a browser asked for, when a test runner passes its requests on to the stand-in."""
SIGNED_IN: Final = "in"
SIGNED_OUT: Final = "out"


@dataclass(frozen=True, slots=True)
class Client:
    own_origin: str
    sandbox: str | None
    routed_origin: str | None
    session_cookie: str
    """The name of the stand-in's own cookie. Browsers share cookies between ports, so it holds the port."""
    session: str | None
    has_token: bool
    is_arriving: bool = False
    """A browser that loads its first page, of an application whose capture began signed out."""

    @classmethod
    def of(cls, request: Request, *, starts_signed_out: bool) -> Client:
        headers = request.headers
        name = f"stateview-session-{request.scope['server'][1]}"
        session = request.cookies.get(name) if "cookie" in headers else None
        has_token = session == SIGNED_OUT and any(_is_token(*header) for header in headers.items())
        sandbox, routed = headers.get(SANDBOX_HEADER) or None, headers.get(ROUTED_HEADER) or None
        arriving = starts_signed_out and session is None and _is_a_navigation(request)
        return cls(f"http://{headers['host']}", sandbox, routed, name, session, has_token, arriving)

    @property
    def signed_out(self) -> bool:
        """Only a browser that loaded a page has the cookie. Other clients stay signed in."""
        return self.is_arriving or (self.session == SIGNED_OUT and not self.has_token)

    def user_among(self, users: Iterable[str]) -> str:
        """The one who last signed in to the stand-in from this client."""
        return next((name for name in users if self.session == signed_in_as(name)), "")

    def cookie(self, session: str) -> tuple[str, str]:
        return "set-cookie", f"{self.session_cookie}={session}; Path=/; HttpOnly"


def signed_in_as(user: str) -> str:
    return f"{SIGNED_IN}.{quote(user, safe='')}" if user else SIGNED_IN


def _is_a_navigation(request: Request) -> bool:
    return request.method == "GET" and request.headers.get("accept", "").startswith("text/html")


def _is_token(name: str, value: str) -> bool:
    """One that the stand-in handed over, and that the page kept. A CSRF token comes before any sign-in."""
    return STAND_IN_PREFIX in value and name not in ("cookie", "referer") and "srf" not in name
