"""Passes whatever is not the API to the server that `--assets-from` names."""

from __future__ import annotations

import http.client
from contextlib import closing
from dataclasses import replace
from typing import Final
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.manifest.words import API_WORDS
from stateview.serving.files import asks_for_a_page, asks_for_an_asset, is_asset, is_page
from stateview.transports.http.addresses import readdress, readdress_all
from stateview.transports.http.clients import Client
from stateview.transports.http.replies import rejection
from stateview.workspace.pages import is_textual
from stateview.workspace.stand_in import StandIn

_PASSED_HEADER: Final = "x-stateview-passed"
_PER_CONNECTION: Final = frozenset(
    {"host", "connection", "keep-alive", "upgrade", "transfer-encoding", "content-length", "accept-encoding", "date"}
)
_TIMEOUT_SECONDS: Final = 60


class DevelopmentServer:
    def __init__(self, url: str, stand_in: StandIn) -> None:
        self._url = urlsplit(url)
        self._stand_in = stand_in
        try:
            is_valid = self._url.scheme in ("http", "https") and self._url.hostname and self._url.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError(f"--assets-from takes a URL such as http://localhost:5173, and {url!r} is none.")

    def takes(self, call: Call) -> bool:
        """An unrecorded route of the API is refused here, since the development server may pass it to a real one."""
        manifest = self._stand_in.model.manifest
        recorded = self._stand_in.pages.index.on_route(call)
        bases = {tool.template.segments[0] for tool in manifest.tools.values() if len(tool.template.segments) > 1}
        base = call.segments[0] if call.segments else None
        if manifest.route(replace(call, method="GET") if call.method == "HEAD" else call):
            return asks_for_a_page(call) and base not in API_WORDS and all(map(is_page, recorded))
        if recorded:
            return all(
                is_page(one) or is_asset(one) or (one.call.method == "GET" and one.status >= 300) for one in recorded
            )
        return base not in API_WORDS and (base not in bases or asks_for_a_page(call) or asks_for_an_asset(call))

    async def answer(self, request: Request, target: str, body: bytes, client: Client) -> Response:
        if _PASSED_HEADER in request.headers:
            return rejection(508, "loop", f"{self._url.netloc} passed this request back to the stand-in.")
        headers = {name: value for name, value in request.headers.items() if name not in _PER_CONNECTION}
        try:
            status, received, content = await run_in_threadpool(self._send, request.method, target, headers, body)
        except (OSError, http.client.HTTPException) as error:
            return rejection(502, "no-assets", f"{self._url.netloc} does not answer ({error}). Is it running?")
        own = f"{self._url.scheme}://{self._url.netloc}"
        if is_textual(dict(received).get("content-type", "")) and not client.routed_origin:
            content = readdress_all(content, self._stand_in.model.manifest.origins, client.own_origin)
        response = Response(content, status, {"x-stateview-source": "assets"})
        for name, value in received:
            spelled = value.encode("latin-1")
            moved = readdress(spelled, own, client.own_origin) if name == "location" else spelled
            response.raw_headers.append((name.encode("latin-1"), moved))
        return response

    def _send(
        self, method: str, target: str, headers: dict[str, str], body: bytes
    ) -> tuple[int, list[tuple[str, str]], bytes]:
        connect = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        with closing(connect(self._url.hostname or "", self._url.port, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request(
                method, self._url.path.rstrip("/") + target, body or None, {**headers, _PASSED_HEADER: "1"}
            )
            response = connection.getresponse()
            received = [(name.lower(), value) for name, value in response.getheaders()]
            return response.status, [pair for pair in received if pair[0] not in _PER_CONNECTION], response.read()
