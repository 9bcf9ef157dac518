"""Headers, without the credentials."""

from __future__ import annotations

from collections.abc import Iterable

_CREDENTIALS = {"authorization", "cookie", "set-cookie", "proxy-authorization"}


def request_headers(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {name.lower(): value for name, value in pairs if name.lower() not in _CREDENTIALS}
