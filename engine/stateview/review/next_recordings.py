"""What to record next. Each thing that the capture leaves open names the calls that would settle it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from math import ceil
from typing import Final, Literal

from stateview.basis.calls import Call
from stateview.learning.plans.coverage import coverage_of
from stateview.learning.responses.unrecorded_absences import GUESSED_MISSING
from stateview.model.model import Model
from stateview.model.plans import ItemPlan, Line, ListPlan, Plan, query_of, response_of
from stateview.model.queries import Role
from stateview.review.unseen import Openings, openings_of, total_in
from stateview.serving.entity_lookup import reach
from stateview.serving.evaluator import evaluate
from stateview.serving.queries.arguments import arguments, with_argument
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import Json, is_scalar
from stateview.values.pointers import replaced, resolve
from stateview.values.sampling import spread
from stateview.values.scalars import to_integer
from stateview.values.text import counted

_MOST_CALLS: Final = 200
_ENTITIES_TRIED: Final = 4


@dataclass(frozen=True, slots=True)
class Advice:
    kind: Literal["pages", "unopened", "missing", "guess", "rival", "earlier", "readback"]
    tool: str
    sentence: str
    calls: tuple[Call, ...]
    """Reads that the capture lacks, or for `earlier` and `readback` that it made at the wrong time. May be none."""
    worth: float
    """Roughly how many recorded calls' worth of answers it would improve. It only ranks."""


def what_to_record(model: Model) -> list[Advice]:
    """The most useful first. It depends on the model alone, and sends nothing."""
    found = [advice for plan in model.plans.values() for source in _SOURCES for advice in source(model, plan)]
    by_sentence = {advice.sentence: advice for advice in reversed([*found, *_readbacks(model)])}
    return sorted(by_sentence.values(), key=lambda advice: (-advice.worth, advice.sentence))


def _unread_pages(model: Model, plan: Plan) -> Iterator[Advice]:
    if not isinstance(plan, ListPlan):
        return
    widest: dict[str | None, Line] = {}
    for line in sorted(plan.lines, key=lambda line: (total_in(model, plan, line), len(line.member_ids))):
        widest[line.collection] = line
    for line in widest.values():
        collection = reach(plan.route, line.match, model.initial)
        if collection is None or collection.complete or not line.member_ids:
            continue
        name, total = model.types[plan.route.type_id].name, total_in(model, plan, line)
        lacking = total - len(collection.entities)
        calls = _unrecorded(model, plan, _pages(plan, line, total if lacking > 0 else 2 * len(line.member_ids)))
        if lacking > 0:
            sentence = f"The unread pages of {name} would add {lacking:,} of them."
            yield Advice("pages", plan.tool, sentence, calls, 2 + 2 * len(plan.lines) * lacking / total)
        elif calls:
            yield Advice("pages", plan.tool, f"Nothing shows where the list of {name} ends.", calls, 1.5)


def _pages(plan: ListPlan, line: Line, total: int) -> Iterator[Call]:
    """Where no role was proved, the parameter's name proposes one."""
    call, size, roles = line.record.call, len(line.member_ids), plan.query.roles if plan.query else {}
    meanings = {name: hints(name) for name in arguments(call)}
    meanings |= {name: (role.role,) for name, role in roles.items() if not role.guess or name not in meanings}
    named = {meaning: name for name, own in meanings.items() for meaning in own[:1]}
    pages = range(min(ceil(total / size), _MOST_CALLS))
    if name := named.get("page"):
        first = roles[name].details.get("first_page", 1) if name in roles else 1
        yield from (_with_number(call, name, first + page) for page in pages)
    elif name := named.get("offset"):
        yield from (_with_number(call, name, page * size) for page in pages)
    elif name := named.get("limit"):
        yield _with_number(call, name, total)


def _with_number(call: Call, name: str, number: int) -> Call:
    return with_argument(call, name, number, "query" if call.method == "GET" else "body")


def _unopened(model: Model, plan: Plan) -> Iterator[Advice]:
    openings = openings_of(model, plan)
    if openings is None or not openings.unopened:
        return
    tried = map(openings.call_for, spread(openings.unopened, _ENTITIES_TRIED))
    answers = [evaluate(model, model.initial, call)[0] for call in tried]
    if all(answer.source == "state" and not answer.doubts for answer in answers):
        return
    tool, name = model.manifest.tools[plan.tool], model.types[openings.type_id].name
    sentence = f"Open more {name}: {tool.label} was seen for {openings.opened:,} of {openings.entities:,}."
    calls = tuple(map(openings.call_for, openings.unopened[:_MOST_CALLS]))
    worth = 1 + 1.5 * min(openings.opened, 10) * len(openings.unopened) / openings.entities
    yield Advice("unopened", plan.tool, sentence, calls, worth)


def _missing_entity(model: Model, plan: Plan) -> Iterator[Advice]:
    response = response_of(plan)
    is_guessed = response and any(one.rule == GUESSED_MISSING for one in response.evidence)
    own_rule = response and response.missing and not (response.missing.lender or is_guessed)
    plain = model.manifest.tools[plan.tool].plain
    if (
        isinstance(plan, ItemPlan)
        and plan.missing_ordinal is None
        and not own_rule
        and not (plain and plain.is_only_nested)
    ):
        openings = openings_of(model, plan)
        sentence = f"Nothing shows the answer when one of the {model.types[plan.route.type_id].name} is missing."
        yield Advice("missing", plan.tool, sentence, tuple(_absent_call(model, openings)) if openings else (), 1.2)


def _absent_call(model: Model, openings: Openings) -> Iterator[Call]:
    """An id in the form of a real one, so that it is not turned down for its spelling."""
    entities, field = list(model.initial.entities(openings.type_id)), openings.part.field
    held = [resolve(entity.fields, field) for entity in entities]
    value: Json
    if all(type(one) is int or (type(one) is str and to_integer(one) is not None) for one in held):
        value = type(held[0])(max(map(int, held)) + 100_000)
    else:
        value = next(text for number in count() if (text := f"{str(held[0])[:-4]}{number:04}") not in held)
    yield openings.call_for(replace(entities[0], fields=replaced(entities[0].fields, field, value)))


def _open_roles(model: Model, plan: Plan) -> Iterator[Advice]:
    query, label = query_of(plan), model.manifest.tools[plan.tool].label
    if query is None or plan.reason:
        return
    guessed = [role for role in query.roles.values() if role.guess and role.role != "inert"]
    tests = {role.parameter: call for role in guessed if (call := next(_other_values(model, plan, role), None))}
    if calls := _unrecorded(model, plan, iter(tests.values())):
        sentence = f"Try {named_few(list(tests))} on {label} with another value."
        yield Advice("guess", plan.tool, sentence, calls, 1 + min(len(tests), 3) / 3)
    rivals = [*(rival for role in query.roles.values() for rival in role.rivals), *query.rivals]
    if calls := _unrecorded(model, plan, (rival.settling_call for rival in rivals if rival.settling_call)):
        sentence = f"{counted(len(calls), 'call')} would choose between the readings of {label}."
        yield Advice("rival", plan.tool, sentence, calls, 0.5 + min(len(plan.lines), 20) / 40)


def _other_values(model: Model, plan: Plan, role: Role) -> Iterator[Call]:
    yield from (rival.settling_call for rival in role.rivals if rival.settling_call)
    call = next((line.record.call for line in plan.lines if role.parameter in arguments(line.record.call)), None)
    if call is None or plan.route is None:
        return
    if role.fields:
        held = (resolve(entity.fields, role.fields[0]) for entity in model.initial.entities(plan.route.type_id))
        fresh = (one for one in held if one not in (None, "") and is_scalar(one) and str(one) not in role.values)
        yield from (with_argument(call, role.parameter, value) for value in fresh)
    elif role.values and (number := to_integer(role.values[-1])) is not None:
        yield _with_number(call, role.parameter, number + 1 if number < 2 else number // 2)


def _read_too_late(model: Model, plan: Plan) -> Iterator[Advice]:
    if plan.reason and plan.reason.code == "no-init-recording":
        ordinals = coverage_of(model, plan).replayed[:_MOST_CALLS]
        calls = tuple(model.capture.records[ordinal].call for ordinal in ordinals)
        sentence = f"Read {model.manifest.tools[plan.tool].label} before any write."
        yield Advice("earlier", plan.tool, sentence, calls, 1 + min(len(calls), 10) / 2)


def _readbacks(model: Model) -> Iterator[Advice]:
    for write in model.writes.values():
        if write.type_id and not write.checked_ordinals and not write.contradiction:
            lines = (line for plan in model.plans_of(write.type_id) if plan.kind == "list" for line in plan.lines[:1])
            tool, name = model.manifest.tools[write.tool], model.types[write.type_id].name
            sentence = f"Read the {name} again after {tool.label}."
            yield Advice("readback", write.tool, sentence, tuple(line.record.call for line in lines)[:1], 1.4)


def _unrecorded(model: Model, plan: Plan, calls: Iterator[Call]) -> tuple[Call, ...]:
    recorded = {model.manifest.matches[ordinal].line for ordinal in model.manifest.tools[plan.tool].ordinals}
    return tuple(call for line, call in {call.line: call for call in calls}.items() if line not in recorded)


def named_few(names: list[str]) -> str:
    """`a`, `a and b`, or `a and 3 more`."""
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} more"


_SOURCES: Final = (_unread_pages, _unopened, _missing_entity, _open_roles, _read_too_late)
