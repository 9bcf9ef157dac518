"""An entity as one tool shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt
from stateview.basis.profile import Tier
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.state import Entity
from stateview.serving.answers import Answer, refusal
from stateview.serving.rules import Rule, chosen
from stateview.values.clocks import Spelling, read_clock, spell
from stateview.values.equality import same
from stateview.values.exact import Json, JsonObject

Rendered = tuple[list[JsonObject], tuple[Doubt, ...]]


def render(plan: Plan, entity: Entity) -> JsonObject:
    """The result may be the entity's own fields, so it must not be changed."""
    shown = entity.shown_by(plan.tool)
    hidden = shown.keys() - plan.fields if plan.hidden_fields is None else plan.hidden_fields
    if plan.omitted_values:
        hidden = {*hidden, *(name for name, empty in plan.omitted_values.items() if same(shown.get(name), empty))}
    if hidden:
        shown = {name: value for name, value in shown.items() if name not in hidden}
    if not (plan.clock_formats or plan.sorted_arrays):
        return shown
    recorded = entity.view_fields.get(plan.tool, {})
    respelled = {
        name: _respell(shown[name], spelling)
        for name, spelling in plan.clock_formats.items()
        if name in shown and name not in recorded
    }
    ordered = {name: sorted(shown[name]) for name in plan.sorted_arrays if _holds_strings(shown.get(name))}
    return {**shown, **respelled, **ordered}


def render_all(model: Model, plan: Plan, entities: Sequence[Entity]) -> Rendered | Answer:
    """The entities and the doubts about them, or a refusal."""
    items = [render(plan, entity) for entity in entities]
    required = frozenset(plan.required_fields)
    if all(required <= item.keys() for item in items):
        return items, ()
    return chosen(model.profile, _WHEN_LACKING)(plan, entities, items)


def _respell(value: Json, spelling: Spelling) -> Json:
    """No digit of the stored fraction is dropped."""
    clock = read_clock(value)
    if clock is None:
        return value
    own = clock.spelling.fraction_digits
    if clock.spelling.epoch_unit:
        own = len(f"{clock.seconds % 1:f}"[2:].rstrip("0"))
    return spell(clock.seconds, replace(spelling, fraction_digits=max(own, spelling.fraction_digits)))


def _holds_strings(value: Json) -> bool:
    return type(value) is list and all(type(item) is str for item in value)


def _first_lack(plan: Plan, entities: Sequence[Entity], items: Sequence[JsonObject]) -> str:
    lacks = ([name for name in plan.required_fields if name not in item] for item in items)
    entity, names = next(pair for pair in zip(entities, lacks, strict=True) if pair[1])
    return f"This tool always showed {', '.join(names)}, which the state does not hold for {entity.id}."


def _refuse(plan: Plan, entities: Sequence[Entity], items: list[JsonObject]) -> Rendered | Answer:
    return refusal("missing-field", f"{_first_lack(plan, entities, items)} Record this tool showing it.")


def _fill_in(plan: Plan, entities: Sequence[Entity], items: list[JsonObject]) -> Rendered | Answer:
    """An entity that only a list showed is given as far as it is known, with the values that never varied."""
    guesses = {name: plan.usual_values[name] for name in plan.required_fields if name in plan.usual_values}
    filled = [item | {name: value for name, value in guesses.items() if name not in item} for item in items]
    message = f"{_first_lack(plan, entities, items)} Such a field has its usual value or is left out."
    return filled, (Doubt("missing-field", message),)


_WHEN_LACKING: Final = (Rule(Tier.STRICT, _refuse), Rule(Tier.EXTENDED, _fill_in))
