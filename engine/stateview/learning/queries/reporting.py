"""A finished fit as a query plan: its grammar for serving, and its roles, rivals and failures for the analyst."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Final

from stateview.basis.evidence import Doubt, Evidence
from stateview.learning.queries.caveats import blamed, exhausted_conditions, find_caveats
from stateview.learning.queries.customs import Rivals
from stateview.learning.queries.fitting import AnySlot, Fit
from stateview.learning.queries.refuting import refute
from stateview.learning.queries.roles import role_of
from stateview.learning.queries.samples import Sample
from stateview.learning.queries.settling import settling_calls
from stateview.learning.queries.statements import state_choice
from stateview.learning.queries.verdicts import Fault
from stateview.learning.queries.wishes import NO_ROLE, Wish, spell_choice, target_of
from stateview.model.bindings import Alternative, Customs, Filter, Grammar, Inert, Sort, parameter_slot, value_slot
from stateview.model.queries import QueryPlan, Rival, Role, UnexplainedLine
from stateview.model.query_tree import leaves_of, pointer_to
from stateview.model.types import Route
from stateview.serving.queries.funnel import describe_binding, describe_condition

_CLOSEST: Final = 3
_COMPARED: Final = 12
_FAULTS: Final = {
    Fault.TIES: "The entities are right, but nothing explains the order of those that tie.",
    Fault.GAP: "The state lacks entities of earlier pages, so this page cannot be placed. Record those pages.",
    Fault.ORDER: "The entities fit, but no order that was tried gives them as they are listed.",
    Fault.MEMBERS: "No combination of roles that fits the other lines lists these entities.",
}


class Report:
    def __init__(self, fit: Fit, route: Route, rivals: Rivals, wishes: Mapping[str, Wish]) -> None:
        self.fit = fit
        self.route = route
        self.rivals = {slot: found for slot, found in rivals.items() if found and slot not in fit.pins}
        self.wishes = wishes
        self.dropped = [key for key in fit.uses if self._is_dropped(key)]

    def plan(self, customs: Customs) -> QueryPlan:
        """Its `ordinals` are those of the sampled lines."""
        fit = self.fit
        others = [slot for slot in {**fit.choices, **fit.costs} if slot.kind in ("default", "convention")]
        return QueryPlan(
            roles=self._expressions() | {key: self._role(key) for key in sorted(fit.uses) if key not in self.dropped},
            ordinals=tuple(it.ordinal for it in fit.samples if fit.verdict(it).reproduced),
            dropped={key: self._dropped_role(key) for key in sorted(self.dropped)},
            unexplained=tuple(self._unexplained(it) for it in fit.samples if not fit.verdict(it).reproduced),
            evidence=tuple(it for slot in others for it in self._conclusion(slot)),
            rivals=tuple(rival for slot in others for rival in self._rivals(slot)),
            grammar=self._grammar(customs),
        )

    def _grammar(self, customs: Customs) -> Grammar:
        fit, caveats = self.fit, find_caveats(self.fit)
        for key in self.dropped:
            guess = describe_binding(fit.value(parameter_slot(key)))
            caveats[parameter_slot(key)] = Doubt(
                "unknown-parameter", f"{key} has no known role. At a guess, it {guess}."
            )
        rivals = {
            slot: tuple(Alternative(it, f"{state_choice(slot, it)}.") for it in found)
            for slot, found in self.rivals.items()
        }
        verdicts = [(it, fit.verdict(it)) for it in fit.samples]
        return replace(
            fit.grammar,
            choices=dict(fit.choices),
            customs=customs,
            rivals=rivals,
            caveats=caveats,
            reproduced=frozenset((it.collection.name, found.query) for it, found in verdicts if not found.loss),
            exhausted=exhausted_conditions(fit),
        )

    def _is_dropped(self, key: str) -> bool:
        fit, slot = self.fit, parameter_slot(key)
        if key in self.wishes:
            return self.wishes[key].role == NO_ROLE
        return len(fit.faulty(slot, Fault.MEMBERS)) == len(fit.touching(slot))

    def _ordinals(self, slot: AnySlot) -> tuple[int, ...]:
        return tuple(it.ordinal for it in self.fit.touching(slot) if self.fit.verdict(it).fault <= Fault.GAP)

    def _role(self, key: str) -> Role:
        fit, slot = self.fit, parameter_slot(key)
        binding, texts = fit.value(slot), sorted(fit.grammar.recorded[key])
        own: list[AnySlot] = [it for text in texts if fit.value(it := value_slot(key, text)) is not None]
        aliases = {slot.name.removeprefix(f"{key}="): fit.value(slot) for slot in own}
        if isinstance(binding, Sort):
            own += {it: None for s in fit.touching(slot) for it in fit.verdict(s).used if it.kind == "word"}
            own = [it for it in own if fit.value(it) is not None]
        said: list[AnySlot] = own if aliases and isinstance(binding, Inert) else [slot, *own]
        sentence = " ".join(f"{state_choice(it, fit.value(it))}." for it in said)
        role = role_of(key, binding, sentence, self._ordinals(slot), texts, self.wishes.get(key))
        fields = [test.field for condition in aliases.values() for test in leaves_of(condition)]
        fields += [field for it in own if it.kind == "word" for field in fit.value(it).fields if field]
        named = {"aliases": {text: describe_condition(it) for text, it in aliases.items()}} if aliases else {}
        return replace(
            role,
            role="filter" if aliases and isinstance(binding, Inert) else role.role,
            fields=role.fields if isinstance(binding, Filter) else tuple(dict.fromkeys(map(pointer_to, fields))),
            details={**role.details, **named},
            rivals=tuple(rival for it in (slot, *own) for rival in self._rivals(it)),
        )

    def _expressions(self) -> dict[str, Role]:
        """The parameters whose values hold other terms."""
        roles = {}
        for name in sorted(self.fit.grammar.syntax.expressions):
            uses = [(it, term) for it in self.fit.samples for term in it.terms if term.parameter == name]
            ordinals = tuple({it.ordinal: None for it, _ in uses if self.fit.verdict(it).reproduced})
            found = (self.fit.value(parameter_slot(term.key)) for _, term in uses)
            fields = {pointer_to(field): None for it in found if isinstance(it, Filter) for field in it.fields}
            values = {text for it, _ in uses for key, text in it.line.match.call.query if key == name}
            evidence = Evidence("expression", f"{name} holds an expression; each clause has its own role.", ordinals)
            roles[name] = Role(name, "expression", evidence, tuple(fields), tuple(sorted(values)))
        return roles

    def _dropped_role(self, key: str) -> Role:
        slot, wish = parameter_slot(key), self.wishes.get(key)
        ordinals = tuple(it.ordinal for it in self.fit.touching(slot))
        if wish:
            evidence = wish.override.evidence(f"The role of {key} was cleared by the analyst.", ordinals)
        else:
            evidence = Evidence("no-role", f"No role for {key} lists what any of its lines recorded.", ordinals)
        closest = self._closest(slot, self.fit.touching(slot)[0])
        rivals = tuple(Rival(f"{state_choice(slot, it)}.", None, spell_choice(slot, it), key) for it in closest)
        return Role(key, NO_ROLE, evidence, values=tuple(sorted(self.fit.grammar.recorded[key])), rivals=rivals)

    def _conclusion(self, slot: AnySlot) -> Iterator[Evidence]:
        """Only for what some line depends on, and no default that merely says that there is none."""
        value, ordinals = self.fit.value(slot), self._ordinals(slot)
        sentence = f"{state_choice(slot, value)}."
        if slot in self.fit.pins:
            yield self.wishes[target_of(slot)].override.evidence(sentence, ordinals)
        elif value and ordinals:
            yield Evidence(slot.name.replace(" ", "-"), sentence, ordinals)

    def _rivals(self, slot: AnySlot) -> Iterator[Rival]:
        """Only those that some call on these entities tells apart."""
        found = self.rivals.get(slot, [])
        for value, call in zip(found, settling_calls(self.fit, self.route, slot, found) if found else (), strict=True):
            if call:
                yield Rival(f"{state_choice(slot, value)}.", call, spell_choice(slot, value), target_of(slot))

    def _closest(self, slot: AnySlot, sample: Sample) -> list[Any]:
        costs = self.fit.costs.get(slot, {})
        likeliest = sorted(costs, key=costs.__getitem__)[:_COMPARED]
        losses = {it: self.fit.judge(sample, {**self.fit.choices, slot: it}).loss + costs[it] for it in likeliest}
        return sorted(losses, key=losses.__getitem__)[:_CLOSEST]

    def _unexplained(self, sample: Sample) -> UnexplainedLine:
        fit, closest = self.fit, []
        for slot in blamed(fit, sample)[:2] if fit.verdict(sample).fault is not Fault.GAP else ():
            for value in self._closest(slot, sample) or [fit.value(slot)]:
                verdict = fit.judge(sample, {**fit.choices, slot: value})
                closest.append(refute(state_choice(slot, value), sample, verdict.query, verdict.outcome))
        return UnexplainedLine(sample.ordinal, _FAULTS[fit.verdict(sample).fault], tuple(closest))
