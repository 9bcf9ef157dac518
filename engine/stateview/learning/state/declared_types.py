"""The types of GraphQL and RPC routes, which their dialect has told."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stateview.basis.evidence import Evidence
from stateview.capture.records import Capture
from stateview.dialects.captures import LoweredCapture
from stateview.learning.state import type_grouping
from stateview.learning.state.entity_sources import Reads, Source
from stateview.learning.state.identity import Identity
from stateview.learning.state.type_grouping import Identify, TypeGroup
from stateview.manifest.plain_routes import template_of
from stateview.manifest.tools import Manifest
from stateview.model.relations import Relation
from stateview.model.types import EntityType, KeyPart
from stateview.values.pointers import join


def declared_source(reads: Reads) -> Source | None:
    route = reads.tool.plain
    if route is None or route.kind not in ("item", "list"):
        return None
    if route.kind == "list":
        evidence = Evidence("list", f"{route.label} lists entities of the type {route.home[-1]}.", reads.cited)
        return Source(reads, "list", route.pointer or "", evidence=evidence)
    field = join("", route.named_by)
    evidence = Evidence(
        "repeated-key", f"{route.label} gives the entity with that `{route.named_by}`.", reads.cited, field
    )
    return Source(reads, "item", route.pointer or "", (KeyPart("path", "id", field),), evidence=evidence)


def as_declared_or_by_evidence(sources: Sequence[Source], identify: Identify) -> list[TypeGroup]:
    by_home: dict[tuple[str, ...], list[Source]] = {}
    for source in sources:
        by_home.setdefault(source.tool.plain.home if source.tool.plain else (), []).append(source)
    others = type_grouping.by_evidence(by_home.pop((), []), identify)
    return [*others, *(_group(own, by_home, identify) for own in by_home.values())]


def _group(
    sources: Sequence[Source], by_home: Mapping[tuple[str, ...], Sequence[Source]], identify: Identify
) -> TypeGroup:
    sources = sorted(sources, key=lambda source: (bool(source.scope), source.kind == "item"))
    routes = {source.tool.name: source.tool.plain for source in sources if source.tool.plain}
    first = next(iter(routes.values()))
    key, cited = join("", first.identity), sources[0].reads.cited
    sentence = f"`{first.identity}` tells apart the objects of the type {first.home[-1]}, wherever they are selected."
    found = identify(sources)
    identity = Identity((key,), "field-name", Evidence("selected-key", sentence, cited, key))
    narrowed = {}
    for tool, route in routes.items():
        if route.parent:
            parent = next(iter(by_home.get(route.parent, ())), None)
            parent_key = join("", parent.tool.plain.identity) if parent and parent.tool.plain else ""
            through = Relation(tool, "", parent.tool.name, parent_key) if parent else None
            narrowed[tool] = (
                KeyPart("path", "id", join("", route.named_by), through=through, parent_field=parent_key),
            )
    labels = ", ".join(route.label for route in routes.values())
    evidence = Evidence("same-type", f"These show one type, by `__typename` or by their values: {labels}.", cited)
    chosen = found if found and found.basis == "override" else identity
    return TypeGroup(tuple(sources), chosen, template_of(first.home), narrowed, (evidence,) if sources[1:] else ())


def declared_relations(capture: Capture, manifest: Manifest, types: Mapping[str, EntityType]) -> Iterator[Relation]:
    """A field that gives one entity, whatever its holder is called."""
    for own in capture.schema.types if isinstance(capture, LoweredCapture) else ():
        for name, link in own.links.items():
            target = link.related
            if target is None or link.listing or link.takes_arguments:
                continue
            child, parent = (str(template_of(one.home)) for one in (own, target))
            if own.key and target.key and child in types and parent in types:
                field, tools = join("", link.holder or name), manifest.tools.values()
                cited = next((tool.ordinals[:3] for tool in tools if tool.plain == target.by_key), ())
                evidence = Evidence(
                    "nested-entity", f"`{name}` gives entities of the type {target.name}.", cited, field
                )
                yield Relation(
                    child,
                    field,
                    parent,
                    join("", target.key),
                    many=link.many or bool(link.key_places),
                    evidence=evidence,
                )
