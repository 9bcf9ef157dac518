"""An entity as one tool shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from operator import ge

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.model import Model
from stateview.model.plans import Derivation, EntityPlan
from stateview.model.state import Entity, State
from stateview.serving.answers import Answer, refusal
from stateview.serving.expressions.computing import apply_rules
from stateview.serving.expressions.scope import Refused, Scope
from stateview.values.clocks import Spelling, read_clock, spell
from stateview.values.equality import same
from stateview.values.exact import Json, JsonObject

Rendered = tuple[list[JsonObject], tuple[Doubt, ...]]


def render(plan: EntityPlan, entity: Entity) -> JsonObject:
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


def render_all(model: Model, plan: EntityPlan, entities: Sequence[Entity], state: State) -> Rendered | Answer:
    """The entities and the doubts about them, or a refusal."""
    items = list(map(render, repeat(plan), entities))
    guessed: set[str] = set()
    if plan.derivations:
        items = [_derived(model, plan, *pair, state, guessed) for pair in zip(entities, items, strict=True)]
    doubts = (_guessed_view(guessed),) if guessed else ()
    required = frozenset(plan.required_fields)
    if all(map(ge, map(dict.keys, items), repeat(required))):
        return items, doubts
    complete = _fill_in if model.profile.guesses else _refuse
    filled = complete(plan, entities, items)
    return filled if isinstance(filled, Answer) else (filled[0], (*doubts, *filled[1]))


def derivations_for(model: Model, plan: EntityPlan, entity: Entity) -> dict[str, Derivation]:
    """By member. An entity that the tool has shown needs none."""
    matches = model.manifest.matches
    tools = {matches[ordinal].tool.name for ordinal in entity.ordinals if ordinal in matches}
    return {} if plan.tool in tools else {one.name: one for one in reversed(plan.derivations) if one.basis in tools}


def _derived(
    model: Model, plan: EntityPlan, entity: Entity, item: JsonObject, state: State, guessed: set[str]
) -> JsonObject:
    for name, derivation in derivations_for(model, plan, entity).items():
        if entity.source_of(name) is None:
            continue
        scope = Scope(state, entity.collection, own=entity.shown_by(derivation.basis))
        try:
            made = apply_rules(derivation.rules, {}, scope)
        except Refused:
            made = {}
        item = item | made
        if not (derivation.firm and made) or scope.trace.doubts:
            guessed.add(name)
    return item


def _guessed_view(names: set[str]) -> Doubt:
    fields = ", ".join(sorted(names))
    return Doubt(
        DoubtCode.OTHER_VIEW, f"This tool never showed the entity, so {fields} is made as for those that it did."
    )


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


def _first_lack(names: Sequence[str], entities: Sequence[Entity], items: Sequence[JsonObject]) -> str | None:
    for entity, item in zip(entities, items, strict=True):
        if lacking := [name for name in names if name not in item]:
            return f"This tool always showed {', '.join(lacking)}, which the state does not hold for {entity.id}."
    return None


def _refuse(plan: EntityPlan, entities: Sequence[Entity], items: list[JsonObject]) -> Rendered | Answer:
    lack = _first_lack(plan.required_fields, entities, items)
    return refusal("missing-field", f"{lack} Record this tool showing that entity.")


def _fill_in(plan: EntityPlan, entities: Sequence[Entity], items: list[JsonObject]) -> Rendered | Answer:
    """An entity that only another view showed is given as far as it is known."""
    fillers = {name: plan.fillers[name] for name in plan.required_fields if name in plan.fillers}
    filled = [item | {name: one.fill(item) for name, one in fillers.items() if name not in item} for item in items]
    lack = _first_lack(
        [name for name in plan.required_fields if not (name in fillers and fillers[name].firm)], entities, items
    )
    return filled, (Doubt(DoubtCode.MISSING_FIELD, f"{lack} Each has its usual value or is left out."),) if lack else ()
