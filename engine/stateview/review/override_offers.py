"""The overrides that fit what is selected."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Final, Literal

from stateview.basis.context import Kind
from stateview.basis.overrides import (
    DecideSegment,
    FieldOverride,
    GiveRole,
    Harmless,
    IdentifyBy,
    LeaveOut,
    OutOfScope,
    Override,
    ReadOnly,
    UseOrigin,
    VolatileField,
    VolatileMember,
)
from stateview.manifest.templates import Parameter
from stateview.manifest.tools import Exclusion
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.review.overrides import describe_override
from stateview.review.response_pointers import field_at, up_to_array
from stateview.review.subjects import example_path, parameters_of
from stateview.values.exact import JsonObject, as_text
from stateview.values.pointers import Pointer, join, leaves, resolve
from stateview.values.words import IDENTITY_NAMES, letters

_SAMPLE: Final = 200
_FIELDLESS_ROLES: Final = ("sort", "direction", "limit", "offset", "page", "inert", "none")


@dataclass(frozen=True, slots=True)
class OverrideOffer:
    override: Override
    label: str


def offers_for(
    model: Model,
    *,
    type_id: str | None = None,
    tool: str | None = None,
    parameter: str | None = None,
    pointer: Pointer | None = None,
    ordinal: int | None = None,
    exclusion: Exclusion | None = None,
) -> list[OverrideOffer]:
    """The most specific first, and none that is already in effect.

    `pointer` leads into an entity when a type is selected, and otherwise into the body of the tool or record.
    """
    if tool is None and ordinal is not None and ordinal in model.manifest.matches:
        tool = model.manifest.matches[ordinal].tool.name
    fitting: list[Override | None] = []
    if tool and parameter:
        fitting += _roles(model, tool, parameter)
    elif type_id:
        fitting += _for_type(model, type_id, pointer)
    else:
        if tool and pointer:
            fitting.append(volatile_at(model, tool, pointer))
        if ordinal is not None:
            fitting.append(leave_out(model, ordinal))
        if tool:
            fitting += _for_tool(model, tool, ordinal)
        fitting += _origins(model, exclusion, ordinal)
    fresh = dict.fromkeys(override for override in fitting if override and override not in model.overrides)
    return [OverrideOffer(override, describe_override(override, model)) for override in fresh]


def on_tool(model: Model, name: str, kind: type[Kind], *values: str) -> Kind:
    tool = model.manifest.tools[name]
    return kind(tool.method, example_path(model, tool), *values)


def leave_out(model: Model, ordinal: int) -> Override:
    record = model.capture.records[ordinal]
    return LeaveOut(record.call.method, record.call.path, record.fingerprint())


def volatile_at(model: Model, tool: str, pointer: Pointer) -> Override | None:
    """None where nothing can be volatile: a whole body, a whole entity, or its identity."""
    plan = model.plans.get(tool)
    if plan is None or not pointer.startswith("/"):
        return None
    field = field_at(plan.route, pointer)
    if plan.route and field is not None:
        field = up_to_array(field)
        waivable = field and field not in model.types[plan.route.type_id].key
        return on_tool(model, tool, VolatileField, field) if waivable else None
    member = up_to_array(pointer)
    holds_entities = plan.route is not None and f"{plan.route.pointer}/".startswith(f"{member}/")
    return on_tool(model, tool, VolatileMember, member) if member and not holds_entities else None


def identities(model: Model, tool: str) -> list[Override]:
    """The fields that tell the tool's objects apart, those named like an identity first."""
    plan = model.plans[tool]
    objects = _sample(model, plan)
    current = model.types[plan.route.type_id].key if plan.route else ()
    fields = [field for field in _scalar_fields(objects) if (field,) != current and _is_distinct(objects, field)]
    fields.sort(key=lambda field: (field[1:] not in IDENTITY_NAMES, not field.lower().endswith("id"), field.count("/")))
    return [on_tool(model, tool, IdentifyBy, field) for field in fields]


def segments(model: Model, ordinal: int) -> Iterator[DecideSegment]:
    """Each segment of the record's path turned into what it is not, the last first."""
    if match := model.manifest.matches.get(ordinal):
        for position, segment in reversed(list(enumerate(match.tool.template.segments))):
            value: Literal["parameter", "literal"] = "literal" if isinstance(segment, Parameter) else "parameter"
            if position or value == "literal":
                yield DecideSegment(match.tool.method, match.call.path, position, value)


def _for_type(model: Model, type_id: str, pointer: Pointer | None) -> list[Override]:
    plan = next(iter(model.plans_of(type_id)), None)
    if plan is None:
        return []
    entity_type = model.types[type_id]
    names = dict.fromkeys(join("", name) for shown in _sample(model, plan) for name in shown)
    settled = (*entity_type.key, *entity_type.volatile_fields)
    fields = [field for field in dict.fromkeys([pointer, *names]) if field and field not in settled]
    overrides: list[Override] = [
        *identities(model, plan.tool),
        *(on_tool(model, plan.tool, VolatileField, f) for f in fields),
    ]
    if entity_type.bound and (bound := model.manifest.matches.get(next(iter(entity_type.bound.ordinals), -1))):
        overrides += _effects(model, bound.tool.name)
    return sorted(overrides, key=lambda override: not isinstance(override, FieldOverride) or override.field != pointer)


def _for_tool(model: Model, tool: str, ordinal: int | None) -> Iterator[Override | None]:
    if plan := model.plans.get(tool):
        patterns = dict.fromkeys(difference.pattern for check in plan.checks for difference in check.differences)
        yield from (volatile_at(model, tool, pattern) for pattern in patterns)
        yield from identities(model, tool)
        yield from (volatile_at(model, tool, member) for member in _envelope_members(model, plan))
    yield from _effects(model, tool)
    example = model.manifest.tools[tool].ordinals[0] if ordinal is None else ordinal
    yield from segments(model, example)
    parts = model.capture.records[example].call.path.rstrip("/").split("/")
    for length in range(len(parts), 1, -1):
        prefix = "/".join(parts[:length])
        if not all(match.call.path.startswith(prefix) for match in model.manifest.matches.values()):
            yield OutOfScope("", prefix)


def _effects(model: Model, tool: str) -> list[Override]:
    kinds: tuple[type[Override], ...] = (Harmless, ReadOnly) if tool in model.writes else ()
    return [on_tool(model, tool, kind) for kind in kinds]


def _origins(model: Model, exclusion: Exclusion | None, ordinal: int | None) -> list[Override]:
    """The selected record's origin first, then the others by their number of JSON records."""
    counts = Counter(record.origin for record in model.capture.records.values() if record.response.usable)
    selected = exclusion.origin if exclusion else None if ordinal is None else model.capture.records[ordinal].origin
    origins = sorted(counts, key=lambda origin: (origin != selected, -counts[origin]))
    return [UseOrigin("", "", origin) for origin in origins if origin != model.manifest.origin]


def _roles(model: Model, tool: str, parameter: str) -> list[Override]:
    plan = model.plans.get(tool)
    if plan is None:
        return []
    role, objects = parameters_of(plan).get(parameter), _sample(model, plan)
    rivals = [rival.override_value for rival in (role.rivals if role else ()) if rival.override_value]
    fields = sorted(_scalar_fields(objects, arrays=True), key=lambda field: letters(field) not in letters(parameter))
    texts = [field for field in fields if any(type(resolve(shown, field)) is str for shown in objects)]
    values = [
        *rivals,
        *(f"filter:{field}" for field in fields[:1]),
        *_FIELDLESS_ROLES,
        *(f"filter:{field}" for field in fields[1:]),
        *(f"search:{field}" for field in texts),
        *([f"search:{','.join(texts)}"] if texts else ()),
    ]
    return [on_tool(model, tool, GiveRole, parameter, value) for value in values]


def _sample(model: Model, plan: Plan) -> Sequence[JsonObject]:
    """Some of the objects that the tool shows: entities, or without a type whatever its bodies seem to hold."""
    if plan.route:
        return [entity.fields for entity in islice(model.initial.entities(plan.route.type_id), _SAMPLE)]
    records = (model.capture.records[ordinal] for ordinal in model.manifest.tools[plan.tool].ordinals[:_SAMPLE])
    bodies = {record.call.path: record.response.value for record in records if record.succeeded}
    if model.manifest.tools[plan.tool].template.ends_in_parameter:
        return [body for body in bodies.values() if type(body) is dict]
    arrays = (value for body in bodies.values() for _, value in leaves(body) if type(value) is list)
    return [item for item in max(arrays, key=len, default=[])[:_SAMPLE] if type(item) is dict]


def _scalar_fields(objects: Sequence[JsonObject], *, arrays: bool = False) -> list[Pointer]:
    kinds = (dict,) if arrays else (dict, list)
    found = (field for shown in objects for field, value in leaves(shown) if type(value) not in kinds)
    return [field for field in dict.fromkeys(found) if 0 < field.count("/") <= 2]


def _is_distinct(objects: Sequence[JsonObject], field: Pointer) -> bool:
    values = [resolve(shown, field) for shown in objects]
    return all(type(value) in (str, int) for value in values) and len(set(map(as_text, values))) == len(values)


def _envelope_members(model: Model, plan: Plan) -> list[Pointer]:
    body = model.capture.records[model.manifest.tools[plan.tool].ordinals[0]].response.value
    members = (member for member, _ in islice(leaves(body), _SAMPLE) if 0 < member.count("/") <= 2)
    return [member for member in members if field_at(plan.route, member) is None][:20]
