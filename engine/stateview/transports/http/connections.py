"""Chooses the HTTP parser for each connection."""

from __future__ import annotations

import asyncio
import re
from typing import Any, Final, cast

_OFFERS_HTTP2: Final = re.compile(rb"(?im)^upgrade:[^\r\n]*h2c")
_LONGEST_HEAD: Final = 64 * 1024


class ParserChoice(asyncio.Protocol):
    """httptools is the quicker, but drops the body of a request that offers HTTP/2, as Java's client and curl do.

    Such a client makes the offer in its first request, and that connection gets h11.
    """

    def __init__(self, **settings: Any) -> None:
        self._settings = settings
        self._received = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._received += data
        head, ended, _ = self._received.partition(b"\n\r\n")
        if not ended and b"\n\n" not in head and len(head) < _LONGEST_HEAD:
            return
        parser: asyncio.Protocol
        if _OFFERS_HTTP2.search(head):
            from uvicorn.protocols.http.h11_impl import H11Protocol

            parser = H11Protocol(**self._settings)
        else:
            from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

            parser = HttpToolsProtocol(**self._settings)
        self._transport.set_protocol(parser)
        parser.connection_made(self._transport)
        parser.data_received(self._received)
