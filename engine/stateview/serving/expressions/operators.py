"""The ways in which a write combines two values. An operator gives ABSENT for values that it does not apply to."""

from __future__ import annotations

import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Final, NamedTuple, TypeAlias

from stateview.serving.expressions.formats import as_decimal, as_number
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, resolve

Key: TypeAlias = Pointer | tuple[Pointer, ...]


class Operator(NamedTuple):
    phrase: str
    """Stands between the descriptions of its two values."""
    apply: Callable[[Json, Json, Key], Json]


def _arithmetic(combine: Callable[[Decimal, Decimal], Decimal]) -> Callable[[Json, Json, Key], Json]:
    def apply(left: Json, right: Json, _: Key) -> Json:
        one, other = as_decimal(left), as_decimal(right)
        try:
            return ABSENT if one is None or other is None else as_number(combine(one, other))
        except ArithmeticError:
            return ABSENT

    return apply


def _elements(value: Json) -> list[Json]:
    return value if type(value) is list else [] if value is None else [value]


def _label(element: Json, key: Key) -> str:
    if isinstance(key, tuple):
        return repr([_label(element, part) for part in key])
    found = resolve(element, key)
    return as_text(element if found is ABSENT else found)


def _including(held: Json, added: Json, key: Key) -> Json:
    """An element with the key of a held one takes its place."""
    return list({_label(element, key): element for element in (*_elements(held), *_elements(added))}.values())


def _excluding(held: Json, removed: Json, key: Key) -> Json:
    gone = {_label(element, key) for element in _elements(removed)}
    return [element for element in _elements(held) if _label(element, key) not in gone]


def _element(held: Json, name: Json, key: Key) -> Json:
    return next((element for element in _elements(held) if _label(element, key) == as_text(name)), ABSENT)


def _gained(held: Json, earlier: Json, _: Key) -> Json:
    return next((element for element in _elements(held) if element not in _elements(earlier)), ABSENT)


def _merged(held: Json, sent: Json, key: Key) -> Json:
    """JSON Merge Patch (RFC 7396), in which null removes a member."""
    if type(sent) is not dict:
        return sent
    members = dict(held) if type(held) is dict else {}
    for name, value in sent.items():
        if value is None:
            members.pop(name, None)
        else:
            members[name] = _merged(members.get(name), value, key)
    return members


OPERATORS: Final = {
    "plus": Operator("plus", _arithmetic(operator.add)),
    "minus": Operator("minus", _arithmetic(operator.sub)),
    "times": Operator("times", _arithmetic(operator.mul)),
    "including": Operator("with", _including),
    "appended": Operator("followed by", lambda held, added, _: [*_elements(held), *_elements(added)]),
    "excluding": Operator("without", _excluding),
    "element": Operator("at the element named by", _element),
    "gained": Operator("at the element that is not in", _gained),
    "merged": Operator("merged with", _merged),
}
