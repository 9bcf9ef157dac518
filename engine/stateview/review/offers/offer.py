"""An offer, and what all kinds of offer are made from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Final, NamedTuple, TypeAlias

from stateview.basis.context import Kind
from stateview.basis.overrides import Override
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.review.subjects import example_path
from stateview.values.exact import JsonObject, as_text
from stateview.values.pointers import Pointer, leaves, resolve

SAMPLE: Final = 200


class TypedValue(NamedTuple):
    """The part of an override that the analyst types."""

    help: str
    text: str
    """To start from."""
    make: Callable[[str], Override]
    """Raises ValueError, which says what is wrong with the text."""


@dataclass(frozen=True, slots=True)
class OverrideOffer:
    override: Override
    label: str
    note: str = ""
    """What speaks for it, such as `fits 4 of 4 calls`."""
    typed: TypedValue | None = None


Proposal: TypeAlias = Override | OverrideOffer
"""An override that needs no label but its own description, or a whole offer."""


def to_type(label: str, typed: TypedValue) -> OverrideOffer:
    return OverrideOffer(typed.make(typed.text), label, typed=typed)


def noted(override: Override, note: str) -> OverrideOffer:
    return OverrideOffer(override, "", note)


def on_tool(model: Model, name: str, kind: type[Kind], *values: str) -> Kind:
    tool = model.manifest.tools[name]
    return kind(tool.method, example_path(model, tool), *values)


def sample(model: Model, plan: Plan) -> Sequence[JsonObject]:
    """Some of the objects that the tool shows: entities, or without a type whatever its bodies seem to hold."""
    if plan.route:
        return [entity.fields for entity in islice(model.initial.entities(plan.route.type_id), SAMPLE)]
    records = (model.capture.records[ordinal] for ordinal in model.manifest.tools[plan.tool].ordinals[:SAMPLE])
    bodies = {record.call.path: record.response.value for record in records if record.succeeded}
    if model.manifest.tools[plan.tool].template.ends_in_parameter:
        return [body for body in bodies.values() if type(body) is dict]
    arrays = (value for body in bodies.values() for _, value in leaves(body) if type(value) is list)
    return [item for item in max(arrays, key=len, default=[])[:SAMPLE] if type(item) is dict]


def scalar_fields(objects: Sequence[JsonObject], *, arrays: bool = False) -> list[Pointer]:
    kinds = (dict,) if arrays else (dict, list)
    found = (field for shown in objects for field, value in leaves(shown) if type(value) not in kinds)
    return [field for field in dict.fromkeys(found) if 0 < field.count("/") <= 2]


def is_distinct(objects: Sequence[JsonObject], field: Pointer) -> bool:
    values = [resolve(shown, field) for shown in objects]
    return all(type(value) in (str, int) for value in values) and len(set(map(as_text, values))) == len(values)
