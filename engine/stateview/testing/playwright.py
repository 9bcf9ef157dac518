"""Routes a Playwright browser context to a stand-in, at the application's own address."""

from __future__ import annotations

import inspect
import re
from typing import Any
from urllib.parse import urlsplit

from stateview.transports.http.clients import ROUTED_HEADER, SANDBOX_HEADER


def route_context(context: Any, stand_in: str, *origins: str, sandbox: str | None = None) -> Any:
    """Sends what a context or a page asks of `origins` to the stand-in at the address `stand_in`.

    With Playwright's async API, await the result.
    """
    if not origins:
        raise ValueError("Name the application's origin, such as https://shop.example.")
    hosts = "|".join(re.escape(urlsplit(origin).netloc) for origin in origins)
    own = {SANDBOX_HEADER: sandbox} if sandbox else {}

    def passed_on(url: str, headers: dict[str, str]) -> dict[str, Any]:
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}"
        return {
            "url": stand_in.rstrip("/") + url.removeprefix(origin),
            "headers": {**headers, **own, ROUTED_HEADER: origin},
        }

    def handle(route: Any) -> None:
        route.fulfill(response=route.fetch(**passed_on(route.request.url, route.request.headers)))

    async def handle_async(route: Any) -> None:
        await route.fulfill(response=await route.fetch(**passed_on(route.request.url, route.request.headers)))

    async def route_async() -> None:
        await context.route(pages, handle_async)
        await context.route_web_socket(sockets, _stay_silent)

    pages, sockets = re.compile(rf"^https?://(?:{hosts})/"), re.compile(rf"^wss?://(?:{hosts})/")
    if inspect.iscoroutinefunction(context.route):
        return route_async()
    context.route(pages, handle)
    return context.route_web_socket(sockets, _stay_silent)


def _stay_silent(socket: object) -> None:
    """A routed web socket that is not connected to a server is open, and hears nothing."""
