"""Links name the recorded origins inside the state, and this server outside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache


def readdress(content: bytes, old: str, new: str) -> bytes:
    """`https://shop.test/a` moves, in either scheme and with the default port. `https://shop.test:8443` is another."""
    host = old.partition("://")[2].encode()
    if not host or old == new or host not in content:
        return content
    scheme, _, new_host = new.encode().partition(b"://")

    def moved(found: re.Match[bytes]) -> bytes:
        spelled = found["scheme"] or b""
        own = scheme.replace(b"http", b"ws") if spelled.startswith(b"ws") else scheme
        return (own + b":" if spelled else b"") + found["slashes"] + new_host

    return _origin_pattern(host).sub(moved, content)


def readdress_all(content: bytes, origins: Sequence[str], new: str) -> bytes:
    for origin in origins:
        content = readdress(content, origin, new)
    return content


@lru_cache(maxsize=64)
def _origin_pattern(host: bytes) -> re.Pattern[bytes]:
    """Some JSON escapes its slashes, and a page may leave the scheme out."""
    port = b"" if re.search(rb":\d+$", host) else rb"(?::(?:80|443))?"
    start = rb"""(?:(?P<scheme>https?|wss?):|(?<=["'(=]))(?P<slashes>//|\\/\\/)"""
    return re.compile(start + re.escape(host) + port + rb"(?![\w@-]|[.:]\w)")
