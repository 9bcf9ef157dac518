"""Numbers and identifiers that depend on nothing but the state, so that a reset repeats them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from stateview.model.expressions import Serial, Token
from stateview.model.state import Collection, Entity, State
from stateview.serving.expressions.lookups import label
from stateview.serving.expressions.scope import Scope
from stateview.serving.summaries import summary
from stateview.values.equality import freeze
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import resolve, values_at

Measure = TypeVar("Measure", int, str)
_LONGEST_NUMBER = 40


def number_in(value: Json, prefix: str | None) -> int | None:
    if prefix is None:
        return value if type(value) is int else None
    if type(value) is not str or not value.startswith(prefix):
        return None
    digits = value[len(prefix) :]
    return int(digits) if digits.isascii() and digits.isdecimal() and len(digits) <= _LONGEST_NUMBER else None


def held_values(serial: Serial, scope: Scope) -> Iterator[Json]:
    """The field's values among the entities that share the sequence."""
    group = _group_of(serial, scope.own)
    for collection in _sharing(serial, scope):
        for own, value in _values(serial, (*collection.entities.values(), *collection.unlisted.values())):
            if own == group:
                yield value


def _sharing(serial: Serial, scope: Scope) -> Iterator[Collection]:
    for collection in scope.state.collections.values():
        if collection.type_id == serial.type_id and not (serial.per_collection and collection.path != scope.collection):
            yield collection


def _group_of(serial: Serial, fields: Json) -> Hashable:
    return freeze(resolve(fields, serial.per_field.pointer)) if serial.per_field else None


def _values(serial: Serial, entities: Iterable[Entity]) -> Iterator[tuple[Hashable, Json]]:
    """Each with the group that counts it."""
    for entity in entities:
        group, value = _group_of(serial, entity.fields), resolve(entity.fields, serial.field)
        # Children that are nested in an array share one sequence too.
        for one in values_at(entity.fields, serial.field) if value is ABSENT else (value,):
            yield group, one


def _greatest(serial: Serial, scope: Scope, measure: Callable[[Serial, Json], Measure | None]) -> Measure | None:
    """Of the held values that have a measure."""

    def by_group(entities: Iterable[Entity]) -> dict[Hashable, Measure]:
        measured = ((group, measure(serial, value)) for group, value in _values(serial, entities))
        return _with_greater({}, ((group, own) for group, own in measured if own is not None))

    def joined(one: dict[Hashable, Measure], other: dict[Hashable, Measure]) -> dict[Hashable, Measure]:
        return _with_greater(one, other.items())

    group = _group_of(serial, scope.own)
    totals = (
        total
        for collection in _sharing(serial, scope)
        for total in (summary(collection, (serial, measure), by_group, joined), by_group(collection.unlisted.values()))
    )
    return max((total[group] for total in totals if group in total), default=None)


def _with_greater(
    known: dict[Hashable, Measure], further: Iterable[tuple[Hashable, Measure]]
) -> dict[Hashable, Measure]:
    greatest = dict(known)
    for group, own in further:
        if group not in greatest or own > greatest[group]:
            greatest[group] = own
    return greatest


def _as_number(serial: Serial, value: Json) -> int | None:
    return number_in(label(value), "") if serial.either_spelling else number_in(value, serial.prefix)


def _as_token(_: Serial, value: Json) -> str | None:
    return value if type(value) is str else None


def sequence_name(serial: Serial, scope: Scope) -> str:
    group = repr(resolve(scope.own, serial.per_field.pointer)) if serial.per_field else ""
    return " ".join(filter(None, (scope.collection if serial.per_collection else serial.type_id, serial.field, group)))


def highest(serial: Serial, scope: Scope) -> int:
    return _greatest(serial, scope, _as_number) or 0


def next_number(serial: Serial, scope: Scope) -> Json:
    name = sequence_name(serial, scope)
    given = 0 if serial.reuses else scope.state.sequences.get(name, 0)
    number = max(highest(serial, scope), given, serial.floor) + serial.step
    scope.trace.serials[name] = number
    return number if serial.prefix is None else f"{serial.prefix}{number:0{serial.width}}"


def next_token(token: Token, scope: Scope) -> str:
    greatest = _greatest(token.above, scope, _as_token) if token.above else None
    if greatest and (risen := _above(greatest, token, scope.state)):
        return risen
    seed = f"{scope.state.writes} {scope.trace.guesses} {scope.collection} {token.layout}"
    noise = iter(hashlib.shake_256(seed.encode("utf-8", "replace")).digest(len(token.layout)))
    return "".join(token.alphabet[next(noise) % len(token.alphabet)] if mark == "#" else mark for mark in token.layout)


def _above(text: str, token: Token, state: State) -> str | None:
    """Adds the count of writes and not 1, so that a deleted identifier does not come back."""
    if len(text) != len(token.layout):
        return None
    letters, carry = list(text), state.writes + 1
    for at in reversed(range(len(text))):
        if token.layout[at] == "#" and letters[at] in token.alphabet:
            carry, digit = divmod(token.alphabet.index(letters[at]) + carry, len(token.alphabet))
            letters[at] = token.alphabet[digit]
    return None if carry else "".join(letters)
