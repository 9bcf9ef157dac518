"""Gathers the places in results that show one type: by `__typename` where there is one, and else by values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, islice
from typing import Final

from stateview.dialects.shapes.nouns import nouns_along, nouns_in
from stateview.dialects.shapes.sightings import Seen, SeenObject, Step, objects_in
from stateview.manifest.body_shapes import ID_NAMES
from stateview.values.equality import freeze
from stateview.values.exact import as_text, is_scalar
from stateview.values.pointers import scalars
from stateview.values.words import ID_WORDS, IDENTITY_WORDS, KEY_WORDS, singular, words

_COMPARED: Final = 40
_LONG_KEY: Final = 16
_ID_PREFIXES: Final = frozenset({"node", "database", "object", "global", "public"})


@dataclass(eq=False)
class Cluster:
    """Objects of one type. Each group of them stood together in one value."""

    groups: list[tuple[list[SeenObject], set[str]]] = field(default_factory=list)
    """With the values of the arguments that asked for them."""
    below: dict[str, dict[str, Cluster]] = field(default_factory=dict)
    """By field and `__typename`."""
    joined_to: Cluster | None = None
    is_mixed: bool = False

    @property
    def current(self) -> Cluster:
        cluster = self
        while cluster.joined_to:
            cluster = cluster.joined_to
        return cluster

    @property
    def objects(self) -> Iterator[SeenObject]:
        return (one for group, _ in self.groups for one in group)


class Traits:
    """What a cluster is compared by."""

    def __init__(self, cluster: Cluster, by_any_name: bool) -> None:
        self.cluster = cluster
        self.objects = list(cluster.objects)
        self.scalars = {name for one in self.objects for name in one.members}
        self.names = self.scalars | cluster.below.keys()
        self.typenames = {one.typename for one in self.objects} - {""}
        said = {(one.path, (one.typename, *one.meets)) for one in self.objects}
        named = [
            nouns for path, names in said for nouns in (nouns_along(path), *(nouns_in(name) for name in names)) if nouns
        ]
        self.nouns = {nouns[-1] for nouns in named}
        self.is_read = any(not one.step.writes for one in self.objects)
        self._by_handle: dict[str, dict[str, dict[str, set[Hashable]]]] = {}
        self.key = self._key({word for nouns in named for word in nouns}, by_any_name)

    def _key(self, nouns: set[str], by_any_name: bool) -> str:
        ranked = sorted((rank, name) for name in self.scalars if (rank := _rank(name, nouns)) < 30 + by_any_name)
        return next((name for rank, name in ranked if self._identifies(name, needs_proof=rank >= 20)), "")

    def _identifies(self, name: str, needs_proof: bool) -> bool:
        """An error's `code` is no identity, nor is the `key` of an entity's own key and value pairs."""
        is_held = is_proved = False
        alone: Counter[str] = Counter()
        for group, asked in self.cluster.groups:
            values = [as_text(value) for one in group if is_scalar(value := one.members.get(name))]
            if len(set(values)) < len(values) and (needs_proof or len(set(values)) == 1):
                return False
            is_held |= bool(values)
            if values and not group[0].step.writes:
                is_proved |= not asked.isdisjoint(values) or (len(values) > 1 and not group[0].is_below_an_id)
                alone.update(values if group[0].is_below_an_id and not group[0].is_listed else ())
        is_shared = len(alone) > 1 and alone.total() > len(alone) and self._determines_the_rest(name)
        return is_proved or is_shared if needs_proof else is_held

    def _determines_the_rest(self, name: str) -> bool:
        rows = self.by_handle(name).values()
        return any(rows) and all(len(values) == 1 for row in rows for values in row.values())

    def by_handle(self, handle: str) -> dict[str, dict[str, set[Hashable]]]:
        """For each value of the handle, all values that each other member had beside it."""
        if handle not in self._by_handle:
            rows = self._by_handle[handle] = {}
            for one in (one for one in self.objects if is_scalar(one.members.get(handle))):
                row = rows.setdefault(as_text(one.members[handle]), {})
                for name in one.members.keys() - {handle}:
                    row.setdefault(name, set()).add(freeze(one.members[name]))
        return self._by_handle[handle]

    @cached_property
    def texts(self) -> set[tuple[str, str]]:
        return {(name, value) for one in self.objects for name, value in one.members.items() if _is_text(value)}


def _rank(name: str, nouns: set[str]) -> int:
    """Below 20 the name alone makes it an identity. From 30 on it is none until types have been gathered."""
    if name in ID_NAMES:
        return ID_NAMES.index(name)
    *before, last = words(name) or ("",)
    if not set(map(singular, before)) <= nouns | _ID_PREFIXES:
        return 99
    return 19 if last in ID_WORDS else 20 if last in KEY_WORDS else 30 if last in IDENTITY_WORDS else 99


def _is_text(value: object) -> bool:
    """Numbers and flags agree by chance."""
    return type(value) is str and len(value) > 1 and not value.isdecimal()


def gather(steps: Iterable[Step]) -> list[Traits]:
    """The traits of each type."""
    top = Cluster()
    for step in steps:
        _add(top, f"{step.endpoint.path} {step.asked.name}", step.asked.arguments, step.seen)
    by_typename: dict[str, Cluster] = {}
    for cluster in list(_clusters(top)):
        if typename := next(cluster.current.objects).typename:
            _join(by_typename.setdefault(typename, cluster), cluster)
    traits: list[Traits] = []
    for by_any_name in (False, True):
        traits = _joined_by_values(top, by_any_name)
    return traits


def _add(owner: Cluster, name: str, arguments: object, seen: Seen) -> None:
    place, groups = owner.below.setdefault(name, {}), dict[str, list[SeenObject]]()
    for one in objects_in(seen):
        groups.setdefault(one.typename, []).append(one)
    for typename, group in groups.items():
        cluster = place.setdefault(typename, Cluster())
        cluster.groups.append((group, {as_text(value) for _, value in scalars(arguments, 4)}))
        for asked, below in (link for one in group for link in one.links):
            _add(cluster, asked.name, asked.arguments, below)


def _clusters(top: Cluster) -> list[Cluster]:
    found = [top]
    known = {top}
    for cluster in found:
        new = dict.fromkeys(one.current for place in cluster.below.values() for one in place.values())
        found += (one for one in new if one not in known)
        known.update(new)
    return found[1:]


def _join(one: Cluster, other: Cluster) -> None:
    """The same field of one type gives one type."""
    pending = [(one, other)]
    while pending:
        one, other = (cluster.current for cluster in pending.pop())
        if one is not other:
            other.joined_to = one
            one.groups += other.groups
            one.is_mixed |= other.is_mixed
            for name, place in other.below.items():
                own = one.below.setdefault(name, {})
                pending += ((own.setdefault(typename, below), below) for typename, below in place.items())


def _joined_by_values(top: Cluster, by_any_name: bool) -> list[Traits]:
    """Strong evidence is used up before weak."""
    while True:
        clusters = _clusters(top)
        traits = {cluster: Traits(cluster, by_any_name) for cluster in clusters}
        pairs = list(_at_one_place([top, *clusters], traits))
        for test in (_hold_the_same, _is_part_of, _are_named_alike):
            pairs = pairs or [(one.cluster, other.cluster) for one, other in _pairs(traits.values(), test)]
        if not pairs:
            return list(traits.values())
        for pair in pairs:
            _join(*pair)


def _pairs(traits: Iterable[Traits], test: Callable[[Traits, Traits], bool]) -> Iterator[tuple[Traits, Traits]]:
    """A cluster with few members may fit several others, and joins only the one that it has most in common with."""
    partners: dict[Traits, list[Traits]] = {}
    for pair in combinations(traits, 2):
        smaller, larger = sorted(pair, key=lambda one: len(one.names))
        if not smaller.scalars.isdisjoint(larger.scalars) and test(smaller, larger):
            partners.setdefault(smaller, []).append(larger)
    for smaller, others in partners.items():
        likeness = [(bool(one.nouns & smaller.nouns), len(one.texts & smaller.texts), one.is_read) for one in others]
        yield others[likeness.index(max(likeness))], smaller


def _at_one_place(clusters: Sequence[Cluster], traits: dict[Cluster, Traits]) -> Iterator[tuple[Cluster, Cluster]]:
    """Objects without a `__typename` beside those of one, and the members of an interface that are listed together."""
    for place in (place for cluster in clusters for place in cluster.below.values()):
        distinct = [traits[one] for one in dict.fromkeys(one.current for one in place.values())]
        if len(distinct) == 2 and "" in place:
            yield distinct[0].cluster, distinct[1].cluster
        elif len(distinct) > 1 and _share_an_interface(distinct):
            distinct[0].cluster.is_mixed = True
            yield from ((distinct[0].cluster, other.cluster) for other in distinct[1:])


def _share_an_interface(traits: Sequence[Traits]) -> bool:
    key = traits[0].key
    if not key or any(one.key != key for one in traits) or len(set.intersection(*(one.scalars for one in traits))) < 3:
        return False
    keys = [value for one in traits for value in one.by_handle(key)]
    steps = [{one.step for one in own.objects} for own in traits]
    return len(set(keys)) == len(keys) and any(one & other for one, other in combinations(steps, 2))


def _agreement(one: Traits, other: Traits, handle: str) -> tuple[int, int, set[Hashable]]:
    """Over the entities that both show: how many members agree, how many do not, and the texts that agree."""
    own, others = one.by_handle(handle), other.by_handle(handle)
    agreeing, conflicting, texts = 0, 0, set[Hashable]()
    for key in islice((key for key in own if key in others), _COMPARED):
        texts.update([key] if len(key) >= _LONG_KEY else [])
        for name in own[key].keys() & others[key].keys():
            shared = own[key][name] & others[key][name]
            agreeing, conflicting = agreeing + bool(shared), conflicting + (not shared)
            texts.update(filter(_is_text, shared))
    return agreeing, conflicting, texts


def _are_told_apart(one: Traits, other: Traits) -> bool:
    return bool(one.typenames and other.typenames) and one.nouns.isdisjoint(other.nouns)


def _hold_the_same(smaller: Traits, larger: Traits) -> bool:
    handle = next((key for key in (smaller.key, larger.key) if key in smaller.scalars & larger.scalars), None)
    if handle is None or 2 * len(smaller.scalars & larger.scalars) <= min(len(smaller.scalars), len(larger.scalars)):
        return False
    agreeing, conflicting, texts = _agreement(smaller, larger, handle)
    return len(texts) >= (2 if _are_told_apart(smaller, larger) else 1) and conflicting * 4 <= agreeing


def _is_part_of(smaller: Traits, larger: Traits) -> bool:
    """`author { name }` shows the names of users."""
    if smaller.key or not larger.key or not smaller.texts or not smaller.scalars <= larger.scalars:
        return False
    return not _are_told_apart(smaller, larger) and 5 * len(smaller.texts & larger.texts) >= 4 * len(smaller.texts)


def _are_named_alike(smaller: Traits, larger: Traits) -> bool:
    """`deleteBook { id }` has nothing to compare, and two lists may have no entity in common."""
    both_read = smaller.is_read and larger.is_read
    if not larger.key or smaller.key not in ("", larger.key) or (both_read and smaller.typenames and larger.typenames):
        return False
    shared = smaller.scalars & larger.scalars
    is_within = shared in (smaller.scalars, larger.scalars) or (bool(smaller.key) and len(shared) >= 3)
    is_alike = not smaller.nouns.isdisjoint(larger.nouns) or (smaller.names == larger.names and len(shared) > 3)
    agreeing, conflicting, _ = _agreement(smaller, larger, larger.key)
    return is_within and is_alike and (conflicting * 4 <= agreeing or not both_read)
