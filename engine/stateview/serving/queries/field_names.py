"""The fields that a table offers, and how well a name fits each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Final, NamedTuple

from stateview.model.query_tree import Field, Join, Pick, is_joined, names_in
from stateview.serving.queries.table import Table
from stateview.serving.queries.weights import NameCost
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import split
from stateview.values.sampling import spread
from stateview.values.words import ID_WORDS, singular, words

_SAMPLE: Final = 60
_DEEPEST: Final = 4
_MOST_FIELDS: Final = 400
_MOST_ITEMS: Final = 12
_CACHED_NAMES: Final = 2048

# Words that say nothing about which field is meant, in a parameter's name or on the way to a field.
_FILLER: Final = frozenset(
    "filter where q query by criteria condition bool attribute attr data relationship field property info "  # noqa: SIM905
    "rendered value node s keyword range selector cond f fq param raw".split()
)
_MINOR: Final = {
    **dict.fromkeys(("uid", "uuid", "pk", "key", "code", "login", "username", "title"), NameCost.MINOR),
    **dict.fromkeys(("has", "date", "time", "timestamp", "count", "num", "last", "of"), NameCost.MINOR),
    **dict.fromkeys(("id", "is", "at", "on"), NameCost.SUFFIX),
    "name": NameCost.NAME,
    "slug": NameCost.SLUG,
}
_STEMS: Final = {"creation": "creat", "modifi": "updat", "modification": "updat", "assigne": "assign"}


class NameMatch(NamedTuple):
    cost: float
    field: Field
    rest: tuple[str, ...]
    """The name's words that the field does not account for."""


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """`categories` and `category`, `updated` and `update` are one."""
    for plain in (word, singular(word)):
        if plain in _FILLER or plain in _MINOR:
            return plain
    word = singular(word)
    for ending in ("ed", "ie", "e", "y"):
        if len(word) > len(ending) + 2 and word.endswith(ending):
            word = word.removesuffix(ending)
            break
    return _STEMS.get(word, word).removesuffix("e")


class Fields:
    """Found in a sample of the entities, nested and referenced ones included."""

    def __init__(self, table: Table) -> None:
        # The last entity too, which a write may just have made.
        self.sample = table.showing([*spread(table.objects[:-1], _SAMPLE), *table.objects[-1:]])
        self._subject = frozenset(map(stem, words(table.type_id.rpartition("/")[2])))
        self._fits: dict[tuple[str, ...], list[NameMatch]] = {}

    @cached_property
    def own(self) -> list[Field]:
        """Found on first use, since each write makes a new table and most calls name only known fields."""
        return _fields_in(self.sample.objects)

    @cached_property
    def all(self) -> list[Field]:
        return self.own + list(islice(_joined_fields(self.sample), _MOST_FIELDS))

    @cached_property
    def _by_stem(self) -> dict[str, list[Field]]:
        by_stem: dict[str, list[Field]] = defaultdict(list)
        for field in dict.fromkeys(self.all):
            for key in dict.fromkeys((*_stems_of(field), "".join(words(names_in(field)[-1])))):
                by_stem[key].append(field)
        return by_stem

    @classmethod
    def of(cls, table: Table) -> Fields:
        if "fields" not in table.kept:
            table.kept["fields"] = cls(table)
        fields: Fields = table.kept["fields"]
        return fields

    def fitting(self, name: tuple[str, ...]) -> list[NameMatch]:
        """The fields that share a word with the name, best first."""
        fits = self._fits.get(name)
        if fits is None:
            if len(self._fits) > _CACHED_NAMES:
                self._fits.clear()
            keys = (*map(stem, name), "".join(name))
            near = dict.fromkeys(field for key in keys for field in self._by_stem.get(key, ()))
            fits = self._fits[name] = sorted((self._fit(name, field) for field in near), key=lambda fit: fit.cost)
        return fits

    def is_filler(self, word: str) -> bool:
        return stem(word) in _FILLER or stem(word) in self._subject

    def _fit(self, name: tuple[str, ...], field: Field) -> NameMatch:
        own, given = _stems_of(field), list(map(stem, name))
        if len(field) == 1 and "".join(name) == "".join(words(names_in(field)[0])):
            return NameMatch(0.0, field, ())
        rest = tuple(word for word, short in zip(name, given, strict=True) if short not in own)
        cost = sum(
            NameCost.FILLER_IN_NAME if self.is_filler(word) else _MINOR.get(stem(word), NameCost.STRAY_IN_NAME)
            for word in rest
        )
        cost += sum(
            NameCost.FILLER_IN_FIELD if self.is_filler(word) else _MINOR.get(word, NameCost.STRAY_IN_FIELD)
            for word in own
            if word not in given
        )
        shared = [word for word in own if word in given]
        if _FILLER.issuperset(shared):
            cost += NameCost.ONLY_FILLER
        elif all(map(self.is_filler, shared)):
            cost += NameCost.ONLY_SUBJECT
        cost += NameCost.DEPTH * len(field) + NameCost.JOINED * is_joined(field)
        return NameMatch(cost + NameCost.OBJECT * self._holds_objects(field), field, rest)

    def _holds_objects(self, field: Field) -> bool:
        return any(type(cell) is dict for cell in self.sample.column(field).cells)


@lru_cache(maxsize=8192)
def _stems_of(field: Field) -> tuple[str, ...]:
    """`author_id`, joined to the author's `name`, reads as `author name`."""
    found: list[str] = []
    for step in field:
        if isinstance(step, Join):
            found = found[:-1] if found[1:] and found[-1] in ID_WORDS else found
        else:
            found += map(stem, words(step if isinstance(step, str) else step.key))
    return tuple(dict.fromkeys(found))


def _fields_in(objects: Iterable[JsonObject]) -> list[Field]:
    found: dict[Field, None] = {}
    _gather(list(objects), (), found)
    parents = {field[:end] for field in found for end in range(len(field))}
    leaves = (field for field in found if field not in parents)
    return sorted(leaves, key=lambda field: (len(field), names_in(field)))[:_MOST_FIELDS]


def _gather(values: Sequence[Json], field: Field, found: dict[Field, None]) -> None:
    """Takes what all the entities hold in one field together, so that each field is visited once."""
    kinds = set(map(type, values))
    if field and (kinds - {dict, list} or (list in kinds and [] in values)):
        found[field] = None
    if list in kinds:
        items = [item for value in values if type(value) is list for item in value[:_MOST_ITEMS]]
        for pair in (item for item in items if type(item) is dict and "value" in item):
            for member in ("key", "name"):
                if type(pair.get(member)) is str:
                    found[*field, Pick(member, pair[member]), "value"] = None
        _gather(items, field, found)
    if dict in kinds and len(field) < _DEEPEST:
        members: dict[str, list[Json]] = defaultdict(list)
        for value in values:
            for name, held in value.items() if type(value) is dict else ():
                members[name].append(held)
        for name, held in members.items():
            _gather(held, (*field, name), found)


def _joined_fields(table: Table) -> Iterator[Field]:
    known = table.types.get(table.type_id)
    for reference in known.references if known else ():
        parts = table.state.collections_of(reference.parent)[:_MOST_ITEMS]
        objects = [entity.fields for part in parts for entity in islice(part.entities.values(), _MOST_ITEMS)]
        way = split(reference.key_in_child)
        for field in _fields_in(objects):
            if field != split(reference.key):
                yield (*way, Join(reference.parent, reference.key), *field)
