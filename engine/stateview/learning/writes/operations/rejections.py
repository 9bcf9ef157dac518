"""Why the application refused a recorded write, as far as the call and the state tell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from stateview.basis.profile import Tier
from stateview.capture.records import Record
from stateview.learning.field_rules.name_hints import last_name
from stateview.learning.writes.events import History
from stateview.learning.writes.observing.examples import Example
from stateview.manifest.tools import Match, Tool
from stateview.model.writes import Rejection, Target
from stateview.serving.expressions.lookups import entity_index, label
from stateview.serving.rules import Rule, first_result
from stateview.serving.writes.targets import home_collection, named_entity, single_calls
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, dumps
from stateview.values.pointers import Pointer, leaves, resolve

_MOST_FAILURES: Final = 20
_ABOUT_THE_CALL: Final = (400, 403, 404, 409, 410, 412, 422)
"""A 401, a 429 or a 500 says nothing about what was sent."""


@dataclass(frozen=True, slots=True)
class _Failure:
    history: History
    target: Target
    record: Record
    match: Match
    examples: Sequence[Example]

    def sent(self) -> list[tuple[Pointer, Json]]:
        body = self.match.call.body
        return [] if body is ABSENT else sorted(leaves(body), key=lambda pair: pair[0])

    def mentions(self, pointer: Pointer) -> bool:
        answer = self.record.response
        text = dumps(answer.value).decode() if answer.usable else answer.text or ""
        return bool(pointer) and last_name(pointer).lower() in text.lower()


def learn_rejections(
    history: History, tool: Tool, target: Target, examples: Sequence[Example]
) -> tuple[Rejection, ...]:
    """Those that hold for one call only come first."""
    found = [first_result(history.model.profile, _CAUSES, one) for one in _failures(history, tool, target, examples)]
    return tuple(sorted(filter(None, found), key=lambda one: (one.cause != "same-call", -len(one.members))))


def _failures(history: History, tool: Tool, target: Target, examples: Sequence[Example]) -> Iterator[_Failure]:
    model = history.model
    failed = [one for one in tool.ordinals if model.capture.records[one].status in _ABOUT_THE_CALL]
    for ordinal in failed[:_MOST_FAILURES]:
        for match in single_calls(target, model.manifest.matches[ordinal])[:1]:
            yield _Failure(history, target, model.capture.records[ordinal], match, examples)


def _missing(failure: _Failure) -> Rejection | None:
    target, record = failure.target, failure.record
    if target.route is None or target.route.kind != "item" or any(one.kind == "create" for one in failure.examples):
        return None
    unknown = named_entity(target, failure.match, failure.history.model.initial) is None
    absent = record.status in (404, 410) or (unknown and record.status == 403)
    return Rejection("missing", record.ordinal) if absent else None


def _duplicate(failure: _Failure) -> Rejection | None:
    """It sent a value that another entity holds, in a field where no two are equal."""
    model, route = failure.history.model, failure.target.route
    collection = model.initial.collections.get(home_collection(model, failure.target, failure.match))
    if route is None or collection is None:
        return None
    own = named_entity(failure.target, failure.match, model.initial)
    made = [example.after for example in failure.examples if example.kind == "create"]
    for pointer, value in failure.sent():
        field, name = pointer.removeprefix(failure.target.wrapper), label(value)
        if name is None or field not in failure.history.unique_fields(route.type_id):
            continue
        held = entity_index(collection, field).get(name) not in (None, own)
        if (held or any(same(resolve(one, field), value) for one in made)) and (
            failure.record.status in (409, 412) or failure.mentions(pointer)
        ):
            return Rejection("duplicate", failure.record.ordinal, (pointer,), field)
    return None


def _omitted(failure: _Failure) -> Rejection | None:
    """The answer names a member that every successful call sent, and this one did not."""
    bodies = [example.match.call.body for example in failure.examples]
    always = [one for one, _ in leaves(bodies[0]) if all(resolve(body, one) is not ABSENT for body in bodies)]
    lacking = [one for one in sorted(always) if resolve(failure.match.call.body, one) is ABSENT]
    named = tuple(filter(failure.mentions, lacking))
    return Rejection("omitted", failure.record.ordinal, named) if named else None


def _bad_value(failure: _Failure) -> Rejection | None:
    """The answer names one member, and no successful call gave it that value."""
    named = [
        pointer
        for pointer, value in failure.sent()
        if failure.mentions(pointer)
        and not any(same(resolve(example.match.call.body, pointer), value) for example in failure.examples)
    ]
    return Rejection("value", failure.record.ordinal, tuple(named)) if len(named) == 1 else None


def _that_call(failure: _Failure) -> Rejection | None:
    succeeded = any(example.match.call.line == failure.match.call.line for example in failure.examples)
    return (
        None if succeeded or failure.record.status not in (400, 422) else Rejection("same-call", failure.record.ordinal)
    )


_CAUSES: Final = (
    Rule(Tier.CORE, _missing),
    Rule(Tier.EXTENDED, _duplicate),
    Rule(Tier.EXTENDED, _omitted),
    Rule(Tier.EXTENDED, _bad_value),
    Rule(Tier.EXTENDED, _that_call),
)
