"""The server's own routes: the state, the journal and the stubs."""

from __future__ import annotations

from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from stateview.capture.bodies import parse_sent
from stateview.capture.bodies.media import JSON
from stateview.transports.http.bodies import read_request_body
from stateview.transports.http.replies import rejection
from stateview.values.exact import Json, dumps
from stateview.workspace.stand_in import StandIn
from stateview.workspace.stubs import read_stub

CONTROL_PREFIX: Final = "/_stateview/"
_METHODS: Final = {"state": ("GET", "PUT"), "reset": ("POST",), "calls": ("GET",), "stubs": ("POST",)}


async def control(stand_in: StandIn, request: Request, sandbox: str | None) -> Response:
    route = request.scope["path"].removeprefix(CONTROL_PREFIX).rstrip("/")
    limits = stand_in.model.profile.limits
    if route not in _METHODS:
        return rejection(404, "no-such-route", f"The server's own routes are {CONTROL_PREFIX}{', '.join(_METHODS)}.")
    if request.method not in _METHODS[route]:
        allowed = ", ".join(_METHODS[route])
        return rejection(405, "method-not-allowed", f"{CONTROL_PREFIX}{route} takes {allowed}.", {"allow": allowed})
    match request.method, route:
        case "GET", "state":
            return Response(stand_in.dump_state(sandbox), media_type=JSON)
        case "PUT", "state":
            stand_in.load_state(await read_request_body(request, limits.budget, "--budget"), sandbox, outside=True)
            return _json({"state": "loaded"})
        case "GET", "calls":
            return _json({"calls": list(stand_in.journal(sandbox).calls)})
        case "POST", "stubs":
            document = parse_sent(await read_request_body(request, limits.max_body, "--max-body"), JSON, limits)
            stand_in.journal(sandbox).stubs.add(read_stub(document))
            return _json({"stub": "added"})
    stand_in.reset(sandbox, outside=True)
    return _json({"state": "reset"})


def _json(document: Json) -> Response:
    return Response(dumps(document), media_type=JSON)
