"""Stored bytes become a body: unwrapped until they are JSON, or else kept as text."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from stateview.basis.errors import BodyTooLarge, InputError
from stateview.basis.limits import Limits
from stateview.capture.bodies.decodings import DECODINGS, Decoding, Labels, from_base64, from_chunks, is_text
from stateview.capture.bodies.forms import read_form
from stateview.capture.bodies.media import JSON, Media, MediaKind, read_media
from stateview.capture.bodies.parsing import PastLimit, parse_within, too_large
from stateview.capture.charsets import decode_leniently
from stateview.capture.records import Body
from stateview.values.exact import ABSENT, Json

PROSE = "is text, not JSON"
_MOST_LAYERS = 5
_MOST_READINGS = 24
_SHORTEST_SURE_BASE64 = 16


def read_body(stored: bytes, media: Media, labels: Labels, decodings: Sequence[Decoding]) -> Body:
    """A body that is not JSON-like by its type is so only if it turns out to hold an object or an array."""
    texts = []
    try:
        for data, is_guess in islice(_readings(stored, labels, decodings), _MOST_READINGS):
            if len(data) > labels.limits.max_body:
                continue
            try:
                value = parse_within(data, labels.limits)
            except ValueError:
                if (not is_guess or data.startswith((b'{"', b"[{"))) and is_text(data[:-3]):
                    texts.append(data)
                continue
            if type(value) in (dict, list) or (media.json_like and not (is_guess and media.kind is MediaKind.TEXT)):
                return Body(JSON if media.kind is MediaKind.UNLABELLED else media.type, len(data), True, value)
        if not texts and len(stored) > labels.limits.max_body:
            raise too_large(labels.limits)
    except PastLimit as refusal:
        return _refused(stored, media, labels, str(refusal))
    return _unparsed(stored, texts, media, labels)


def _readings(stored: bytes, labels: Labels, decodings: Sequence[Decoding]) -> Iterator[tuple[bytes, bool]]:
    """What the body may be, likeliest first, and whether that is a guess."""
    if joined := from_chunks(stored, labels):
        yield from ((data, True) for data in _decoded(joined, labels, decodings, _MOST_LAYERS))
    flagged = from_base64(stored, labels) if labels.base64 else None
    # A word or a sentence may be base64 by chance, as `Not Found` is. A long run of its letters is not.
    flag_holds = len(stored) >= _SHORTEST_SURE_BASE64 and b" " not in stored
    for start in (flagged, stored) if flagged else (stored,):
        yield start, bool(flagged) and flag_holds and start is stored
        yield from ((data, True) for data in _decoded(start, labels, decodings, _MOST_LAYERS))


def _decoded(data: bytes, labels: Labels, decodings: Sequence[Decoding], layers: int) -> Iterator[bytes]:
    for decoding in decodings if layers else ():
        inner = decoding.apply(data, labels)
        if inner and inner != data:
            yield inner
            yield from _decoded(inner, labels, decodings, layers - 1)


def _refused(stored: bytes, media: Media, labels: Labels, problem: str) -> Body:
    if not media.json_like and media.kind is not MediaKind.FORM:
        return Body(media.type, len(stored))
    data = (from_base64(stored, labels) if labels.base64 else None) or stored
    replayable = len(data) <= labels.limits.max_body and is_text(data)
    return Body(media.type, len(data), True, text=decode_leniently(data) if replayable else None, problem=problem)


def _unparsed(stored: bytes, texts: list[bytes], media: Media, labels: Labels) -> Body:
    if media.kind is MediaKind.FORM:
        data = (from_base64(stored, labels) if labels.base64 else None) or stored
        return Body(media.type, len(data), True, read_form(data, media.type) or ABSENT)
    if not media.json_like:
        return Body(media.type, len(stored))
    if not texts:
        return Body(media.type, len(stored), True, problem="is binary or damaged, and cannot be decoded as UTF-8 text")
    data = next((text for text in texts if text.lstrip().startswith((b"{", b"["))), texts[0])
    text = decode_leniently(data)
    return Body(media.type, len(data), True, text=text, problem=PROSE if media.kind is MediaKind.TEXT else _fault(text))


def _fault(text: str) -> str:
    with suppress(RecursionError):
        try:
            json.loads(text, parse_int=len)
        except json.JSONDecodeError as error:
            at_end = error.msg.startswith("Unterminated") or len(text) - error.pos < len(r"\uffff")
            if at_end and text.lstrip().startswith(("{", "[")) and error.msg != "Extra data":
                return "is cut short (truncated)"
    return "is not valid JSON"


def parse_sent(data: bytes, content_type: str, limits: Limits) -> Json:
    """The body of a live request, as JSON or a form. ABSENT if it is empty."""
    if len(data) > limits.max_body:
        raise BodyTooLarge(f"The body {too_large(limits)}.")
    if not data.strip():
        return ABSENT
    media = read_media(content_type)
    # curl labels whatever it is given as a form, so what starts as JSON is held to be JSON.
    if media.kind is not MediaKind.FORM or data.lstrip().startswith((b"{", b"[")):
        media = Media(JSON, MediaKind.JSON, media.charset)
    live = [decoding for decoding in DECODINGS if decoding.apply is not from_base64]
    body = read_body(data, media, Labels(limits, media.charset), live)
    if body.problem == str(too_large(limits)):
        raise BodyTooLarge(f"The body, once unpacked, {body.problem}.")
    if not body.usable:
        raise InputError(f"The body {body.problem or 'is not a form'}. Send JSON, or a form with its Content-Type.")
    return body.value
