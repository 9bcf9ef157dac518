"""The ASGI application that answers on the recorded application's own paths."""

from __future__ import annotations

from asyncio import sleep
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias
from urllib.parse import quote

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from stateview.basis.calls import Call
from stateview.basis.errors import BodyTooLarge, InputError
from stateview.capture.requests import live_call, user_sending
from stateview.capture.secrets import mask_call
from stateview.capture.secrets.jwts import without_jwts
from stateview.serving.answers import Answer
from stateview.serving.files import asks_for_an_asset
from stateview.transports.http.access import comes_from_a_served_page
from stateview.transports.http.addresses import readdress
from stateview.transports.http.bodies import read_request_body
from stateview.transports.http.clients import SANDBOX_HEADER, SIGNED_OUT, Client
from stateview.transports.http.control import CONTROL_PREFIX, control
from stateview.transports.http.development_server import DevelopmentServer
from stateview.transports.http.replies import Replier, rejection
from stateview.transports.http.streams import EVENT_STREAM, silent_events, silent_socket
from stateview.transports.http.validators import Validators
from stateview.values.text import inert
from stateview.workspace.stand_in import StandIn

Log: TypeAlias = Callable[[str], None]


class Application:
    def __init__(self, stand_in: StandIn, log: Log | None = None, assets_from: str | None = None) -> None:
        self._stand_in = stand_in
        self._log = log
        self._validators = Validators(stand_in)
        self._assets = DevelopmentServer(assets_from, stand_in) if assets_from else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await self._socket(WebSocket(scope, receive, send))
        request = Request(scope, receive)
        try:
            response = await self._respond(request)
        except BodyTooLarge as error:
            response = rejection(413, "body-too-large", str(error))
        except InputError as error:
            response = rejection(400, "bad-request", str(error))
        except ClientDisconnect:
            return None
        if self._log and (line := self._describe(request, response)):
            self._log(line)
        return await response(scope, receive, send)

    async def _socket(self, socket: WebSocket) -> None:
        """A development server's page, turned away, opens its socket for reloading directly."""
        is_for_reloading = self._assets and self._assets.takes(self._parse(socket, "GET"))
        await (socket.close() if is_for_reloading else silent_socket(socket))

    async def _respond(self, request: Request) -> Response:
        model = self._stand_in.model
        client = Client.of(request, starts_signed_out=model.sessions.starts_signed_out)
        if request.scope["path"].startswith(CONTROL_PREFIX):
            if comes_from_a_served_page(request.headers):
                return rejection(403, "served-page", "A page that the stand-in serves may not call its own routes.")
            return await control(self._stand_in, request, client.sandbox)
        sent = await read_request_body(request, model.profile.limits.max_body, "--max-body")
        if self._assets and self._assets.takes(self._parse(request, request.method)):
            response = await self._assets.answer(request, "?".join(filter(None, _target(request))), sent, client)
            if client.is_arriving:
                response.headers.append(*client.cookie(SIGNED_OUT))
            return response
        if "service-worker" in request.headers:
            return rejection(404, "service-worker", "A recorded service worker would outlive the stand-in.")
        call = self._parse(request, request.method, readdress(sent, client.own_origin, model.manifest.origin))
        if model.capture.users:
            user = user_sending(request.headers.items(), model.capture) or client.user_among(model.capture.users)
            call = replace(call, user=user)
        stubbed = await self._stubbed(call, client)
        if stubbed is None and call.method == "GET" and call.headers.get("accept") == EVENT_STREAM:
            return silent_events(stays_open=client.routed_origin is None)
        answer = stubbed or self._answer(call, client)
        self._stand_in.note(call, answer, client.sandbox)
        return Replier(self._stand_in, client).reply(call, answer)

    async def _stubbed(self, call: Call, client: Client) -> Answer | None:
        stub = self._stand_in.journal(client.sandbox).stubs.take(call)
        if stub and stub.delay_ms:
            await sleep(stub.delay_ms / 1000)
        return stub.answer() if stub else None

    def _answer(self, call: Call, client: Client) -> Answer:
        if stale := self._validators.failed_precondition(call, client.sandbox):
            return stale
        answer = self._stand_in.answer(call, client.sandbox, signed_out=client.signed_out)
        if call.method == "HEAD":
            # The server sends no body for a HEAD, but it tells the length of this one.
            whole = self._stand_in.answer(replace(call, method="GET"), client.sandbox, signed_out=client.signed_out)
            if whole.status == answer.status:
                answer = replace(whole, headers={**whole.headers, **answer.headers}, doubts=answer.doubts)
        return self._validators.tagged(call, answer, client.sandbox)

    def _parse(self, request: HTTPConnection, method: str, sent: bytes = b"") -> Call:
        profile = self._stand_in.model.profile
        return live_call(method, *_target(request), request.headers.items(), without_jwts(sent), profile)

    def _describe(self, request: Request, response: Response) -> str | None:
        """None for an asset that was served, of which a page has dozens."""
        call = mask_call(self._parse(request, request.method), self._stand_in.model.capture)
        if asks_for_an_asset(call) and response.status_code < 400:
            return None
        told = [response.headers.get(f"x-stateview-{name}") for name in ("source", "reason", "doubts")]
        sandbox = request.headers.get(SANDBOX_HEADER)
        notes = " · ".join(filter(None, [*told, sandbox and f"sandbox {sandbox}"]))
        return inert(f"{response.status_code} {call.method} {call.target}  {notes}".rstrip())


def _target(request: HTTPConnection) -> tuple[str, str]:
    return _ascii(without_jwts(request.scope["raw_path"])), _ascii(without_jwts(request.scope["query_string"]))


def _ascii(raw: bytes) -> str:
    """Some clients send UTF-8 in the target without percent-encoding it."""
    return raw.decode() if raw.isascii() else quote(raw, safe=bytes(range(33, 127)))
