"""Headers, parted from the credentials among them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from stateview.capture.secrets.names import is_credential_header

# These describe the bytes on the wire, which a record no longer has.
_TRANSPORT = frozenset({"connection", "content-encoding", "content-length", "host", "keep-alive", "transfer-encoding"})


class Headers(NamedTuple):
    """Names are in lower case, and the values of a repeated name are joined."""

    kept: dict[str, str]
    transport: dict[str, str]
    credentials: tuple[tuple[str, str], ...]


def part_headers(pairs: Iterable[tuple[str, str]]) -> Headers:
    kept: dict[str, str] = {}
    transport: dict[str, str] = {}
    credentials = []
    for spelled, value in pairs:
        name, is_credential, is_transport = _classify(spelled)
        value = value.strip()
        if is_credential:
            credentials.append((name, value))
        elif is_transport:
            transport[name] = value
        else:
            kept[name] = f"{kept[name]}, {value}" if kept.get(name, value) != value else value
    return Headers(kept, transport, tuple(credentials))


def request_headers(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """What a call keeps of the headers sent with it."""
    return part_headers(pairs).kept


@lru_cache(maxsize=1024)
def _classify(spelled: str) -> tuple[str, bool, bool]:
    name = spelled.strip().lower()
    return name, is_credential_header(name), name in _TRANSPORT or name[:1] in ("", ":")
