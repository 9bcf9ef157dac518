"""Gathers the tools that show one type."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.learning.copies import is_copy
from stateview.learning.state.entity_sources import Source
from stateview.learning.state.identity import Identity, IdentityInputs, identifies
from stateview.learning.state.parent_keys import KnownEntities, narrowing
from stateview.learning.state.resource_paths import Shape, last_noun, shape_of
from stateview.manifest.templates import Template
from stateview.model.types import KeyPart
from stateview.values.exact import JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, resolve, scalars

Identify: TypeAlias = Callable[[Sequence[Source]], Identity | None]

_KNOWN_OBJECTS: Final = 300
_RIVALS_PER_VALUE: Final = 6
_PARTNERS: Final = 8


@dataclass(frozen=True, eq=False)
class TypeGroup:
    sources: tuple[Source, ...]
    """The first gives the collection."""
    identity: Identity | None
    home: Template
    narrowed: Mapping[str, tuple[KeyPart, ...]] = field(default_factory=dict)
    """By tool, how a route below a parent picks its entities from the collection."""
    evidence: tuple[Evidence, ...] = ()

    @cached_property
    def known(self) -> dict[Hashable, JsonObject]:
        """A sample of its entities, each member as it was first shown, without a query if it ever was."""
        shown = sorted((pair for own in self.sources for pair in own.shown), key=lambda pair: bool(pair[0].call.query))
        found: dict[Hashable, JsonObject] = {}
        for item in islice((item for _, objects in shown for item in objects), _KNOWN_OBJECTS * 2):
            if (name := _name(item, self.identity)) and len(found) < _KNOWN_OBJECTS:
                found[name] = {**item, **found[name]} if name in found else item
        return found

    @property
    def noun(self) -> str:
        return last_noun(self.sources[0].resource)


def by_template(sources: Sequence[Source], identify: Identify) -> list[TypeGroup]:
    """An item tool and the list tool at its collection template. A list that lacks the identity stays out."""
    groups = []
    for together in _grouped(sources, lambda source: str(source.collection)):
        items = [source for source in together if source.kind == "item"]
        identity = identify(together)
        members = [own for own in together if identity and (own in items[:1] or identifies(identity.key, own))]
        if members:
            groups.append(TypeGroup(tuple(members), identity, members[0].collection))
    return groups


def by_evidence(sources: Sequence[Source], identify: Identify) -> list[TypeGroup]:
    """Routes about one resource, and then routes that show the same entities or the same noun and members."""
    by_resource = {own[0].resource: own for own in _grouped(sources, lambda source: source.resource)}
    groups = [group for own in by_resource.values() for group in _alike(own, identify)]
    joined: dict[TypeGroup, TypeGroup] = {}
    for one, other in _partners(groups):
        one, other = _current(one, joined), _current(other, joined)
        if one is not other and (both := _join(one, other, identify, by_resource)):
            joined[one] = joined[other] = both
    return [group for group in dict.fromkeys(_current(own, joined) for own in groups) if group.identity]


def _grouped(sources: Iterable[Source], key: Callable[[Source], Hashable]) -> list[list[Source]]:
    groups: dict[Hashable, list[Source]] = {}
    for source in sources:
        groups.setdefault(key(source), []).append(source)
    return list(groups.values())


def _alike(group: Sequence[Source], identify: Identify) -> Iterator[TypeGroup]:
    """`/books/search` joins `/books`; `/books/stats`, which lists other records, does not."""
    remaining = sorted(group, key=_route_plainness)
    while remaining:
        members, identity = remaining[:1], identify(remaining[:1])
        for source in remaining[1:]:
            plain = shape_of(source.collection.segments) == shape_of(members[0].collection.segments)
            shared = identify([*members, source]) if len(source.scope) == len(members[0].scope) else None
            if shared and (plain or _shows_the_same(members, source, shared)):
                members, identity = [*members, source], shared
        remaining = [source for source in remaining if source not in members]
        yield TypeGroup(tuple(members), identity, members[0].home, evidence=_joined_evidence(members))


def _route_plainness(source: Source) -> tuple[object, ...]:
    """The collection is named after the plainest route: no parent, no verb, a list before an item."""
    verbal = source.home != source.collection
    return len(source.scope), verbal, source.kind == "item", len(source.home.segments)


def _joined_evidence(members: Sequence[Source]) -> tuple[Evidence, ...]:
    first = members[0]
    return tuple(
        Evidence(
            "same-resource",
            f"{own.tool.label} shows the same kind of entity as {first.tool.label}.",
            own.reads.cited[:3],
        )
        for own in members[1:]
        if shape_of(own.collection.segments) != shape_of(first.collection.segments)
    )


def _differ(ones: Sequence[Source], others: Sequence[Source]) -> bool:
    pairs = [(one.members, other.members) for one in ones for other in others if one.members and other.members]
    return bool(pairs) and all(one.differs_from(other) for one, other in pairs)


def _shows_the_same(members: Sequence[Source], source: Source, identity: Identity) -> bool:
    """Routes with like members do, unless their values conflict. Summaries and their item need values that agree."""
    known = TypeGroup(tuple(members), identity, source.home)
    agreeing, compared = _agreement(known, TypeGroup((source,), identity, source.home))
    if compared and source.kind == "item" and (agreeing == compared or _is_linked_from(known, source)):
        return True
    return not _differ(members, [source]) and (agreeing > 0 or not compared)


def _is_linked_from(listed: TypeGroup, item: Source) -> bool:
    """A row that is a mere stub has nothing to compare, but it holds the address of its item."""
    rows = ((match, listed.known.get(_name(objects[0], listed.identity))) for match, objects in item.shown if objects)
    return any(
        type(value) is str and value.rstrip("/").endswith(match.call.path.rstrip("/"))
        for match, row in rows
        for _, value in scalars(row or {}, 3)
    )


def _current(group: TypeGroup, joined: Mapping[TypeGroup, TypeGroup]) -> TypeGroup:
    while group in joined:
        group = joined[group]
    return group


def _partners(groups: Sequence[TypeGroup]) -> list[tuple[TypeGroup, TypeGroup]]:
    """Pairs that share a noun, or a text in one field. A text that many groups hold pairs none."""
    holders: dict[Hashable, dict[TypeGroup, None]] = {}
    for group in groups:
        holders.setdefault(group.noun, {})[group] = None
        for item in group.known.values():
            for mark in item.items():
                if type(mark[1]) is str and len(mark[1]) > 2:
                    holders.setdefault(mark, {})[group] = None
    votes: dict[TypeGroup, dict[TypeGroup, int]] = {group: {} for group in groups}
    for sharing in (list(own) for own in holders.values() if 1 < len(own) <= _RIVALS_PER_VALUE):
        for at, later in enumerate(sharing):
            for earlier in sharing[:at]:
                votes[later][earlier] = votes[later].get(earlier, 0) + 1
    position = {group: at for at, group in enumerate(groups)}
    pairs = [
        (earlier, later)
        for later, counts in votes.items()
        for earlier in sorted(counts, key=lambda own: (-counts[own], position[own]))[:_PARTNERS]
    ]
    return sorted(pairs, key=lambda pair: sorted(len(own.home.parameters) for own in pair))


def _name(item: JsonObject, identity: Identity | None) -> Hashable:
    parts = [resolve(item, own) for own in identity.key] if identity else []
    return tuple(map(as_text, parts)) if all(map(is_scalar, parts)) else None


def _agreement(one: TypeGroup, other: TypeGroup) -> tuple[int, int]:
    """Of the entities that both name, how many are copies of each other, and how many there are."""
    shared = [(item, other.known[name]) for name, item in one.known.items() if name in other.known][:40]
    key = one.identity.key if one.identity else ()
    return sum(_are_one_entity(*pair, key) for pair in shared), len(shared)


def _are_one_entity(own: JsonObject, other: JsonObject, key: Sequence[Pointer]) -> bool:
    """Numbers agree by chance, so a text must too: in the key only if the objects share nothing else."""
    equal_texts = {
        field for field, value in scalars(own, 2) if type(value) is str and value and resolve(other, field) == value
    }
    agrees = is_copy(own, other, key)
    return bool(equal_texts) if agrees is None else agrees and not equal_texts.issubset(key)


def _join(
    one: TypeGroup, other: TypeGroup, identify: Identify, by_resource: Mapping[Shape, Sequence[Source]]
) -> TypeGroup | None:
    if _differ(one.sources, other.sources) or not (identity := identify([*one.sources, *other.sources])):
        return None
    one, other = sorted((replace(one, identity=identity), replace(other, identity=identity)), key=_collection_rank)
    agreeing, compared = _agreement(one, other)
    if compared and agreeing * 5 >= compared * 4:
        because = "shows the same entities as"
    elif not compared and one.noun == other.noun and _same_members(one, other):
        because = "has the same noun and members as"
    else:
        return None
    first, second = one.sources[0], other.sources[0]
    evidence = Evidence("same-entities", f"{second.tool.label} {because} {first.tool.label}.", second.reads.cited[:3])
    both = TypeGroup((*one.sources, *other.sources), identity, one.home, {}, (*one.evidence, *other.evidence, evidence))
    return _placed(
        both, KnownEntities(list(one.known.values()), identity.key, by_resource), {**one.narrowed, **other.narrowed}
    )


def joined_anyway(
    one: TypeGroup, other: TypeGroup, identify: Identify, sources: Sequence[Source], evidence: Evidence
) -> TypeGroup | None:
    """One type, whatever their entities look like. None if they share no identity, or no collection can hold both."""
    if not (identity := identify([*one.sources, *other.sources])):
        return None
    one, other = sorted((one, other), key=lambda group: len(group.home.parameters))
    both = TypeGroup((*one.sources, *other.sources), identity, one.home, {}, (*one.evidence, *other.evidence, evidence))
    by_resource = {own[0].resource: own for own in _grouped(sources, lambda source: source.resource)}
    around = KnownEntities(list(both.known.values()), identity.key, by_resource)
    alike = len({len(source.scope) for source in both.sources}) == 1
    return _placed(both, around, {**one.narrowed, **other.narrowed}) or (both if alike else None)


def _collection_rank(group: TypeGroup) -> tuple[object, ...]:
    """The group with fewer parents, then with an item route, then with more reads gives the collection."""
    has_item = any(source.kind == "item" for source in group.sources)
    return (
        len(group.home.parameters),
        not has_item,
        -sum(len(source.reads.answers) for source in group.sources),
    )


def _same_members(one: TypeGroup, other: TypeGroup) -> bool:
    """One of them is below a parent; two global routes with one noun and no entity in common are two types."""
    own, others = (IdentityInputs(group.sources).example.keys() for group in (one, other))
    below = bool(other.home.parameters) or all(source.kind == "item" for source in one.sources)
    return below and (not others or len(own & others) * 5 >= min(len(own), len(others)) * 4)


def _placed(both: TypeGroup, around: KnownEntities, settled: Mapping[str, tuple[KeyPart, ...]]) -> TypeGroup | None:
    """All in one collection, which the routes below a parent narrow; or one collection a parent, which items span."""
    scoped = [source for source in both.sources if source.scope]
    if any(_numbered_by_parent(source, around) for source in scoped):
        return None
    parts = {own.tool.name: settled.get(own.tool.name) or narrowing(own, around) for own in scoped}
    if all(parts[own.tool.name] or own.kind == "item" for own in scoped):
        home = Template(tuple(own for own in both.home.segments if isinstance(own, str)))
        return replace(both, home=home, narrowed={tool: own or () for tool, own in parts.items()})
    unscoped_list = any(source.kind == "list" and not source.scope for source in both.sources)
    if unscoped_list or len({source.resource for source in scoped}) > 1:
        return None
    return replace(both, sources=(*scoped, *(own for own in both.sources if not own.scope)), home=scoped[0].home)


def _numbered_by_parent(source: Source, around: KnownEntities) -> bool:
    """Issue 1 of one repository is not issue 1 of another, so each parent keeps its own collection."""
    if source.kind != "item" or source.key[-1].field in around.identity:
        return False
    return all(type(resolve(item, source.key[-1].field)) is int for _, objects in source.shown for item in objects)
