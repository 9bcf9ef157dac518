"""The tools that an MCP client is offered, described from what was learned."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from stateview.model.model import Model
from stateview.review.interfaces.descriptions import DescribedArgument, ToolDescription
from stateview.review.interfaces.endpoints import endpoint_at, endpoint_summary, on_the_wire
from stateview.transports.mcp.long_answers import SHOW_SCHEMA, entities_at
from stateview.transports.mcp.views import VIEW_DESCRIPTION, VIEW_SCHEMA
from stateview.values.exact import ABSENT, Json, JsonObject, dumps, loads
from stateview.values.pointers import split
from stateview.values.schemas import schema_of
from stateview.workspace.tool_arguments import SHOW, signature_of

INSPECT: Final = "inspect_analysis_view"
RESET: Final = "reset_state"

_IDEMPOTENT_METHODS: Final = ("PUT", "DELETE")
_LONGEST_EXAMPLE: Final = 500
_SAMPLE: Final = 5
_DOCUMENT: Final = {
    "query": {"type": "string", "description": "The document."},
    "variables": {"type": "object", "description": "Its variables, by name."},
}
_PROVENANCE: Final = {
    "type": "object",
    "properties": {
        "source": {"enum": ["state", "recording", "none"], "description": "Computed, replayed or refused."},
        "doubts": {"type": "array", "items": {"type": "object"}, "description": "Why the answer may be wrong."},
    },
}


@dataclass(frozen=True, slots=True)
class ToolOffer:
    name: str
    description: str
    input_schema: JsonObject
    output_schema: JsonObject | None
    read_only: bool
    destructive: bool = False
    idempotent: bool = True


def offers(model: Model) -> Iterator[ToolOffer]:
    for name, tool in model.manifest.tools.items():
        write, described = model.writes.get(name), ToolDescription(model, tool)
        if write is None or write.served:
            example = f"Example: {text}" if len("{}") < len(text := _example(described)) <= _LONGEST_EXAMPLE else ""
            words = [described.summary, described.returns, described.caveat, f"({tool.label})", example]
            yield ToolOffer(
                name,
                " ".join(filter(None, words)),
                _input_schema(described),
                _output_schema(described),
                read_only=write is None,
                destructive=write is not None and write.effect != "create",
                idempotent=write is None or tool.method in _IDEMPOTENT_METHODS,
            )
    yield from _endpoint_offers(model)
    yield ToolOffer(INSPECT, VIEW_DESCRIPTION, _object({"view": VIEW_SCHEMA}, ["view"]), None, read_only=True)
    reset = _object({"state": {"const": "reset"}}, ["state"])
    description = "Discards every write and restores the initial state."
    yield ToolOffer(RESET, description, _object({}, []), reset, read_only=False, destructive=True)


def _endpoint_offers(model: Model) -> Iterator[ToolOffer]:
    """An agent that writes GraphQL sends its own documents, and gets nested entities in one answer."""
    for name, tool in on_the_wire(model).manifest.tools.items():
        if name not in model.manifest.tools and (endpoint := endpoint_at(model, tool)):
            members = _DOCUMENT if endpoint.language == "GraphQL" else {}
            schema = _object({**members, "body": {"description": "The whole JSON body."}}, [])
            summary = endpoint_summary(model, endpoint)
            yield ToolOffer(name, summary, schema, None, read_only=False, destructive=True, idempotent=False)


def is_exact_as_doubles(document: Json) -> bool:
    """False where the SDK would round a number or fail on a lone surrogate."""
    text = dumps(document).decode()
    try:
        return dumps(json.loads(text)).decode() == text and "\\ud" not in text
    except ValueError:
        return False


def _object(properties: JsonObject, required: Sequence[str]) -> JsonObject:
    return {"type": "object", "properties": properties, "required": list(required)}


def _named(described: ToolDescription) -> dict[str, DescribedArgument]:
    safe, path = signature_of(described.model, described.tool.name).safe_names, described.tool.template.parameters
    own = (
        f"query.{one.name}" if one.place == "query" and one.name in path else one.name for one in described.arguments
    )
    return {safe[name]: one for name, one in zip(own, described.arguments, strict=True) if name in safe}


def _input_schema(described: ToolDescription) -> JsonObject:
    signature, arguments = signature_of(described.model, described.tool.name), _named(described)
    properties = {name: _argument_schema(argument, name) for name, argument in arguments.items()}
    required = [name for name, argument in arguments.items() if argument.place == "path"]
    if signature.takes_body:
        body = {**(described.body or {})}
        body["description"] = f"The JSON body. {body.get('description', '')}".strip()
        if "body" in properties:
            members = (
                (signature.safe_names.get(f"body.{name}"), one) for name, one in body.get("properties", {}).items()
            )
            properties |= {name: member for name, member in members if name}
        else:
            properties["body"] = body
    if entities_at(described.model, described.tool.name) is not None:
        properties[SHOW] = SHOW_SCHEMA
    return _object(properties, required)


def _argument_schema(argument: DescribedArgument, name: str) -> JsonObject:
    """A number or a flag may also be given as its text, since it goes into a URL."""
    kinds: list[str] = list(dict.fromkeys([argument.kind, "string"]))
    schema: JsonObject = {"type": kinds if kinds[1:] else "string"}
    if argument.repeats:
        schema = {"type": [*kinds, "array"], "items": schema}
    spelled = f" The application calls it {dumps(argument.name).decode()}." if name != argument.name else ""
    return {**schema, "description": argument.description + spelled}


def _output_schema(described: ToolDescription) -> JsonObject | None:
    """None for a tool whose answers a structured result could not hold exactly."""
    bodies = [record.response.value for record in described.successes if record.response.usable]
    if not is_exact_as_doubles(bodies):
        return None
    depth = len(split(entities_at(described.model, described.tool.name) or "")) + 1
    # A write may store what no recording shows, so any other body is valid too.
    body = {"anyOf": [schema_of(bodies[:_SAMPLE], depth=depth, exact=False), {}]} if bodies else {}
    return _object({"status": {"type": "integer"}, "body": body, "state": _PROVENANCE}, ["status", "body", "state"])


def _example(described: ToolDescription) -> str:
    """The arguments of the plainest recorded call that has any."""
    calls = [record.call for record in described.successes]
    if not calls:
        return "{}"
    call = min(
        calls, key=lambda one: (not one.query, len(one.query), len(dumps(None if one.body is ABSENT else one.body)))
    )
    given = {"path": described.tool.template.match(call.segments) or {}, "query": dict(call.query)}
    arguments: JsonObject = {}
    for name, argument in _named(described).items():
        if text := given[argument.place].get(argument.name):
            arguments[name] = text if argument.kind == "string" else loads(text)
    return dumps(arguments | ({} if call.body is ABSENT else {"body": call.body})).decode()
