"""Ids that wrap a type's name around a plain id, such as `Qm9vazo3` for `Book:7`."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache
from typing import Final, NamedTuple

from stateview.values.encodings import decode, encode
from stateview.values.exact import Json, as_text, is_scalar
from stateview.values.pointers import map_scalars

_WRAPPED: Final = re.compile(r'(?P<before>.*[A-Za-z]{2}.*[:,/|]"?)(?P<id>[\w-]+)(?P<after>"?\]?)')
_LENGTHS: Final = range(6, 200)


class GlobalId(NamedTuple):
    before: str
    after: str
    encoding: str

    def of(self, plain: Json) -> Json:
        if type(plain) is list:
            return [self.of(one) for one in plain]
        return encode(self.before + as_text(plain) + self.after, self.encoding) if is_scalar(plain) else plain


@lru_cache(maxsize=8192)
def unwrapped(token: str) -> tuple[GlobalId, Json] | None:
    for encoding in ("base64", "base64url") if len(token) in _LENGTHS else ():
        text = decode(token, encoding) or ""
        if text.isascii() and (found := _WRAPPED.fullmatch(text)) and encode(text, encoding) == token:
            plain = found["id"]
            is_number = plain.isdecimal() and str(int(plain)) == plain
            return GlobalId(found["before"], found["after"], encoding), int(plain) if is_number else plain
    return None


def plain_ids(value: Json, known: Container[str]) -> Json:
    """With each global id unwrapped whose text before the id is among the `known`."""

    def plain(_: str, scalar: Json) -> Json:
        found = unwrapped(scalar) if type(scalar) is str else None
        return found[1] if found and found[0].before in known else scalar

    return map_scalars(value, plain)
