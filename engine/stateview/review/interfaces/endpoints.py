"""GraphQL and RPC endpoints as the routes that they are on the wire, for programs that call or describe those."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from stateview.basis.context import Context
from stateview.capture.records import Capture
from stateview.dialects.captures import LoweredCapture, endpoints_in, schema_in, unlowered
from stateview.manifest import build_manifest
from stateview.manifest.tools import Manifest, Tool
from stateview.model.model import Model
from stateview.model.plans import DocumentPlan

if TYPE_CHECKING:
    from stateview.dialects.invocations import Endpoint


def on_the_wire(model: Model) -> Model:
    """With the endpoints' own tools and records in place of the plain ones. It describes, and answers nothing."""
    capture = model.capture
    if not isinstance(capture, LoweredCapture):
        return model
    original = unlowered(capture)
    exchanges = {at: record for at, record in original.records.items() if capture.records[at].lowered}
    found = build_manifest(Capture(original.name, exchanges), Context(model.profile))
    tools = {name: tool for name, tool in model.manifest.tools.items() if not tool.plain}
    matches = {at: match for at, match in model.manifest.matches.items() if not match.tool.plain}
    manifest = Manifest(model.manifest.origins, {**found.tools, **tools}, {**found.matches, **matches})
    plans = {**model.plans, **{name: DocumentPlan(tool=name) for name in found.tools if name not in tools}}
    return replace(model, capture=original, manifest=manifest, plans=plans)


def endpoint_at(model: Model, tool: Tool) -> Endpoint | None:
    """For a tool of `on_the_wire(model)`, the endpoint whose fields or methods it takes in its body."""
    path = str(tool.template).rstrip("/")
    return next((one for one in endpoints_in(model.capture) if one.path == path and tool.method == "POST"), None)


def endpoint_summary(model: Model, endpoint: Endpoint) -> str:
    schema = schema_in(model.capture)
    roots = [root for root in schema.roots.values() if root.endpoint is endpoint] if schema else []
    reads, writes = (", ".join(root.name for root in roots if root.writes == side) or "none" for side in (False, True))
    if endpoint.language == "GraphQL":
        return f"Runs a GraphQL document, which may select any recorded field. Queries: {reads}. Mutations: {writes}."
    return f"Calls a method. Those that read: {reads}. Those that write: {writes}."
