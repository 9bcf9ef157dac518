"""Which differences a plan's checks excuse."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.overrides import VolatileField, VolatileMember
from stateview.basis.profile import Tier
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Plan
from stateview.serving.rules import Rule
from stateview.values.pointers import Pointer, dotted, split


def with_waivers(model: Model, structure: Structure, context: Context) -> dict[str, Plan]:
    plans = dict(model.plans)
    for rule in model.profile.pick(_WAIVERS):
        plans |= rule.apply(replace(model, plans=plans), context)
    return plans


def _changing_by_themselves(model: Model, context: Context) -> dict[str, Plan]:
    """A field that changed between repeats of one line may differ between two lines as well."""
    volatile = ((plan, model.types[plan.route.type_id].volatile_fields) for plan in model.served(EntityPlan))
    return {plan.tool: _waiving(plan, fields) for plan, fields in volatile if fields}


def _fields_by_override(model: Model, context: Context) -> dict[str, Plan]:
    plans = dict(model.plans)
    for override in context.overrides_of(VolatileField):
        tool = model.manifest.tool_for(override)
        route = plans[tool.name].route if tool and tool.name in plans else None
        evidence = override.evidence(f"The analyst marked {dotted(override.field)} as volatile.")
        for plan in replace(model, plans=plans).views_of(route.type_id) if route else ():
            marked = (*plan.evidence, replace(evidence, pointer=override.field))
            plans[plan.tool] = _waiving(replace(plan, evidence=marked), (override.field,))
    return plans


def _members_by_override(model: Model, context: Context) -> dict[str, Plan]:
    plans = dict(model.plans)
    for override in context.overrides_of(VolatileMember):
        tool = model.manifest.tool_for(override)
        if tool and (plan := plans.get(tool.name)):
            evidence = override.evidence(f"The analyst marked the member {dotted(override.field)} as volatile.")
            plans[plan.tool] = replace(
                plan,
                volatile_members=(*plan.volatile_members, override.field),
                evidence=(*plan.evidence, replace(evidence, pointer=override.field)),
            )
    return plans


def _waiving(plan: EntityPlan, fields: tuple[Pointer, ...]) -> Plan:
    shown = [field for field in fields if field and split(field)[0] in plan.fields]
    return replace(plan, volatile_fields=tuple(sorted({*plan.volatile_fields, *shown})))


_WAIVERS: Final = (
    Rule(Tier.EXTENDED, _changing_by_themselves),
    Rule(Tier.CORE, _fields_by_override),
    Rule(Tier.CORE, _members_by_override),
)
