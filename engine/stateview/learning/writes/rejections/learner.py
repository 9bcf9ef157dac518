"""Why the application refused each recorded write, and which other tools would refuse a call for the same cause."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.writes.events import History
from stateview.learning.writes.observing.examples import Example
from stateview.learning.writes.observing.replay import after_example
from stateview.learning.writes.rejections.constraints import choices_among, constraints_of
from stateview.learning.writes.rejections.failures import Failure
from stateview.manifest.tools import DENIALS, Tool
from stateview.model.model import Model
from stateview.model.state import State
from stateview.model.writes import Constraint, Rejection, Target, WritePlan
from stateview.serving.audiences import is_anothers
from stateview.serving.writes.constraints import is_blank
from stateview.serving.writes.targets import named_entity, single_calls
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.pointers import dotted, join, resolve
from stateview.values.words import words

_MOST_FAILURES: Final = 20
_MOST_ENTITIES: Final = 500
_ABOUT_THE_CALL: Final = (400, 403, 404, 409, 410, 412, 422, 423)
"""A 401, a 429 or a 500 says nothing about what was sent."""


def with_rejections(history: History, plan: WritePlan, observed: Sequence[Example]) -> WritePlan:
    """`observed` holds the examples of every tool."""
    assert plan.target
    rejections, constraints = [], []
    for failure in _failures(history, history.model.manifest.tools[plan.tool], plan.target, observed):
        if _is_denial(failure):
            sentence = "A call for an entity that is another's is turned away as this one was."
            plan = replace(plan, evidence=(*plan.evidence, Evidence("rejection", sentence, (failure.record.ordinal,))))
        elif _is_missing(failure):
            rejections.append(Rejection("missing", failure.record.ordinal))
        elif history.model.profile.guesses:
            own = constraints_of(failure)
            constraints += own
            rejections += filter(None, [_that_call(failure), None if own else _bad_value(failure)])
    rejections.sort(key=lambda one: one.cause != "same-call")
    plan = replace(plan, rejections=tuple(rejections), constraints=_merged(constraints))
    if not history.model.profile.guesses:
        return plan
    return replace(plan, evidence=(*plan.evidence, *_describe(plan)))


def _failures(history: History, tool: Tool, target: Target, observed: Sequence[Example]) -> Iterator[Failure]:
    model = history.model
    failed = [
        one for one in tool.ordinals if model.capture.records[one].status in _ABOUT_THE_CALL or one in history.declined
    ]
    own = [example for example in observed if example.event.tool == tool.name] if failed else []
    for ordinal in failed[:_MOST_FAILURES]:
        for match in single_calls(target, model.manifest.matches[ordinal])[:1]:
            yield Failure(
                history, target, model.capture.records[ordinal], match, _state_at(model, ordinal, observed), own
            )


def _state_at(model: Model, ordinal: int, observed: Sequence[Example]) -> State:
    order = model.timeline.places()
    recording = model.capture.records[ordinal].recording
    earlier = [
        one for one in observed if one.event.record.recording == recording and order[one.event.ordinal] < order[ordinal]
    ]
    return after_example(earlier[-1], (), earlier[-1].state) if earlier else model.initial


def _is_denial(failure: Failure) -> bool:
    held, model = failure.held, failure.history.model
    return failure.record.status in DENIALS and held is not None and is_anothers(model, held, failure.match.call)


def _is_missing(failure: Failure) -> bool:
    target, record, model = failure.target, failure.record, failure.history.model
    if target.route is None or target.route.kind != "item" or any(one.kind == "create" for one in failure.examples):
        return False
    if record.ordinal in failure.history.declined:
        return failure.held is None and bool({"found", "exist", "unknown"}.intersection(words(failure.text)))
    unknown = named_entity(target, failure.match, model.initial) is None and not (
        model.profile.guesses and failure.held
    )
    return record.status in (404, 410) or (unknown and record.status == 403)


def _bad_value(failure: Failure) -> Rejection | None:
    """The answer names one member, and no successful call gave it that value."""
    named = [
        failure.target.wrapper + member
        for member in failure.members
        if not is_blank(value := resolve(failure.sent, member))
        and failure.names(member)
        and not any(same(value, one) for one in failure.accepted(member))
    ]
    return Rejection("value", failure.record.ordinal, tuple(named)) if len(named) == 1 else None


def _that_call(failure: Failure) -> Rejection | None:
    """Unless the same call also succeeded, on the entity as it then was."""
    entity = failure.held.fields if failure.held else ABSENT
    for example in failure.examples:
        if example.match.line == failure.match.line and (entity is ABSENT or same(example.before, entity)):
            return None
    if entity is ABSENT and any(one.kind == "unique" for one in constraints_of(failure)):
        return None
    return Rejection("same-call", failure.record.ordinal, entity=entity)


def _merged(constraints: Sequence[Constraint]) -> tuple[Constraint, ...]:
    """Rules of state come first, as they hold whatever is sent. A rule that was broken twice alike counts once."""
    kept: dict[str, Constraint] = {}
    for one in sorted(constraints, key=lambda one: (one.kind != "state", not one.certain)):
        blank = one.rejected if one.kind == "required" else None
        kept.setdefault(repr((one.kind, one.field, one.values, one.minimum, one.maximum, blank)), one)
    return tuple(kept.values())


def _describe(plan: WritePlan) -> Iterator[Evidence]:
    explained = {one.ordinal for one in plan.constraints} | {one.ordinal for one in plan.rejections if one.members}
    for one in plan.rejections:
        if one.cause == "missing":
            yield Evidence(
                "rejection", "A call for an entity that is not there is rejected as this one was.", (one.ordinal,)
            )
        elif one.cause == "value":
            yield Evidence(
                "rejection", f"A call with this value of {dotted(one.members[0])} is rejected.", (one.ordinal,)
            )
        elif one.ordinal not in explained:
            sentence = "No rule explains this rejection. It holds while its entity is unchanged; others name a doubt."
            yield Evidence("rejection", sentence, (one.ordinal,))


def with_shared_constraints(model: Model, plans: Mapping[str, WritePlan]) -> dict[str, WritePlan]:
    """What a create demands of a field, an update of the same type is likely to demand too."""
    plain = [plan for plan in plans.values() if plan.type_id and plan.target and plan.effect in ("create", "update")]
    plain = [plan for plan in plain if plan.target and not plan.target.action]
    shared = dict(plans)
    for plan in plain:
        own = {(one.kind, one.field) for one in plan.constraints}
        theirs = [one for other in plain if other.type_id == plan.type_id for one in other.constraints]
        lent = [one for one in theirs if one.kind != "state" and (one.kind, one.field) not in own]
        if theirs:
            constraints = (*plan.constraints, *_merged(lent))
            shared[plan.tool] = replace(plan, constraints=constraints, usual_values=_usual_values(model, plan))
    return shared


def _usual_values(model: Model, plan: WritePlan) -> dict[str, tuple[str, ...]]:
    """An application that checks some of a type's fields probably checks those with few values too."""
    entities = [entity.fields for entity in islice(model.initial.entities(plan.type_id), _MOST_ENTITIES)]
    checked = {one.field for one in plan.constraints if one.kind == "one-of"}
    columns = {join("", name): [one[name] for one in entities if one.get(name)] for name in (entities or [{}])[0]}
    found = {field: choices_among(values) for field, values in columns.items() if field not in checked}
    return {field: tuple(values) for field, values in found.items() if values and type(values[0]) is str}
