"""Compares what serving answers with what was recorded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from stateview.capture.records import Record
from stateview.model.model import Model
from stateview.model.plans import Check, EntityPlan, Plan
from stateview.model.types import Route
from stateview.serving.answers import Answer
from stateview.values.diff import Difference, by_identity_name, diff
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.pointers import Pointer, join, split

STATUS: Pointer = "status"
"""The pointer of a difference in the status. It is no JSON pointer, so it cannot name a member."""


def compare_answer(model: Model, record: Record, answer: Answer, *, own_envelope: bool = False) -> Check:
    """Every volatile field of the type is waived.

    With `own_envelope`, only the entities and their counts are compared: the rest came from another call.
    """
    plan = model.plans[model.manifest.matches[record.ordinal].tool.name]
    found = differences(model, plan, record, answer)
    if own_envelope and plan.route and found:
        counts = plan.count_pointers
        kept = [STATUS, plan.route.pointer, *counts]
        found = [one for one in found if _under_any(one.pointer, kept) and not _only_one_has(one, counts)]
    if found and isinstance(plan, EntityPlan):
        plan = replace(plan, volatile_fields=model.types[plan.route.type_id].volatile_fields)
    return sort_out(plan, record, answer, found)


def differences(model: Model, plan: Plan, record: Record, answer: Answer) -> list[Difference]:
    if answer.status != record.status:
        return [Difference("changed", STATUS, STATUS, record.status, answer.status)]
    served = record.as_selected(answer.body)
    if not record.response.usable or same(record.selected, served):
        return []
    identify = model.types[plan.route.type_id].identify if plan.route else by_identity_name
    return diff(record.selected, served, identify)


def sort_out(plan: Plan, record: Record, answer: Answer, found: Sequence[Difference]) -> Check:
    """Keeps apart the differences that the plan excuses."""
    if not found:
        return Check(record.ordinal)
    minted = [join("", name) for name in plan.per_response_members]
    found = [difference for difference in found if not _under_any(difference.pointer, minted)]
    excuses = list(plan.volatile_members)
    if isinstance(plan, EntityPlan):
        entity = plan.route.pointer + ("/*" if plan.route.kind == "list" else "")
        excuses += [entity + field for field in plan.volatile_fields]
    waived = tuple(difference for difference in found if _under_any(difference.pointer, excuses))
    failing = tuple(difference for difference in found if not _under_any(difference.pointer, excuses))
    return Check(record.ordinal, failing, waived, record.as_selected(answer.body) if found else ABSENT)


def reason_code(route: Route, difference: Difference) -> str:
    """Whether the difference is in the envelope, in a list's members or in an entity's fields."""
    if difference.pointer == STATUS:
        return "fields-differ"
    if not _under_any(difference.pointer, [route.pointer]):
        return "envelope-varies" if route.kind == "item" else "list-differs"
    depth = len(split(difference.pointer)) - len(split(route.pointer))
    return "list-differs" if route.kind == "list" and depth <= 1 else "fields-differ"


def _only_one_has(difference: Difference, counts: Sequence[Pointer]) -> bool:
    return difference.pointer in counts and difference.kind != "changed"


def _under_any(pointer: Pointer, patterns: Iterable[Pointer]) -> bool:
    """In a pattern, `*` stands for any one step."""
    if pointer == STATUS:
        return STATUS in patterns
    steps = split(pointer)
    return any(
        len(wanted) <= len(steps) and all(one in ("*", step) for one, step in zip(wanted, steps, strict=False))
        for wanted in (split(pattern) for pattern in patterns if pattern != STATUS)
    )
