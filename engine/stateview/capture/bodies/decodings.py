"""Undoes what may hide a body's text: base64, compression, a charset. Each takes one layer off, or returns None."""

from __future__ import annotations

import binascii
import codecs
import re
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stateview.basis.limits import Limits
from stateview.basis.profile import Tier
from stateview.capture.bodies.parsing import too_large
from stateview.capture.charsets import decode_leniently, is_utf8, to_utf8, wide_encoding

_BASE64 = re.compile(rb"[A-Za-z0-9+/_\-\s]+[=\s]*")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_GUARD = re.compile(
    rb"(?:\xef\xbb\xbf)+|\s*(?:\)\]\}'?,?|(?:while ?\((?:1|true)\)|for ?\(; ?;\));?|\{\} ?&&|throw [^;]{1,60};|/\*\*/)"
)
_COMMENTED = re.compile(rb"\s*/\*(?:-secure-)?(.*)\*/\s*", re.DOTALL)
_CHUNKS = re.compile(rb'\[\s*"[\w+/=",\s]+"\s*\]\s*')
_QUOTED = re.compile(rb'"([^"]*)"')
_ZLIB_STARTS = (b"\x1f\x8b", b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_STEP = 1 << 16


class Labels(NamedTuple):
    """What the producer said of a body, any of which may be false."""

    limits: Limits
    charset: str = ""
    base64: bool = False
    compressed: bool = False


class Decoding(NamedTuple):
    apply: Callable[[bytes, Labels], bytes | None]
    tier: Tier = Tier.CORE


def is_text(data: bytes) -> bool:
    return is_utf8(data) and not _CONTROL.search(data)


def from_base64(data: bytes, _labels: Labels) -> bytes | None:
    """Also in lines, unpadded, URL-safe or cut short."""
    if not _BASE64.fullmatch(data):
        return None
    digits = data.translate(_URL_SAFE, b"= \t\r\n\f\v")
    return binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")


def from_chunks(data: bytes, labels: Labels) -> bytes | None:
    """Polly.js stores a compressed body as a JSON array of hex or base64 chunks, which would parse, wrongly."""
    if not (labels.compressed or labels.base64 or data.startswith(b'["1f8b08')) or not _CHUNKS.fullmatch(data):
        return None
    chunks = _QUOTED.findall(data)
    try:
        return b"".join(map(binascii.a2b_base64 if labels.base64 else binascii.a2b_hex, chunks))
    except ValueError:
        return None


def _without_guard(data: bytes, _labels: Labels) -> bytes | None:
    """A byte order mark, or a prefix against JSON hijacking such as `)]}',`."""
    if found := _GUARD.match(data):
        return data[found.end() :].lstrip()
    return found[1] if (found := _COMMENTED.fullmatch(data)) else None


def _from_byte_characters(data: bytes, _labels: Labels) -> bytes | None:
    """Compressed bytes that a proxy wrote as one character each."""
    try:
        return None if data.isascii() or not _CONTROL.search(data) else data.decode().encode("latin-1")
    except UnicodeError:
        return None


def _inflated(data: bytes, labels: Labels) -> bytes | None:
    """gzip and zlib, of which a cut stream gives its start."""
    return _inflate(data, zlib.MAX_WBITS | 32, labels.limits) if data.startswith(_ZLIB_STARTS) else None


def _inflated_bare(data: bytes, labels: Labels) -> bytes | None:
    return None if is_text(data) else _inflate(data, -zlib.MAX_WBITS, labels.limits)


def _inflate(data: bytes, window: int, limits: Limits) -> bytes | None:
    def pieces(rest: bytes) -> Iterator[bytes]:
        while True:
            stream = zlib.decompressobj(window)
            yield stream.decompress(rest, limits.max_body + 1)
            if not (rest := stream.unused_data).startswith(_ZLIB_STARTS[0]):
                return

    return _gather(pieces(data), zlib.error, limits)


def _from_zstd(data: bytes, labels: Labels) -> bytes | None:
    if not data.startswith(_ZSTD_START):
        return None
    import zstandard

    reader = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True)
    return _gather(iter(lambda: reader.read(_STEP), b""), zstandard.ZstdError, labels.limits)


def _from_brotli(data: bytes, labels: Labels) -> bytes | None:
    """Brotli has no signature, so it is tried on anything that is not text."""
    if is_text(data):
        return None
    import brotli

    def pieces(rest: bytes) -> Iterator[bytes]:
        stream = brotli.Decompressor()
        while piece := stream.process(rest, output_buffer_limit=_STEP):
            yield piece
            rest = b""

    return _gather(pieces(data), brotli.error, labels.limits)


def _gather(pieces: Iterator[bytes], failure: type[Exception], limits: Limits) -> bytes | None:
    whole = bytearray()
    try:
        for piece in pieces:
            whole += piece
            if len(whole) > limits.max_body:
                raise too_large(limits)
    except failure:
        return None
    return bytes(whole) or None


def _from_charset(data: bytes, labels: Labels) -> bytes | None:
    """UTF-16 or UTF-32 by its look, or else the charset of the media type."""
    charset = wide_encoding(data) or ("" if is_utf8(data) else labels.charset)
    try:
        # As in browsers, Latin-1 means Windows-1252.
        return to_utf8(data.decode("cp1252" if codecs.lookup(charset).name == "iso8859-1" else charset))
    except (LookupError, ValueError):
        return None


def _from_windows_1252(data: bytes, _labels: Labels) -> bytes | None:
    """A guess, for text that is not UTF-8 and does not say what it is."""
    return None if is_utf8(data) or _CONTROL.search(data) else to_utf8(decode_leniently(data))


DECODINGS = (
    Decoding(_without_guard),
    Decoding(from_base64),
    Decoding(_inflated),
    Decoding(_from_zstd),
    Decoding(_from_byte_characters),
    Decoding(_from_brotli),
    Decoding(_inflated_bare),
    Decoding(_from_charset),
    Decoding(_from_windows_1252, Tier.EXTENDED),
)
