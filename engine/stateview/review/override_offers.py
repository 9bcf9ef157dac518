"""The overrides that fit what is selected."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Final, Literal

from stateview.basis.calls import Call
from stateview.basis.overrides import (
    DecideSegment,
    Harmless,
    LeaveOut,
    OutOfScope,
    Override,
    PartType,
    ReadOnly,
    RequiredField,
    SetChooser,
    UniqueField,
    UseOrigin,
    VolatileField,
    VolatileMember,
)
from stateview.manifest.steering import varying_headers
from stateview.manifest.templates import Parameter
from stateview.manifest.tools import Exclusion, Tool
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ItemPlan, Plan
from stateview.model.writes import WritePlan
from stateview.review.offers import answers, lists, rules, types
from stateview.review.offers.offer import SAMPLE, OverrideOffer, Proposal, on_tool
from stateview.review.offers.types import identities
from stateview.review.overrides import describe_override
from stateview.review.response_pointers import field_at, up_to_array
from stateview.values.pointers import Pointer, leaves

__all__ = ["OverrideOffer", "identities", "leave_out", "narrowed", "offers_for", "on_tool", "segments", "volatile_at"]

_SHOWN_OF_A_KIND: Final = 3
_SHOWN_OF_THE_FIRST_KIND: Final = 7


def offers_for(
    model: Model,
    *,
    type_id: str | None = None,
    tool: str | None = None,
    parameter: str | None = None,
    pointer: Pointer | None = None,
    ordinal: int | None = None,
    exclusion: Exclusion | None = None,
    call: Call | None = None,
) -> list[OverrideOffer]:
    """The most specific first, and none that is already in effect.

    `pointer` leads into an entity when a type is selected, and otherwise into the body of the tool or record.
    """
    if tool is None and ordinal is not None and ordinal in model.manifest.matches:
        tool = model.manifest.matches[ordinal].tool.name
    fitting: list[Proposal | None] = []
    if tool in model.plans and tool and parameter:
        fitting += lists.about_parameter(model, model.plans[tool], parameter)
        fitting += lists.default_orders(model, model.plans[tool])
    elif type_id:
        fitting += _for_type(model, type_id, pointer)
    else:
        if tool and pointer:
            fitting += _for_place(model, tool, pointer)
        if ordinal is not None:
            fitting.append(leave_out(model, ordinal))
        if tool:
            fitting += _for_tool(model, tool, ordinal)
        fitting += _origins(model, exclusion, ordinal)
    fitting.append(answers.fixing(model, call) if call else None)
    offers: dict[object, OverrideOffer] = {}
    for proposal in filter(None, fitting):
        offer = proposal if isinstance(proposal, OverrideOffer) else OverrideOffer(proposal, "")
        if offer.typed or offer.override not in model.overrides:
            offers.setdefault((offer.override, offer.typed is None), offer)
    return [replace(offer, label=offer.label or describe_override(offer.override, model)) for offer in offers.values()]


def narrowed(offers: Sequence[OverrideOffer], text: str) -> list[OverrideOffer]:
    """Those that hold every word of the text, whole words first. Without a text, the likeliest few of each kind."""
    wanted = text.casefold().split()
    if not wanted:
        seen: Counter[str] = Counter()
        few = []
        for offer in offers:
            seen[offer.override.kind] += 1
            is_first = offer.override.kind == offers[0].override.kind
            if seen[offer.override.kind] <= (_SHOWN_OF_THE_FIRST_KIND if is_first else _SHOWN_OF_A_KIND):
                few.append(offer)
        return few
    labels = [(f"{offer.label} {offer.override.kind}".casefold(), offer) for offer in offers]
    holding = [(label, offer) for label, offer in labels if all(word in label for word in wanted)]
    phrase = " ".join(wanted)
    holding.sort(
        key=lambda pair: (-sum(word in re.split(r"[\s,:…]+", pair[0]) for word in wanted), phrase not in pair[0])
    )
    return [offer for _, offer in holding]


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


def segments(model: Model, ordinal: int) -> Iterator[DecideSegment]:
    """Each segment of the record's path turned into what it is not, the last first."""
    if match := model.manifest.matches.get(ordinal):
        for position, segment in reversed(list(enumerate(match.tool.template.segments))):
            value: Literal["parameter", "literal"] = "literal" if isinstance(segment, Parameter) else "parameter"
            if position or value == "literal":
                yield DecideSegment(match.tool.method, match.call.path, position, value)


def _for_type(model: Model, type_id: str, pointer: Pointer | None) -> Iterator[Proposal]:
    plans, kind = model.plans_of(type_id), model.types[type_id]
    if not plans:
        return
    if pointer:
        yield from types.about_fields(model, plans[0], kind, pointer)
    yield from types.about_type(model, plans[0], kind)
    yield from types.about_fields(model, plans[0], kind)
    yield from types.partings(model, kind)
    yield from (answers.missing(model, plan) for plan in plans if isinstance(plan, ItemPlan))
    if kind.bound and (bound := model.manifest.matches.get(next(iter(kind.bound.ordinals), -1))):
        yield from _effects(model, bound.tool.name)


def _for_place(model: Model, tool: str, pointer: Pointer) -> Iterator[Proposal | None]:
    """A field of a write, or a place in a read's body."""
    yield volatile_at(model, tool, pointer)
    if write := model.writes.get(tool):
        yield from rules.field_rules(model, write, pointer)
    elif view := model.view(tool):
        yield from rules.member_rules(model, view, pointer)
        if field := up_to_array(field_at(view.route, pointer) or ""):
            yield from types.about_fields(model, view, model.types[view.route.type_id], field)


def _for_plan(model: Model, plan: Plan) -> Iterator[Proposal | None]:
    patterns = dict.fromkeys(difference.pattern for check in plan.checks for difference in check.differences)
    yield from (volatile_at(model, plan.tool, pattern) for pattern in patterns)
    if isinstance(plan, ItemPlan):
        yield answers.missing(model, plan)
    yield from lists.default_orders(model, plan)
    if isinstance(plan, EntityPlan):
        yield from rules.member_rules(model, plan)
    if plan.route:
        kind = model.types[plan.route.type_id]
        yield from types.about_type(model, plan, kind)
        yield on_tool(model, plan.tool, PartType) if types.partings(model, kind) else None
    yield from identities(model, plan.tool)
    yield from (volatile_at(model, plan.tool, member) for member in _envelope_members(model, plan))
    yield from _choosers(model, model.manifest.tools[plan.tool])


def _choosers(model: Model, tool: Tool) -> list[Override]:
    headers = varying_headers(tool.records_in(model.capture)[:SAMPLE])
    values = ["nothing", *["user"] * bool(model.capture.users), *(f"header:{name}" for name in headers)]
    now = "nothing" if not tool.chosen_by else "user" if tool.chosen_by.is_user else f"header:{tool.chosen_by.header}"
    is_obeyed = tool.method == "GET" and model.profile.goes_by_values
    return [on_tool(model, tool.name, SetChooser, value) for value in values if is_obeyed and value != now]


def _for_write(model: Model, write: WritePlan) -> Iterator[Proposal]:
    yield from rules.field_rules(model, write)
    for plan in model.plans_of(write.type_id)[:1] if write.type_id else ():
        offers = types.about_fields(model, plan, model.types[write.type_id or ""])
        yield from (offer for offer in offers if isinstance(offer, RequiredField | UniqueField))


def _for_tool(model: Model, tool: str, ordinal: int | None) -> Iterator[Proposal | None]:
    if plan := model.plans.get(tool):
        yield from _for_plan(model, plan)
    elif write := model.writes.get(tool):
        own = [_for_write(model, write), _effects(model, tool)]
        yield from chain.from_iterable(own if write.served else reversed(own))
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


def _envelope_members(model: Model, plan: Plan) -> list[Pointer]:
    body = model.capture.records[model.manifest.tools[plan.tool].ordinals[0]].response.value
    members = (member for member, _ in islice(leaves(body), SAMPLE) if 0 < member.count("/") <= 2)
    return [member for member in members if field_at(plan.route, member) is None][:20]
