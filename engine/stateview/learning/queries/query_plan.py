"""A finished fit as a query plan: its grammar for serving, and its roles, rivals and failures for the analyst."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode, Evidence, Rival
from stateview.learning.queries.hypothesis import AnySlot, Hypothesis
from stateview.learning.queries.loss import LineFit, Mismatch
from stateview.learning.queries.next_calls import settling_calls
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.learning.queries.refutations import refute
from stateview.learning.queries.role_overrides import NO_ROLE, RoleOverride, spell_choice, target_of
from stateview.learning.queries.roles import role_of
from stateview.learning.queries.sentences import describe_choice
from stateview.learning.queries.shared_conventions import Rivals
from stateview.model.bindings import (
    COLLATION,
    DEFAULT_FILTERS,
    DEFAULT_ORDER,
    TIES,
    Direction,
    Filter,
    Grammar,
    Inert,
    SharedConventions,
    Sort,
    SortWord,
    parameter_slot,
    value_slot,
)
from stateview.model.queries import QueryPlan, Role, UnexplainedLine
from stateview.model.query_tree import Condition, Test, leaves_of, names_in, pointer_to
from stateview.model.types import Route
from stateview.serving.queries.sentences import describe_binding, describe_condition
from stateview.serving.queries.weights import FilterCost
from stateview.values.pointers import last_name, walk

_CLOSEST: Final = 3
_COMPARED: Final = 12
_MISMATCHES: Final = {
    Mismatch.TIES: "The entities are right, but nothing explains the order of those that tie.",
    Mismatch.GAP: "The state lacks entities of earlier pages, so this page cannot be placed. Record those pages.",
    Mismatch.ORDER: "The entities fit, but no order that was tried gives them as they are listed.",
    Mismatch.MEMBERS: "No combination of roles that fits the other calls lists these entities.",
}


class QueryPlanBuilder:
    def __init__(
        self, hypothesis: Hypothesis, route: Route, rivals: Rivals, overrides: Mapping[str, RoleOverride]
    ) -> None:
        self.hypothesis = hypothesis
        self.rivals = {
            slot: tuple(map(partial(_rival, slot), found, settling_calls(hypothesis, route, slot, found)))
            for slot, found in rivals.items()
            if found and slot not in hypothesis.pins
        }
        self.overrides = overrides
        self.dropped = [key for key in hypothesis.uses if self._is_dropped(key)]

    def plan(self, shared_conventions: SharedConventions) -> QueryPlan:
        """Its `ordinals` are those of the sampled lines."""
        hypothesis = self.hypothesis
        others = [slot for slot in {**hypothesis.choices, **hypothesis.costs} if slot.kind in ("default", "convention")]
        return QueryPlan(
            roles=self._expressions()
            | {key: self._role(key) for key in sorted(hypothesis.uses) if key not in self.dropped},
            ordinals=tuple(it.ordinal for it in hypothesis.samples if hypothesis.fit(it).reproduced),
            dropped={key: self._dropped_role(key) for key in sorted(self.dropped)},
            unexplained=tuple(self._unexplained(it) for it in hypothesis.samples if not hypothesis.fit(it).reproduced),
            evidence=tuple(it for slot in others for it in self._conclusion(slot)),
            rivals=tuple(rival for slot in others for rival in self._rivals(slot)),
            grammar=self._grammar(shared_conventions),
        )

    def _grammar(self, shared_conventions: SharedConventions) -> Grammar:
        hypothesis, weak_points = self.hypothesis, find_weak_points(self.hypothesis)
        for key in self.dropped:
            guess = describe_binding(hypothesis.value(parameter_slot(key)))
            weak_points[parameter_slot(key)] = Doubt(
                DoubtCode.UNKNOWN_PARAMETER, f"{key} has no known role. At a guess, it {guess}."
            )
        fits = [(it, hypothesis.fit(it)) for it in hypothesis.samples]
        return replace(
            hypothesis.grammar,
            choices=dict(hypothesis.choices),
            costs={slot: hypothesis.cost(slot) for slot in hypothesis.choices},
            shared_conventions=shared_conventions,
            rivals=self.rivals,
            weak_points=weak_points,
            reproduced=frozenset((it.collection.name, found.query) for it, found in fits if not found.loss),
            exhausted=exhausted_conditions(hypothesis),
        )

    def _is_dropped(self, key: str) -> bool:
        hypothesis, slot = self.hypothesis, parameter_slot(key)
        if key in self.overrides:
            return self.overrides[key].role == NO_ROLE
        return hypothesis.explains_no_line(slot)

    def _ordinals(self, slot: AnySlot) -> tuple[int, ...]:
        return tuple(
            it.ordinal for it in self.hypothesis.touching(slot) if self.hypothesis.fit(it).mismatch <= Mismatch.GAP
        )

    def _role(self, key: str) -> Role:
        hypothesis, slot = self.hypothesis, parameter_slot(key)
        binding, texts = hypothesis.value(slot), sorted(hypothesis.grammar.recorded[key])
        own: list[AnySlot] = [it for text in texts if hypothesis.value(it := value_slot(key, text)) is not None]
        aliases = {slot.name.removeprefix(f"{key}="): hypothesis.value(slot) for slot in own}
        if isinstance(binding, Sort):
            own += {it: None for s in hypothesis.touching(slot) for it in hypothesis.fit(s).used if it.kind == "word"}
            own = [it for it in own if hypothesis.value(it) is not None]
        said: list[AnySlot] = own if aliases and isinstance(binding, Inert) else [slot, *own]
        sentence = " ".join(f"{describe_choice(it, hypothesis.value(it))}." for it in said)
        role = role_of(key, binding, sentence, self._ordinals(slot), texts, self.overrides.get(key))
        fields = [test.field for condition in aliases.values() for test in leaves_of(condition)]
        fields += [field for it in own if it.kind == "word" for field in hypothesis.value(it).fields if field]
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
        for name in sorted(self.hypothesis.grammar.syntax.expressions):
            uses = [(it, term) for it in self.hypothesis.samples for term in it.terms if term.parameter == name]
            ordinals = tuple({it.ordinal: None for it, _ in uses if self.hypothesis.fit(it).reproduced})
            found = (self.hypothesis.value(parameter_slot(term.key)) for _, term in uses)
            fields = {pointer_to(field): None for it in found if isinstance(it, Filter) for field in it.fields}
            values = {text for it, _ in uses for key, text in it.line.match.call.query if key == name}
            evidence = Evidence("expression", f"{name} holds conditions, and each has its own role.", ordinals)
            roles[name] = Role(name, "expression", evidence, tuple(fields), tuple(sorted(values)))
        return roles

    def _dropped_role(self, key: str) -> Role:
        slot, role_override = parameter_slot(key), self.overrides.get(key)
        ordinals = tuple(it.ordinal for it in self.hypothesis.touching(slot))
        if role_override:
            evidence = role_override.override.evidence(f"The role of {key} was cleared by an override.", ordinals)
        else:
            evidence = Evidence("no-role", f"No role for {key} lists what any of its calls recorded.", ordinals)
        closest = self._closest(slot, self.hypothesis.touching(slot)[0])
        rivals = tuple(_rival(slot, it) for it in closest)
        return Role(key, NO_ROLE, evidence, values=tuple(sorted(self.hypothesis.grammar.recorded[key])), rivals=rivals)

    def _conclusion(self, slot: AnySlot) -> Iterator[Evidence]:
        """Only for what some line depends on, and no default that merely says that there is none."""
        value, ordinals = self.hypothesis.value(slot), self._ordinals(slot)
        sentence = f"{describe_choice(slot, value)}."
        if slot in self.hypothesis.pins:
            yield self.overrides[target_of(slot)].override.evidence(sentence, ordinals)
        elif value and ordinals:
            yield Evidence(slot.name.replace(" ", "-"), sentence, ordinals)

    def _rivals(self, slot: AnySlot) -> Iterator[Rival]:
        """Only those that some call on these entities tells apart."""
        return (rival for rival in self.rivals.get(slot, ()) if rival.settling_call)

    def _closest(self, slot: AnySlot, sample: ParsedLine) -> list[Any]:
        costs = self.hypothesis.costs.get(slot, {})
        likeliest = sorted(costs, key=costs.__getitem__)[:_COMPARED]
        losses = {
            it: self.hypothesis.judge(sample, {**self.hypothesis.choices, slot: it}).loss + costs[it]
            for it in likeliest
        }
        return sorted(losses, key=losses.__getitem__)[:_CLOSEST]

    def _unexplained(self, sample: ParsedLine) -> UnexplainedLine:
        hypothesis, closest = self.hypothesis, []
        for slot in blamed(hypothesis, sample)[:2] if hypothesis.fit(sample).mismatch is not Mismatch.GAP else ():
            for value in self._closest(slot, sample) or [hypothesis.value(slot)]:
                fit = hypothesis.judge(sample, {**hypothesis.choices, slot: value})
                closest.append(refute(describe_choice(slot, value), sample, fit.query, fit.outcome))
        return UnexplainedLine(sample.ordinal, _MISMATCHES[hypothesis.fit(sample).mismatch], tuple(closest))


def _rival(slot: AnySlot, choice: Any, settling_call: Call | None = None) -> Rival:
    return Rival(
        f"{describe_choice(slot, choice)}.", settling_call, spell_choice(slot, choice), target_of(slot), choice
    )


def find_weak_points(hypothesis: Hypothesis) -> dict[AnySlot, Doubt]:
    weak_points = dict(_unknown_values(hypothesis)) | dict(_thin_evidence(hypothesis))
    for sample in hypothesis.samples:
        if (fit := hypothesis.fit(sample)).mismatch in (Mismatch.TIES, Mismatch.ORDER, Mismatch.MEMBERS):
            what = "entities" if fit.mismatch is Mismatch.MEMBERS else "order"
            for slot in blamed(hypothesis, sample):
                subject = slot.name if slot.kind in ("parameter", "value", "word") else f"the {slot.name}"
                message = f"Record #{sample.ordinal} also depends on {subject}, and its {what} could not be explained."
                weak_points.setdefault(slot, Doubt(DoubtCode.UNEXPLAINED_LINE, message))
    if hypothesis.exhausted and any(not hypothesis.fit(it).reproduced for it in hypothesis.samples):
        message = "The search for this list's rules stopped before it had tried every candidate."
        weak_points[DEFAULT_FILTERS] = Doubt(DoubtCode.SEARCH_EXHAUSTED, message)
    return weak_points


def blamed(hypothesis: Hypothesis, sample: ParsedLine) -> list[AnySlot]:
    """Of the slots that the line depends on, those that other lines bear out least."""
    fit = hypothesis.fit(sample)
    if fit.mismatch is Mismatch.TIES:
        return [TIES]
    suspects = [slot for slot in fit.used if slot.kind in ("parameter", "word")]
    if fit.mismatch is Mismatch.ORDER:
        suspects = [slot for slot in suspects if slot.kind == "word" or _may_order(hypothesis.value(slot))]
        suspects += [slot for slot in (COLLATION, DEFAULT_ORDER) if slot in fit.used]
    else:
        suspects = [slot for slot in suspects if slot.kind == "parameter"] + [DEFAULT_FILTERS]
    share = {slot: len(hypothesis.mismatched(slot, fit.mismatch)) / len(hypothesis.touching(slot)) for slot in suspects}
    return [slot for slot in suspects if share[slot] == max(share.values())]


def _may_order(binding: object) -> bool:
    return isinstance(binding, Sort | Direction) or (isinstance(binding, Filter) and binding.search)


def _unknown_values(hypothesis: Hypothesis) -> Iterator[tuple[AnySlot, Doubt]]:
    """A member that the list gives only on request is not null in the entities for which nobody requested it."""
    plain = [sample for sample in hypothesis.samples if sample.listed and not sample.line.shaped]
    for slot, choice in hypothesis.choices.items() if plain else ():
        is_one_field = isinstance(choice, Filter | SortWord) and len(choice.fields) == 1
        name = next(iter(names_in(choice.fields[0])), "") if is_one_field else ""
        tables = {id(sample.table): sample.table for sample in hypothesis.touching(slot)} if name else {}
        if any(table.column((name,)).absent for table in tables.values()) and not _is_shown(name, plain):
            message = f"No recording shows the {name} of every entity, so others may belong here."
            yield slot, Doubt(DoubtCode.INCOMPLETE_STATE, message)


def _is_shown(name: str, samples: Sequence[ParsedLine]) -> bool:
    places = (at for sample in samples for at, _ in walk(sample.line.record.response.value, depth=4, elements=50))
    return any(last_name(at) == name for at in places)


def _thin_evidence(hypothesis: Hypothesis) -> Iterator[tuple[AnySlot, Doubt]]:
    """A filter on a field that its name does not suggest needs two values, and most values must be ordinary ones."""
    for key, texts in hypothesis.grammar.recorded.items():
        slot = parameter_slot(key)
        binding = hypothesis.value(slot)
        if isinstance(binding, Filter) and slot not in hypothesis.pins:
            aliased = sum(hypothesis.value(value_slot(key, text)) is not None for text in texts)
            ordinary = len(texts - {""}) - aliased
            if (hypothesis.cost(slot) >= FilterCost.UNRELATED and ordinary < 2) or aliased > ordinary:
                message = (
                    f"Too few recorded values show that {describe_choice(slot, binding)}; it may be a coincidence."
                )
                yield slot, Doubt(DoubtCode.RIVAL, message)


def exhausted_conditions(hypothesis: Hypothesis) -> dict[str, frozenset[frozenset[Condition]]]:
    """Where a default hides entities, a complete default list does not make the collection complete."""
    found: dict[str, set[frozenset[Condition]]] = {}
    for sample in hypothesis.samples:
        if hypothesis.value(DEFAULT_FILTERS) or not sample.collection.complete:
            fit = hypothesis.fit(sample)
            known = found.setdefault(sample.collection.name, set())
            if fit.mismatch <= Mismatch.ORDER and _shows_the_end(sample, fit):
                known.add(frozenset(it for it in fit.query.conditions if not _holds_for_any(it, sample)))
    return {path: frozenset(known) for path, known in found.items()}


def _holds_for_any(condition: Condition, sample: ParsedLine) -> bool:
    """A list that demands a query is asked for everything with `id > 0`."""
    if not isinstance(condition, Test) or condition.negated or condition.field != sample.table.identity:
        return False
    return condition.operator in ("gt", "gte") and condition.values == ("0",)


def _shows_the_end(sample: ParsedLine, fit: LineFit) -> bool:
    if sample.total is not None:
        return sample.total == len(fit.outcome.matches)
    limit = fit.query.window.limit
    if sample.more or fit.mismatch is Mismatch.GAP:
        return False
    return sample.more is False or (sample.collection.complete if limit is None else len(sample.listed) < limit)
