"""Computes formulas. The learner tests its candidates here too, so what it accepts is what is served."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model import formulas as f
from stateview.serving.expressions.formats import apply_format, stamp
from stateview.serving.expressions.generating import next_number, next_token
from stateview.serving.expressions.lookups import label, look_up
from stateview.serving.expressions.operators import OPERATORS
from stateview.serving.expressions.scope import Refused, Scope, Trace
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import dotted, replaced, resolve

DROPPED: Final = f.Drop()


def compute(formula: f.Formula, scope: Scope) -> Json:
    """ABSENT when the formula gives nothing, and DROPPED when it removes its field."""
    return _COMPUTERS[type(formula)](formula, scope)


def apply_rules(rules: Sequence[f.FieldRule], base: Json, scope: Scope) -> Json:
    for rule in rules:
        base = _put(base, rule, compute(rule.value, scope))
    return base


def write_fields(rules: Sequence[f.FieldRule], base: Json, scope: Scope, recorded: Json = ABSENT) -> Json:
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


def _put(base: Json, rule: f.FieldRule, value: Json) -> Json:
    if value is ABSENT:
        return base
    return replaced(base, rule.pointer, ABSENT if value is DROPPED else value)


def _guess(value: Json, scope: Scope) -> Json:
    scope.trace.guesses += 1
    return value


def _generated(value: Json, scope: Scope) -> Json:
    scope.trace.generated += 1
    return _guess(value, scope)


def _formatted(formula: f.Formatted, scope: Scope) -> Json:
    value = compute(formula.source, scope)
    formatted = apply_format(formula.format, value, formula.argument)
    if formatted is ABSENT and value is not ABSENT:
        message = f"No recording shows what the application makes of a value such as {as_text(value)[:40]}."
        scope.trace.doubts.append(Doubt(DoubtCode.UNSEEN_VALUE, message))
        return value
    return formatted


def _composed(formula: f.Composed, scope: Scope) -> Json:
    parts = [compute(part, scope) for part in formula.parts]
    if any(part is ABSENT for part in parts):
        return ABSENT
    return None if any(part is None for part in parts) else "".join(map(as_text, parts))


def _combined(formula: f.Combined, scope: Scope) -> Json:
    left, right = compute(formula.left, scope), compute(formula.right, scope)
    if right is ABSENT:
        return ABSENT
    return OPERATORS[formula.operator].apply(None if left is ABSENT else left, right, formula.key)


def _built(formula: f.Built, scope: Scope) -> Json:
    source = compute(formula.source, scope)
    return source if source is ABSENT or source is None else apply_rules(formula.rules, {}, scope)


def _each(formula: f.Each, scope: Scope) -> Json:
    source = compute(formula.source, scope)
    if source is ABSENT or source is None:
        return source
    if type(source) is not list:
        raise Refused("invalid-body", f"An array is expected in place of {as_text(source)[:40]}.")
    made = (compute(formula.element, replace(scope, item=element)) for element in source)
    return [element for element in made if element is not ABSENT]


def _lookup(formula: f.Lookup, scope: Scope) -> Json:
    value = compute(formula.source, scope)
    if value is ABSENT or value is None:
        return value
    name = label(value)
    found = ABSENT if name is None else look_up(formula, name, scope.state, scope.collection)
    if found is not ABSENT:
        return found
    missing = f"The state holds nothing whose {dotted(formula.key)} is {as_text(value)[:40]}"
    if formula.closed or name is None:
        raise Refused("unknown-reference", f"{missing}, so the write cannot refer to it.")
    scope.trace.doubts.append(
        Doubt(DoubtCode.INCOMPLETE_STATE, f"{missing}, so what the write copies from it is left out.")
    )
    return _guess(None if formula.take else replaced({}, formula.key, value), scope)


def _choice(formula: f.Choice, scope: Scope) -> Json:
    value = compute(formula.source, scope)
    for case in formula.cases:
        if same(case.when, value):
            return compute(case.then, scope)
    if value is not ABSENT:
        message = f"No recording shows what follows from the value {as_text(value)[:40]}."
        scope.trace.doubts.append(Doubt(DoubtCode.UNSEEN_VALUE, message))
    return ABSENT


def _first(formula: f.First, scope: Scope) -> Json:
    return next((value for option in formula.options if (value := compute(option, scope)) is not ABSENT), ABSENT)


def _on_change(formula: f.OnChange, scope: Scope) -> Json:
    watched = (read.pointer for read in formula.value.reads("own"))
    if all(same(resolve(scope.own, pointer), resolve(scope.before, pointer)) for pointer in watched):
        return ABSENT
    return compute(formula.value, scope)


def _doubted(formula: f.Doubted, scope: Scope) -> Json:
    value = compute(formula.value, scope)
    if value is ABSENT:
        return value
    scope.trace.doubts.append(formula.doubt)
    return _guess(value, scope)


def _rivalled(formula: f.Rivalled, scope: Scope) -> Json:
    value, other = compute(formula.value, scope), compute(formula.rival, replace(scope, trace=Trace()))
    if same(value, other) or value is ABSENT:
        return value
    scope.trace.doubts.append(formula.doubt)
    return _guess(value, scope)


_COMPUTERS: Final[dict[type[f.Formula], Callable[[Any, Scope], Json]]] = {
    f.Read: lambda read, scope: resolve(getattr(scope, read.place), read.pointer),
    f.Constant: lambda constant, _: constant.value,
    f.Drop: lambda *_: DROPPED,
    f.Stamp: lambda clock, scope: _generated(stamp(scope.now + clock.offset, clock.spelling), scope),
    f.Serial: lambda serial, scope: _generated(next_number(serial, scope), scope),
    f.Token: lambda token, scope: _generated(next_token(token, scope), scope),
    f.Formatted: _formatted,
    f.Composed: _composed,
    f.Combined: _combined,
    f.Built: _built,
    f.Each: _each,
    f.Lookup: _lookup,
    f.Choice: _choice,
    f.First: _first,
    f.OnChange: _on_change,
    f.Doubted: _doubted,
    f.Rivalled: _rivalled,
}
