"""The ways in which cursors and global ids wrap a text."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping
from typing import Final


def _from_base64(token: str) -> bytes:
    padded = token.replace(" ", "+").rstrip("=")
    return base64.b64decode(padded + "=" * (-len(padded) % 4), altchars=b"-_", validate=True)


_CODECS: Final[Mapping[str, tuple[Callable[[str], bytes], Callable[[bytes], bytes]]]] = {
    "plain": (str.encode, bytes),
    "base64": (_from_base64, base64.b64encode),
    "base64url": (_from_base64, lambda data: base64.urlsafe_b64encode(data).rstrip(b"=")),
    "hex": (bytes.fromhex, lambda data: data.hex().encode()),
}
ENCODINGS: Final = tuple(_CODECS)


def decode(token: str, encoding: str) -> str | None:
    try:
        text = _CODECS[encoding][0](token).decode()
    except ValueError:
        return None
    return text if text.isprintable() else None


def encode(text: str, encoding: str) -> str:
    return _CODECS[encoding][1](text.encode(errors="replace")).decode()
