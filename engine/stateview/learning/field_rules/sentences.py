"""An expression, in words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from stateview.model import expressions as x
from stateview.serving.expressions.formats import FORMATS
from stateview.serving.expressions.operators import OPERATORS
from stateview.values.exact import Json, as_text, dumps
from stateview.values.pointers import dotted
from stateview.values.text import shortened

_LONGEST_VALUE: Final = 40
_PLACES: Final = {
    "sent": ("the sent {}", "what is sent"),
    "body": ("the sent {}", "the body"),
    "path": ("the path's {}", "the path"),
    "query": ("the query's {}", "the query"),
    "own": ("its {}", "the entity"),
    "before": ("the earlier {}", "what it was"),
    "item": ("the element's {}", "the element"),
    "side_entity": ("the receipt's {}", "the receipt"),
}


def describe(expression: x.Expression) -> str:
    return _PHRASES[type(expression)](expression)


def _value(value: Json) -> str:
    return shortened(dumps(value, sort_keys=True).decode(), _LONGEST_VALUE)


def _read(read: x.Read) -> str:
    member, whole = _PLACES[read.place]
    return member.format(dotted(read.pointer)) if read.pointer else whole


def _stamp(stamp: x.Stamp) -> str:
    moment = "the time of the write" if stamp.spelling else "the day of the write"
    return f"{moment} plus {stamp.offset / 3600:g} hours" if stamp.offset else moment


def _serial(serial: x.Serial) -> str:
    group = f" for each {dotted(serial.per_field.pointer)}" if serial.per_field else ""
    return f"the next number{' in its collection' * serial.per_collection}{group}"


def _lookup(lookup: x.Lookup) -> str:
    found = f"entity whose {dotted(lookup.key)} is {describe(lookup.source)}"
    return f"the {dotted(lookup.take)} of the {found}" if lookup.take else f"a copy of the {found}"


def _choice(choice: x.Choice) -> str:
    cases = ", ".join(f"{describe(case.then)} for {as_text(case.when)}" for case in choice.cases)
    return f"by {describe(choice.source)}: {cases}"


_PHRASES: Final[dict[type[x.Expression], Callable[[Any], str]]] = {
    x.Read: _read,
    x.Constant: lambda one: f"the constant {_value(one.value)}",
    x.Drop: lambda _: "left out",
    x.Stamp: _stamp,
    x.Serial: _serial,
    x.Token: lambda one: f"a generated value like {one.layout}",
    x.Formatted: lambda one: f"{describe(one.source)}, {FORMATS[one.format].phrase.format(one.argument)}",
    x.Composed: lambda one: " + ".join(
        _value(part.value) if isinstance(part, x.Constant) else describe(part) for part in one.parts
    ),
    x.Combined: lambda one: f"{describe(one.left)} {OPERATORS[one.operator].phrase} {describe(one.right)}",
    x.Built: lambda one: f"an object made from {describe(one.source)}",
    x.Each: lambda one: f"for each element of {describe(one.source)}, {describe(one.element)}",
    x.Lookup: _lookup,
    x.Choice: _choice,
    x.First: lambda one: "; otherwise ".join(map(describe, one.options)),
    x.OnChange: lambda one: f"{describe(one.value)}, when that changes",
    x.Doubted: lambda one: f"{describe(one.value)} (a guess)",
    x.Rivalled: lambda one: f"{describe(one.value)} (not proved)",
}
