"""What the capture never saw: the entities on unread pages, and those that nobody opened."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from stateview.basis.calls import Call
from stateview.learning.state.totals import extent
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Line, Plan
from stateview.model.state import Entity
from stateview.model.types import KeyPart, link_tail
from stateview.serving.entity_lookup import key_value, reach
from stateview.serving.queries.arguments import name_of, with_argument
from stateview.values.exact import as_text, is_scalar
from stateview.values.pointers import resolve, split


class Seen(NamedTuple):
    """How much of a type the capture showed."""

    held: int
    total: int
    """What the lists' totals add up to, and never less than `held`."""
    complete: bool

    @property
    def share(self) -> float:
        return self.held / self.total if self.total else 1.0

    @property
    def text(self) -> str:
        if self.total > self.held:
            return f"{self.held:,} of {self.total:,} seen"
        if self.complete:
            return f"{self.held:,}, all seen" if self.held else "empty"
        return f"{self.held:,} seen, maybe more" if self.held else "none seen"

    @property
    def brief(self) -> str:
        if self.total > self.held:
            return f"{self.held:,} of {self.total:,}"
        if not self.held:
            return self.text
        return f"all {self.held:,}" if self.complete else f"{self.held:,} or more"


class Openings(NamedTuple):
    """For a tool that is called for one entity at a time, the entities that it was and was not called for."""

    type_id: str
    opened: int
    unopened: Sequence[Entity]
    example: Match
    part: KeyPart

    @property
    def entities(self) -> int:
        return self.opened + len(self.unopened)

    def call_for(self, entity: Entity) -> Call:
        call, part = self.example.call, self.part
        if part.place == "path":
            values = {**self.example.path_values, part.name: _name_in(entity, part)}
            slash = "/" if call.path.endswith("/") else ""
            return replace(call, path=self.example.tool.template.fill(values) + slash)
        name = part.name if part.place == "query" else name_of(tuple(split(part.name)))
        return with_argument(call, name, resolve(entity.fields, part.field))


def seen_by_type(model: Model) -> dict[str, Seen]:
    totals: dict[str | None, int] = {}
    for plan in model.plans.values():
        for line in plan.lines if plan.route and plan.route.kind == "list" else ():
            totals[line.collection] = max(totals.get(line.collection, 0), total_in(model, plan, line))
    seen = dict.fromkeys(model.types, Seen(0, 0, True))
    for path, collection in model.initial.collections.items():
        before, held = seen.get(collection.type_id, Seen(0, 0, True)), len(collection.entities)
        total = held if collection.complete else max(held, totals.get(path, 0))
        seen[collection.type_id] = Seen(
            before.held + held, before.total + total, before.complete and collection.complete
        )
    listed = {collection.type_id for collection in model.initial.collections.values()}
    return {type_id: one if type_id in listed else Seen(0, 0, False) for type_id, one in seen.items()}


def total_in(model: Model, plan: Plan, line: Line) -> int:
    """The number of matches that a list's recording states, or 0."""
    return (plan.route and extent(line.record, plan.route.pointer, model.profile).total) or 0


def openings_of(model: Model, plan: Plan) -> Openings | None:
    """None for a tool whose calls name no entity that the state holds."""
    records = (model.capture.records[ordinal] for ordinal in model.manifest.tools[plan.tool].ordinals)
    matches = [model.manifest.matches[record.ordinal] for record in records if record.succeeded]
    example = min(matches, key=lambda match: len(match.call.query), default=None)
    for part, entities in _named_entities(model, plan, example) if example else ():
        values = {key_value(part, match) for match in matches}
        unopened = [one for one in entities if _name_in(one, part) not in ("", *values)]
        if example and len(unopened) < len(entities):
            return Openings(entities[0].type_id, len(entities) - len(unopened), unopened, example, part)
    return None


def _named_entities(model: Model, plan: Plan, match: Match) -> Iterator[tuple[KeyPart, list[Entity]]]:
    """An item's own collection, or the one that the path's last parameter picks from."""
    route = plan.route
    if route and route.kind == "item" and route.key and (own := reach(route, match, model.initial)):
        yield route.key[-1], list(own.entities.values())
    segments = match.tool.template.segments
    places = [at for at, segment in enumerate(segments) if isinstance(segment, Parameter)]
    if not places:
        return
    name = match.tool.template.parameters[-1]
    above = model.manifest.route(Call("GET", Template(segments[: places[-1] + 1]).fill(match.path_values)))
    parent = model.plans[above.tool.name].route if above and above.tool.name in model.plans else None
    if above and parent and parent.kind == "item" and parent.key and (held := reach(parent, above, model.initial)):
        yield replace(parent.key[-1], place="path", name=name), list(held.entities.values())
    if held := model.initial.collections.get(Template(segments[: places[-1]]).fill(match.path_values)):
        yield KeyPart("path", name, model.types[held.type_id].key[-1]), list(held.entities.values())


def _name_in(entity: Entity, part: KeyPart) -> str:
    value = resolve(entity.fields, part.field)
    text = as_text(value) if value is not None and is_scalar(value) else ""
    return link_tail(text) if part.linked else text
