"""Web sockets and event streams. They cannot be replayed, so they open and stay silent, which breaks no page."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Final

from starlette.responses import Response, StreamingResponse
from starlette.websockets import WebSocket

EVENT_STREAM: Final = "text/event-stream"
_HEADERS: Final = {"x-stateview-source": "none", "x-stateview-reason": "silent-stream", "cache-control": "no-store"}
_SECONDS_BETWEEN_COMMENTS: Final = 15
_NEVER_RETRY: Final = b"retry: 86400000\n\n"


async def silent_socket(socket: WebSocket) -> None:
    await socket.accept(next(iter(socket.scope.get("subprotocols", ())), None))
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


def silent_events(*, stays_open: bool) -> Response:
    """A test runner that passes requests on waits for the whole body, so its stream ends at once."""
    if not stays_open:
        return Response(_NEVER_RETRY, headers=_HEADERS, media_type=EVENT_STREAM)
    return StreamingResponse(_comments(), headers=_HEADERS, media_type=EVENT_STREAM)


async def _comments() -> AsyncIterator[bytes]:
    while True:
        yield b":\n\n"
        await asyncio.sleep(_SECONDS_BETWEEN_COMMENTS)
