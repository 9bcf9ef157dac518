"""An expression, in words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from stateview.model import expressions as x
from stateview.serving.expressions.formats import FORMATS
from stateview.serving.expressions.operators import OPERATORS
from stateview.serving.expressions.page_measures import QUANTITIES, SITUATIONS
from stateview.serving.responses.parts import Placeholder
from stateview.values.exact import ABSENT, as_text, dumps
from stateview.values.pointers import dotted, split
from stateview.values.text import shortened

_LONGEST_VALUE: Final = 40
_AS_TEXT: Final = f", {FORMATS['text'].phrase}"
"""Goes without saying in a link."""
_PLACES: Final = {
    "sent": ("the sent {}", "what is sent"),
    "body": ("the sent {}", "the body"),
    "path": ("the path's {}", "the path"),
    "query": ("the query's {}", "the query"),
    "own": ("its {}", "the entity"),
    "before": ("the earlier {}", "what it was"),
    "item": ("the element's {}", "the element"),
    "side_entity": ("the receipt's {}", "the receipt"),
    "keys": ("the keys' {}", "the keys that the call names"),
    "user": ("the user's {}", "who is signed in"),
    "url": ("the URL's {}", "the URL"),
    "first": ("the first entity's {}", "the first entity"),
    "last": ("the last entity's {}", "the last entity"),
}
_LINK_ORDERS: Final = {
    "kept": "in the call's order",
    "sorted": "sorted",
    "last": "first",
    "first": "last",
    "fixed": "in the application's own order",
}
_SIDE_ORDERS: Final = {
    "mention": "as they are first mentioned",
    "relation": "relation by relation",
    "text": "by type and by id as text",
    "number": "by type and id",
}


def describe(expression: x.Expression) -> str:
    return _PHRASES[type(expression)](expression)


def _bare(expression: x.Expression) -> str:
    """Inside a longer phrase, a constant is just its value."""
    return describe(expression).removeprefix("the constant ")


def _constant(constant: x.Constant) -> str:
    if constant.value is ABSENT:
        return "left out"
    if type(constant.value) is Placeholder:
        return "present"
    return f"the constant {shortened(dumps(constant.value, sort_keys=True).decode(), _LONGEST_VALUE)}"


def _composed(text: x.Composed) -> str:
    """Its fixed parts are given whole, since URLs differ at their ends."""
    phrases = (dumps(part.value).decode() if isinstance(part, x.Constant) else describe(part) for part in text.parts)
    return " + ".join(phrases)


def _read(read: x.Read) -> str:
    if read.place in ("argument", "argument_list"):
        return f"the call's {split(read.pointer)[0]}"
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


def _amended(amended: x.Amended) -> str:
    changes = "; ".join(f"{dotted(rule.pointer)} becomes {_bare(rule.value)}" for rule in amended.rules)
    return f"in the element whose {dotted(amended.key)} is {describe(amended.name)}, {changes}"


def _choice(choice: x.Choice) -> str:
    if isinstance(choice.source, x.Condition):
        then, otherwise = (_bare(case.then) for case in choice.cases)
        return f"{then} when {_condition(choice.source)}, otherwise {otherwise}"
    cases = ", ".join(f"{describe(case.then)} for {as_text(case.when)}" for case in choice.cases)
    return f"by {describe(choice.source)}: {cases}"


def _recorded(recorded: x.Recorded) -> str:
    reason = "it changes by itself" if recorded.volatile else "it varies and no rule explains it"
    return f"served as recorded, since {reason}"


def _quantity(quantity: x.Quantity) -> str:
    omission = "" if quantity.omitted is None else f" (left out when {quantity.omitted})"
    return QUANTITIES[quantity.name].phrase + omission


def _aggregate(figure: x.Aggregate) -> str:
    field, among = dotted(figure.pointer), "the whole collection" if figure.whole else "all matches"
    if figure.function == "count":
        return f"the number of entities whose {field} is {as_text(figure.value)}, in {among}"
    if figure.function == "distinct":
        return f"the sorted values of {field} in {among}"
    return f"the {figure.function} of {field} over {among}"


def _link(link: x.Link) -> str:
    settings = " and ".join(f"{name} as {_bare(value).replace(_AS_TEXT, '')}" for name, value in link.sets)
    others = f"the call's parameters {_LINK_ORDERS[link.order]}" if link.carries else "none of the call's parameters"
    return f"a link with {settings} ({others})" if settings else f"a link with {others}"


def _condition(condition: x.Condition) -> str:
    if not condition.parameter:
        return "it is not so that " * condition.negated + SITUATIONS[condition.name].phrase
    name = f"the header {condition.parameter[:-1]}" if condition.parameter.endswith(":") else condition.parameter
    if condition.word:
        return f"{name} {'does not name' if condition.negated else 'names'} {condition.word}"
    return f"{name} is {'not ' * condition.negated}given"


_PHRASES: Final[dict[type[x.Expression], Callable[[Any], str]]] = {
    x.Read: _read,
    x.Constant: _constant,
    x.Drop: lambda _: "left out",
    x.Stamp: _stamp,
    x.Serial: _serial,
    x.Token: lambda one: f"a generated value like {one.layout}",
    x.Formatted: lambda one: f"{describe(one.source)}, {FORMATS[one.format].phrase.format(one.argument)}",
    x.Composed: _composed,
    x.Combined: lambda one: f"{describe(one.left)} {OPERATORS[one.operator].phrase} {describe(one.right)}",
    x.Built: lambda one: f"an object made from {describe(one.source)}",
    x.Each: lambda one: f"for each element of {describe(one.source)}, {describe(one.element)}",
    x.Amended: _amended,
    x.Lookup: _lookup,
    x.Children: lambda one: f"the entities of {one.type_id} whose {dotted(one.field)} is {describe(one.parent)}",
    x.Choice: _choice,
    x.First: lambda one: "; otherwise ".join(map(describe, one.options)),
    x.OnChange: lambda one: f"{describe(one.value)}, when that changes",
    x.Doubted: lambda one: f"{describe(one.value)} (a guess)",
    x.Rivalled: lambda one: f"{describe(one.value)} (not proved)",
    x.Recorded: _recorded,
    x.Condition: lambda one: f"true when {_condition(one)}",
    x.Quantity: _quantity,
    x.Noun: lambda _: "the type's name",
    x.Aggregate: _aggregate,
    x.NextCursor: lambda _: "the cursor of the next page",
    x.SideLoaded: lambda one: f"the related entities, {_SIDE_ORDERS[one.order]}",
    x.Link: _link,
}
