"""Computes expressions. The learner tests its candidates here too, so what it accepts is what is served."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final, get_args

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model import expressions as x
from stateview.serving.expressions import envelope_values
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.formats import apply_format, stamp
from stateview.serving.expressions.generating import next_number, next_token
from stateview.serving.expressions.lookups import children, label, look_up
from stateview.serving.expressions.operators import OPERATORS
from stateview.serving.expressions.scope import Refused, Scope, Trace
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import dotted, replaced, resolve

DROPPED: Final = x.Drop()
_CALL_PLACES: Final = frozenset(get_args(x.CallPlace))


def compute(expression: x.Expression, scope: Scope) -> Json:
    """ABSENT when the expression gives nothing, and DROPPED when it removes its field.

    A `Recorded` gives itself, for the caller to look up.
    """
    return _COMPUTERS[type(expression)](expression, scope)


def apply_rules(rules: Sequence[x.FieldRule], base: Json, scope: Scope) -> Json:
    for rule in rules:
        base = _put(base, rule, compute(rule.value, scope))
    return base


def write_fields(rules: Sequence[x.FieldRule], base: Json, scope: Scope, recorded: Json = ABSENT) -> Json:
    """As `apply_rules`, with each rule reading what the earlier ones wrote.

    The gate passes the entity that was `recorded`, whose values stand in for those that only the application knows.
    """
    scope.own = base
    for rule in rules:
        guesses = scope.trace.guesses
        value = compute(rule.value, scope)
        if scope.trace.guesses > guesses and recorded is not ABSENT:
            value = DROPPED if (known := resolve(recorded, rule.pointer)) is ABSENT else known
        scope.own = _put(scope.own, rule, value)
    return scope.own


def _put(base: Json, rule: x.FieldRule, value: Json) -> Json:
    if value is ABSENT:
        return base
    return replaced(base, rule.pointer, ABSENT if value is DROPPED else value)


def _guess(value: Json, scope: Scope) -> Json:
    scope.trace.guesses += 1
    return value


def _generated(value: Json, scope: Scope) -> Json:
    scope.trace.generated += 1
    return _guess(value, scope)


def _in_doubt(value: Json, doubt: Doubt, scope: Scope) -> Json:
    """A field rule that gives nothing has done nothing to doubt, but an envelope would lack a part."""
    if value is ABSENT and scope.facts is None:
        return value
    scope.trace.doubts.append(doubt)
    return _guess(value, scope)


def _facts(scope: Scope) -> Facts:
    assert scope.facts, "only an envelope has such an expression"
    return scope.facts


def _read(read: x.Read, scope: Scope) -> Json:
    if read.place in _CALL_PLACES:
        return _facts(scope).read(read.place, read.pointer)
    return resolve(getattr(scope, read.place), read.pointer)


def _formatted(expression: x.Formatted, scope: Scope) -> Json:
    value = compute(expression.source, scope)
    formatted = apply_format(expression.format, value, expression.argument)
    if formatted is ABSENT and value is not ABSENT:
        message = f"No recording shows what the application makes of a value such as {as_text(value)[:40]}."
        scope.trace.doubts.append(Doubt(DoubtCode.UNSEEN_VALUE, message))
        return value
    return formatted


def _composed(expression: x.Composed, scope: Scope) -> Json:
    parts = [compute(part, scope) for part in expression.parts]
    pieces = [_piece(part) for part in parts]
    text = "".join(piece or "" for piece in pieces)
    if None not in pieces:
        return text
    if not expression.needs_all:
        return _in_doubt(text, x.UNEXPLAINED, scope)
    return ABSENT if any(part is ABSENT for part in parts) else None


def _piece(value: Json) -> str | None:
    return None if value is None or value is ABSENT or type(value) is x.Recorded else as_text(value)


def _link(link: x.Link, scope: Scope) -> Json:
    values = {name: _piece(compute(value, scope)) for name, value in link.sets}
    base = _piece(compute(link.base, scope)) or ""
    return envelope_values.write_link(link, base, _facts(scope).match.call.query, values)


def _combined(expression: x.Combined, scope: Scope) -> Json:
    left, right = compute(expression.left, scope), compute(expression.right, scope)
    if right is ABSENT:
        return ABSENT
    return OPERATORS[expression.operator].apply(None if left is ABSENT else left, right, expression.key)


def _built(expression: x.Built, scope: Scope) -> Json:
    source = compute(expression.source, scope)
    return source if source is ABSENT or source is None else apply_rules(expression.rules, {}, scope)


def _each(expression: x.Each, scope: Scope) -> Json:
    source = compute(expression.source, scope)
    if source is ABSENT or source is None:
        return source
    if type(source) is not list:
        raise Refused("invalid-body", f"An array is expected in place of {as_text(source)[:40]}.")
    made = (compute(expression.element, replace(scope, item=element)) for element in source)
    return [element for element in made if element is not ABSENT and element is not DROPPED]


def _amended(expression: x.Amended, scope: Scope) -> Json:
    array, name = compute(expression.array, scope), label(compute(expression.name, scope))
    names = [label(resolve(element, expression.key)) for element in array] if type(array) is list else []
    if name is None or name not in names:
        raise Refused("missing-entity", f"The entity holds nothing whose {dotted(expression.key)} is {name}.")
    at = names.index(name)
    return [*array[:at], write_fields(expression.rules, array[at], replace(scope, before=array[at])), *array[at + 1 :]]


def _lookup(expression: x.Lookup, scope: Scope) -> Json:
    value = compute(expression.source, scope)
    if value is ABSENT or value is None:
        return value
    name = label(value)
    found = ABSENT if name is None else look_up(expression, name, scope.state, scope.collection)
    if found is not ABSENT:
        return found
    missing = f"The state holds nothing whose {dotted(expression.key)} is {as_text(value)[:40]}"
    if expression.closed or name is None:
        raise Refused("unknown-reference", f"{missing}, so the write cannot refer to it.")
    scope.trace.doubts.append(
        Doubt(DoubtCode.INCOMPLETE_STATE, f"{missing}, so what the write copies from it is left out.")
    )
    return _guess(None if expression.take else replaced({}, expression.key, value), scope)


def _choice(expression: x.Choice, scope: Scope) -> Json:
    value = compute(expression.source, scope)
    for case in expression.cases:
        if same(case.when, value):
            return compute(case.then, scope)
    if value is not ABSENT:
        message = f"No recording shows what follows from the value {as_text(value)[:40]}."
        scope.trace.doubts.append(Doubt(DoubtCode.UNSEEN_VALUE, message))
    return ABSENT


def _first(expression: x.First, scope: Scope) -> Json:
    return next((value for option in expression.options if (value := compute(option, scope)) is not ABSENT), ABSENT)


def _on_change(expression: x.OnChange, scope: Scope) -> Json:
    watched = (read.pointer for read in expression.value.reads("own"))
    if all(same(resolve(scope.own, pointer), resolve(scope.before, pointer)) for pointer in watched):
        return ABSENT
    return compute(expression.value, scope)


def _doubted_if_null(value: Json, scope: Scope) -> Json:
    return _in_doubt(value, x.UNEXPLAINED, scope) if value is None else value


def _rivalled(expression: x.Rivalled, scope: Scope) -> Json:
    value, apart = compute(expression.value, scope), replace(scope, trace=Trace())
    if all(same(value, compute(rival, apart)) for rival in expression.rivals):
        return value
    return _in_doubt(value, expression.doubt, scope)


_COMPUTERS: Final[dict[type[x.Expression], Callable[[Any, Scope], Json]]] = {
    x.Read: _read,
    x.Constant: lambda constant, _: constant.value,
    x.Drop: lambda *_: DROPPED,
    x.Stamp: lambda clock, scope: _generated(stamp(scope.now + clock.offset, clock.spelling), scope),
    x.Serial: lambda serial, scope: _generated(next_number(serial, scope), scope),
    x.Token: lambda token, scope: _generated(next_token(token, scope), scope),
    x.Formatted: _formatted,
    x.Composed: _composed,
    x.Combined: _combined,
    x.Built: _built,
    x.Each: _each,
    x.Amended: _amended,
    x.Lookup: _lookup,
    x.Children: lambda rows, scope: children(rows, label(compute(rows.parent, scope)) or "", scope.state),
    x.Choice: _choice,
    x.First: _first,
    x.OnChange: _on_change,
    x.Doubted: lambda doubted, scope: _in_doubt(compute(doubted.value, scope), doubted.doubt, scope),
    x.Rivalled: _rivalled,
    x.Recorded: lambda recorded, _: recorded,
    x.Condition: lambda condition, scope: envelope_values.holds(condition, _facts(scope)),
    x.Quantity: lambda quantity, scope: envelope_values.quantity(quantity, _facts(scope)),
    x.Noun: lambda noun, scope: envelope_values.noun(noun, _facts(scope).match.tool.template.segments),
    x.SideLoaded: lambda related, scope: envelope_values.side_loaded(related, _facts(scope)),
    x.Aggregate: lambda aggregate, scope: _doubted_if_null(envelope_values.aggregated(aggregate, _facts(scope)), scope),
    x.NextCursor: lambda _, scope: _doubted_if_null(_facts(scope).cursor, scope),
    x.Link: _link,
}
