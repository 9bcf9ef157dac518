"""Which writes address a type or a document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.overrides import Harmless
from stateview.capture.records import Capture
from stateview.learning.state.read_tools import overridden
from stateview.learning.state.resource_paths import Shape, last_noun, resource_of, roots, without_item
from stateview.learning.state.type_discovery import Discovered
from stateview.manifest.tools import Manifest, Tool

_HOUSEKEEPING: Final = frozenset(
    "login logout logon signin signout session auth authenticate oauth token refresh csrf me my preference pref "  # noqa: SIM905
    "track tracking telemetry analytic metric heartbeat ping beacon collect log rum visit seen".split()
)


@dataclass(frozen=True, slots=True)
class Targets:
    bounding: Mapping[str, Sequence[str]]
    """By read tool, the write tools that end its initial reads."""
    because: str
    """Completes a sentence about the first such write."""
    harmless: frozenset[str] = frozenset()
    explained: frozenset[str] = frozenset()
    """The write tools at a known type's own path."""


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
    excused = overridden(manifest, context, Harmless) - reading
    reads = [tool for tool in manifest.tools.values() if tool.name in reading]
    writes = [tool for tool in manifest.tools.values() if tool.name not in reading and tool.name not in excused]
    find = _by_resource if context.profile.goes_by_values else _by_root
    found = find(_Tools(manifest, capture, reads, writes, types))
    return replace(found, harmless=found.harmless | excused)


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


def _by_resource(tools: _Tools) -> Targets:
    """A write bounds the type that its path names most closely, and the documents above and below that path.

    `POST /books/7/loans` bounds loans, and books only if they are seen to change. A login bounds nothing.
    """
    addresses = _Addresses(tools)
    bounding: dict[str, list[str]] = {tool.name: [] for tool in tools.reads}
    harmless, explained = set[str](), set[str]()
    for tool in tools.writes:
        resource = without_item(resource_of(tool.template.segments))
        beyond = resource[len(addresses.nearest_type(resource)) :]
        if _is_housekeeping(beyond, on_item=bool(tool.template.parameters)):
            touched = addresses.at.get(resource, [])
            harmless.update(() if touched else (tool.name,))
        else:
            touched = addresses.touched_by(resource, tool.method == "DELETE")
            explained.update(() if beyond else (tool.name,))
        for name in dict.fromkeys(touched):
            bounding[name].append(tool.name)
    return Targets(bounding, "is the first write that addresses it", frozenset(harmless), frozenset(explained))


def _is_housekeeping(beyond: Shape, on_item: bool) -> bool:
    """`/auth/login` and `/users/me/track` are; `/books/7/report` acts on a book."""
    words = {word for noun in beyond[-3:] if noun for word in (*noun.split("_"), noun.replace("_", ""))}
    return not words.isdisjoint({"preference", "pref", "track"} if on_item else _HOUSEKEEPING)
