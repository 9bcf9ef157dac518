"""Tools, and which of them a call belongs to."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, NamedTuple

from stateview.basis.calls import Call
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import Override
from stateview.capture.records import Capture, PlainRoute, Record
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.words import format_of

WRITE_METHODS: Final = frozenset({"POST", "PUT", "PATCH", "DELETE"})
DENIALS: Final = (403, 404)
"""How an application turns a user away from what is another's."""


class Chooser(NamedTuple):
    """What chooses a tool's answer beside the call itself. Each of its values is a viewer."""

    header: str = ""
    """A request header, such as a tenant's name. Without one, it is who is signed in."""
    usual: str = ""
    """The viewer of a call that names none."""

    @property
    def is_user(self) -> bool:
        return not self.header

    def sent_in(self, call: Call) -> str:
        return call.headers.get(self.header, "") if self.header else call.user

    def viewer_of(self, call: Call) -> str:
        return self.sent_in(call) or self.usual

    def phrase(self, viewer: str) -> str:
        if self.is_user:
            return viewer
        return f"{self.header}: {viewer}" if viewer else f"a call without {self.header}"


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    method: str
    template: Template
    ordinals: tuple[int, ...]
    evidence: tuple[Evidence, ...] = ()
    """Why each parameter is one, and what else chooses its answer."""
    chosen_by: Chooser | None = None
    plain: PlainRoute | None = None
    """Set when it stands for a GraphQL field or an RPC method."""

    @property
    def heading(self) -> tuple[str, str]:
        """Its method and template, or such as `query` and `allBooks`."""
        verb, _, name = self.plain.label.partition(" ") if self.plain else (self.method, "", str(self.template))
        return verb, name

    @property
    def label(self) -> str:
        return " ".join(self.heading)

    def records_in(self, capture: Capture) -> list[Record]:
        return [capture.records[ordinal] for ordinal in self.ordinals]


@dataclass(frozen=True)
class Match:
    """A call together with its tool."""

    tool: Tool
    call: Call
    path_values: Mapping[str, str]

    @cached_property
    def line(self) -> Hashable:
        """The call's request line, which most stages ask for."""
        return self.line_of(self.call)

    @property
    def viewer(self) -> str:
        """Empty if the tool answers everyone alike."""
        return self.tool.chosen_by.viewer_of(self.call) if self.tool.chosen_by else ""

    def line_of(self, call: Call) -> Hashable:
        """That of another call to the same tool."""
        return (call.line, self.tool.chosen_by.viewer_of(call)) if self.tool.chosen_by else call.line


class Exclusion(NamedTuple):
    reason: str
    method: str
    origin: str
    path: str
    ordinals: tuple[int, ...]


@dataclass(slots=True)
class _RouteNode:
    literals: dict[str, _RouteNode] = field(default_factory=dict)
    varying: _RouteNode | None = None
    tools: list[Tool] = field(default_factory=list)

    def child(self, segment: str | Parameter) -> _RouteNode:
        if isinstance(segment, str):
            return self.literals.setdefault(segment, _RouteNode())
        self.varying = self.varying or _RouteNode()
        return self.varying


@dataclass(frozen=True, slots=True)
class Manifest:
    origins: tuple[str, ...]
    """Those that are served together, the primary one first."""
    tools: Mapping[str, Tool]
    """By name, in order of their first record."""
    matches: Mapping[int, Match]
    """By ordinal, for every record that belongs to a tool."""
    excluded: tuple[Exclusion, ...] = ()
    limitations: tuple[str, ...] = ()
    _methods: dict[str, _RouteNode] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        for tool in self.tools.values():
            branch = self._methods.setdefault(tool.method, _RouteNode())
            for segment in tool.template.segments:
                branch = branch.child(segment)
            branch.tools.append(tool)

    @property
    def origin(self) -> str:
        return self.origins[0]

    @property
    def has_choosers(self) -> bool:
        return any(tool.chosen_by for tool in self.tools.values())

    def route(self, call: Call) -> Match | None:
        """The fitting tool with the most literal segments."""
        segments = call.segments
        branches = [self._methods[call.method]] if call.method in self._methods else []
        for segment in segments:
            branches = [child for old in branches for child in (old.literals.get(segment), old.varying) if child]
        fitting = [
            Match(tool, call, values)
            for branch in branches
            for tool in branch.tools
            if (values := tool.template.match(segments)) is not None
        ]
        return fitting[0] if len(fitting) == 1 else max(fitting, key=_literalness, default=None)

    def tool_for(self, override: Override) -> Tool | None:
        match = self.route(Call(override.method, override.path))
        return match.tool if match else None


def _literalness(match: Match) -> tuple[int, int, int]:
    """Between `/pages/{id}` and `/pages/{date}`, the value's format decides."""
    values = match.path_values
    in_format = sum(name.partition("_")[0] == (format_of(value) or "uid") for name, value in values.items())
    return -len(values), -sum(map(len, values.values())), in_format
