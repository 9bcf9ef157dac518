"""Targets that only the values tell, as in `POST /books.rename {"book_id": 7}`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final, Literal

from stateview.learning.field_rules.name_hints import likeness, member_name, names_an_identity, stem
from stateview.learning.field_rules.shapes import identity_member, is_telling
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import NearbyReads
from stateview.learning.writes.targets.forms import SEPARATORS
from stateview.learning.writes.targets.routes import item_routes, restated, shared_length, shared_parameters
from stateview.learning.writes.targets.wrappers import objects_in
from stateview.manifest.tools import Tool
from stateview.manifest.words import REMOVING_VERBS
from stateview.model.types import KeyPart, Route
from stateview.model.writes import Effect, Target
from stateview.serving.entity_lookup import key_value
from stateview.serving.expressions.lookups import label
from stateview.serving.writes.targets import single_calls
from stateview.values.equality import freeze
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import nodes, resolve, values_at
from stateview.values.words import words

KeyPlace = Literal["path", "query", "body"]
_CALLS: Final = 3
_LONG_KEY: Final = 8
_MARKED: Final = re.compile(r"[a-z]{2}[.:]")


@dataclass(frozen=True, slots=True)
class _TargetCandidate:
    target: Target
    proof: int
    """How plainly the reads that followed showed the write's effect."""
    kinship: int
    """How much the paths and names have in common."""


def removes(tool: Tool) -> bool:
    return tool.method == "DELETE" or bool(REMOVING_VERBS & set(words(str(tool.template.segments[-1:]))))


def by_values(history: History, tool: Tool, calls: Sequence[Event], least_proof: int = 1) -> Target | None:
    """An action's path already names its entity, so only a new entity speaks for another target."""
    calls = calls[:_CALLS]
    routes = [route_within(history, tool, type_id) for type_id in history.model.types] if calls else []
    found = [one for route in routes if route and (one := _creation(history, tool, calls, route))]
    named = next((route for route, _ in item_routes(history, tool, calls)), None)
    if named is None:
        found += [one for route in routes if route for one in _namings(history, tool, calls, route)]
    best = max(
        (one for one in found if one.proof >= least_proof), key=lambda one: (one.proof, one.kinship), default=None
    )
    if best and named and best.target.type_id == named.type_id:
        return _copy_or_move(history, calls, best.target, named)
    return best.target if best else None


def _copy_or_move(history: History, calls: Sequence[Event], target: Target, named: Route) -> Target:
    """`POST /books/7/copy` makes a new entity from one of its type. If that one is then gone, it only got a new id."""
    for call in calls:
        nearby_reads = NearbyReads(history, call, named.type_id)
        before = nearby_reads.before(named.key[-1].field, key_value(named.key[-1], call.match) or "")
        if before is None or not nearby_reads.is_gone(before):
            return replace(target, original=named)
    return Target("update", named, action=True)


def keyed_within(history: History, tool: Tool, calls: Sequence[Event], route: Route) -> Target | None:
    """On a collection's own path, a POST names an entity only by the identity, and only if it once overwrote one."""
    options = list(_namings(history, tool, calls[:8], route, own_path=True))
    best = max(options, key=lambda one: (one.proof, one.kinship), default=None)
    if best is None or not best.target.route:
        return None
    if tool.method != "POST":
        return best.target
    identifies = best.target.route.key[0].field in history.model.types[route.type_id].key
    return replace(best.target, effect="create") if identifies and best.proof else None


def route_within(history: History, tool: Tool, type_id: str) -> Route | None:
    """The type's route that shares most of the write's path."""
    own = [route for route in history.routes if route.type_id == type_id]
    route = max(own, key=lambda one: (_shared(history, tool, one), one.kind == "item"), default=None)
    if route is None:
        return None
    names = shared_parameters(history.model.manifest.tools[route.tool].template.segments, tool.template.segments)
    return replace(restated(route, names), kind="list", key=())


def _shared(history: History, tool: Tool, route: Route) -> int:
    template = history.model.manifest.tools[route.tool].template
    named = set(stem(" ".join(one for one in template.segments if isinstance(one, str))))
    return shared_length(template.segments, tool.template.segments) + len(named & set(stem(str(tool.template))))


def _creation(history: History, tool: Tool, calls: Sequence[Event], route: Route) -> _TargetCandidate | None:
    """A later read shows an entity that none showed before, and it holds what was sent or has the id answered."""
    if tool.method not in ("POST", "PUT") or removes(tool):
        return None
    proof = 0
    for call in calls:
        sent, answered = _telling(call.match.call.body), _labels(call)
        best = 0
        for entity_id, shown in NearbyReads(history, call, route.type_id).new():
            shared = len(sent & _telling(_without_copies(shown)))
            best = max(best, bool(shared) * (1 + 2 * (entity_id in answered) + (shared == len(sent))))
        proof += best or _echoes_a_new_entity(history, call, route.type_id)
    return _TargetCandidate(Target("create", route), proof, _shared(history, tool, route))


def _without_copies(shown: JsonObject) -> JsonObject:
    """A post that embeds its author holds all that was sent to the author."""
    return {name: value for name, value in shown.items() if not any(map(identity_member, values_at(value, "")))}


def _echoes_a_new_entity(history: History, call: Event, type_id: str) -> int:
    """No read shows it, but the answer has most of the type's members and an identity that is not held."""
    members, nearby_reads = history.members(type_id), NearbyReads(history, call, type_id)
    for _, shown in objects_in(call.record.response.value):
        entity_id = history.model.types[type_id].identify(shown)
        if entity_id and len(shown) > 2 and 4 * len(members & shown.keys()) > 3 * len(members | shown.keys()):
            return int(not nearby_reads.was_known(entity_id))
    return 0


def _namings(
    history: History, tool: Tool, calls: Sequence[Event], route: Route, *, own_path: bool = False
) -> Iterator[_TargetCandidate]:
    """Each value of the call that is the key of an entity known before it."""
    effect: Effect = "delete" if removes(tool) else "update"
    fields = history.unique_fields(route.type_id)[: 1 if own_path and tool.method == "POST" else None]
    type_name = member_name(history.model.types[route.type_id].collection_template)
    # `project_id` names a project, even where an issue has the same number.
    others = {stem(name) for name in history.members(route.type_id) if f"/{name}" not in fields[:1]}
    others |= {stem(member_name(kind.collection_template)) for kind in history.model.types.values()} - {stem(type_name)}
    for shape, place, name in dict.fromkeys(one for call in calls for one in _key_places(call)):
        member = f"/{name}" if place != "body" else name
        foreign = stem(member_name(member)) in others
        for rank, field in enumerate(fields):
            named = likeness(f"/{member_name(member)}", f"/{member_name(field)}") + (
                stem(member_name(member)) == stem(type_name)
            )
            unnamed = place == "path" or not member_name(member) or (names_an_identity(member) and not foreign)
            keyed = replace(route, kind="item", key=(KeyPart(place, name, field),))
            target = replace(shape, effect=effect, route=keyed)
            is_several = shape.listed is not None or bool(shape.separator)
            speaks = not foreign and (place == "path" or rank == 0) and _names_by_value(target, calls, is_several)
            if not (named or (rank == 0 and unnamed) or speaks):
                continue
            proofs = [_effect_shown(history, call, target) for call in calls]
            is_proposed = bool(named or (rank == 0 and unnamed))
            if not is_proposed and not any(proof and (proof >= 2 or removes(tool)) for proof in proofs):
                continue
            if any(proof is not None for proof in proofs) or (own_path and rank == 0):
                kinship = _shared(history, tool, route) + named + 2 * (rank == 0)
                yield _TargetCandidate(target, sum(proof or 0 for proof in proofs), kinship)


def _names_by_value(target: Target, calls: Sequence[Event], is_several: bool) -> bool:
    """Whatever the member is called: an array of keys, or a key too long to be one by chance."""
    assert target.route
    keys = [key_value(target.route.key[0], one) for call in calls for one in single_calls(target, call.match)[:1]]
    return is_several or any(key and len(key) >= _LONG_KEY for key in keys)


def _key_places(call: Event) -> Iterator[tuple[Target, KeyPlace, str]]:
    plain, body = Target("update"), call.match.call.body
    yield from ((plain, "path", name) for name in call.match.path_values)
    names = [name for name, _ in call.match.call.query]
    for name, value in call.match.call.query:
        shape = replace(plain, marker=marked[0] if (marked := _MARKED.match(value)) else "")
        if separator := next((one for one in SEPARATORS if one in value), "," if names.count(name) > 1 else ""):
            yield replace(shape, separator=separator), "query", name
        yield shape, "query", name
    for pointer, value in nodes(body, elements=1):
        holder, found, rest = f"{pointer}/".partition("/0/")
        if label(value) is None or pointer.count("/") > 3:
            continue
        if not found:
            yield plain, "body", pointer
        elif type(resolve(body, holder)) is list and not rest:
            yield replace(plain, listed=holder), "body", holder
        elif type(resolve(body, holder)) is list and "/0/" not in f"/{rest}":
            yield replace(plain, wrapper=holder, many=True), "body", f"{holder}/{rest}".removesuffix("/")


def _effect_shown(history: History, call: Event, target: Target) -> int | None:
    """None when the value names no known entity."""
    assert target.route
    part, singles = target.route.key[0], single_calls(target, call.match)
    name = key_value(part, singles[0]) if singles else None
    nearby_reads = NearbyReads(history, call, target.route.type_id)
    before = nearby_reads.before(part.field, name) if name is not None else None
    if before is None:
        return None
    after = nearby_reads.after(before)
    if nearby_reads.is_gone(before):
        return 3 if target.effect == "delete" else 2
    gained = _telling(after) - _telling(before.fields) if after else set()
    if gained & _telling(call.match.call.body):
        return 3
    changed = after and any(before.fields.get(member, value) != value for member, value in after.items())
    answered = any(label(resolve(shown, part.field)) == name for _, shown in objects_in(call.record.response.value))
    return 2 if changed else int(answered or (target.effect == "delete" and after is None))


def _telling(value: Json) -> set[object]:
    return {freeze(one) for _, one in nodes(value, elements=8) if type(one) not in (dict, list) and is_telling(one)}


def _labels(call: Event) -> set[str | None]:
    found = {label(value) for _, value in nodes(call.record.response.value, elements=1)}
    return found | set(re.split(r"[/()=]", call.record.response_headers.get("location", "")))
