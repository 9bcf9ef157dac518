"""Makes the writes to a type demand what the analyst marked as required or unique."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from stateview.basis.context import Context
from stateview.basis.overrides import FieldOverride, RequiredField, UniqueField
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.writes import Constraint, WritePlan
from stateview.values.pointers import Pointer, dotted


def with_marked_fields(model: Model, structure: Structure, context: Context) -> Model:
    writes = dict(model.writes)
    for override in (*context.overrides_of(RequiredField), *context.overrides_of(UniqueField)):
        tool = model.manifest.tool_for(override)
        route = model.plans[tool.name].route if tool and tool.name in model.plans else None
        for write in [one for one in writes.values() if route and one.type_id == route.type_id]:
            for marked in _constraints(model, write, override):
                writes[write.tool] = _with_constraint(write, marked)
    return replace(model, writes=writes)


def _constraints(model: Model, write: WritePlan, override: FieldOverride) -> Iterator[Constraint]:
    """An update that changes some fields need not send a required one."""
    if write.target is None or write.target.action or write.effect not in ("create", "update"):
        return
    member = _member_for(write, override.field)
    if isinstance(override, UniqueField):
        evidence = override.evidence(f"No two entities may have the same `{dotted(override.field)}`.")
        yield Constraint("unique", member, evidence, certain=True)
    elif write.effect == "create" or model.manifest.tools[write.tool].method == "PUT":
        yield Constraint("required", member, override.evidence(f"`{dotted(member)}` must be sent."), certain=True)


def _member_for(write: WritePlan, field: Pointer) -> Pointer:
    """A call may send `author_id` for the field `author`."""
    rules = (rule for operation in write.operations for rule in operation.rules if rule.pointer == field)
    return next((read.pointer for rule in rules for read in rule.reads("sent") if read.pointer), field)


def _with_constraint(write: WritePlan, marked: Constraint) -> WritePlan:
    """A recorded rejection for the same cause still lends its words."""
    same = [one for one in write.constraints if (one.kind, one.field) == (marked.kind, marked.field)]
    others = (one for one in write.constraints if one not in same)
    worded = replace(marked, ordinal=same[0].ordinal) if same else marked
    return replace(write, constraints=(worded, *others), evidence=(*write.evidence, marked.evidence))
