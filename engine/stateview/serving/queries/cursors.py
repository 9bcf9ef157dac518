"""Reads and writes the cursors that name a place in a list."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping
from typing import Final

from stateview.model.bindings import Cursor

_OWN: Final = Cursor("offset", encoding="base64url", before="offset:")
"""Stands in for a cursor whose form could not be learned."""

_CONTEXT: Final = 24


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


def read_cursor(cursor: Cursor, token: str) -> str | None:
    """The part that varies. Only the text next to it must be as recorded, since the rest may hold a nonce."""
    if cursor.meaning == "opaque":
        known = dict(cursor.known).get(token)
        return read_cursor(_OWN, token) if known is None else str(known)
    text = decode(token, cursor.encoding)
    if text is None:
        return None
    label = re.search(r"[A-Za-z_]*[^A-Za-z0-9]*\Z", cursor.before[-_CONTEXT:])
    start = re.escape(label[0]) if label and cursor.before else r"\A"
    end = re.escape(cursor.after[0]) if cursor.after else r"\Z"
    if cursor.after[:1] in (",", "}", "]"):
        end = r"[,}\]]"
    skipped = len(re.findall(start, cursor.before)) - 1
    found: list[str] = re.findall(f"{start}(?=(.*?){end})", text)
    return found[min(skipped, len(found) - 1)] if found else None


def write_cursor(cursor: Cursor, value: str) -> str:
    form = _OWN if cursor.meaning == "opaque" else cursor
    for token, offset in cursor.known:
        if str(offset) == value:
            return token
    return _CODECS[form.encoding][1]((form.before + value + form.after).encode(errors="replace")).decode()
