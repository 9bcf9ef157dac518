"""The body that a HAR entry holds in `content` or `postData`, or names in a side file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from msgspec import Raw

from stateview.basis.context import Context
from stateview.capture.bodies.decodings import DECODINGS, Labels, from_base64
from stateview.capture.bodies.forms import URLENCODED, nest
from stateview.capture.bodies.media import SNIFFINGS, Media, MediaKind, read_media
from stateview.capture.bodies.parsing import too_large
from stateview.capture.bodies.reading import read_body
from stateview.capture.charsets import to_utf8
from stateview.capture.files.entry_members import OWN, as_number, as_object, as_pairs, as_string, opened
from stateview.capture.files.sources import ByteSource, SideFiles
from stateview.capture.headers import Headers
from stateview.capture.limitations import Notes
from stateview.capture.records import Body
from stateview.values.exact import Json, JsonObject, dumps

NOT_SAVED = "was not saved"
NO_SIDE_FILE = "is in a side file (_file) that is missing or outside the capture's folder"
# How JSON begins: bare, behind a guard, or in base64, plain or gzipped. Matched against the text as the file spells it.
_MAY_BE_JSON = re.compile(
    rb'"?(?:\s|\\[nrt]|\\u(?i:feff)|\xef\xbb\xbf)*(?:[{\[]|\)\]\}|while ?\(|for ?\(;|e[wy3]|W[1-3wy]|H4sI)'
)
_ASCII_ESCAPE = re.compile(rb"\\u00([0-7][\da-fA-F])")
_GLANCE = 1024
# One byte of a body takes up to six in the file, as an escape.
_LONGEST_SPELLING = 6


class ContentReader:
    def __init__(self, context: Context, side_file: SideFiles, notes: Notes) -> None:
        self._limits = context.profile.limits
        self._budget = context.budget
        self._decodings = context.profile.pick(DECODINGS)
        self._sniffed = [sniffing.kind for sniffing in context.profile.pick(SNIFFINGS)]
        self._side_file = side_file
        self._notes = notes

    def read(self, content: JsonObject, headers: Headers, *, expected: bool, is_asset: bool = False) -> Body:
        """`expected` tells whether HTTP gives this message a body, so that none in the file means that it was lost."""
        media = _media(content, headers)
        if not self._is_worth_reading(content, media) or is_asset:
            return Body(media.type, _declared_size(content, headers) or _stored_size(content.get("text")))
        if problem := as_string(as_object(content.get(OWN)).get("problem")):
            return Body(media.type, _declared_size(content, headers) or 0, True, problem=problem)
        held = _stored_size(content.get("text"))
        if held > self._limits.max_body * _LONGEST_SPELLING:
            return Body(media.type, held, media.json_like, problem=str(too_large(self._limits)))
        self._budget.charge(held, "decoding a body")
        try:
            body = self._decode(content, media, headers, expected)
        finally:
            self._budget.release(held)
        self._budget.charge(kept_size(body), "keeping the bodies")
        return body

    def _is_worth_reading(self, content: JsonObject, media: Media) -> bool:
        if media.kind is MediaKind.OTHER and media.kind in self._sniffed:
            text = content.get("text")
            if type(text) is Raw:
                return bool(_MAY_BE_JSON.match(_ASCII_ESCAPE.sub(_unescaped, memoryview(text)[:_GLANCE])))
            if text:
                return bool(_MAY_BE_JSON.match(to_utf8(as_string(text)[:_GLANCE])))
            return bool(_MAY_BE_JSON.match(self._side_file(_side_file_name(content), _GLANCE) or b""))
        return media.json_like or media.kind is MediaKind.FORM or media.kind in self._sniffed

    def _decode(self, content: JsonObject, media: Media, headers: Headers, expected: bool) -> Body:
        stored = self._stored(content.get("text"))
        is_base64 = as_string(content.get("encoding")).lower() == "base64"
        if not stored and (name := _side_file_name(content)):
            found = self._side_file(name, self._limits.max_body + 1)
            if found is None:
                return Body(media.type, 0, media.json_like, problem=NO_SIDE_FILE)
            stored, is_base64 = found, False
        if not stored or stored.isspace():
            return _without_text(content, media, headers, expected)
        labels = Labels(self._limits, media.charset, is_base64, "content-encoding" in headers.transport)
        return read_body(stored, media, labels, self._decodings)

    def _stored(self, text: Json) -> bytes:
        """Files written by hand often hold the JSON itself instead of its text."""
        if type(text) is Raw and memoryview(text)[0] != ord('"'):
            return b"" if bytes(text) == b"null" else bytes(text)
        text = opened(text, self._notes)
        return to_utf8(text) if type(text) is str else b"" if text is None else dumps(text)


def file_content(content: JsonObject, headers: Mapping[str, str], source: ByteSource, context: Context) -> bytes | None:
    """The bytes of a body that is not JSON, as the application sent them. None if they were not saved."""
    limits = replace(context.profile.limits, max_body=context.budget.limit)
    text = as_string(opened(content.get("text"), Notes()))
    if not text:
        return source.side_file(name, limits.max_body) if (name := _side_file_name(content)) else None
    if as_string(content.get("encoding")).lower() == "base64":
        return from_base64(text.encode(errors="replace"), Labels(limits, "")) or to_utf8(text)
    # A HAR holds text decoded, so it goes back into the charset that its header names.
    try:
        return text.encode(read_media(headers.get("content-type", "")).charset or "utf-8")
    except (LookupError, UnicodeError):
        return to_utf8(text)


def kept_size(body: Body) -> int:
    return body.size if body.usable or body.text else 0


def _media(content: JsonObject, headers: Headers) -> Media:
    stated, header = read_media(as_string(content.get("mimeType"))), read_media(headers.kept.get("content-type", ""))
    if header.type == stated.type:
        return header if header.charset else stated
    return header if header.type and (stated.kind is MediaKind.UNLABELLED or header.kind is MediaKind.JSON) else stated


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)])


def _side_file_name(content: JsonObject) -> str:
    return as_string(content.get("_file") or content.get("_sha1"))


def _stored_size(text: Json) -> int:
    if type(text) is Raw:
        return 0 if len(text) == len("null") and bytes(text) == b"null" else max(len(text) - len('""'), 0)
    return len(as_string(text))


def _declared_size(content: JsonObject, headers: Headers) -> int | None:
    sizes = [as_number(content.get("size")), as_number(headers.transport.get("content-length"))]
    return max((int(size) for size in sizes if size is not None), default=None)


def _without_text(content: JsonObject, media: Media, headers: Headers, expected: bool) -> Body:
    if fields := as_pairs(content.get("params")):
        form = nest(fields)
        return Body(media.type if media.kind is MediaKind.FORM else URLENCODED, len(dumps(form)), True, form)
    size = _declared_size(content, headers) if expected else 0
    if media.json_like and (size or (size is None and "text" not in content)):
        return Body(media.type, size or 0, True, problem=NOT_SAVED)
    return Body("" if media.kind is MediaKind.UNLABELLED else media.type, size or 0)
