"""Stands before an ASGI application: turns strangers away, and answers for CORS."""

from __future__ import annotations

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stateview.transports.http.access import Access
from stateview.transports.http.clients import ROUTED_HEADER
from stateview.transports.http.replies import rejection


class Guard:
    def __init__(self, application: ASGIApp, access: Access) -> None:
        self._application = application
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._application(scope, receive, send)
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        if refused := self._turn_away(headers):
            return await (
                refused(scope, receive, send) if scope["type"] == "http" else send({"type": "websocket.close"})
            )
        if origin is None:
            return await self._application(scope, receive, send)

        async def with_cors(message: Message) -> None:
            if message["type"] == "http.response.start":
                _allow(origin, MutableHeaders(scope=message))
            await send(message)

        is_preflight = scope.get("method") == "OPTIONS" and "access-control-request-method" in headers
        return await (_preflight(headers) if is_preflight else self._application)(scope, receive, with_cors)

    def _turn_away(self, headers: Headers) -> Response | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._access.admits_host(host):
            return rejection(403, "foreign-host", f"The Host {host!r} is not this server. Add it with --allow-host.")
        # A foreign page cannot send the header of a routed request: its preflight, which lacks it, is turned away.
        if (
            origin is None
            or origin == f"http://{host}"
            or ROUTED_HEADER in headers
            or self._access.admits_origin(origin)
        ):
            return None
        return rejection(403, "foreign-origin", f"Pages on {origin!r} may not call. Add it with --allow-origin.")


def _allow(origin: str, headers: MutableHeaders) -> None:
    # A wildcard does not expose headers to a page that sends credentials, so they are named.
    headers["access-control-expose-headers"] = ", ".join(dict.fromkeys(headers.keys()))
    headers["access-control-allow-origin"] = origin
    headers["access-control-allow-credentials"] = "true"
    headers.add_vary_header("Origin")


def _preflight(asked: Headers) -> Response:
    headers = {
        "access-control-allow-methods": asked["access-control-request-method"],
        "access-control-allow-headers": asked.get("access-control-request-headers", ""),
        "access-control-max-age": "600",
    }
    return Response(status_code=204, headers=headers)
