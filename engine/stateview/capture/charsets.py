"""Text that is not UTF-8.

No statistical detector is used. A capture may mix UTF-8 with Windows-1252 or hold half an emoji, and form values are
short; a detector misreads all three.
"""

from __future__ import annotations

import json
import re

_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 encoding that the first bytes show."""
    encoding = json.detect_encoding(data)
    return None if encoding.startswith("utf-8") else encoding


def is_utf8(data: bytes) -> bool:
    try:
        data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return False
    return True


def to_utf8(text: str) -> bytes:
    """Half an emoji, which a cut string leaves behind, is kept."""
    return text.encode("utf-8", "surrogatepass")


def decode_leniently(data: bytes) -> str:
    """UTF-8, with each byte that does not fit read as Windows-1252."""
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return _STRAY_BYTE.sub(_as_windows_1252, data.decode("utf-8", "surrogateescape"))


def _as_windows_1252(found: re.Match[str]) -> str:
    byte = found[0].encode("utf-8", "surrogateescape")
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1")
