"""Links name the recorded origins inside the state, and this server outside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

# Some JSON escapes its slashes, and a page may leave the scheme out.
_BEFORE_A_HOST = re.compile(rb"""(?:(?P<scheme>https?|wss?):|(?<=["'(=]))(?P<slashes>//|\\/\\/)\Z""")
_LONGEST_START = len(rb"https:\/\/")


def readdress(content: bytes, old: str, new: str) -> bytes:
    """`https://shop.test/a` moves, in either scheme and with the default port. `https://shop.test:8443` is another."""
    host = old.partition("://")[2].encode()
    if not host or old == new or host not in content:
        return content
    scheme, _, new_host = new.encode().partition(b"://")
    pieces, done = [], 0
    # Only a literal start is searched for quickly, so the host is found first.
    for found in _host_pattern(host).finditer(content):
        if start := _BEFORE_A_HOST.search(content, max(found.start() - _LONGEST_START, done), found.start()):
            spelled = start["scheme"] or b""
            own = scheme.replace(b"http", b"ws") if spelled.startswith(b"ws") else scheme
            pieces += [content[done : start.start()], own + b":" if spelled else b"", start["slashes"], new_host]
            done = found.end()
    return b"".join([*pieces, content[done:]])


def readdress_all(content: bytes, origins: Sequence[str], new: str) -> bytes:
    for origin in origins:
        content = readdress(content, origin, new)
    return content


@lru_cache(maxsize=64)
def _host_pattern(host: bytes) -> re.Pattern[bytes]:
    port = b"" if re.search(rb":\d+$", host) else rb"(?::(?:80|443))?"
    return re.compile(re.escape(host) + port + rb"(?![\w@-]|[.:]\w)")
