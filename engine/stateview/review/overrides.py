"""What an override says, and where it applies."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from stateview.basis.calls import Call, split_path
from stateview.basis.overrides import (
    DeclareRelation,
    DenyRelation,
    FieldOverride,
    FixAnswer,
    GiveRole,
    IdentifyBy,
    JoinTypes,
    LeaveOut,
    NameType,
    OutOfScope,
    Override,
    RequiredField,
    SetChooser,
    SetDefaultOrder,
    SetFieldRule,
    SetMemberRule,
    SetMissingAnswer,
    SetOperator,
    UniqueField,
    UseOrigin,
    VolatileField,
)
from stateview.capture.records import Record
from stateview.learning.expression_sentences import describe
from stateview.learning.overrides.member_rules import can_set
from stateview.learning.overrides.rule_texts import field_expression, member_expression
from stateview.learning.queries.role_overrides import read_role
from stateview.model.model import Model
from stateview.model.plans import ItemPlan, query_of
from stateview.model.types import EntityType
from stateview.review.marks import ordered
from stateview.review.subjects import parameters_of
from stateview.review.wording import readable
from stateview.serving.queries.matching import OPERATORS
from stateview.serving.queries.sentences import describe_binding
from stateview.values.pointers import split


def describe_override(override: Override, model: Model) -> str:
    """An instruction without a full stop, such as `Treat days_left as volatile in loans`."""
    subject = _subject(override, model)
    match override:
        case JoinTypes() | DeclareRelation():
            other = _type_read_by(override.other_call, model)
            return override.describe(subject, other.name if other and other.name != subject else "")
        case GiveRole() | SetOperator() | SetMemberRule() | SetFieldRule():
            return readable(override.describe(subject, meaning_of(override)), model)
    return override.describe(subject)


def meaning_of(override: Override) -> str:
    """The rule or operator that it sets, in words. Raises ValueError if its text names none."""
    match override:
        case SetMemberRule():
            return describe(member_expression(override.rule))
        case SetFieldRule():
            return describe(field_expression(override.rule, override.field))
        case GiveRole() if (role := read_role(override)).pointers and role.details:
            return describe_binding(role.as_filter(tuple(map(split, role.pointers)))).removeprefix(
                "keeps entities whose "
            )
        case SetOperator():
            role = read_role(override.as_role)
            if not role.pointers or role.details.isdisjoint(OPERATORS):
                raise ValueError(f"the value must be like gte:/year, with one of {', '.join(OPERATORS)}")
            return describe_binding(role.as_filter(tuple(map(split, role.pointers))))
    return ""


def _subject(override: Override, model: Model) -> str:
    if isinstance(override, LeaveOut):
        record = _record_for(override, model)
        return f"#{record.ordinal}" if record else f"the record {override.fingerprint}"
    if override.about == "type":
        entity_type = _type_for(override, model)
        if entity_type and isinstance(override, NameType) and entity_type.name == override.name:
            return entity_type.collection_template
        return entity_type.name if entity_type else override.path
    tool = model.manifest.tool_for(override)
    return tool.label if tool else f"{override.method} {override.path}"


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
        case IdentifyBy() | VolatileField() | DenyRelation() | RequiredField() | UniqueField():
            return _names_a_field(override, model)
        case DeclareRelation():
            return _names_a_field(override, model) and _type_read_by(override.other_call, model) is not None
        case JoinTypes():
            own = _type_for(override, model)
            return own is not None and own is _type_read_by(override.other_call, model)
        case FixAnswer():
            return True
        case SetDefaultOrder():
            return bool(tool and query_of(model.plans.get(tool.name))) and _names_a_field(override, model)
        case SetChooser():
            return bool(tool and tool.method == "GET" and bool(tool.chosen_by) == (override.chooser != "nothing"))
        case SetMemberRule():
            view = model.view(tool.name) if tool else None
            return view is not None and can_set(view, override.member)
        case SetFieldRule():
            return bool(tool and tool.name in model.writes and model.writes[tool.name].operations)
        case SetMissingAnswer():
            return bool(tool and isinstance(model.plans.get(tool.name), ItemPlan))
        case GiveRole() | SetOperator():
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
    return _type_read_by(Call(override.method, override.path), model)


def _type_read_by(call: Call, model: Model) -> EntityType | None:
    match = model.manifest.route(call)
    plan = model.plans.get(match.tool.name) if match else None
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
