"""The tools that an MCP client is offered, described from what was learned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stateview.basis.calls import Call
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.queries import Role
from stateview.model.writes import WritePlan
from stateview.values.exact import ABSENT, Json, JsonObject, dumps, kind_of
from stateview.values.pointers import dotted

INSPECT = "inspect_analysis_view"
RESET = "reset_state"
STATE_VIEW = "environment-state"
MANIFEST_VIEW = "environment-manifest"

_EXAMPLES = 4
_LONGEST_EXAMPLE = 200
_SAMPLED_CALLS = 500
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
class Offer:
    name: str
    description: str
    input_schema: JsonObject
    read_only: bool
    destructive: bool = False


def offers(model: Model) -> Iterator[Offer]:
    for name, tool in model.manifest.tools.items():
        if plan := model.plans.get(name):
            yield Offer(name, _describe_read(tool, plan), _input_schema(model, tool), read_only=True)
        elif (write := model.writes.get(name)) and write.served:
            description = f"{tool.label}. A write ({write.effect}) on the offline state."
            destructive = write.effect != "create"
            yield Offer(name, description, _input_schema(model, tool), read_only=False, destructive=destructive)
    view = _object({"kind": {"type": "string", "enum": [STATE_VIEW, MANIFEST_VIEW]}}, ["kind"])
    description = f"What was inferred from the capture: the extraction ({STATE_VIEW}) or the tools ({MANIFEST_VIEW})."
    yield Offer(INSPECT, description, _object({"view": view}, ["view"]), read_only=True)
    description = "Discards every write and restores the initial state."
    yield Offer(RESET, description, _object({}, []), read_only=False, destructive=True)


def _describe_read(tool: Tool, plan: Plan) -> str:
    if plan.reason:
        return f"{tool.label}. Replays its nearest recording ({plan.reason.code}), so it shows no write."
    what = {"item": "Reads one entity", "list": "Lists entities", "document": "Reads a document"}[plan.shape]
    return f"{tool.label}. {what} from the offline state."


def _object(properties: JsonObject, required: Sequence[str]) -> JsonObject:
    return {"type": "object", "properties": properties, "required": list(required)}


def _input_schema(model: Model, tool: Tool) -> JsonObject:
    matches = [model.manifest.matches[ordinal] for ordinal in tool.ordinals[:_SAMPLED_CALLS]]
    calls = [match.call for match in matches]
    roles = _roles(model.plans.get(tool.name))
    properties: JsonObject = {}
    for name in tool.template.parameters:
        examples = _examples([match.path_values[name] for match in matches])
        properties[name] = {"type": ["string", "number"], "description": f"Part of the path.{examples}"}
    for name, values in _query_values(calls).items():
        description = _describe_role(roles.get(name)) + _examples(values)
        schema = {"type": [*_SCALARS, "array"], "items": {"type": _SCALARS}, "description": description}
        properties.setdefault(name, schema)
    if bodies := [call.body for call in calls if call.body is not ABSENT]:
        body = _body_schema(bodies, model.writes.get(tool.name), roles)
        # A parameter that is itself called `body` keeps the name, and the body's members stand beside it.
        properties = (
            {**body.get("properties", {}), **properties} if "body" in properties else properties | {"body": body}
        )
    return _object(properties, tool.template.parameters)


def _roles(plan: Plan | None) -> dict[str, Role]:
    learned = plan.query.roles if plan and plan.query else {}
    return {**learned, **(plan.response.shaping if plan and plan.response else {})}


def _query_values(calls: Sequence[Call]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for call in calls:
        for name, value in call.query:
            values.setdefault(name, []).append(value)
    return values


def _describe_role(role: Role | None) -> str:
    if role is None:
        return "Its role was not learned."
    fields = f" by {', '.join(map(dotted, role.fields))}" if role.fields else ""
    return f"{_ROLE_PHRASES.get(role.role, role.role)}{fields}."


def _body_schema(bodies: Sequence[Json], write: WritePlan | None, roles: dict[str, Role]) -> JsonObject:
    schema: JsonObject = {"description": "The JSON body." + _examples(bodies)}
    if any(type(body) is not dict for body in bodies):
        return schema
    kinds: dict[str, set[str]] = {}
    for body in bodies:
        for name, value in body.items():
            kinds.setdefault(name, set()).add(kind_of(value))
    members = {
        name: {"description": _describe_role(roles[name]) if name in roles else f"Sent as {' or '.join(sorted(seen))}."}
        for name, seen in kinds.items()
    }
    if write and write.accepted_members:
        schema["description"] += f" Accepted members: {', '.join(write.accepted_members)}."
    return schema | {"type": "object", "properties": members}


def _examples(values: Sequence[Json]) -> str:
    """Quoted as JSON, so that captured text reads as a value."""
    quoted = [
        text for text in dict.fromkeys(dumps(value).decode() for value in values) if len(text) <= _LONGEST_EXAMPLE
    ]
    return f" Recorded: {', '.join(quoted[:_EXAMPLES])}." if quoted else ""
