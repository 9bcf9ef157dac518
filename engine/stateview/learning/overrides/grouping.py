"""Parts and joins types as the analyst said."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from stateview.basis.context import Context
from stateview.basis.overrides import JoinTypes, NameType, PartType
from stateview.learning.state.entity_sources import Source
from stateview.learning.state.type_grouping import Identify, TypeGroup, joined_anyway
from stateview.manifest.templates import Template
from stateview.manifest.tools import Manifest, Tool

Grouping: TypeAlias = Callable[[Sequence[Source], Identify], list[TypeGroup]]


def grouped_as_overridden(
    group: Grouping, sources: Sequence[Source], identify: Identify, manifest: Manifest, context: Context
) -> list[TypeGroup]:
    parted = {tool.name: own for own in context.overrides_of(PartType) if (tool := manifest.tool_for(own))}
    groups = group([source for source in sources if source.tool.name not in parted], identify)
    for apart in group([source for source in sources if source.tool.name in parted], identify) if parted else ():
        tool = apart.sources[0].tool
        evidence = parted[tool.name].evidence(f"{tool.label} shows a type of its own.")
        groups.append(replace(apart, home=_own_home(apart, groups), evidence=(*apart.evidence, evidence)))
    for override in context.overrides_of(JoinTypes):
        match = manifest.route(override.other_call)
        one, other = _holding(groups, manifest.tool_for(override)), _holding(groups, match.tool if match else None)
        if one and other and one is not other:
            labels = " and ".join(own.sources[0].tool.label for own in (one, other))
            if both := joined_anyway(one, other, identify, sources, override.evidence(f"{labels} show one type.")):
                groups = [both if own is one else own for own in groups if own is not other]
    return groups


def given_names(groups: Sequence[TypeGroup], manifest: Manifest, context: Context) -> dict[TypeGroup, NameType]:
    return {group: own for own in context.overrides_of(NameType) if (group := _holding(groups, manifest.tool_for(own)))}


def _holding(groups: Sequence[TypeGroup], tool: Tool | None) -> TypeGroup | None:
    return next((group for group in groups if any(source.tool is tool for source in group.sources)), None)


def _own_home(apart: TypeGroup, others: Sequence[TypeGroup]) -> Template:
    """The state keeps collections by path, so two types cannot share one."""
    taken = {str(group.home) for group in others}
    home = apart.sources[0].collection if str(apart.home) in taken else apart.home
    while str(home) in taken:
        home = Template((*home.segments, "parted"))
    return home
