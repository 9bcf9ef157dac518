"""Whether a call breaks what the application demands of a write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import or_
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.state import Collection, Entity
from stateview.model.writes import Constraint, WritePlan
from stateview.serving.expressions.formats import as_decimal
from stateview.serving.expressions.lookups import label
from stateview.serving.expressions.scope import Scope
from stateview.serving.summaries import summary
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, dotted, resolve, resolve_each

_LIMITED: Final = ("range", "length")


def is_blank(value: Json) -> bool:
    return value is ABSENT or value is None or value == [] or (type(value) is str and not value.strip())


def amount(value: Json) -> float | None:
    """A number, also where a form or a price spells it as text."""
    number = as_decimal(value)
    return None if number is None else float(number)


def demand(constraint: Constraint) -> str:
    """As a clause: `priority is from 1 to 5`."""
    name, values = dotted(constraint.field), [as_text(value) for value in constraint.values]
    if constraint.kind in _LIMITED:
        low, high = (None if one is None else f"{one:.12g}" for one in (constraint.minimum, constraint.maximum))
        limits = f"from {low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
        return f"{'the length of ' * (constraint.kind == 'length')}{name} is {limits}"
    return {
        "required": f"{name} is given",
        "one-of": f"{name} is one of {', '.join(values)}",
        "form": f"{name} holds {' and '.join(values)}",
        "unique": f"no other entity has its {name}",
        "state": f"the entity's {name} is other than {' or '.join(values)}",
    }[constraint.kind]


def offered(constraint: Constraint, held: Entity | None, scope: Scope) -> Json:
    """The value that the constraint is about."""
    if constraint.kind == "state":
        return resolve(held.fields, constraint.field) if held else ABSENT
    return ABSENT if scope.sent is ABSENT else resolve(scope.sent, constraint.field)


def breaks(constraint: Constraint, plan: WritePlan, held: Entity | None, scope: Scope) -> bool:
    value = offered(constraint, held, scope)
    if constraint.kind == "state":
        return any(same(value, one) for one in constraint.values)
    if constraint.kind == "required":
        # An update keeps what it does not send, unless this very tool was seen to insist.
        insists = held is None or (constraint.rejected is ABSENT and is_own(constraint, plan))
        return is_blank(value) and (value is not ABSENT or insists)
    if value is ABSENT or value is None or (held and same(value, resolve(held.fields, constraint.field))):
        return False
    if constraint.kind == "unique":
        collection = scope.state.collections.get(scope.collection)
        return collection is not None and label(value) in _labels(collection, constraint.field)
    if constraint.kind in _LIMITED:
        return _is_outside(constraint, value) and (constraint.certain or _is_as_far_out(constraint, value))
    if constraint.kind == "form":
        return value != "" and not all(mark in as_text(value) for mark in constraint.values)
    return not any(same(value, one) for one in constraint.values)


def _labels(collection: Collection, field: Pointer) -> frozenset[str | None]:
    def labels_of(entities: Iterable[Entity]) -> frozenset[str | None]:
        return frozenset(map(label, resolve_each((entity.fields for entity in entities), field))) - {None}

    return summary(collection, ("labels", field), labels_of, or_)


def is_own(constraint: Constraint, plan: WritePlan) -> bool:
    """Otherwise it was learned from another tool of the type."""
    return constraint.ordinal in plan.rejected_ordinals


def _size(constraint: Constraint, value: Json) -> float | None:
    if constraint.kind == "range":
        return amount(value)
    return len(value) if type(value) in (str, list) else None


def _is_outside(constraint: Constraint, value: Json) -> bool:
    size, low, high = _size(constraint, value), constraint.minimum, constraint.maximum
    return size is None or (low is not None and size < low) or (high is not None and size > high)


def _is_as_far_out(constraint: Constraint, value: Json) -> bool:
    size, rejected = _size(constraint, value), _size(constraint, constraint.rejected)
    if size is None or rejected is None:
        return True
    return size >= rejected if constraint.maximum is not None else size <= rejected


def is_sure(constraint: Constraint, plan: WritePlan, value: Json) -> bool:
    """A value of another kind than the recorded one may be rejected in other words."""
    if constraint.ordinal is None:
        return True
    alike = constraint.kind == "state" or type(value) is type(constraint.rejected)
    return constraint.certain and alike and is_own(constraint, plan)


def doubts_of_acceptance(plan: WritePlan, held: Entity | None, scope: Scope) -> Iterator[Doubt]:
    """For a call that breaks no constraint, and that the application may reject all the same."""
    for constraint in plan.constraints:
        value = offered(constraint, held, scope)
        if value is ABSENT or value is None:
            continue
        unsettled = constraint.kind in _LIMITED and _is_outside(constraint, value)
        collection = scope.state.collections.get(scope.collection)
        is_new = not (held and same(value, resolve(held.fields, constraint.field)))
        if unsettled or (constraint.kind == "unique" and is_new and collection and not collection.complete):
            yield Doubt(DoubtCode.MAY_BE_REJECTED, f"The application may reject this unless {demand(constraint)}.")
    for field, values in plan.usual_values.items() if type(scope.sent) is dict else ():
        if not is_blank(value := resolve(scope.sent, field)) and value not in values:
            message = f"The application checks this kind of write, and no entity has this {dotted(field)}."
            yield Doubt(DoubtCode.MAY_BE_REJECTED, message)
    explained = {one.ordinal for one in plan.constraints} | {one.ordinal for one in plan.rejections if one.members}
    for rejection in plan.rejections:
        if rejection.cause == "same-call" and rejection.ordinal not in explained:
            message = f"The application rejected #{rejection.ordinal}, and no rule says which calls it rejects."
            yield Doubt(DoubtCode.MAY_BE_REJECTED, message)
            break
