"""What each write tool writes to, as far as its path tells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.profile import Tier
from stateview.basis.progress import Progress
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.targets import by_values
from stateview.learning.writes.targets.by_holders import by_holders
from stateview.learning.writes.targets.forms import as_json_patch, with_merge_patch, with_several_keys
from stateview.learning.writes.targets.routes import aligned_routes, item_routes
from stateview.learning.writes.targets.wrappers import with_wrapper
from stateview.manifest.templates import Parameter
from stateview.manifest.tools import Tool
from stateview.model.types import KeyPart, Route
from stateview.model.writes import Target
from stateview.serving.rules import Rule, first_result
from stateview.values.exact import ABSENT
from stateview.values.pointers import join
from stateview.values.words import words

_UPDATING: Final = ("PUT", "PATCH", "POST")
_EDITS: Final = frozenset({"update", "edit", "patch", "modify", "save"})
"""Verbs that are no action of their own: `POST /books/7/update` is a PATCH."""


def find_targets(history: History, progress: Progress) -> dict[str, Target]:
    """By tool. A harmless tool has none."""
    timeline = history.model.timeline
    idle = timeline.read_tools | timeline.harmless_tools
    tools = [tool for tool in history.model.manifest.tools.values() if tool.name not in idle]
    found = {tool.name: _target(history, tool) for tool in progress.each("Finding what writes change", tools)}
    return {tool: target for tool, target in found.items() if target}


def _target(history: History, tool: Tool) -> Target | None:
    calls = history.writes.get(tool.name, [])
    target = first_result(history.model.profile, _TARGETS, history, tool, calls)
    if target and target.action and _EDITS & set(words(str(tool.template.segments[-1]))):
        target = replace(target, action=False)
    if target is None:
        return None
    if not history.model.profile.models_write_idioms:
        return with_wrapper(history, target, calls)
    if target.every:
        return target
    target = with_several_keys(history, target, calls)
    return as_json_patch(target, calls) or with_merge_patch(history, with_wrapper(history, target, calls), calls)


def _declared(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """A mutation whose dialect has told its type, and that it creates or which argument is the key."""
    plain, tools = tool.plain, history.model.manifest.tools
    if plain and plain.document:
        readers = (one.name for one in tools.values() if one.plain and one.plain.segments == plain.document)
        reader = next((name for name in readers if history.model.plans[name].shape == "document"), None)
        return Target("document", document=reader) if reader else None
    if plain is None or plain.kind not in ("create", "keyed"):
        return None
    route = next((one for one in history.routes if (own := tools[one.tool].plain) and own.home == plain.home), None)
    if route is None:
        return None
    route = replace(route, kind="list", key=(), evidence=())
    if plain.kind == "create":
        return by_values.keyed_within(history, tool, calls, route) or Target("create", route)
    route = replace(route, kind="item", key=(KeyPart("path", "id", join("", plain.named_by)),))
    is_action = tool.method != "DELETE" and all(call.match.call.body is ABSENT for call in calls)
    separator = "," if plain.several else ""
    return Target("delete" if tool.method == "DELETE" else "update", route, separator=separator, action=is_action)


def _item(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`PATCH /books/{id}`."""
    for route, tail in item_routes(history, tool, calls):
        if not tail:
            return Target("delete" if tool.method == "DELETE" else "update", route)
    return None


def _collection(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`POST /books`, where a read lists `/books` or shows `/books/{id}`."""
    route = next(_collection_routes(history, tool), None) if tool.method == "POST" else None
    return Target("create", route) if route else None


def _collection_routes(history: History, tool: Tool) -> Iterator[Route]:
    for route, tail in aligned_routes(history, tool):
        if route.kind == "list" and not tail:
            yield replace(route, key=())
    for route, _ in aligned_routes(history, tool, without=1):
        if route.kind == "item":
            yield replace(route, kind="list", key=())


def _document(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`PUT /settings`, where a read of `/settings` holds no entities."""
    paths = {call.match.call.segments for call in calls}
    for plan in history.model.plans.values():
        read = history.model.manifest.tools[plan.tool]
        same_path = read.template == tool.template or any(line.match.call.segments in paths for line in plan.lines)
        if plan.shape == "document" and read.method == "GET" and tool.method in _UPDATING and same_path:
            return Target("document", document=plan.tool)
    return None


def _entities_behind_a_document(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`PUT /tags {"ids": [7], "tags": ["new"]}` writes the entities that it names, though `/tags` is a document."""
    if _document(history, tool, calls) is None:
        return None
    named = by_values.by_values(history, tool, calls, least_proof=3)
    return named if named and (named.listed is not None or named.many) else None


def _action(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`POST /loans/{id}/return`."""
    for route, tail in item_routes(history, tool, calls):
        if len(tail) == 1 and not isinstance(tail[0], Parameter) and tool.method in _UPDATING:
            return Target("update", route, action=True)
    return None


def _part_of_an_item(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`DELETE /books/{id}/tags/{name}`, or `POST /jobs/{id}/actions/cancel`."""
    route = next((route for route, tail in item_routes(history, tool, calls) if tail), None)
    return Target("update", route, action=True) if route else None


def _keyed_collection(history: History, tool: Tool, calls: Sequence[Event]) -> Target | None:
    """`PUT /books` with the id in its body, or a `POST /books` that was seen to overwrite a held entity."""
    route = next(_collection_routes(history, tool), None)
    return by_values.keyed_within(history, tool, calls, route) if route else None


_TARGETS: Final = (
    Rule(Tier.EXTENDED, _declared),
    Rule(Tier.CORE, _item),
    Rule(Tier.EXTENDED, _keyed_collection),
    Rule(Tier.CORE, _collection),
    Rule(Tier.EXTENDED, _entities_behind_a_document),
    Rule(Tier.CORE, _document),
    Rule(Tier.EXTENDED, by_values.by_values),
    Rule(Tier.CORE, _action),
    Rule(Tier.EXTENDED, _part_of_an_item),
    Rule(Tier.EXTENDED, by_holders),
)
