"""Which doubts a further recording settled."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import DoubtCode, Rival
from stateview.basis.limits import Budget
from stateview.learning.driver import learn
from stateview.model.model import Model
from stateview.model.plans import Plan, missing_ordinal_of, query_of, roles_of
from stateview.serving.evaluator import evaluate


class Settled(NamedTuple):
    tool: str
    code: str
    """The doubt's code, or the reason that no longer holds."""
    sentence: str
    ordinals: tuple[int, ...]
    """The tool's records in the further recordings."""


def settled_doubts(model: Model, context: Context) -> tuple[Settled, ...]:
    """Learns again from the first recording alone, and tells what it left open that all of them do not."""
    records = model.capture.records
    first = {ordinal: record for ordinal, record in records.items() if record.recording == 0}
    if len(first) == len(records):
        return ()
    before = learn(replace(model.capture, records=first), replace(context, budget=Budget(context.budget.limit)))
    return settled_between(before, model)


def settled_between(before: Model, model: Model) -> tuple[Settled, ...]:
    """`model` was learned from the records of `before`, and more."""
    first, settled = before.capture.records, []
    for old_tool in before.manifest.tools.values():
        match = model.manifest.matches.get(old_tool.ordinals[0])
        if match:
            further = tuple(ordinal for ordinal in match.tool.ordinals if ordinal not in first)
            found = dict.fromkeys(_changes(before, old_tool.name, model, match.tool.name))
            settled += [Settled(match.tool.name, code, f"{match.tool.label}: {told}", further) for code, told in found]
    return tuple(settled)


def _changes(before: Model, old_name: str, after: Model, new_name: str) -> Iterator[tuple[str, str]]:
    old_write, new_write = before.writes.get(old_name), after.writes.get(new_name)
    if old_write and old_write.reason and new_write and new_write.served:
        yield old_write.reason.code, "the write is now served."
    old, new = before.plans.get(old_name), after.plans.get(new_name)
    if old is None or new is None or new.reason:
        return
    if old.reason:
        yield old.reason.code, "it is now answered from the state."
        return
    if missing_ordinal_of(old) is None and missing_ordinal_of(new) is not None:
        yield "borrowed-convention", "its own answer for a missing entity is now recorded."
    if old.shape == "list" and not _complete(before, old) and _complete(after, new):
        yield "incomplete-state", "its whole collection is now known."
    yield from _parameters(before, old, after, new)
    yield from _rivals(old, new)


def _complete(model: Model, plan: Plan) -> bool:
    return model.initial.is_complete(plan.subject)


def _parameters(before: Model, old: Plan, after: Model, new: Plan) -> Iterator[tuple[str, str]]:
    for name in sorted(roles_of(new).keys() - roles_of(old).keys()):
        role = roles_of(new)[name]
        calls = [after.capture.records[ordinal].call for ordinal in role.evidence.ordinals[:1]]
        doubts = [doubt for call in calls for doubt in evaluate(before, before.initial, call)[0].doubts]
        borrowed = any(doubt.code == DoubtCode.BORROWED_CONVENTION for doubt in doubts)
        yield "borrowed-convention" if borrowed else "unknown-parameter", f"{name} now has the role {role.role}."


def _rivals(old: Plan, new: Plan) -> Iterator[tuple[str, str]]:
    remaining = {(name, rival.sentence) for name, rival in _open_rivals(new)}
    for name, rival in _open_rivals(old):
        if (name, rival.sentence) not in remaining and (not name or name in roles_of(new)):
            yield "rival", f"a doubt{name and f' about {name}'} is settled. The other reading was: {rival.sentence}"


def _open_rivals(plan: Plan) -> list[tuple[str, Rival]]:
    of_roles = [(name, rival) for name, role in roles_of(plan).items() for rival in role.rivals]
    query = query_of(plan)
    return of_roles + [("", rival) for rival in (query.rivals if query else ())]
