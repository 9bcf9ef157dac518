"""AgentEnv's data plane: `data/reset`, `data/add` and `data/get`, as JSON-RPC."""

from __future__ import annotations

import base64
from typing import Final

from agentenv_protocol import types as wire
from pydantic import ValidationError

from stateview.basis.errors import InputError
from stateview.transports.agentenv.file_parts import FileAccess
from stateview.values.exact import Json, JsonObject, dumps, loads
from stateview.workspace.stand_in import StandIn

_PARSE_ERROR: Final = -32700
_INVALID_REQUEST: Final = -32600
_NO_SUCH_METHOD: Final = -32601
_INVALID_PARAMS: Final = -32602
_OPERATIONS: Final = (wire.METHOD_RESET, wire.METHOD_ADD, wire.METHOD_GET)
_FORMAT: Final = "json"


def card(name: str, tools: list[wire.EnvironmentTool]) -> JsonObject:
    inline = wire.IntakeFormat(part="data", format=_FORMAT, load="replace")
    as_file = wire.IntakeFormat(part="file", format=_FORMAT, mimeTypes=["application/json"], load="replace")
    intake = wire.intake_extension(
        wire.IntakeDeclaration(add=[inline, as_file], get=[wire.IntakeFormat(part="data", format=_FORMAT)]),
        "data/get gives a stateview state document. data/add replaces the state by one, whole or not at all. "
        "data/reset discards every write and load, and restores the state that the server started with.",
    )
    return wire.EnvironmentCard(
        name=name,
        additionalInterfaces=[wire.EnvironmentInterface(url=wire.MCP_PATH, transport=wire.MCP_TRANSPORT)],
        capabilities=wire.EnvironmentCapabilities(extensions=[intake], tools=tools, operations=list(_OPERATIONS)),
    ).model_dump(exclude_none=True)


class DataPlane:
    def __init__(self, stand_in: StandIn, files: FileAccess) -> None:
        self._stand_in = stand_in
        self._files = files

    def answer(self, sent: bytes) -> JsonObject:
        try:
            request = loads(sent)
        except ValueError:
            return _error(None, _PARSE_ERROR, "The request is not JSON.")
        if type(request) is not dict or type(request.get("method")) is not str:
            return _error(None, _INVALID_REQUEST, "A request is one object that names a method.")
        if request["method"] not in _OPERATIONS:
            return _error(request.get("id"), _NO_SUCH_METHOD, f"The methods are {', '.join(_OPERATIONS)}.")
        try:
            result = self._perform(request["method"], request.get("params"))
        except InputError as error:
            return _error(request.get("id"), _INVALID_PARAMS, str(error))
        return {"jsonrpc": "2.0", "id": request.get("id"), "result": result}

    def _perform(self, method: str, params: Json) -> JsonObject:
        if method == wire.METHOD_GET:
            return {"parts": [{"kind": "data", "data": loads(self._stand_in.dump_state())}]}
        if method == wire.METHOD_RESET:
            self._stand_in.reset(outside=True)
        else:
            self._stand_in.load_state(self._document(params), outside=True)
        return {}

    def _document(self, params: Json) -> bytes:
        try:
            parts = wire.AddDataRequest.model_validate(params).parts
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(f"params.{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
        if len(parts) > 1:
            raise InputError("data/add takes one part, which is a whole state document. Nothing was loaded.")
        match parts[0]:
            case wire.DataPart():
                # The request's own value has its numbers exact.
                return dumps(params["parts"][0]["data"])
            case wire.TextPart(text=text):
                return text.encode(errors="replace")
            case wire.FilePart(file=wire.FileWithUri(uri=uri)):
                return self._files.read(uri, self._stand_in.model.profile.limits.budget)
        try:
            return base64.b64decode(params["parts"][0]["file"]["bytes"], validate=True)
        except ValueError:
            raise InputError("The file part's bytes are not base64. Nothing was loaded.") from None


def _error(request_id: Json, code: int, message: str) -> JsonObject:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
