"""Numbers and identifiers that depend on nothing but the state, so that a reset repeats them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from stateview.model.expressions import Serial, Token
from stateview.model.state import State
from stateview.serving.expressions.lookups import label, values_at
from stateview.serving.expressions.scope import Scope
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import resolve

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
    group = serial.per_field.pointer if serial.per_field else None
    for collection in scope.state.collections.values():
        if collection.type_id == serial.type_id and not (serial.per_collection and collection.path != scope.collection):
            for entity in (*collection.entities.values(), *collection.unlisted.values()):
                if group is None or same(resolve(entity.fields, group), resolve(scope.own, group)):
                    value = resolve(entity.fields, serial.field)
                    # Children that are nested in an array share one sequence too.
                    yield from values_at(entity.fields, serial.field) if value is ABSENT else (value,)


def sequence_name(serial: Serial, scope: Scope) -> str:
    group = repr(resolve(scope.own, serial.per_field.pointer)) if serial.per_field else ""
    return " ".join(filter(None, (scope.collection if serial.per_collection else serial.type_id, serial.field, group)))


def highest(serial: Serial, scope: Scope) -> int:
    held = held_values(serial, scope)
    numbers = (number_in(label(one), "") if serial.either_spelling else number_in(one, serial.prefix) for one in held)
    return max((number for number in numbers if number is not None), default=0)


def next_number(serial: Serial, scope: Scope) -> Json:
    name = sequence_name(serial, scope)
    given = 0 if serial.reuses else scope.state.sequences.get(name, 0)
    number = max(highest(serial, scope), given, serial.floor) + serial.step
    scope.trace.serials[name] = number
    return number if serial.prefix is None else f"{serial.prefix}{number:0{serial.width}}"


def next_token(token: Token, scope: Scope) -> str:
    if token.above:
        held = [value for value in held_values(token.above, scope) if type(value) is str]
        if held and (risen := _above(max(held), token, scope.state)):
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
