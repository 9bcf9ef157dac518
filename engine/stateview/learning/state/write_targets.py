"""Which writes address a type or a document."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stateview.basis.context import Context
from stateview.capture.logins import login_in
from stateview.capture.records import Capture
from stateview.learning.state.resource_paths import Shape, last_noun, resource_of, roots, without_item
from stateview.learning.state.type_discovery import Discovered
from stateview.learning.structure import Findings
from stateview.manifest.tools import Manifest, Tool


@dataclass(frozen=True, slots=True)
class Targets:
    bounding: Mapping[str, Sequence[str]]
    """By read tool, the write tools that end its initial reads."""
    because: str
    """Completes a sentence about the first such write."""
    maybe_harmless: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The write tools at no read's path and on no entity, each with the read tools that it addresses."""
    explained: frozenset[str] = frozenset()
    """The write tools at a known type's own path."""

    def writers(self, read_tools: Iterable[str]) -> frozenset[str]:
        return frozenset(writer for tool in read_tools for writer in self.bounding[tool])

    def with_effects(self, findings: Findings, types: Sequence[Discovered]) -> Targets:
        """A write also addresses the type that a first pass saw it write, whatever its path."""
        bounding = dict(self.bounding)
        for found in types:
            writers = [tool for tool, type_id in findings.effects.items() if type_id == found.type.id]
            bounding |= {tool: (*bounding[tool], *writers) for tool in found.routes}
        return replace(self, bounding=bounding)


@dataclass(frozen=True, slots=True)
class _Tools:
    manifest: Manifest
    capture: Capture
    reads: Sequence[Tool]
    writes: Sequence[Tool]
    types: Sequence[Discovered]


def find_targets(
    manifest: Manifest, capture: Capture, reading: frozenset[str], types: Sequence[Discovered], context: Context
) -> Targets:
    reads = [tool for tool in manifest.tools.values() if tool.name in reading]
    writes = [tool for tool in manifest.tools.values() if tool.name not in reading]
    find = _by_resource if context.profile.goes_by_values else _by_root
    return find(_Tools(manifest, capture, reads, writes, types))


def _by_root(tools: _Tools) -> Targets:
    """`POST /api/v1/books/7/loans` bounds everything under `/api/v1/books`."""
    root_of = roots(tools.manifest, tools.capture)
    writers: dict[Shape, list[str]] = {}
    for tool in tools.writes:
        writers.setdefault(root_of[tool.name], []).append(tool.name)
    bounding = {tool.name: tuple(writers.get(root_of[tool.name], ())) for tool in tools.reads}
    return Targets(bounding, "is the first write under its root")


class _Addresses:
    """The read tools by what their paths are about."""

    def __init__(self, tools: _Tools) -> None:
        sources = (source for found in tools.types for source in found.type_group.sources)
        self.typed = {source.tool.name: without_item(source.resource) for source in sources}
        self.at: dict[Shape, list[str]] = {}
        self.below: dict[Shape, list[str]] = {}
        self.by_noun: dict[str, list[str]] = {}
        for tool in tools.reads:
            resource = self.typed.get(tool.name) or without_item(resource_of(tool.template.segments))
            self.at.setdefault(resource, []).append(tool.name)
            for length in range(1, len(resource)):
                self.below.setdefault(resource[:length], []).append(tool.name)
            if tool.name in self.typed:
                self.by_noun.setdefault(last_noun(resource), []).append(tool.name)

    def nearest_type(self, resource: Shape) -> Shape:
        return next((own for own in _prefixes(resource) if not self.typed.keys().isdisjoint(self.at.get(own, ()))), ())

    def touched_by(self, resource: Shape, deletes: bool) -> list[str]:
        nearest = self.nearest_type(resource)
        above = [(own, name) for own in _prefixes(resource) for name in self.at.get(own, ())]
        return [
            *(name for own, name in above if name not in self.typed or own == nearest),
            *(name for name in self.below.get(resource, ()) if name not in self.typed or deletes),
            *(self.by_noun.get(last_noun(resource), ()) if nearest != resource else ()),
        ]


def _prefixes(resource: Shape) -> list[Shape]:
    return [resource[:length] for length in range(len(resource), 0, -1)]


def _names_a_user(tools: _Tools, tool: Tool) -> bool:
    """`POST /realms/{name}/token` with a name and a password is no write to the realm."""
    logins = (login_in(tools.capture.records[ordinal].call) for ordinal in tool.ordinals)
    return tool.method == "POST" and all(login and login.user for login in logins)


def _by_resource(tools: _Tools) -> Targets:
    """A write bounds the type that its path names most closely, and the documents above and below that path.

    `POST /books/7/loans` bounds loans, and books only if they are seen to change.
    """
    addresses = _Addresses(tools)
    bounding: dict[str, list[str]] = {tool.name: [] for tool in tools.reads}
    maybe_harmless, explained = {}, set()
    for tool in tools.writes:
        if tool.plain and (tool.plain.home or tool.plain.document):
            explained.add(tool.name)
            for read in (read for read in tools.reads if read.plain and read.plain.home in ((), tool.plain.home)):
                bounding[read.name].append(tool.name)
            continue
        resource = without_item(resource_of(tool.template.segments))
        nearest = addresses.nearest_type(resource)
        touched = dict.fromkeys(addresses.touched_by(resource, tool.method == "DELETE"))
        if nearest == resource:
            explained.add(tool.name)
        elif resource not in addresses.at and (
            not (nearest and tool.template.parameters) or _names_a_user(tools, tool)
        ):
            maybe_harmless[tool.name] = frozenset(touched)
        for name in touched:
            bounding[name].append(tool.name)
    return Targets(bounding, "is the first write that addresses it", maybe_harmless, frozenset(explained))
