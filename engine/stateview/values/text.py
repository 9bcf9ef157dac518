"""Text for people."""

from __future__ import annotations

import re
import unicodedata

# C0 and C1 controls, line separators, bidi controls and lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHORT = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
# The first UTF-8 bytes of those that JSON leaves unescaped.
_ACTIVE_LEADS = (b"\x7f", b"\xc2", b"\xd8\x9c", b"\xe2\x80", b"\xe2\x81")


def inert(text: str) -> str:
    """One line that cannot act on a terminal. The escapes are JSON's, so compact JSON keeps its value."""
    return _ACTIVE.sub(lambda found: _SHORT.get(found[0]) or f"\\u{ord(found[0]):04x}", text)


def unaccented(text: str) -> str:
    """In lower case too."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).lower()


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def inert_json(data: bytes) -> bytes:
    """The same JSON value, with whatever could act on a terminal escaped."""
    if not any(lead in data for lead in _ACTIVE_LEADS):
        return data
    return "\n".join(map(inert, data.decode().split("\n"))).encode()
