"""An array in an item whose elements another route lists as rows, so that it can be given for an unopened item."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Final, TypeAlias

from stateview.model import expressions as x
from stateview.model.model import Model
from stateview.model.types import EntityType
from stateview.serving.entity_lookup import holders
from stateview.serving.expressions.computing import compute
from stateview.serving.expressions.lookups import signature
from stateview.serving.expressions.scope import Scope
from stateview.values.blanks import blank_like
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar
from stateview.values.orders import common_order
from stateview.values.pointers import Pointer, join, last_name, resolve, scalars, walk

_FEWEST_PARENTS: Final = 2
_FEWEST_ELEMENTS: Final = 4
_MOST_ELEMENTS: Final = 30
_ROWS_TRIED: Final = 200

_Parents: TypeAlias = Sequence[JsonObject]
_Paired: TypeAlias = Sequence[tuple[str, Sequence[tuple[JsonObject, JsonObject]]]]
"""Each parent's id, and its elements in order, each with its row."""


def gathered(model: Model, kind: EntityType, name: str, shown: _Parents) -> x.Expression | None:
    """`shown` holds items that have the array under this name."""
    parents = [one for one in shown if _is_array_of_objects(one.get(name)) and kind.identify(one)]
    if len(kind.key) > 1 or len(parents) < _FEWEST_PARENTS or sum(len(one[name]) for one in parents) < _FEWEST_ELEMENTS:
        return None
    for rows in _rows_naming(model, kind, parents):
        paired = [
            (as_text(resolve(one, kind.key[0])), _paired(one[name], _rows_of(rows, one, model))) for one in parents
        ]
        if not all(len(own) == len(one[name]) for (_, own), one in zip(paired, parents, strict=True)):
            continue
        element = _element([pair for _, own in paired for pair in own])
        rows = replace(
            rows, having=tuple(dict.fromkeys(read.pointer for read in element.reads("item") if read.pointer))
        )
        for ordered in _orders(rows, paired) if len(rows.having) > 1 else ():
            wanted = ([row for _, row in own] for _, own in paired)
            if all(same(_rows_of(ordered, one, model), own) for one, own in zip(parents, wanted, strict=True)):
                return x.Each(ordered, element)
    return None


def _is_array_of_objects(value: Json) -> bool:
    return type(value) is list and 0 < len(value) <= _MOST_ELEMENTS and all(type(one) is dict for one in value)


def _rows_of(rows: x.Children, parent: JsonObject, model: Model) -> list[JsonObject]:
    found: list[JsonObject] = compute(rows, Scope(model.initial, own=parent))
    return found


def _rows_naming(model: Model, kind: EntityType, parents: _Parents) -> Iterator[x.Children]:
    """By each field of another type in which rows hold the id of every one of these parents."""
    ids = [as_text(resolve(one, kind.key[0])) for one in parents]
    for type_id in (other for other in model.types if other != kind.id):
        sample = (entity.fields for entity in islice(model.initial.entities(type_id), _ROWS_TRIED))
        fields = dict.fromkeys(field for row in sample for field, value in scalars(row, 2) if as_text(value) in ids)
        for field in (field for field in fields if all(holders(model.initial, type_id, field, one) for one in ids)):
            yield x.Children(type_id, field, x.Read("own", kind.key[0]))


def _values(holder: JsonObject) -> dict[Pointer, Json]:
    return {at: value for at, value in walk(holder, elements=1) if type(value) not in (dict, list)}


def _paired(elements: Sequence[JsonObject], rows: Sequence[JsonObject]) -> list[tuple[JsonObject, JsonObject]]:
    """Each element with the row that shares the most values with it."""
    left = [(row, set(map(freeze, _values(row).values()))) for row in rows[: 2 * _MOST_ELEMENTS]]
    pairs = []
    for element in elements if len(left) >= len(elements) else ():
        own = set(map(freeze, _values(element).values()))
        best = max(range(len(left)), key=lambda at: len(own & left[at][1]))
        pairs.append((element, left.pop(best)[0]))
    return pairs


def _element(pairs: Sequence[tuple[JsonObject, JsonObject]]) -> x.Built:
    """Each value that the rows hold is read from them. The rest is as in most elements."""
    rules = []
    for name in pairs[0][0]:
        held = [element.get(name, ABSENT) for element, _ in pairs]
        commonest = Counter(map(freeze, held)).most_common(1)[0][0]
        usual = next(value for value in held if freeze(value) == commonest)
        places = _values({name: usual}) if usual is not ABSENT else {}
        read = [x.FieldRule(place, source) for place in places if (source := _source(place, pairs))]
        is_whole = [rule.pointer for rule in read] == [join("", name)]
        is_usual = 2 * sum(same(value, usual) for value in held) > len(held)
        base = usual if is_usual or read else blank_like(held)
        rules += read if is_whole else [x.FieldRule(join("", name), x.Constant(base)), *read]
    return x.Built(x.Read("item", ""), tuple(rules))


def _source(place: Pointer, pairs: Sequence[tuple[JsonObject, JsonObject]]) -> x.Read | None:
    fields = _values(pairs[0][1])
    fitting = [one for one in fields if all(same(resolve(own, place), resolve(row, one)) for own, row in pairs)]
    best = max(fitting, key=lambda field: last_name(field) == last_name(place), default=None)
    return None if best is None else x.Read("item", best)


def _orders(rows: x.Children, paired: _Paired) -> Iterator[x.Children]:
    """As the state has them, by a field, or else in the order that the kinds of row have under every parent."""
    fields = [field for field in rows.having if is_scalar(resolve(paired[0][1][0][1], field))]
    for field in ("", *fields):
        yield from (replace(rows, by=(field,) if field else (), falling=falling) for falling in (False, True))
    count = sum(len(own) for _, own in paired)
    kinds = []
    for by in chain(combinations(fields, 1), combinations(fields, 2)):
        order = common_order([signature(row, by, parent) for _, row in own] for parent, own in paired)
        kinds += [replace(rows, by=by, precedence=order)] if 0 < 2 * len(order) <= count else []
    yield from sorted(kinds, key=lambda one: len(one.precedence))
