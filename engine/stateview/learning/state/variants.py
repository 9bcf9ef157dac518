"""Tells the lines that show entities plainly from those that project or otherwise reshape them."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from itertools import chain, islice
from typing import Final, NamedTuple

from stateview.basis.calls import Pairs
from stateview.basis.context import Context
from stateview.basis.profile import Tier
from stateview.learning.structure import Reading, Representations
from stateview.manifest.body_shapes import is_object_list
from stateview.model.types import Route
from stateview.serving.nearest_call import named_values
from stateview.serving.queries.vocabulary import hints_at_paging, is_paging
from stateview.serving.rules import Rule, first_result
from stateview.serving.variants import LEFT_OUT, names_projection, selects_some_fields, value_key
from stateview.values.exact import Json, JsonObject
from stateview.values.words import letters, words

_RESHAPING_WORDS: Final = frozenset(
    {"fields", "field", "select", "expand", "embed", "include", "includes", "populate", "with", "attributes"}
    | {"projection", "columns", "props", "properties", "exclude", "omit", "only", "full", "verbose", "view"}
    | {"context", "format", "formats", "depth"}
)
_COMPARED_PER_LINE: Final = 5


def members_of(objects: Sequence[JsonObject]) -> tuple[frozenset[str], frozenset[str]]:
    """The members that some of the objects carry, and those that all of them do."""
    some: frozenset[str] = frozenset().union(*objects)
    return some, some.intersection(*(shown for shown in objects if len(shown) < len(some)))


class _LatestLine:
    """A request line by its latest recording."""

    def __init__(self, reading: Reading, parameters: Pairs) -> None:
        self.reading = reading
        self.call = reading.match.call
        self.parameters = parameters
        self.names = frozenset(name for name, _ in parameters)
        self.some, self.every = members_of(reading.objects)

    @property
    def identified(self) -> bool:
        return None not in self.reading.ids


class _Base:
    """What the lines taken as plain have shown so far."""

    def __init__(self, lines: Sequence[_LatestLine]) -> None:
        self.lines: list[_LatestLine] = []
        self.names: set[str] = set()
        self.some: set[str] = set()
        self.every: frozenset[str] | None = None
        self._objects: dict[str | None, dict[str | None, JsonObject]] = {}
        for line in lines:
            self.add(line)

    def add(self, line: _LatestLine) -> None:
        self.lines.append(line)
        self.names |= line.names
        self.some |= line.some
        if line.reading.objects:
            self.every = line.every if self.every is None else self.every & line.every
        held = self._objects.setdefault(line.reading.collection, {})
        held.update(zip(line.reading.ids, line.reading.objects, strict=True))
        held.pop(None, None)

    def shared(self, line: _LatestLine) -> list[tuple[JsonObject, JsonObject]]:
        """Each entity that both show: as the base does, and as the line does."""
        held = self._objects.get(line.reading.collection, {})
        pairs = zip(line.reading.ids, line.reading.objects, strict=True)
        return [(held[entity_id], shown) for entity_id, shown in pairs if entity_id in held]

    def sample(self) -> JsonObject:
        return next((line.reading.objects[0] for line in self.lines if line.reading.objects), {})

    def odd_members(self, line: _LatestLine) -> frozenset[str]:
        """Those that the line carries and no base object does, or lacks and every base object carries."""
        if self.every is None or not line.reading.objects:
            return frozenset()
        return (line.some - self.some) | (self.every - line.every)


class _LineGroups(NamedTuple):
    base: _Base
    reshaped: dict[Hashable, _LatestLine]
    keys: tuple[str, ...]


def split_representations(
    route: Route, initial: Sequence[Reading], later: Sequence[Reading], context: Context
) -> Representations:
    if not any(named_values(one.match.call) and not one.record.lowered for one in chain(initial, later)):
        return Representations(tuple(initial))
    names = [reading.match.line for reading in initial]
    lines = _latest(route, dict(zip(names, initial, strict=True)), context)
    projected = _projections(route, lines)
    split = _variants({name: line for name, line in lines.items() if name not in projected}, context)
    reshaped = projected | split.reshaped
    fresh = {reading.match.line: reading for reading in later} if route.kind == "item" else {}
    late = [
        line for name, line in _latest(route, fresh, context).items() if name not in lines and _late(line, split.base)
    ]
    late_keys = [name for line in late if not selects_some_fields(line.call) for name in line.names - split.base.names]
    return Representations(
        tuple(reading for name, reading in zip(names, initial, strict=True) if name not in reshaped),
        tuple(sorted((line.reading for line in (*reshaped.values(), *late)), key=lambda one: one.record.ordinal)),
        tuple(sorted({*split.keys, *late_keys})),
    )


def _latest(route: Route, readings: dict[Hashable, Reading], context: Context) -> dict[Hashable, _LatestLine]:
    """A page of a list shows its entities whole. What pages an item cuts its children, so it counts as a parameter."""

    def pages(name: str) -> bool:
        return route.kind == "list" and hints_at_paging(name) if context.profile.goes_by_values else is_paging(name)

    return {
        name: _LatestLine(reading, tuple(pair for pair in named_values(reading.match.call) if not pages(pair[0])))
        for name, reading in readings.items()
    }


def _projections(route: Route, lines: dict[Hashable, _LatestLine]) -> dict[Hashable, _LatestLine]:
    """An item read whose projection left the item out, and a projected list line beside one that is whole."""
    asking = {name: line for name, line in lines.items() if names_projection(line.call)}
    if route.kind == "item":
        return {name: line for name, line in asking.items() if not (line.reading.objects and line.identified)}
    partial = {name: line for name, line in asking.items() if selects_some_fields(line.call)}
    beside_whole = any(line.reading.objects for name, line in lines.items() if name not in partial)
    return partial if beside_whole else {}


def _variants(lines: dict[Hashable, _LatestLine], context: Context) -> _LineGroups:
    filled = [line for line in lines.values() if line.reading.objects and line.identified]
    first = (first_result(context.profile, _BASES, filled) if filled else None) or []
    base, taken = _Base(first), set(first)
    others = {name: line for name, line in lines.items() if line not in taken}
    tests = context.profile.pick(_VARIANT_TESTS)
    variants: dict[Hashable, _LatestLine] = {}
    usual = {pair for line in first for pair in line.parameters}
    trimming = _trimming_names(others.values(), base, usual) if context.profile.goes_by_values else frozenset()
    # A line with fewer parameters is judged first, so that `?shelf=a` is base by the time `?shelf=a&expand=x` is met.
    for name, line in sorted(others.items(), key=lambda pair: len(pair[1].names)):
        context.progress.check()
        if not trimming.isdisjoint(name for name, _ in set(line.parameters) - usual) or any(
            test.apply(line, base) for test in tests
        ):
            variants[name] = line
        else:
            base.add(line)
    keys = _keys(variants, base)
    if context.profile.goes_by_values:
        keys = {name: _reshaping_keys(own) for name, own in keys.items()}
    for name in [name for name in variants if not keys[name] and variants[name].identified]:
        base.add(variants.pop(name))
    return _LineGroups(base, variants, tuple(chain.from_iterable(keys.values())))


def fewer_children(whole: JsonObject, shown: JsonObject) -> list[str]:
    """The arrays of objects of which `shown` has only some elements."""
    arrays = (name for name, value in whole.items() if is_object_list(value) and type(shown.get(name)) is list)
    return [
        name
        for name in arrays
        if len(shown[name]) < len(whole[name]) and all(child in whole[name] for child in shown[name])
    ]


def _trimming_names(lines: Collection[_LatestLine], base: _Base, usual: set[tuple[str, str]]) -> frozenset[str]:
    """The parameters of item reads that showed only some of an entity's children. Any unusual value of them may."""
    single = (line for line in lines if len(line.reading.objects) == 1)
    wholes = _Base([*base.lines, *(line for line in lines if usual.issuperset(line.parameters))])
    partial = (line for line in single if any(fewer_children(*pair) for pair in wholes.shared(line)))
    return frozenset(name for line in partial for name, _ in set(line.parameters) - usual)


def _without_parameters(lines: Sequence[_LatestLine]) -> list[_LatestLine] | None:
    return [line for line in lines if not line.names] or None


def _asking_for_every_field(lines: Sequence[_LatestLine]) -> list[_LatestLine] | None:
    whole = [line for line in lines if names_projection(line.call) and not selects_some_fields(line.call)]
    fewest = min((len(line.names) for line in whole), default=0)
    return [line for line in whole if len(line.names) == fewest] or None


def _not_named_as_reshaping(lines: Sequence[_LatestLine]) -> list[_LatestLine] | None:
    """One `?sort=name` is plainer than ten lines of `?fields=id`. If every line reshapes, the richest loses least."""
    plain = [line for line in lines if not any(map(_may_reshape, line.names))]
    richest = max(len(line.some) for line in lines)
    return _most_agreed(plain or [line for line in lines if len(line.some) == richest])


def _most_agreed(lines: Sequence[_LatestLine]) -> list[_LatestLine] | None:
    forms: dict[frozenset[str], list[_LatestLine]] = {}
    for line in lines:
        forms.setdefault(line.some, []).append(line)
    agreeing = max(forms.values(), key=lambda group: (len(group), -min(len(line.names) for line in group)))
    return [min(agreeing, key=lambda line: len(line.names))]


def _may_reshape(name: str) -> bool:
    return not _RESHAPING_WORDS.isdisjoint(words(name))


def _reshaping_keys(keys: list[str]) -> list[str]:
    """In `?orderby=name&_fields=id`, it is not the order that changed the form."""
    return [key for key in keys if _may_reshape(key.partition("=")[0])] or keys


def _keys(variants: dict[Hashable, _LatestLine], base: _Base) -> dict[Hashable, list[str]]:
    """What tells each variant from the base: its own parameters, else its own values, else what it leaves out."""
    given = {pair for line in base.lines for pair in line.parameters}
    always = base.names.intersection(*(line.names for line in base.lines))
    return {
        name: sorted(line.names - base.names)
        or sorted(value_key(*pair) for pair in line.parameters if pair not in given)
        or sorted(LEFT_OUT + parameter for parameter in always - line.names)
        for name, line in variants.items()
    }


def _late(line: _LatestLine, base: _Base) -> bool:
    """A later `?expand=shelf` that adds a member, or a later `?fields=id,name` that drops one."""
    if names_projection(line.call) and not (line.reading.objects and line.identified):
        return True
    if selects_some_fields(line.call) and base.every and base.every - line.every:
        return True
    return _new_parameter_and_members(line, base)


def _same_entity_other_members(line: _LatestLine, base: _Base) -> bool:
    if base.every == line.every == line.some == base.some:
        return False
    return any(plain.keys() != shown.keys() for plain, shown in base.shared(line))


def _new_parameter_and_members(line: _LatestLine, base: _Base) -> bool:
    return bool(line.names - base.names) and bool(base.odd_members(line))


def _named_odd_members(line: _LatestLine, base: _Base) -> bool:
    """`?embed=reviews` adds `reviews` and `?expand=author` opens `author`.

    `?state=closed` is no variant, though only its entities carry `closed_at`.
    """
    if not line.reading.objects or not line.names:
        return False
    sample, shown = base.sample(), line.reading.objects[0]
    opened = [name for name, value in shown.items() if _unlike(sample.get(name), value, depth=0)]
    odd = base.odd_members(line)
    if not (odd or opened) or not line.identified:
        return not line.identified
    reshaping = any(map(_may_reshape, line.names))
    unfiltered = (value for name, value in line.parameters if shown.get(name) != value)
    values = {letters(part) for value in unfiltered for part in value.split(",")}
    return reshaping or any(letters(name) in values for name in (*odd, *opened))


def _same_entity_other_form(line: _LatestLine, base: _Base) -> bool:
    """The same members, of which one is an id here and an object there, or holds other members itself."""
    differing = (pair for pair in base.shared(line) if pair[0] != pair[1])
    return any(_unlike(*pair) for pair in islice(differing, _COMPARED_PER_LINE))


def _unlike(one: Json, other: Json, depth: int = 4) -> bool:
    """Null is like anything, and an array is judged by its first item."""
    if type(one) is list and type(other) is list:
        return bool(one and other) and _unlike(one[0], other[0], depth)
    if type(one) is dict and type(other) is dict:
        return depth > 0 and (
            one.keys() != other.keys() or any(_unlike(value, other[name], depth - 1) for name, value in one.items())
        )
    return one is not None and other is not None and dict in (type(one), type(other))


_BASES: Final = (
    Rule(Tier.CORE, _without_parameters),
    Rule(Tier.CORE, _asking_for_every_field),
    Rule(Tier.STRICT, _most_agreed),
    Rule(Tier.EXTENDED, _not_named_as_reshaping),
)
_VARIANT_TESTS: Final = (
    Rule(Tier.CORE, _same_entity_other_members),
    Rule(Tier.STRICT, _new_parameter_and_members),
    Rule(Tier.EXTENDED, _named_odd_members),
    Rule(Tier.EXTENDED, _same_entity_other_form),
)
