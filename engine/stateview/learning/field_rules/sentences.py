"""A formula, in words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from stateview.model import formulas as f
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


def describe(formula: f.Formula) -> str:
    return _PHRASES[type(formula)](formula)


def _value(value: Json) -> str:
    return shortened(dumps(value, sort_keys=True).decode(), _LONGEST_VALUE)


def _read(read: f.Read) -> str:
    member, whole = _PLACES[read.place]
    return member.format(dotted(read.pointer)) if read.pointer else whole


def _stamp(stamp: f.Stamp) -> str:
    moment = "the time of the write" if stamp.spelling else "the day of the write"
    return f"{moment} plus {stamp.offset / 3600:g} hours" if stamp.offset else moment


def _serial(serial: f.Serial) -> str:
    group = f" for each {dotted(serial.per_field.pointer)}" if serial.per_field else ""
    return f"the next number{' in its collection' * serial.per_collection}{group}"


def _lookup(lookup: f.Lookup) -> str:
    found = f"entity whose {dotted(lookup.key)} is {describe(lookup.source)}"
    return f"the {dotted(lookup.take)} of the {found}" if lookup.take else f"a copy of the {found}"


def _choice(choice: f.Choice) -> str:
    cases = ", ".join(f"{describe(case.then)} for {as_text(case.when)}" for case in choice.cases)
    return f"by {describe(choice.source)}: {cases}"


_PHRASES: Final[dict[type[f.Formula], Callable[[Any], str]]] = {
    f.Read: _read,
    f.Constant: lambda one: f"the constant {_value(one.value)}",
    f.Drop: lambda _: "left out",
    f.Stamp: _stamp,
    f.Serial: _serial,
    f.Token: lambda one: f"a generated value like {one.layout}",
    f.Formatted: lambda one: f"{describe(one.source)}, {FORMATS[one.format].phrase.format(one.argument)}",
    f.Composed: lambda one: " + ".join(
        _value(part.value) if isinstance(part, f.Constant) else describe(part) for part in one.parts
    ),
    f.Combined: lambda one: f"{describe(one.left)} {OPERATORS[one.operator].phrase} {describe(one.right)}",
    f.Built: lambda one: f"an object made from {describe(one.source)}",
    f.Each: lambda one: f"for each element of {describe(one.source)}, {describe(one.element)}",
    f.Lookup: _lookup,
    f.Choice: _choice,
    f.First: lambda one: "; otherwise ".join(map(describe, one.options)),
    f.OnChange: lambda one: f"{describe(one.value)}, when that changes",
    f.Doubted: lambda one: f"{describe(one.value)} (a guess)",
    f.Rivalled: lambda one: f"{describe(one.value)} (not proved)",
}
