"""Links name the recorded origin inside the state, and this server outside it."""

from __future__ import annotations

import re
from functools import lru_cache


def readdress(content: bytes, old: str, new: str) -> bytes:
    """`https://shop.test/a` moves; `https://shop.test.example` and `https://shop.test:8443` are other origins."""
    if not old or old.encode() not in content:
        return content
    return _origin_pattern(old).sub(new.encode(), content)


@lru_cache(maxsize=16)
def _origin_pattern(origin: str) -> re.Pattern[bytes]:
    return re.compile(re.escape(origin.encode()) + rb"(?![\w@-]|[.:]\w)")
