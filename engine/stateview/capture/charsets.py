"""Text that is not UTF-8."""

from __future__ import annotations

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# JSON begins with ASCII, so without a mark the zero bytes tell the encoding.
_ZEROS = {"x000": "utf-32-le", "000x": "utf-32-be", "x0x0": "utf-16-le", "0x0x": "utf-16-be"}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 encoding that the first bytes show."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    return _ZEROS.get("".join("x" if byte else "0" for byte in data[:4]))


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
