"""The inferences that can be accepted, flagged or commented on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from stateview.basis.calls import Call
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import Plan, query_of, roles_of
from stateview.model.queries import Role
from stateview.model.types import EntityType
from stateview.model.writes import WritePlan
from stateview.review.marks import Anchor, SubjectKind
from stateview.values.pointers import dotted

Address: TypeAlias = tuple[SubjectKind, str, str]
"""A subject's kind, key and parameter."""

_TRANSLATIONS = re.compile(r"/(?:i18n|l10n|locales?|translations?)/", re.IGNORECASE)


class Subject(NamedTuple):
    kind: SubjectKind
    key: str
    """A type's id, or a tool's name."""
    parameter: str
    label: str
    conclusion: str
    """Free of ordinals, counts and values, so that it changes only when the inference does."""
    weight: int
    """How many records bear on it."""
    noise: bool
    anchor: Anchor

    @property
    def address(self) -> Address:
        return self.kind, self.key, self.parameter


def subjects_of(model: Model) -> tuple[Subject, ...]:
    readers: dict[str, list[Tool]] = {}
    for plan in model.plans.values():
        if plan.route:
            readers.setdefault(plan.route.type_id, []).append(model.manifest.tools[plan.tool])
    return (
        *(_type(model, held, readers[type_id]) for type_id, held in model.types.items() if type_id in readers),
        *(subject for plan in model.plans.values() for subject in _plan_and_roles(model, plan)),
        *(_write(model, write) for write in model.writes.values()),
    )


def address_of(model: Model, anchor: Anchor) -> Address | None:
    match = model.manifest.route(Call(anchor.method, anchor.path))
    if match is None:
        return None
    if anchor.subject != "type":
        return anchor.subject, match.tool.name, anchor.parameter
    plan = model.plans.get(match.tool.name)
    return ("type", plan.route.type_id, "") if plan and plan.route else None


def example_path(model: Model, tool: Tool) -> str:
    """A recorded path that leads back to the tool."""
    calls = (model.manifest.matches[ordinal].call for ordinal in tool.ordinals)
    leading_back = (call.path for call in calls if (found := model.manifest.route(call)) and found.tool is tool)
    return next(leading_back, str(tool.template))


def parameters_of(plan: Plan) -> Mapping[str, Role]:
    """Every parameter that was given a role or refused one."""
    query = query_of(plan)
    return {**(query.dropped if query else {}), **roles_of(plan)}


def _anchor(model: Model, kind: SubjectKind, tool: Tool, parameter: str = "") -> Anchor:
    return Anchor(example_path(model, tool), tool.method, kind, parameter)


def _is_translation(tool: Tool) -> bool:
    return bool(_TRANSLATIONS.search(str(tool.template)))


def _type(model: Model, entity_type: EntityType, readers: list[Tool]) -> Subject:
    conclusion = f"identified by {entity_type.id_field}"
    if entity_type.volatile_fields:
        conclusion += "; volatile: " + ", ".join(sorted(map(dotted, entity_type.volatile_fields)))
    weight = sum(len(tool.ordinals) for tool in readers)
    anchor = _anchor(model, "type", min(readers, key=lambda tool: len(tool.template.parameters)))
    noise = all(map(_is_translation, readers))
    return Subject("type", entity_type.id, "", entity_type.name, conclusion, weight, noise, anchor)


def _plan_and_roles(model: Model, plan: Plan) -> Iterator[Subject]:
    tool = model.manifest.tools[plan.tool]
    noise = _is_translation(tool) or (plan.result != "fails" and _is_one_line_document(model, plan))
    conclusion = _plan_conclusion(model, plan)
    yield Subject(
        "plan", tool.name, "", tool.label, conclusion, len(tool.ordinals), noise, _anchor(model, "plan", tool)
    )
    for name, role in parameters_of(plan).items():
        label, anchor = f"{tool.label} · {name}", _anchor(model, "role", tool, name)
        yield Subject(
            "role", tool.name, name, label, _role_conclusion(role), len(role.evidence.ordinals), noise, anchor
        )


def _is_one_line_document(model: Model, plan: Plan) -> bool:
    """It gives back its one recording whatever happens, so there is no inference to judge."""
    if plan.route is not None:
        return False
    tool = model.manifest.tools[plan.tool]
    if plan.shape == "document":
        written = (model.manifest.tools[name] for name, write in model.writes.items() if write.effect == "document")
        return all(writer.template != tool.template for writer in written)
    return len(tool.ordinals) == 1


def _plan_conclusion(model: Model, plan: Plan) -> str:
    if plan.reason:
        return f"stays a recording ({plan.reason.code})"
    shows: str = plan.shape
    if plan.route:
        # Parameter names are left out of the template, because a new recording may name them otherwise.
        template = re.sub(r"\{[^}]*\}", "*", model.types[plan.route.type_id].collection_template)
        shows += f" of {template}" + (f" at {plan.route.pointer}" if plan.route.pointer else "")
    return shows + {"waived": ", with waivers", "untested": ", untested"}.get(plan.result, "")


def _role_conclusion(role: Role) -> str:
    if role.role == "none":
        return "no role"
    fields = ", ".join(sorted(map(dotted, role.fields)))
    return f"{role.role} on {fields}" if fields else role.role


def _write(model: Model, write: WritePlan) -> Subject:
    tool = model.manifest.tools[write.tool]
    conclusion = f"{write.effect}, withheld ({write.reason.code})" if write.reason else f"{write.effect}, served"
    rules = sorted({f"{dotted(entry.pointer)} {entry.rule}" for entry in write.evidence if entry.pointer})
    if write.served and rules:
        conclusion += "; " + ", ".join(rules)
    weight = len(tool.ordinals) + len(write.checked_ordinals)
    noise = write.tool in model.timeline.harmless_tools
    return Subject("write", tool.name, "", tool.label, conclusion, weight, noise, _anchor(model, "write", tool))
