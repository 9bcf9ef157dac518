"""Which writes address a type or a document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from stateview.basis.context import Context
from stateview.basis.overrides import OverrideKind
from stateview.basis.profile import Tier
from stateview.capture.records import Capture
from stateview.learning.state.discovery import Discovered
from stateview.learning.state.read_tools import overridden
from stateview.learning.state.resources import Shape, last_noun, resource_of, roots, without_item
from stateview.manifest.tools import Manifest, Tool
from stateview.manifest.words import words_in
from stateview.serving.rules import Rule, chosen

_HOUSEKEEPING: Final = frozenset(
    "login logout logon signin signout session auth authenticate oauth token refresh csrf me my preference pref "  # noqa: SIM905
    "track tracking telemetry analytic metric heartbeat ping beacon collect log report rum visit seen recent".split()
)


@dataclass(frozen=True, slots=True)
class Targets:
    bounding: Mapping[str, tuple[str, ...]]
    """By read tool, the write tools that end its initial reads."""
    harmless: frozenset[str]
    because: str
    """Completes `It …`, of such a write."""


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
    excused = overridden(manifest, context, OverrideKind.HARMLESS) - reading
    reads = [tool for tool in manifest.tools.values() if tool.name in reading]
    writes = [tool for tool in manifest.tools.values() if tool.name not in reading and tool.name not in excused]
    found = chosen(context.profile, _TARGET_RULES)(_Tools(manifest, capture, reads, writes, types))
    return Targets(found.bounding, found.harmless | excused, found.because)


def _by_root(tools: _Tools) -> Targets:
    """`POST /api/v1/books/7/loans` bounds everything under `/api/v1/books`."""
    root_of = roots(tools.manifest, tools.capture)
    writers: dict[Shape, list[str]] = {}
    for tool in tools.writes:
        writers.setdefault(root_of[tool.name], []).append(tool.name)
    bounding = {tool.name: tuple(writers.get(root_of[tool.name], ())) for tool in tools.reads}
    return Targets(bounding, frozenset(), "is the first write under its root")


def _by_resource(tools: _Tools) -> Targets:
    """A write bounds the type that its path names most closely, and the documents above and below that path.

    `POST /books/7/loans` bounds loans, and books only if they are seen to change. A login bounds nothing.
    """
    typed = {
        tool: without_item(source.resource)
        for found in tools.types
        for source in found.family.sources
        for tool in [source.tool.name]
    }
    resources = {
        tool.name: typed.get(tool.name) or without_item(resource_of(tool.template.segments)) for tool in tools.reads
    }
    at: dict[Shape, list[str]] = {}
    below: dict[Shape, list[str]] = {}
    by_noun: dict[str, list[str]] = {}
    for name, resource in resources.items():
        at.setdefault(resource, []).append(name)
        for length in range(1, len(resource)):
            below.setdefault(resource[:length], []).append(name)
        if name in typed:
            by_noun.setdefault(last_noun(resource), []).append(name)
    bounding: dict[str, list[str]] = {name: [] for name in resources}
    harmless = set()
    for tool in tools.writes:
        path = resource_of(tool.template.segments)
        own = without_item(path)
        above = [own[:length] for length in range(len(own), 0, -1)]
        nearest = next((prefix for prefix in above if any(name in typed for name in at.get(prefix, ()))), ())
        if nearest != own and _is_housekeeping(tool, own[len(nearest) :], path):
            touched = list(at.get(own, ()))
            harmless.update(() if touched else (tool.name,))
        else:
            touched = [
                name for prefix in above for name in at.get(prefix, ()) if name not in typed or prefix == nearest
            ]
            touched += [name for name in below.get(own, ()) if name not in typed or tool.method == "DELETE"]
            touched += by_noun.get(last_noun(own), ()) if nearest != own else ()
        for name in dict.fromkeys(touched):
            bounding[name].append(tool.name)
    return Targets(
        {name: tuple(own) for name, own in bounding.items()},
        frozenset(harmless),
        "is the first write that addresses it",
    )


def _is_housekeeping(tool: Tool, beyond: Shape, path: Shape) -> bool:
    """`/auth/login` and `/users/me/track` are; `/books/7/report` acts on a book."""
    words = {word for noun in beyond[-3:] if noun for word in (*words_in(noun), noun.replace("_", ""))}
    on_item = None in path
    return not words.isdisjoint({"preference", "pref", "track", "seen"} if on_item else _HOUSEKEEPING)


_TARGET_RULES: Final = (Rule(Tier.STRICT, _by_root), Rule(Tier.EXTENDED, _by_resource))
