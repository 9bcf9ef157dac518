"""Masks the secrets in a page, a script or a download, and leaves every other byte as it is."""

from __future__ import annotations

import re
from typing import Final

from stateview.capture.records import Vault
from stateview.capture.secrets.masking import Masker
from stateview.capture.secrets.names import UNSURE, classify, is_slug, looks_generated
from stateview.capture.secrets.places import Rewriter, SecretPlace

_FIELD_TAG: Final = re.compile(r"<(?:input|meta)\b[^<>]*>", re.IGNORECASE)
_FIELD_NAME: Final = re.compile(r"""\bname=["']?([^"'\s>]+)""", re.IGNORECASE)
_FIELD_VALUE: Final = re.compile(r"""\b(?:value|content)=["']?([^"'\s>]+)""", re.IGNORECASE)
_TOKEN: Final = re.compile(r"(?=.*\d)[\w.~+/=|:%-]{10,}", re.ASCII)


def mask_file(content: bytes, vault: Vault, *, is_code: bool) -> bytes:
    """In a script or a style a name says nothing, as in `password: t.value`, so only shapes and known values count."""
    masker = Masker(vault)

    def if_generated(place: SecretPlace) -> str | None:
        is_token = _TOKEN.fullmatch(place.value) and looks_generated(place.value) and not is_slug(place.value)
        return masker.known_or_new(place) if is_token and place.naming not in UNSURE else None

    def in_field(tag: re.Match[str]) -> str:
        name, value = _FIELD_NAME.search(tag[0]), _FIELD_VALUE.search(tag[0])
        naming = classify(name[1]) if name else None
        stand_in = if_generated(SecretPlace(name[1], value[1], naming)) if name and value and naming else None
        return tag[0].replace(value[1], stand_in) if value and stand_in else tag[0]

    text = Rewriter(masker.known_or_new).shapes(content.decode("utf-8", "surrogateescape"))
    text = masker.recurrences(text)
    if not is_code:
        text = _FIELD_TAG.sub(in_field, Rewriter(if_generated).text(text))
    return text.encode("utf-8", "surrogateescape")
