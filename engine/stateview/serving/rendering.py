"""An entity as one tool shows it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from operator import ge
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ViewRule
from stateview.model.state import Entity, State
from stateview.serving.answers import Answer, refusal
from stateview.serving.expressions.computing import apply_rules
from stateview.serving.expressions.scope import Refused, Scope
from stateview.values.clocks import Spelling, read_clock, spell
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject, is_strings

EMPTIES: Final[tuple[Json, ...]] = (None, "", [], {})
Rendered = tuple[list[JsonObject], tuple[Doubt, ...]]


def render(plan: EntityPlan, entity: Entity) -> JsonObject:
    """The result may be the entity's own fields, so it must not be changed."""
    shown = entity.shown_by(plan.tool)
    hidden = shown.keys() - plan.fields if plan.hidden_fields is None else plan.hidden_fields
    if plan.omitted_values:
        hidden = {*hidden, *(name for name, empty in plan.omitted_values.items() if same(shown.get(name), empty))}
    if hidden:
        shown = {name: value for name, value in shown.items() if name not in hidden}
    if plan.empty_values:
        shown = shown | {name: own for name, own in plan.empty_values.items() if shown.get(name, ABSENT) in EMPTIES}
    if not (plan.clock_formats or plan.sorted_arrays):
        return shown
    recorded = entity.view_fields.get(plan.tool, {})
    respelled = {
        name: _respell(shown[name], spelling)
        for name, spelling in plan.clock_formats.items()
        if name in shown and name not in recorded
    }
    ordered = {name: sorted(shown[name]) for name in plan.sorted_arrays if is_strings(shown.get(name))}
    return {**shown, **respelled, **ordered}


def render_all(model: Model, plan: EntityPlan, entities: Sequence[Entity], state: State) -> Rendered | Answer:
    """The entities and the doubts about them, or a refusal."""
    items = list(map(render, repeat(plan), entities))
    required = frozenset(plan.required_fields)
    if all(map(ge, map(dict.keys, items), repeat(required))) and not any(rule.basis for rule in plan.view_rules):
        return items, ()
    guessed: set[str] = set()
    lack = None
    for at, entity in enumerate(entities):
        items[at], unsure = _by_rules(view_rules_for(model, plan, entity, items[at]), entity, items[at], state)
        guessed.update(rule.name for rule in unsure if rule.basis)
        made_up = {rule.name for rule in unsure if not rule.basis}
        if lack is None and (lacking := sorted((required - items[at].keys()) | made_up)):
            lack = f"This tool always showed {', '.join(lacking)}, which the state does not hold for {entity.id}."
    if lack and not model.profile.guesses:
        return refusal("missing-field", f"{lack} Record this tool showing that entity.")
    return items, tuple(_doubts(guessed, lack))


def view_rules_for(model: Model, plan: EntityPlan, entity: Entity, item: JsonObject) -> dict[str, ViewRule]:
    """By member. `item` is the entity as far as the tool can show it without them."""
    matches = model.manifest.matches
    tools = {matches[ordinal].tool.name for ordinal in entity.ordinals if ordinal in matches}

    def applies(rule: ViewRule) -> bool:
        if rule.basis is None:
            return rule.name not in item and rule.name in plan.required_fields
        if rule.name in item and rule.name not in plan.divergent_fields:
            return False
        return rule.basis in tools and plan.tool not in tools

    return {rule.name: rule for rule in reversed(plan.view_rules) if applies(rule)}


def _by_rules(
    rules: Mapping[str, ViewRule], entity: Entity, item: JsonObject, state: State
) -> tuple[JsonObject, list[ViewRule]]:
    """The item with what the rules give, and those whose value is in doubt. What a served write set stays."""
    unsure = []
    for rule in reversed(list(rules.values())):
        if rule.basis and entity.source_of(rule.name) is None:
            continue
        scope = Scope(state, entity.collection, own=entity.shown_by(rule.basis) if rule.basis else item)
        try:
            made = apply_rules(rule.rules, {}, scope)
        except Refused:
            made = {}
        item = item | made
        if not (rule.firm and made) or scope.trace.doubts:
            unsure.append(rule)
    return item, unsure


def _doubts(guessed: set[str], lack: str | None) -> Iterator[Doubt]:
    if guessed:
        message = (
            f"This tool never showed the entity, so {', '.join(sorted(guessed))} is made as for those that it did."
        )
        yield Doubt(DoubtCode.OTHER_VIEW, message)
    if lack:
        yield Doubt(DoubtCode.MISSING_FIELD, f"{lack} Each has its usual value, or is blank.")


def _respell(value: Json, spelling: Spelling) -> Json:
    """No digit of the stored fraction is dropped."""
    clock = read_clock(value)
    if clock is None:
        return value
    own = clock.spelling.fraction_digits
    if clock.spelling.epoch_unit:
        own = len(f"{clock.seconds % 1:f}"[2:].rstrip("0"))
    return spell(clock.seconds, replace(spelling, fraction_digits=max(own, spelling.fraction_digits)))
