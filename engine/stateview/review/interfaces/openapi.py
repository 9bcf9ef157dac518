"""The API as an OpenAPI 3.1 document. Every recorded body is valid by it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final

from stateview.capture.files.new_entries import STATUS_PHRASES
from stateview.capture.records import Body, Record
from stateview.manifest.tools import Tool
from stateview.manifest.tree import unused
from stateview.model.model import Model
from stateview.model.types import Route
from stateview.review.interfaces.descriptions import DescribedArgument, ToolDescription
from stateview.review.interfaces.endpoints import endpoint_at, endpoint_summary, on_the_wire
from stateview.values.exact import ABSENT, Json, JsonObject, dumps, items_of, loads
from stateview.values.pointers import replaced, resolve, split
from stateview.values.schemas import schema_of

_METHODS: Final = frozenset({"GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE"})
_PARAMETER: Final = re.compile(r"\{([^}]*)\}")
_LONGEST_EXAMPLE: Final = 4000
_PARTIAL: Final = {"type": "object", "description": "Only some of its fields, or in another form, as the call asks."}


def openapi_document(model: Model) -> JsonObject:
    """A GraphQL or RPC endpoint is described as it is called, and not by its plain routes."""
    lowered, model = model, on_the_wire(model)
    tools = [ToolDescription(model, tool) for tool in model.manifest.tools.values() if tool.method in _METHODS]
    schemas = _TypeSchemas(model, tools)
    paths: JsonObject = {}
    spelled: dict[str, str] = {}
    for described in tools:
        own = _path_of(described)
        # Two paths may not differ in the names of their parameters alone.
        path = spelled.setdefault(_PARAMETER.sub("{}", own), own)
        names = dict(zip(_PARAMETER.findall(own), _PARAMETER.findall(path), strict=True))
        operation = _operation(described, names, schemas)
        if endpoint := endpoint_at(lowered, described.tool):
            operation |= {
                "summary": f"Takes {endpoint.language} calls.",
                "description": endpoint_summary(lowered, endpoint),
            }
        paths.setdefault(path, {}).setdefault(described.tool.method.lower(), operation)
    about = "Inferred by stateview from a recording. An enumeration holds the values that were seen; there may be more."
    return {
        "openapi": "3.1.0",
        "info": {"title": model.capture.name, "version": "inferred", "description": about},
        "servers": [{"url": origin} for origin in model.manifest.origins],
        "paths": paths,
        "components": {"schemas": schemas.by_name},
    }


class _TypeSchemas:
    """A type's schema holds for every object that any of its routes showed. Its entities say what is required."""

    def __init__(self, model: Model, tools: Sequence[ToolDescription]) -> None:
        shown: dict[str, dict[bytes, JsonObject]] = {}
        for described in tools:
            if route := _route(model, described.tool):
                objects = (one for record in described.records for one in _objects(route, record))
                shown.setdefault(route.type_id, {}).update((dumps(one), one) for one in objects)
        self.by_name: JsonObject = {}
        self._names: dict[str, str] = {}
        taken: set[str] = set()
        for type_id, objects_by_text in shown.items():
            name = re.sub(r"[^\w.-]+", "_", model.types[type_id].name, flags=re.ASCII).strip("_") or "type"
            self._names[type_id] = name = unused(name, taken)
            schema = self.by_name[name] = schema_of(list(objects_by_text.values())) or {"type": "object"}
            views = [view.required_fields for view in model.views_of(type_id) if view.required_fields]
            always = set.intersection(*map(set, views)) if views else set()
            if required := sorted(always.intersection(schema.get("properties", ())).union(schema.get("required", ()))):
                schema["required"] = required

    def reference(self, route: Route, objects: Sequence[JsonObject]) -> JsonObject:
        name = self._names[route.type_id]
        required = set(self.by_name[name].get("required", ()))
        reference = {"$ref": f"#/components/schemas/{name}"}
        return reference if all(required <= one.keys() for one in objects) else {"anyOf": [reference, _PARTIAL]}


def _route(model: Model, tool: Tool) -> Route | None:
    plan = model.plans.get(tool.name)
    return plan.route if plan and plan.route and not plan.route.keyed_by else None


def _objects(route: Route, record: Record) -> list[JsonObject]:
    shown = resolve(record.response.value, route.pointer) if record.succeeded else ABSENT
    return [one for one in items_of(shown) if type(one) is dict]


def _path_of(described: ToolDescription) -> str:
    path = str(described.tool.template)
    slashed = described.records and described.successes[0].call.path.endswith("/") and not path.endswith("/")
    return f"{path}/" if slashed else path


def _operation(described: ToolDescription, path_names: dict[str, str], schemas: _TypeSchemas) -> JsonObject:
    model, tool = described.model, described.tool
    operation: JsonObject = {
        "operationId": tool.name,
        "summary": described.summary,
        "description": " ".join(filter(None, [described.returns, described.caveat])),
        "parameters": [_parameter(argument, path_names) for argument in described.arguments],
        "responses": dict(_responses(described, schemas)) or {"default": {"description": "No answer was recorded."}},
    }
    if described.body is not None:
        sent = [record.request for record in described.successes if record.request.usable]
        content = {
            body.media_type or "application/json": {"schema": described.body, **_example([body])} for body in sent[::-1]
        }
        operation["requestBody"] = {"content": content}
    if (origin := model.capture.records[tool.ordinals[0]].origin) != model.manifest.origin:
        operation["servers"] = [{"url": origin}]
    return operation


def _parameter(argument: DescribedArgument, path_names: dict[str, str]) -> JsonObject:
    in_path, schema = argument.place == "path", {"type": argument.kind}
    example = next((one if argument.kind == "string" else loads(one) for one in argument.examples if one), None)
    return {
        "name": path_names[argument.name] if in_path else argument.name,
        "in": argument.place,
        "required": in_path,
        "description": argument.description,
        "schema": {"type": "array", "items": schema} if argument.repeats else schema,
        **({} if example is None else {"example": [example] if argument.repeats else example}),
    }


def _responses(described: ToolDescription, schemas: _TypeSchemas) -> Iterator[tuple[str, JsonObject]]:
    route = _route(described.model, described.tool)
    by_status: dict[int, dict[str, list[Record]]] = {}
    for record in (record for record in described.records if record.status < 600):
        by_type = by_status.setdefault(record.status, {})
        if record.response.size:
            by_type.setdefault(record.response.media_type or "application/octet-stream", []).append(record)
    for status, by_type in sorted(by_status.items()):
        content = {
            media_type: {"schema": _body_schema(route, records, schemas), **_example([one.response for one in records])}
            for media_type, records in by_type.items()
        }
        yield (
            str(status),
            {"description": STATUS_PHRASES.get(status, "Recorded."), **({"content": content} if content else {})},
        )


def _body_schema(route: Route | None, records: Sequence[Record], schemas: _TypeSchemas) -> JsonObject:
    bodies = list({dumps(one.response.value): one.response.value for one in records if one.response.usable}.values())
    objects = [one for record in records for one in _objects(route, record)] if route else []
    if route is None or not objects:
        return schema_of(bodies)
    # The entities are taken out, and a reference is put where they stood.
    schema = holder = schema_of([_hollowed(body, route) for body in bodies])
    for step in split(route.pointer):
        holder = holder.get("properties", {}).get(step) or holder.get("items", {})
    holder = holder.get("items", holder)
    if holder.get("type") != "object" or "properties" in holder:
        return schema_of(bodies)
    holder.clear()
    holder.update(schemas.reference(route, objects))
    return schema


def _hollowed(body: Json, route: Route) -> Json:
    shown = resolve(body, route.pointer)
    if type(shown) is list:
        return replaced(body, route.pointer, [{} if type(one) is dict else one for one in shown])
    return replaced(body, route.pointer, {}) if type(shown) is dict else body


def _example(bodies: Sequence[Body]) -> JsonObject:
    """The longest of the recorded bodies that are short enough to read."""
    short = [body for body in bodies if body.usable and body.size <= _LONGEST_EXAMPLE]
    return {"example": max(short, key=lambda body: body.size).value} if short else {}
