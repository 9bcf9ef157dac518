"""What a media type says of a body."""

from __future__ import annotations

import enum
import re
from functools import lru_cache
from typing import NamedTuple

from stateview.basis.profile import Tier
from stateview.capture.bodies.forms import MULTIPART, URLENCODED

JSON = "application/json"
_JSON = re.compile(r"application/(.+\+)?json")
_TEXT = ("text/plain", "text/markdown")
_UNLABELLED = ("", "x-unknown", "application/octet-stream", "application/x-unknown-content-type", "null", "*/*")
_ASSET = re.compile(r"(image|font|audio|video)/.*|text/css|application/(wasm|pdf|zip|.*font.*)")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.ASCII)


class MediaKind(enum.Enum):
    JSON = enum.auto()
    TEXT = enum.auto()
    """JSON-like, but free to be prose."""
    FORM = enum.auto()
    UNLABELLED = enum.auto()
    OTHER = enum.auto()
    ASSET = enum.auto()
    """Never looked into."""


class Media(NamedTuple):
    type: str
    kind: MediaKind
    charset: str

    @property
    def json_like(self) -> bool:
        return self.kind in (MediaKind.JSON, MediaKind.TEXT)


class Sniffing(NamedTuple):
    """Bodies of this kind count as JSON when they hold an object or an array."""

    kind: MediaKind
    tier: Tier


SNIFFINGS = (
    Sniffing(MediaKind.UNLABELLED, Tier.EXTENDED),
    # Many servers leave the type of their JSON at text/html or text/javascript.
    Sniffing(MediaKind.OTHER, Tier.EXTENDED),
)


@lru_cache(maxsize=256)
def read_media(content_type: str) -> Media:
    label = content_type.lower()
    media_type = re.split("[;,]", label, maxsplit=1)[0].strip()
    charset = _CHARSET.search(label)
    return Media(media_type, _kind(media_type), charset[1] if charset else "")


def _kind(media_type: str) -> MediaKind:
    if _JSON.fullmatch(media_type):
        return MediaKind.JSON
    if media_type in _TEXT:
        return MediaKind.TEXT
    if media_type in (URLENCODED, MULTIPART):
        return MediaKind.FORM
    if media_type in _UNLABELLED:
        return MediaKind.UNLABELLED
    return MediaKind.ASSET if _ASSET.fullmatch(media_type) else MediaKind.OTHER
