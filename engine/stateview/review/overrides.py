"""What an override says, and where it applies."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from stateview.basis.calls import split_path
from stateview.basis.overrides import Override, OverrideKind
from stateview.capture.records import Record
from stateview.model.model import Model
from stateview.model.types import EntityType
from stateview.review.marks import ordered
from stateview.review.subjects import parameters_of
from stateview.values.pointers import dotted, split

_ON_A_TYPE = (OverrideKind.IDENTITY, OverrideKind.VOLATILE)


def describe_override(override: Override, model: Model) -> str:
    """An instruction without a full stop, such as `Treat days_left as volatile in /api/loans`."""
    tool, entity_type = model.manifest.tool_for(override), _type_for(override, model)
    call = tool.label if tool else f"{override.method} {override.path}"
    holder = entity_type.collection_template if entity_type else override.path
    match override.kind:
        case OverrideKind.IDENTITY:
            return f"Identify {holder} by {dotted(override.target)}"
        case OverrideKind.VOLATILE:
            return f"Treat {dotted(override.target)} as volatile in {holder}"
        case OverrideKind.VOLATILE_MEMBER:
            return f"Treat the member {override.target} as volatile in {call}"
        case OverrideKind.ROLE:
            return f"{_describe_role(override.target, override.value)} in {call}"
        case OverrideKind.SEGMENT:
            return f"Make {_segment(override) or 'a segment'} a {override.value} in {override.path}"
        case OverrideKind.READ_ONLY | OverrideKind.HARMLESS:
            return f"Treat {call} as {override.kind}"
        case OverrideKind.LEAVE_OUT:
            record = _record_for(override, model)
            named = f"#{record.ordinal}" if record else f"the record {override.target}"
            return f"Leave out {named}" + (f" ({override.method} {override.path})" if override.path else "")
        case OverrideKind.OUT_OF_SCOPE:
            return f"Put {override.path} out of scope"
        case OverrideKind.ORIGIN:
            return f"Use {override.value} as the origin"


def takes_effect(override: Override, model: Model) -> bool:
    """Whether what it names exists in this capture."""
    records = model.capture.records.values()
    tool = model.manifest.tool_for(override)
    match override.kind:
        case OverrideKind.LEAVE_OUT:
            return _record_for(override, model) is not None
        case OverrideKind.OUT_OF_SCOPE:
            prefix = split_path(override.path)
            return any(record.call.segments[: len(prefix)] == prefix for record in records)
        case OverrideKind.ORIGIN:
            return model.manifest.origin == override.value
        case OverrideKind.IDENTITY | OverrideKind.VOLATILE:
            return _names_a_field(override, model)
        case OverrideKind.ROLE:
            plan = model.plans.get(tool.name) if tool else None
            calls = (model.manifest.matches[ordinal].call for ordinal in (tool.ordinals if tool else ()))
            recorded = any(override.target == name for call in calls for name, _ in call.query)
            return plan is not None and (recorded or override.target in parameters_of(plan))
    return tool is not None


def overrides_on(model: Model, overrides: Iterable[Override], tool: str) -> list[Override]:
    """Those that bear on a tool: its own, its type's, and those of its records."""
    plan = model.plans.get(tool)
    type_id = plan.route.type_id if plan and plan.route else None

    def bears(override: Override) -> bool:
        entity_type = _type_for(override, model) if override.kind in _ON_A_TYPE else None
        anchored = model.manifest.tool_for(override)
        return entity_type.id == type_id if entity_type else anchored is not None and anchored.name == tool

    return list(filter(bears, overrides))


def with_overrides(model: Model, held: Iterable[Override], added: Iterable[Override]) -> tuple[Override, ...]:
    """A new override replaces any that answers the same question."""
    fresh = {_question(override, model): override for override in added}
    return ordered([*(override for override in held if _question(override, model) not in fresh), *fresh.values()])


def _question(override: Override, model: Model) -> Hashable:
    tool, entity_type = model.manifest.tool_for(override), _type_for(override, model)
    owner = tool.name if tool else (override.method, override.path)
    match override.kind:
        case OverrideKind.IDENTITY:
            return override.kind, entity_type.id if entity_type else owner
        case OverrideKind.READ_ONLY | OverrideKind.HARMLESS:
            return "effect", owner
        case OverrideKind.OUT_OF_SCOPE:
            return override.kind, override.path
    return override.kind, owner, override.target


def _type_for(override: Override, model: Model) -> EntityType | None:
    tool = model.manifest.tool_for(override)
    plan = model.plans.get(tool.name) if tool else None
    return model.types.get(plan.route.type_id) if plan and plan.route else None


def _names_a_field(override: Override, model: Model) -> bool:
    entity_type, names = _type_for(override, model), split(override.target)
    if entity_type is None or not names:
        return False
    return override.target in entity_type.key or any(
        names[0] in entity.fields for entity in model.initial.entities(entity_type.id)
    )


def _record_for(override: Override, model: Model) -> Record | None:
    candidates = (record for record in model.capture.records.values() if override.path in ("", record.call.path))
    return next((record for record in candidates if record.fingerprint() == override.target), None)


def _segment(override: Override) -> str | None:
    return {str(position): segment for position, segment in enumerate(split_path(override.path))}.get(override.target)


def _describe_role(parameter: str, value: str) -> str:
    role, _, fields = value.partition(":")
    if parameter.startswith("("):
        return f"Set the {parameter.strip('()')} to {value}"
    if role == "none":
        return f"Clear the role of {parameter}"
    named = ", ".join(dotted(field) if field.startswith("/") else field for field in fields.split(","))
    return f"Give {parameter} the role {role}" + (f" on {named}" if named else "")
