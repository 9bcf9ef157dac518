"""Offers about a type and its fields."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Final

from stateview.basis.overrides import (
    Complete,
    DeclareRelation,
    DenyRelation,
    IdentifyBy,
    Incomplete,
    JoinTypes,
    NameType,
    Override,
    PartType,
    RequiredField,
    UniqueField,
    VolatileField,
)
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.types import EntityType
from stateview.review.offers.offer import (
    Proposal,
    TypedValue,
    is_distinct,
    noted,
    on_tool,
    sample,
    scalar_fields,
    to_type,
)
from stateview.review.subjects import example_path
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar, items_of
from stateview.values.pointers import Pointer, join, last_name, resolve
from stateview.values.words import IDENTITY_NAMES, noun_of

_KEYS_TRIED: Final = 3
_MOST_OTHER_TYPES: Final = 40


def identities(model: Model, tool: str) -> list[Override]:
    """The fields that tell the tool's objects apart, those named like an identity first."""
    plan = model.plans[tool]
    objects = sample(model, plan)
    current = model.types[plan.route.type_id].key if plan.route else ()
    fields = [field for field in scalar_fields(objects) if (field,) != current and is_distinct(objects, field)]
    fields.sort(key=lambda field: (field[1:] not in IDENTITY_NAMES, not field.lower().endswith("id"), field.count("/")))
    return [on_tool(model, tool, IdentifyBy, field) for field in fields]


def about_type(model: Model, plan: Plan, kind: EntityType) -> Iterator[Proposal]:
    """`plan` is that of a tool which reads it."""
    rename = partial(on_tool, model, plan.tool, NameType)
    proposed = "".join(filter(str.isprintable, kind.name)).strip()[-60:] or "entities"
    typed = TypedValue("The name is used wherever the type is shown.", proposed, lambda text: rename(text.strip()))
    yield to_type(f"Name {kind.name}…", typed)
    held = [one.complete for one in model.initial.collections_of(kind.id)]
    if not all(held):
        yield on_tool(model, plan.tool, Complete)
    if any(held):
        yield on_tool(model, plan.tool, Incomplete)
    yield from _joins(model, plan, kind)
    yield from identities(model, plan.tool)


def partings(model: Model, kind: EntityType) -> list[Override]:
    """The routes that were joined to it last are the likeliest not to belong."""
    plans = model.plans_of(kind.id)
    return [on_tool(model, plan.tool, PartType) for plan in reversed(plans)] if len(plans) > 1 else []


def about_fields(model: Model, plan: Plan, kind: EntityType, only: Pointer | None = None) -> Iterator[Proposal]:
    objects = sample(model, plan)
    fields = [only] if only else list(dict.fromkeys(join("", name) for shown in objects for name in shown))
    related = [relation.field for relation in kind.references]
    yield from (on_tool(model, plan.tool, DenyRelation, field) for field in related if only in (None, field))
    fields = [field for field in fields if field not in kind.key]
    relations = sorted(_relations(model, plan, kind, fields), key=lambda scored: -scored[0])
    yield from (offer for score, offer in relations if score > 0)
    yield from (
        on_tool(model, plan.tool, VolatileField, field) for field in fields if field not in kind.volatile_fields
    )
    if any(write.type_id == kind.id for write in model.writes.values()):
        always = (field for field in fields if all(resolve(one, field) not in (ABSENT, None, "") for one in objects))
        yield from (on_tool(model, plan.tool, RequiredField, field) for field in dict.fromkeys([*always, *fields]))
        distinct = (field for field in fields if is_distinct(objects, field))
        yield from (on_tool(model, plan.tool, UniqueField, field) for field in dict.fromkeys([*distinct, *fields]))
    if only:
        yield from (one for one in identities(model, plan.tool) if one.entry()["target"] == only)
        yield from (offer for score, offer in relations if score <= 0)


def _readers(model: Model) -> Iterator[tuple[EntityType, Plan, str]]:
    """Each type, with a plan and a call that read it."""
    for kind in islice(model.types.values(), _MOST_OTHER_TYPES):
        for plan in model.plans_of(kind.id)[:1]:
            tool = model.manifest.tools[plan.tool]
            yield kind, plan, f"{tool.method} {example_path(model, tool)}"


def _joins(model: Model, plan: Plan, kind: EntityType) -> Iterator[Proposal]:
    def names(of: Plan) -> set[str]:
        return {name for shown in sample(model, of) for name in shown}

    own = names(plan)
    others = [(names(theirs), call) for other, theirs, call in _readers(model) if other is not kind]
    for theirs, call in sorted(others, key=lambda pair: -len(own & pair[0]) / max(len(own | pair[0]), 1)):
        note = f"{len(own & theirs)} of {len(own | theirs)} fields in common"
        yield noted(on_tool(model, plan.tool, JoinTypes, call), note)


def _relations(
    model: Model, plan: Plan, kind: EntityType, fields: Sequence[Pointer]
) -> Iterator[tuple[float, Proposal]]:
    """Scored by the share of the field's values that the other type holds, and a little by its name."""
    objects = sample(model, plan)
    known = {(relation.field, relation.parent, relation.key) for relation in kind.references}
    for parent, theirs, call in _readers(model):
        parents = sample(model, theirs)
        named_so = (field for field in scalar_fields(parents) if field[1:] in IDENTITY_NAMES)
        keys = [key for key in dict.fromkeys([*parent.key, *named_so]) if is_distinct(parents, key)]
        for key in keys[:_KEYS_TRIED]:
            held = {as_text(resolve(one, key)) for one in parents}
            for field in fields:
                if (values := _names_in(objects, field, key)) and (field, parent.id, key) not in known:
                    found = len(values & held) if (parent, key) != (kind, field) else 0
                    hinted = noun_of(parent.name) in noun_of(last_name(field))
                    offer = on_tool(model, plan.tool, DeclareRelation, field, f"{call} {key}")
                    yield found / len(values) + hinted, noted(offer, f"{found} of {len(values)} values found there")


def _names_in(objects: Sequence[JsonObject], field: Pointer, key: Pointer) -> set[str]:
    held = (resolve(one, field) for one in objects)
    items: Iterator[Json] = (item for value in held for item in items_of(value))
    names = (resolve(item, key) if type(item) is dict else item for item in items)
    return {as_text(name) for name in names if is_scalar(name) and name != ""}
