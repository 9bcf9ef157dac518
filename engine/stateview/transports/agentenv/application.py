"""The ASGI application: MCP over streamable HTTP, the card and the data plane, on one live state."""

from __future__ import annotations

from agentenv_protocol import types as wire
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from stateview.basis.errors import InputError
from stateview.capture.bodies.media import JSON
from stateview.transports.agentenv.data_plane import DataPlane, card
from stateview.transports.agentenv.file_parts import FileAccess
from stateview.transports.http.bodies import read_request_body
from stateview.transports.http.replies import rejection
from stateview.transports.mcp.server import build_server
from stateview.transports.mcp.tool_offers import offers
from stateview.values.exact import dumps
from stateview.workspace.stand_in import StandIn


def environment(stand_in: StandIn, name: str, files: FileAccess) -> Starlette:
    limits, data_plane, offered = (
        stand_in.model.profile.limits,
        DataPlane(stand_in, files),
        list(offers(stand_in.model)),
    )
    tools = [
        wire.EnvironmentTool(name=one.name, description=one.description, inputSchema=one.input_schema)
        for one in offered
    ]
    published = dumps(card(name, tools))
    sessions = StreamableHTTPSessionManager(
        build_server(stand_in, offered), json_response=True, stateless=True, max_request_body_size=limits.max_body
    )

    async def get_card(_: Request) -> Response:
        return Response(published, media_type=JSON)

    async def call_data_plane(request: Request) -> Response:
        try:
            sent = await read_request_body(request, limits.budget, "--budget")
        except InputError as error:
            return rejection(413, "body-too-large", str(error))
        return Response(dumps(await run_in_threadpool(data_plane.answer, sent)), media_type=JSON)

    routes = [
        Route(wire.MCP_PATH, StreamableHTTPASGIApp(sessions)),
        Route(wire.WELL_KNOWN_PATH, get_card),
        Route(wire.RPC_PATH, call_data_plane, methods=["POST"]),
    ]
    return Starlette(routes=routes, lifespan=lambda _: sessions.run())
