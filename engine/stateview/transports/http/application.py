"""The ASGI application."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias
from urllib.parse import quote

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.basis.limits import describe_size
from stateview.capture.requests import live_call
from stateview.capture.secrets import mask_call
from stateview.transports.http.access import Access
from stateview.transports.http.addresses import readdress
from stateview.transports.http.replies import JSON, rejection, reply
from stateview.values.exact import dumps
from stateview.values.text import inert
from stateview.workspace import Workspace

Log: TypeAlias = Callable[[str], None]

OWN_PREFIX = "/_stateview/"
SANDBOX_HEADER = "x-stateview-sandbox"
_OWN_ROUTES = {"state": ("GET", "PUT"), "reset": ("POST",)}


class _Oversized(Exception):
    pass


class Application:
    def __init__(self, workspace: Workspace, access: Access, log: Log | None = None) -> None:
        self._workspace = workspace
        self._access = access
        self._log = log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            response = self._turn_away(request) or await self._admitted(request)
        except ClientDisconnect:
            return
        if self._log:
            self._log(self._describe(request, response))
        await response(scope, receive, send)

    def _turn_away(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._access.admits_host(host):
            return rejection(403, "foreign-host", f"The Host {host!r} is not this server. Add it with --allow-host.")
        if origin is not None and not self._access.admits_origin(origin):
            return rejection(403, "foreign-origin", f"Pages on {origin!r} may not call. Add it with --allow-origin.")
        return None

    async def _admitted(self, request: Request) -> Response:
        origin = request.headers.get("origin")
        if origin and request.method == "OPTIONS" and "access-control-request-method" in request.headers:
            response = _preflight(request)
        else:
            response = await self._answer(request)
        if origin:
            # A wildcard does not expose headers to a page that sends credentials, so they are named.
            response.headers["access-control-expose-headers"] = ", ".join(response.headers.keys())
            response.headers["access-control-allow-origin"] = origin
            response.headers["access-control-allow-credentials"] = "true"
            response.headers.add_vary_header("Origin")
        return response

    async def _answer(self, request: Request) -> Response:
        sandbox = request.headers.get(SANDBOX_HEADER) or None
        try:
            if request.scope["path"].startswith(OWN_PREFIX):
                return await self._control(request, sandbox)
            return await self._call(request, sandbox)
        except _Oversized as error:
            return rejection(413, "body-too-large", str(error))
        except InputError as error:
            return rejection(400, "bad-request", str(error))

    async def _call(self, request: Request, sandbox: str | None) -> Response:
        model = self._workspace.model
        own_origin = f"http://{request.headers['host']}"
        sent = await _read_body(request, model.profile.limits.max_body, "--max-body")
        call = self._parse(request, readdress(sent, own_origin, model.manifest.origin))
        answer = self._workspace.call(call, sandbox=sandbox, outside=True)
        return reply(answer, model.manifest.origin, own_origin)

    def _parse(self, request: Request, sent: bytes) -> Call:
        path, query = (_ascii(request.scope[part]) for part in ("raw_path", "query_string"))
        return live_call(request.method, path, query, request.headers.items(), sent, self._workspace.model.profile)

    async def _control(self, request: Request, sandbox: str | None) -> Response:
        route = request.scope["path"].removeprefix(OWN_PREFIX).rstrip("/")
        if route not in _OWN_ROUTES:
            return rejection(404, "no-such-route", f"The server's own routes are {OWN_PREFIX}state and reset.")
        if request.method not in _OWN_ROUTES[route]:
            allowed = ", ".join(_OWN_ROUTES[route])
            return rejection(405, "method-not-allowed", f"{OWN_PREFIX}{route} takes {allowed}.", {"allow": allowed})
        if request.method == "GET":
            return Response(self._workspace.dump_state(sandbox), media_type=JSON)
        if request.method == "PUT":
            document = await _read_body(request, self._workspace.model.profile.limits.budget, "--budget")
            self._workspace.load_state(document, sandbox, outside=True)
            return Response(dumps({"state": "loaded"}), media_type=JSON)
        self._workspace.reset(sandbox, outside=True)
        return Response(dumps({"state": "reset"}), media_type=JSON)

    def _describe(self, request: Request, response: Response) -> str:
        call = mask_call(self._parse(request, b""), self._workspace.model.capture)
        told = [response.headers.get(f"x-stateview-{name}") for name in ("source", "reason", "doubts")]
        sandbox = request.headers.get(SANDBOX_HEADER)
        notes = " · ".join(filter(None, [*told, sandbox and f"sandbox {sandbox}"]))
        return inert(f"{response.status_code} {call.method} {call.target}  {notes}".rstrip())


def _preflight(request: Request) -> Response:
    headers = {
        "access-control-allow-methods": request.headers["access-control-request-method"],
        "access-control-allow-headers": request.headers.get("access-control-request-headers", ""),
        "access-control-max-age": "600",
    }
    return Response(status_code=204, headers=headers)


async def _read_body(request: Request, limit: int, flag: str) -> bytes:
    """Stops at the limit, whether the length was declared or not."""
    declared = request.headers.get("content-length", "")
    if not declared and "transfer-encoding" not in request.headers:
        return b""
    received = bytearray()
    if not (declared.isdecimal() and int(declared) > limit):
        async for chunk in request.stream():
            received += chunk
            if len(received) > limit:
                break
        else:
            return bytes(received)
    raise _Oversized(f"The request body is larger than {describe_size(limit)}. Raise the limit with {flag}.")


def _ascii(raw: bytes) -> str:
    """Some clients send UTF-8 in the target without percent-encoding it."""
    return raw.decode() if raw.isascii() else quote(raw, safe=bytes(range(33, 127)))
