"""Template rules that turn a parameter back into literals."""

from __future__ import annotations

from itertools import islice
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.manifest.body_shapes import BodyShape, main_list
from stateview.manifest.templates import Parameter
from stateview.manifest.tree import Node, RouteKey, Trail, answered, kind_of, last_literal
from stateview.manifest.words import API_WORDS

_MOST_KINDS: Final = 40


def numbered_version(node: Node, trail: Trail) -> None:
    """The 2 in `/rest/api/2/issue` is a version; in `/api/books/2/loans` it is an id."""
    for parameter, varying in node.parameters().items() if last_literal(trail) in API_WORDS else ():
        parts = varying.split_by_value(len(trail))
        if not varying.pinned and not varying.records and len(parts) == 1 and len(next(iter(parts))) == 1:
            del node.children[parameter]
            node.absorb(Node(dict(parts.items())))


def distinct_kinds(node: Node, trail: Trail) -> None:
    """`/tables/plants/rows` and `/tables/tasks/rows` list different kinds of record, so each has its own tools.

    `/tables/{name}` itself keeps its parameter, and so does `/repos/{name}/issues`, whose lists are all alike.
    """
    for parameter, varying in node.parameters().items():
        if varying.pinned or not (listing := _listing_routes(varying)):
            continue
        parts = varying.split_by_value(len(trail))
        groups = _group_by_kind(parts, listing)
        if len(groups) > 1:
            common = max(groups, key=len)
            apart = {value for group in groups if group is not common or len(common) == 1 for value in group}
            _set_apart(node, parameter, parts, apart, any(not tail for _, tail in listing))


def _listing_routes(varying: Node) -> list[RouteKey]:
    """The lists below a parameter. Those below a further parameter are judged there."""
    return [
        (method, tail)
        for (method, tail), records in varying.routes().items()
        if all(isinstance(segment, str) for segment in tail) and method in ("GET", "POST")
        if any(_lists_several(main_list(record.response.value), tail) for record in islice(answered(records), 3))
        if tail or all(_is_page(record.response.value) for record in islice(answered(records), 3))
    ]


def _lists_several(listed: list[object] | list[dict[str, object]] | None, tail: Trail) -> bool:
    return len(listed or ()) > (0 if tail else 1)


def _is_page(body: object) -> bool:
    """An item that holds an array has many members beside it; a page has few."""
    return not isinstance(body, dict) or sum(isinstance(value, str) for value in body.values()) < 3


def _group_by_kind(parts: dict[str, Node], listing: list[RouteKey]) -> list[list[str]]:
    groups: list[tuple[dict[RouteKey, BodyShape], list[str]]] = []
    for value, part in parts.items():
        routes = part.routes()
        kinds = {route: kind for route in listing if (kind := kind_of(routes.get(route, ())))}
        if not kinds:
            continue
        for known, values in groups:
            if not any(route in known and known[route].differs_from(kind) for route, kind in kinds.items()):
                values.append(value)
                known.update({**kinds, **known})
                break
        else:
            groups += [(kinds, [value])] if len(groups) < _MOST_KINDS else []
    return [values for _, values in groups]


def _set_apart(node: Node, parameter: Parameter, parts: dict[str, Node], apart: set[str], with_own_path: bool) -> None:
    varying = node.children[parameter] = Node(evidence=node.children[parameter].evidence)
    for value, part in parts.items():
        if value not in apart:
            varying.absorb(part)
            continue
        if not with_own_path:
            varying.records += part.records
            part.records = []
        cited = tuple(record.ordinal for record in islice(part.all_records(), 3))
        literal = node.reach((value,))
        literal.absorb(part)
        literal.evidence = Evidence(
            "distinct-kinds", f"`{value}` stays a literal: its records are of their own kind.", cited
        )
