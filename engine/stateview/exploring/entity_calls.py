"""A recorded call that names one entity, made again for each of the others, and with other options."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import roles_of
from stateview.model.state import Entity, State
from stateview.serving.entity_lookup import texts_at
from stateview.serving.queries.arguments import arguments, with_argument
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import as_text, is_scalar
from stateview.values.pointers import Pointer, last_name, resolve, scalars
from stateview.values.words import IDENTITY_WORDS, singular, words

_QUOTED: Final = re.compile(r"""=\s*(['"])([^'"%]+)\1""")
_ROLES_THAT_NAME_NOTHING: Final = {"limit", "offset", "page", "end", "range", "cursor", "sort", "direction", "search"}
_EXAMPLES: Final = 20
OPPOSITE_FLAGS: Final = {"true": "false", "false": "true"}


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a call holds a value: in its path, as an argument, or quoted inside one, as in `filter=name='a'`."""

    name: str
    in_path: bool = False
    quoted: bool = False

    def value_in(self, tool: Tool, call: Call) -> str | None:
        if self.in_path:
            return (tool.template.match(call.segments) or {}).get(self.name)
        argument = arguments(call).get(self.name)
        if argument is None or len(argument.values) != 1:
            return None
        return (found[2] if (found := _QUOTED.search(argument.text)) else None) if self.quoted else argument.text

    def filled(self, tool: Tool, call: Call, text: str) -> Call:
        if self.in_path:
            path = tool.template.fill({**(tool.template.match(call.segments) or {}), self.name: text})
            return replace(call, path=path + "/" * (call.path.endswith("/") and path != "/"))
        argument = arguments(call)[self.name]
        if self.quoted:
            text = _QUOTED.sub(lambda found: found[0].replace(found[2], text), argument.text, 1)
        value = int(text) if type(argument.values[0]) is int and text.isdecimal() else text
        return with_argument(call, self.name, [value] if argument.listed and argument.place != "query" else value)


def calls_by_entity(model: Model, state: State, tool: Tool, records: Sequence[Record]) -> Iterator[list[Call]]:
    """For the last spot whose recorded values name entities, a call for each entity that none names."""
    calls = [record.call for record in records]
    for spot in _spots(model, tool, calls):
        given = {text: call for call in calls if (text := spot.value_in(tool, call))}
        if named := _named_entities(model, state, tool, spot, set(given)):
            field, entities = named
            example = min(given.values(), key=lambda call: len(arguments(call)))
            others = (one for one in _varied_first(entities) if as_text(resolve(one.fields, field)) not in given)
            yield [call for one in others if (call := _call_for(model, tool, example, spot, field, one))]


def other_options(model: Model, tool: Tool, records: Sequence[Record]) -> Iterator[list[Call]]:
    """An item's flags the other way, and its small numbers a little higher, on the two items that show most."""
    route = model.plans[tool.name].route
    if route is None or route.kind != "item":
        return
    fullest = sorted(records, key=lambda record: -record.response.size)
    examples = list({record.call.segments: record.call for record in fullest}.values())[:2]
    keys = {part.name for part in route.key}
    for name in dict.fromkeys(name for call in examples for name, _ in call.query if name not in keys):
        spot = Spot(name)
        recorded = {spot.value_in(tool, record.call) or "" for record in records}
        if len(recorded) == 1 and "" not in recorded:
            yield [spot.filled(tool, call, text) for call in examples for text in _next_to(*recorded)]


def _next_to(text: str) -> list[str]:
    if text.isascii() and text.isdecimal() and len(text) < 3:
        return [str(int(text) + 1), str(int(text) + 3)]
    return [OPPOSITE_FLAGS[text]] if text in OPPOSITE_FLAGS else []


def _spots(model: Model, tool: Tool, calls: Sequence[Call]) -> Iterator[Spot]:
    yield from (Spot(name, in_path=True) for name in tool.template.parameters[-1:])
    roles = roles_of(model.plans[tool.name])
    for name in dict.fromkeys(name for call in calls for name in arguments(call)):
        meanings = {roles[name].role} if name in roles and not roles[name].guess else set(hints(name)[:1])
        if _ROLES_THAT_NAME_NOTHING.isdisjoint(meanings):
            yield Spot(name)
        yield Spot(name, quoted=True)


def _named_entities(
    model: Model, state: State, tool: Tool, spot: Spot, given: set[str]
) -> tuple[Pointer, list[Entity]] | None:
    """The field that holds the given values and tells entities apart. Small numbers need a fitting name too."""
    literals = [segment for segment in tool.template.segments if isinstance(segment, str)]
    said = {singular(word) for text in (spot.name, *literals[-2:]) for word in words(text)}
    plan, ranked = model.plans[tool.name], []
    for type_id, kind in model.types.items() if given else ():
        held = list(state.entities(type_id))
        known = [*held, *model.initial.entities(type_id)]
        is_named = not said.isdisjoint(map(singular, words(kind.name)))
        for field in _naming_fields(held, kind.key):
            hits = len(given & {text for entity in known for text in texts_at(entity.fields, field)})
            by_chance = all(text.isdecimal() and len(text) < 6 for text in given) and not (
                is_named and field in kind.key
            )
            is_own = plan.route is not None and plan.route.type_id == type_id
            fits = spot.in_path or spot.quoted or not IDENTITY_WORDS.isdisjoint(map(singular, words(spot.name)))
            if hits * 2 >= len(given) and fits and (not by_chance or (is_own and spot.in_path)):
                ranked.append(((hits, is_own == tool.template.ends_in_parameter, is_named, len(held)), field, held))
    return max(ranked, key=lambda found: found[0])[1:] if ranked else None


def _naming_fields(entities: Sequence[Entity], key: tuple[Pointer, ...]) -> Iterator[Pointer]:
    fields = dict.fromkeys(at for entity in entities[:_EXAMPLES] for at, _ in scalars(entity.fields, 2))
    for field in fields:
        if field in key or not IDENTITY_WORDS.isdisjoint(words(last_name(field))):
            texts = [(one.collection, text) for one in entities for text in texts_at(one.fields, field)]
            if len(set(texts)) == len(texts):
                yield field


def _call_for(model: Model, tool: Tool, example: Call, spot: Spot, field: Pointer, entity: Entity) -> Call | None:
    """An entity under a parent is asked for under that parent."""
    value = resolve(entity.fields, field)
    if not is_scalar(value) or value == "" or (spot.quoted and re.search("['\"]", as_text(value))):
        return None
    call, home = spot.filled(tool, example, as_text(value)), entity.collection.rstrip("/").split("/")
    steps = call.path.split("/")
    if "{" in model.types[entity.type_id].collection_template and len(steps) > len(home) and spot.in_path:
        moved = replace(call, path="/".join([*home, *steps[len(home) :]]))
        call = moved if tool.template.match(moved.segments) is not None else call
    plan = model.plans[tool.name]
    for part in plan.route.key if plan.route and plan.route.type_id == entity.type_id else ():
        if part.place == "path" and part.name != spot.name and not part.through:
            for text in texts_at(entity.fields, part.field, part.linked)[:1]:
                call = Spot(part.name, in_path=True).filled(tool, call, text)
    return call


def _varied_first(entities: Sequence[Entity]) -> list[Entity]:
    """One of each combination of flags, then a second of each. Opening an unread one may be what changes data."""
    seen: Counter[tuple[object, ...]] = Counter()

    def turn(entity: Entity) -> int:
        flags = tuple(value for value in entity.fields.values() if type(value) is bool or value is None)
        seen[flags] += 1
        return seen[flags]

    return sorted(entities, key=turn)
