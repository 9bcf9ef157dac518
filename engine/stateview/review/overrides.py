"""What an override says, and where it applies."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from stateview.basis.calls import split_path
from stateview.basis.overrides import (
    FieldOverride,
    GiveRole,
    IdentifyBy,
    LeaveOut,
    OutOfScope,
    Override,
    UseOrigin,
    VolatileField,
)
from stateview.capture.records import Record
from stateview.model.model import Model
from stateview.model.types import EntityType
from stateview.review.marks import ordered
from stateview.review.subjects import parameters_of
from stateview.values.pointers import split


def describe_override(override: Override, model: Model) -> str:
    """An instruction without a full stop, such as `Treat days_left as volatile in /api/loans`."""
    if isinstance(override, LeaveOut):
        record = _record_for(override, model)
        return override.describe(f"#{record.ordinal}" if record else f"the record {override.fingerprint}")
    if override.about == "type":
        entity_type = _type_for(override, model)
        return override.describe(entity_type.name if entity_type else override.path)
    tool = model.manifest.tool_for(override)
    return override.describe(tool.label if tool else f"{override.method} {override.path}")


def takes_effect(override: Override, model: Model) -> bool:
    """Whether what it names exists in this capture."""
    records = model.capture.records.values()
    tool = model.manifest.tool_for(override)
    match override:
        case LeaveOut():
            return _record_for(override, model) is not None
        case OutOfScope():
            prefix = split_path(override.path)
            return any(record.call.segments[: len(prefix)] == prefix for record in records)
        case UseOrigin():
            return model.manifest.origin == override.origin
        case IdentifyBy() | VolatileField():
            return _names_a_field(override, model)
        case GiveRole():
            plan = model.plans.get(tool.name) if tool else None
            calls = (model.manifest.matches[ordinal].call for ordinal in (tool.ordinals if tool else ()))
            recorded = any(override.parameter == name for call in calls for name, _ in call.query)
            return plan is not None and (recorded or override.parameter in parameters_of(plan))
    return tool is not None


def overrides_on(model: Model, overrides: Iterable[Override], tool: str) -> list[Override]:
    """Those that bear on a tool: its own, its type's, and those of its records."""
    plan = model.plans.get(tool)
    type_id = plan.route.type_id if plan and plan.route else None

    def bears(override: Override) -> bool:
        entity_type = _type_for(override, model) if override.about == "type" else None
        anchored = model.manifest.tool_for(override)
        return entity_type.id == type_id if entity_type else anchored is not None and anchored.name == tool

    return list(filter(bears, overrides))


def with_overrides(model: Model, held: Iterable[Override], added: Iterable[Override]) -> tuple[Override, ...]:
    """A new override replaces any that answers the same question."""
    fresh = {_question(override, model): override for override in added}
    return ordered([*(override for override in held if _question(override, model) not in fresh), *fresh.values()])


def _question(override: Override, model: Model) -> Hashable:
    if override.about == "capture":
        return override.question
    tool, entity_type = model.manifest.tool_for(override), _type_for(override, model)
    if override.about == "type" and entity_type:
        return override.question, entity_type.id
    return override.question, tool.name if tool else (override.method, override.path)


def _type_for(override: Override, model: Model) -> EntityType | None:
    tool = model.manifest.tool_for(override)
    plan = model.plans.get(tool.name) if tool else None
    return model.types.get(plan.route.type_id) if plan and plan.route else None


def _names_a_field(override: FieldOverride, model: Model) -> bool:
    entity_type, names = _type_for(override, model), split(override.field)
    if entity_type is None or not names:
        return False
    return override.field in entity_type.key or any(
        names[0] in entity.fields for entity in model.initial.entities(entity_type.id)
    )


def _record_for(override: LeaveOut, model: Model) -> Record | None:
    candidates = (record for record in model.capture.records.values() if override.path in ("", record.call.path))
    return next((record for record in candidates if record.fingerprint() == override.fingerprint), None)
