"""From the read tools to types and their routes."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import IdentifyBy, NameType
from stateview.basis.profile import Tier
from stateview.learning.overrides.grouping import given_names, grouped_as_overridden
from stateview.learning.state import item_sources, list_sources, type_grouping
from stateview.learning.state.declared_types import as_declared_or_by_evidence, declared_source
from stateview.learning.state.entity_sources import Reads, Source
from stateview.learning.state.identity import Identity, IdentityInputs, identify
from stateview.learning.state.resource_paths import Shape, resource_of
from stateview.learning.state.type_grouping import TypeGroup
from stateview.learning.state.type_names import type_names
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tools import WRITE_METHODS, Manifest
from stateview.manifest.tree import unused
from stateview.model.plans import Reason
from stateview.model.types import EntityType, KeyPart, Route
from stateview.serving.rules import Rule, first_result
from stateview.values.pointers import dotted


class Discovered(NamedTuple):
    """A type, before its entities are merged."""

    type: EntityType
    type_group: TypeGroup
    routes: Mapping[str, Route]


def discover(
    reads: Sequence[Reads], manifest: Manifest, context: Context
) -> tuple[list[Discovered], dict[str, Reason]]:
    """The types, and by tool the reason why one that shows entities has no route."""
    overrides = {tool.name: own for own in context.overrides_of(IdentifyBy) if (tool := manifest.tool_for(own))}
    sources: list[Source] = []
    reasons = {}
    for own in context.progress.each("Finding types", reads):
        if own.tool.method not in ("HEAD", "OPTIONS", "TRACE") and own.answers:
            if own.tool.plain and own.tool.plain.kind != "unknown":
                sources += filter(None, [declared_source(own)])
            elif source := first_result(context.profile, SOURCE_RULES, own) or _by_override(own, overrides):
                sources.append(source)
            elif item_sources.moves_about(own) or list_sources.list_moves_about(own):
                reasons[own.tool.name] = _moves_about(own)
    if context.profile.goes_by_values:
        sources = _with_items_of_lists(sources, reads, reasons)
    written = _written_values(manifest)

    def identity_of(group: Sequence[Source]) -> Identity | None:
        context.progress.check()
        override = next((overrides[source.tool.name] for source in group if source.tool.name in overrides), None)
        return identify(IdentityInputs(group, frozenset(written.get(group[0].resource, ()))), context, override)

    group = as_declared_or_by_evidence if context.profile.goes_by_values else type_grouping.by_template
    groups = grouped_as_overridden(group, sources, identity_of, manifest, context)
    return _named(groups, given_names(groups, manifest, context)), reasons


def _with_items_of_lists(sources: Sequence[Source], reads: Sequence[Reads], reasons: Container[str]) -> list[Source]:
    """An item that does not repeat its identity is found last, by the rows of a list. Its own arrays are no lists."""
    by_tool = {source.tool.name: source for source in sources}
    lists = [source for source in sources if source.kind == "list"]
    for own in (
        own for own in reads if own.tool.method == "GET" and not own.tool.plain and own.tool.name not in reasons
    ):
        known = by_tool.get(own.tool.name)
        if (known is None or known.kind == "list") and (item := item_sources.item_of_a_list(own, lists)):
            by_tool[own.tool.name] = item
    return list(by_tool.values())


def _moves_about(reads: Reads) -> Reason:
    sentence = "Its answers keep their entities in different places."
    return Reason("envelope-varies", sentence, reads.cited, "Record it with one set of parameters and headers.")


def _by_override(reads: Reads, overrides: Mapping[str, IdentifyBy]) -> Source | None:
    override = overrides.get(reads.tool.name)
    if override is None or not reads.tool.template.ends_in_parameter:
        return None
    part = KeyPart("path", reads.tool.template.parameters[-1], override.field)
    return Source(reads, "item", "", (part,), evidence=override.evidence("The item is named by an override."))


def _written_values(manifest: Manifest) -> dict[Shape, set[str]]:
    """By resource, the path values by which writes name its items."""
    values: dict[Shape, set[str]] = {}
    for tool in manifest.tools.values():
        if tool.method in WRITE_METHODS and tool.template.ends_in_parameter:
            given = (manifest.matches[own].path_values[tool.template.parameters[-1]] for own in tool.ordinals)
            values.setdefault(resource_of(tool.template.segments)[:-1], set()).update(given)
    return values


def _named(found: Sequence[TypeGroup], given: Mapping[TypeGroup, NameType]) -> list[Discovered]:
    used: set[str] = set()
    ids = {type_group: unused(str(type_group.home), used, longest=10_000) for type_group in found}
    type_of = {source.tool.name: ids[type_group] for type_group in found for source in type_group.sources}
    homes = {ids[type_group]: type_group.home for type_group in found}
    names = type_names(homes, {ids[type_group]: override.name for type_group, override in given.items()})
    discovered = []
    for type_group in found:
        identity = type_group.identity
        assert identity
        entity_type = EntityType(
            ids[type_group],
            ids[type_group],
            identity.key,
            identity.basis,
            identity.evidence,
            evidence=type_group.evidence,
            linked=identity.linked,
            name=names[ids[type_group]],
        )
        routes = {source.tool.name: _route(source, type_group, type_of) for source in type_group.sources}
        discovered.append(Discovered(entity_type, type_group, routes))
    return discovered


def _route(source: Source, type_group: TypeGroup, type_of: Mapping[str, str]) -> Route:
    name = source.tool.name
    narrowing = tuple(_resolved(part, type_of) for part in type_group.narrowed.get(name, ()))
    evidence = [source.evidence] if source.evidence else []
    for part in narrowing:
        sentence = (
            f"{source.tool.label} shows the entities whose `{dotted(part.field)}` names the parent {{{part.name}}}."
        )
        evidence.append(Evidence("sub-list", sentence, source.reads.cited, part.field))
    collection = _in_own_words(type_group.home, source)
    return Route(
        name,
        type_of[name],
        source.kind,
        source.pointer,
        collection,
        (*narrowing, *source.key),
        source.keyed_by,
        tuple(evidence),
    )


def _resolved(part: KeyPart, type_of: Mapping[str, str]) -> KeyPart:
    """Its relation between types, where it was between tools."""
    if part.through is None:
        return part
    child, parent = type_of[part.through.child], type_of.get(part.through.parent, "")
    return replace(part, through=replace(part.through, child=child, field=part.field, parent=parent))


def _in_own_words(home: Template, source: Source) -> Template | None:
    """The collection under the names that the route gives the parameters; None when the route names no parent."""
    if home.parameters and not source.scope:
        return None
    names = iter(source.scope)
    return Template(
        tuple(replace(own, name=next(names)) if isinstance(own, Parameter) else own for own in home.segments)
    )


def _strict_source(reads: Reads) -> Source | None:
    """A GET tool that ends in a parameter is an item tool, and any other a list tool."""
    return (
        (item_sources.proved_item(reads) or list_sources.top_level_list(reads)) if reads.tool.method == "GET" else None
    )


SOURCE_RULES: Final = (
    Rule(Tier.STRICT, _strict_source),
    Rule(Tier.EXTENDED, item_sources.item_by_path),
    Rule(Tier.EXTENDED, item_sources.item_by_argument),
    Rule(Tier.EXTENDED, list_sources.nested_list),
    Rule(Tier.EXTENDED, list_sources.keyed_map),
)
