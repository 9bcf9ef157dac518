"""From a capture's records to its manifest."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import SetChooser
from stateview.capture.records import Capture, Record
from stateview.manifest import api_routes
from stateview.manifest.plain_routes import plain_tools
from stateview.manifest.rules import apply_rules, formatted_tree
from stateview.manifest.steering import steered_tools
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tools import Manifest, Match, Tool
from stateview.manifest.tree import Node, Trail, numbered, unused
from stateview.manifest.words import API_WORDS, is_version

_BYTES_PER_RECORD: Final = 128
_LONGEST: Final = 60


def build_manifest(capture: Capture, context: Context) -> Manifest:
    context.progress.report("Grouping records into routes")
    records = list(capture.records.values())
    size = sum(_BYTES_PER_RECORD + len(record.call.path) for record in records)
    context.budget.charge(size, "grouping the records into routes")
    origins, limitations = api_routes.choose_origins(capture, context)
    reasons = {record.ordinal: "other-origin" for record in records if record.origin not in origins}
    if context.profile.goes_by_values:
        reasons.update((record.ordinal, "preflight") for record in records if api_routes.is_preflight(record))
    reasons.update(api_routes.dismissals(records, context))
    reasons = {record.ordinal: "no-result" for record in records if record.lowered and not record.route} | reasons
    own = [record for record in records if record.ordinal not in reasons and not record.route]

    root = formatted_tree(filter(api_routes.makes_a_tool, own))
    apply_rules(root, context)
    _add_bodiless(root, [record for record in own if not api_routes.makes_a_tool(record)])
    tools, matches = _tools(root, origins[0])
    for tool, own_matches in plain_tools((one for one in records if one.ordinal not in reasons), set(tools), _LONGEST):
        tools[tool.name] = tool
        matches.update(own_matches)
    choosers = context.overrides_of(SetChooser)
    for tool in steered_tools(capture, tools, choosers).values() if context.profile.goes_by_values else ():
        tools[tool.name] = tool
        matches.update((ordinal, replace(matches[ordinal], tool=tool)) for ordinal in tool.ordinals)
    left = (record for record in records if record.ordinal not in matches)
    excluded = api_routes.exclusions(
        (own, reasons.get(own.ordinal) or api_routes.exclusion_reason(own)) for own in left
    )
    return Manifest(origins, tools, matches, excluded, tuple(limitations))


def _add_bodiless(root: Node, records: list[Record]) -> None:
    """A bare 404, or a write's plain answer, belongs to the tool whose other recordings are JSON. A page does not."""
    candidates = [own for own in records if not own.response.size or not own.succeeded or own.call.method != "GET"]
    if not candidates:
        return
    tools, _ = _tools(root, None)
    router = Manifest((), tools, {})
    homes = {(method, numbered(trail)): node for method, trail, node in _routes(root)}
    for record in candidates:
        if match := router.route(record.call):
            homes[match.tool.method, match.tool.template.segments].records.append(record)


def _routes(root: Node) -> Iterator[tuple[str, Trail, Node]]:
    for trail, node in root.walk():
        for method in dict.fromkeys(record.call.method for record in node.records):
            yield method, trail, node


def _tools(root: Node, primary_origin: str | None) -> tuple[dict[str, Tool], dict[int, Match]]:
    groups = [
        (sorted((own for own in node.records if own.call.method == method), key=_ordinal), method, trail)
        for method, trail, node in _routes(root)
    ]
    tools, matches, names = {}, {}, set[str]()
    for records, method, trail in sorted(groups, key=lambda group: group[0][0].ordinal):
        template = Template(numbered(trail))
        reasons = (root.reach(trail[: depth + 1]).evidence for depth in range(len(trail)))
        evidence = tuple({own.sentence: own for own in reasons if own}.values())
        if primary_origin not in (None, records[0].origin):
            evidence += (Evidence("origin", f"It is on {records[0].origin}.", (records[0].ordinal,)),)
        tool = Tool(tool_name(method, template, names), method, template, tuple(map(_ordinal, records)), evidence)
        tools[tool.name] = tool
        for record in records:
            values = template.match(record.call.segments) if template.parameters else None
            matches[record.ordinal] = Match(tool, record.call, values or {})
    return tools, dict(sorted(matches.items()))


def _ordinal(record: Record) -> int:
    return record.ordinal


def tool_name(method: str, template: Template, used: set[str]) -> str:
    """`GET /api/v1/dashboards/uid/{uid}` is `get_dashboards_by_uid`."""
    parts = [method]
    for own, following in zip(template.segments, (*template.segments[1:], None), strict=False):
        if isinstance(own, Parameter):
            parts += [own.prefix, own.suffix.removesuffix(".json")]
        elif own not in API_WORDS and not is_version(own) and not (own == "uid" and isinstance(following, Parameter)):
            parts.append(own)
    if template.parameters:
        parts += ["by", *template.parameters]
    name = re.sub(r"[^a-z0-9]+", "_", "_".join(parts).lower())[:_LONGEST].strip("_")
    return unused(name, used, _LONGEST)
