"""Which members a call may send, and which it must."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.profile import Tier
from stateview.learning.writes.history import History
from stateview.learning.writes.observing.examples import Example
from stateview.model.writes import Operation, Target
from stateview.serving.rules import Rule
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, join, leaves, resolve, within


def with_members(
    history: History, operation: Operation, examples: Sequence[Example], kin: Sequence[Example]
) -> Operation:
    profile = history.model.profile
    stored = set(_stored(operation, examples[0].target))
    unstored = dict(one for rule in profile.pick(_UNSTORED) for one in rule.apply(stored, examples, kin))
    accepted = stored | unstored.keys()
    required = {one for rule in profile.pick(_REQUIRED) for one in rule.apply(history, operation, examples)}
    return replace(
        operation,
        accepted=tuple(sorted(accepted)),
        unstored=unstored,
        required=tuple(sorted(required)),
        takes_object=all(type(example.scope().sent) is dict for example in examples) and bool(accepted),
    )


def _stored(operation: Operation, target: Target) -> Iterator[Pointer]:
    for rule in operation.rules:
        yield from (target.wrapper + read.pointer for read in rule.reads("sent"))
        yield from (read.pointer for read in rule.reads("body"))
    yield from (part.name for part in (target.route.key if target.route else ()) if part.place == "body")


def _recorded(
    stored: set[Pointer], examples: Sequence[Example], kin: Sequence[Example]
) -> Iterator[tuple[Pointer, Json]]:
    """`overwrite: true` or a password is stored nowhere that a read shows, and the application took it."""
    target = examples[0].target
    alike = [one for one in kin if one.target.wrapper == target.wrapper and not (one.target.action or target.action)]
    for example in (*(alike if examples[0].kind != "delete" else ()), *examples):
        body = example.match.call.body
        for pointer, value in leaves(body) if body is not ABSENT else ():
            if value != {} and not any(within(pointer, one) for one in stored):
                yield pointer, value


def _always_shown(history: History, operation: Operation, examples: Sequence[Example]) -> Iterator[Pointer]:
    """Without it a new entity would lack a field that some read always shows."""
    route, wrapper = examples[0].target.route, examples[0].target.wrapper
    if operation.kind != "create" or route is None:
        return
    plans = history.model.plans_of(route.type_id)
    shown = {join("", name) for plan in plans for name in plan.required_fields}
    for rule in operation.rules:
        for read in rule.reads("sent") if any(within(rule.pointer, one) for one in shown) else ():
            if all(resolve(example.scope().sent, read.pointer) is not ABSENT for example in examples):
                yield wrapper + read.pointer


_UNSTORED: Final = (Rule(Tier.EXTENDED, _recorded),)
_REQUIRED: Final = (Rule(Tier.STRICT, _always_shown),)
