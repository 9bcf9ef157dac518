"""Reads and writes the cursors that name a place in a list."""

from __future__ import annotations

import re
from typing import Final

from stateview.model.bindings import Cursor
from stateview.values.encodings import decode, encode

_OWN: Final = Cursor("offset", encoding="base64url", before="offset:")
"""Stands in for a cursor whose form could not be learned."""

_CONTEXT: Final = 24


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
    return encode(form.before + value + form.after, form.encoding)
