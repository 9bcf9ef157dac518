"""The tools that an MCP client is offered, described from what was learned."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import Plan, roles_of
from stateview.model.queries import Role
from stateview.model.writes import WritePlan
from stateview.values.exact import ABSENT, Json, JsonObject, dumps
from stateview.values.pointers import dotted
from stateview.workspace.tool_arguments import Signature, signature_of

INSPECT = "inspect_analysis_view"
RESET = "reset_state"
STATE_VIEW = "environment-state"
MANIFEST_VIEW = "environment-manifest"

_EXAMPLES = 4
_LONGEST_EXAMPLE = 200
_SCALARS = ["string", "number", "boolean"]
_ROLE_PHRASES = {
    "filter": "Filters",
    "search": "Searches",
    "sort": "Sorts",
    "direction": "The direction of the sort",
    "limit": "How many to list",
    "offset": "How many to skip",
    "page": "The page number",
    "inert": "Changed nothing for the recorded values",
    "cursor": "Where the page starts",
    "expression": "A filter expression",
    "shape": "Chooses the members that are shown",
}


@dataclass(frozen=True, slots=True)
class ToolOffer:
    name: str
    description: str
    input_schema: JsonObject
    read_only: bool
    destructive: bool = False


def offers(model: Model) -> Iterator[ToolOffer]:
    for name, tool in model.manifest.tools.items():
        if plan := model.plans.get(name):
            yield ToolOffer(name, _describe_read(tool, plan), _input_schema(model, tool), read_only=True)
        elif (write := model.writes.get(name)) and write.served:
            description = f"{tool.label}. A write ({write.effect}) on the offline state."
            destructive = write.effect != "create"
            yield ToolOffer(name, description, _input_schema(model, tool), read_only=False, destructive=destructive)
    view = _object({"kind": {"type": "string", "enum": [STATE_VIEW, MANIFEST_VIEW]}}, ["kind"])
    description = f"What was inferred from the capture: the extraction ({STATE_VIEW}) or the tools ({MANIFEST_VIEW})."
    yield ToolOffer(INSPECT, description, _object({"view": view}, ["view"]), read_only=True)
    description = "Discards every write and restores the initial state."
    yield ToolOffer(RESET, description, _object({}, []), read_only=False, destructive=True)


def _describe_read(tool: Tool, plan: Plan) -> str:
    if plan.reason:
        return f"{tool.label}. Replays its nearest recording ({plan.reason.code}), so it shows no write."
    what = {"item": "Reads one entity", "list": "Lists entities", "document": "Reads a document"}[plan.shape]
    return f"{tool.label}. {what} from the offline state."


def _object(properties: JsonObject, required: Sequence[str]) -> JsonObject:
    return {"type": "object", "properties": properties, "required": list(required)}


def _input_schema(model: Model, tool: Tool) -> JsonObject:
    signature, roles = signature_of(model, tool.name), roles_of(model.plans.get(tool.name))
    properties: JsonObject = {
        name: {"type": ["string", "number"], "description": f"Part of the path.{_examples([value])}"}
        for name, value in model.manifest.matches[tool.ordinals[0]].path_values.items()
    }
    for name, example in signature.query.items():
        role = roles.get(name)
        description = _describe_role(role) + _examples(role.values if role and role.values else [example])
        schema = {"type": [*_SCALARS, "array"], "items": {"type": _SCALARS}, "description": description}
        properties[f"query.{name}" if name in properties else name] = schema
    if signature.takes_body:
        body = _body_schema(signature, model.writes.get(tool.name), roles)
        if "body" in properties:
            properties |= {f"body.{name}": member for name, member in body.get("properties", {}).items()}
        else:
            properties["body"] = body
    return _object(properties, tool.template.parameters)


def _describe_role(role: Role | None) -> str:
    if role is None:
        return "Its role was not learned."
    fields = f" by {', '.join(map(dotted, role.fields))}" if role.fields else ""
    return f"{_ROLE_PHRASES.get(role.role, role.role)}{fields}."


def _body_schema(signature: Signature, write: WritePlan | None, roles: Mapping[str, Role]) -> JsonObject:
    description = "The JSON body."
    if write and write.accepted_members:
        description += f" Accepted members: {', '.join(write.accepted_members)}."
    if not signature.body:
        example = signature.example.body
        return {"description": description + _examples([] if example is ABSENT else [example])}
    members = {
        name: {"description": (_describe_role(roles[name]) if name in roles else "A member.") + _examples([example])}
        for name, example in signature.body.items()
    }
    return {"description": description, "type": "object", "properties": members}


def _examples(values: Sequence[Json]) -> str:
    """Quoted as JSON, so that captured text reads as a value."""
    quoted = [
        text for text in dict.fromkeys(dumps(value).decode() for value in values) if len(text) <= _LONGEST_EXAMPLE
    ]
    return f" Recorded: {', '.join(quoted[:_EXAMPLES])}." if quoted else ""
