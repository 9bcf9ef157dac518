"""One list's hypothesis, improved a slot at a time."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from stateview.basis.progress import Progress
from stateview.learning.queries.loss import LineFit, Mismatch, judge, passed_over
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model.bindings import Choices, Grammar, Inert, Slot, Syntax, parameter_slot
from stateview.serving.queries.terms import Term
from stateview.serving.queries.vocabulary import hints
from stateview.serving.queries.weights import RIVAL_MARGIN, UNPROPOSED

AnySlot: TypeAlias = Slot[Any]
Pin: TypeAlias = Callable[[Any], bool]

_MOST_STEPS: Final = 30_000
_ROWS_PER_STEP: Final = 250
_SLACK: Final = 1e-9


class Candidate(NamedTuple):
    cost: float
    """How unlikely it is before any recording is seen. A line left unexplained costs at least 1."""
    value: Any
    also: Choices | None = None
    """Other slots that must change with it."""


class Hypothesis:
    def __init__(
        self, samples: Sequence[ParsedLine], syntax: Syntax, progress: Progress, found_roles: Mapping[str, str]
    ) -> None:
        self._found_roles = found_roles
        self.samples = samples
        self.uses: dict[str, list[tuple[ParsedLine, Term]]] = {}
        """By key, where each parameter was recorded."""
        for sample in samples:
            for term in sample.terms:
                self.uses.setdefault(term.key, []).append((sample, term))
        recorded = {key: frozenset(term.text for _, term in uses) for key, uses in self.uses.items()}
        self.grammar = Grammar(recorded=recorded, syntax=syntax)
        self.choices: dict[AnySlot, Any] = {parameter_slot(key): Inert() for key in self.uses}
        self.costs: dict[AnySlot, dict[Any, float]] = {}
        """Every candidate that was proposed."""
        self.pins: dict[AnySlot, Pin] = {}
        """What an override allows in a slot."""
        self.overridden: dict[AnySlot, list[Candidate]] = {}
        """The candidates that an override adds."""
        self.steps = 0
        self._looked_at: dict[Hashable, Hashable] = {}
        self._progress = progress
        self._fits = {sample.ordinal: self.judge(sample) for sample in samples}

    def copy(self, progress: Progress) -> Hypothesis:
        """One that can choose otherwise without changing this one."""
        other = copy.copy(self)
        other.choices, other._fits, other._looked_at = dict(self.choices), dict(self._fits), dict(self._looked_at)
        other.costs = {slot: dict(costs) for slot, costs in self.costs.items()}
        other._progress = progress
        return other

    @property
    def exhausted(self) -> bool:
        return self.steps > _MOST_STEPS

    def hints(self, key: str) -> tuple[str, ...]:
        """The roles that its name suggests, or the one that a first pass found under a name that suggests none."""
        return hints(key) or ((self._found_roles[key],) if key in self._found_roles else ())

    def fit(self, sample: ParsedLine) -> LineFit:
        return self._fits[sample.ordinal]

    def value(self, slot: AnySlot) -> Any:
        return self.choices.get(slot, slot.unset)

    def cost(self, slot: AnySlot) -> float:
        if slot in self.pins and not self.pins[slot](self.value(slot)):
            return float("inf")
        unproposed = UNPROPOSED if slot.kind in ("parameter", "word") else 0.0
        return self.costs.get(slot, {}).get(self.value(slot), unproposed)

    def filled_slots(self) -> list[AnySlot]:
        """The slots that hold something."""
        return [slot for slot, value in self.choices.items() if value is not None]

    def touching(self, *slots: AnySlot) -> list[ParsedLine]:
        return [it for it in self.samples if any(map(self.fit(it).used.__contains__, slots))]

    def mismatched(self, slot: AnySlot, least: Mismatch = Mismatch.TOTAL) -> list[ParsedLine]:
        return [it for it in self.touching(slot) if self.fit(it).mismatch >= least]

    def explains_no_line(self, slot: AnySlot) -> bool:
        return all(self.fit(it).mismatch is Mismatch.MEMBERS for it in self.touching(slot))

    def due(self, slot: AnySlot, purpose: str = "") -> bool:
        """True unless the slot and the loss on its lines are as when it was last asked about."""
        now = (self.value(slot), *((it.ordinal, self.fit(it).loss) for it in self.touching(slot)))
        before, self._looked_at[slot, purpose] = self._looked_at.get((slot, purpose)), now
        return now != before

    def used_slots(self, kind: str) -> list[AnySlot]:
        return list({slot: None for it in self.samples for slot in self.fit(it).used if slot.kind == kind})

    def judge(self, sample: ParsedLine, choices: Choices | None = None) -> LineFit:
        self.steps += 1 + len(sample.table.rows) // _ROWS_PER_STEP
        return judge(sample, self.grammar, self.choices if choices is None else choices)

    def without(self, sample: ParsedLine, key: str) -> LineFit:
        return self.judge(sample, {**self.choices, parameter_slot(key): Inert()})

    def passed_over(self, sample: ParsedLine, fit: LineFit | None = None) -> list[int]:
        fit = fit or self.fit(sample)
        return passed_over(sample, fit.outcome, fit.query.window.limit)

    def gain(self, changes: Choices, least: float) -> float | None:
        """How much the changes would lower the loss; None as soon as it is clear that it would be under `least`."""
        touched = self.touching(*changes)
        choices = {**self.choices, **changes}
        within_reach = sum(self.fit(it).loss for it in touched)
        for sample in touched:
            if within_reach < least - _SLACK:
                return None
            within_reach -= self.judge(sample, choices).loss
        return None if within_reach < least - _SLACK else within_reach

    def choose(self, changes: Choices) -> None:
        touched = self.touching(*changes)
        self.choices.update(changes)
        self._fits.update((sample.ordinal, self.judge(sample)) for sample in touched)

    def improve(self, slot: AnySlot, candidates: Iterable[Candidate]) -> bool:
        """Takes the candidate with the lowest cost and loss together, and tells whether that was a change."""
        offered = self.offer(slot, candidates)
        best, lead, current = None, 2 * _SLACK, self.cost(slot)
        for candidate in offered:
            self._progress.check()
            if self.exhausted and current <= UNPROPOSED:
                break
            if candidate.value != self.value(slot):
                saved = min(current, 1e6) - candidate.cost
                changes = {slot: candidate.value, **(candidate.also or {})}
                if (gain := self.gain(changes, lead - saved)) is not None:
                    best, lead = changes, gain + saved + 2 * _SLACK
        if best:
            self.choose(best)
        return best is not None

    def offer(self, slot: AnySlot, candidates: Iterable[Candidate]) -> list[Candidate]:
        allowed = self.pins.get(slot, lambda value: True)
        cheapest: dict[Any, Candidate] = {}
        for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
            if allowed(candidate.value):
                cheapest.setdefault(candidate.value, candidate)
        known = self.costs.setdefault(slot, {})
        known.update((value, min(it.cost, known.get(value, it.cost))) for value, it in cheapest.items())
        return [it._replace(cost=known[value]) for value, it in cheapest.items()]

    def rival_choices(self, slot: AnySlot) -> list[Any]:
        """The other candidates that fit the recordings as well and are hardly less likely, best first."""
        costs, ceiling = self.costs.get(slot, {}), self.cost(slot) + RIVAL_MARGIN
        close = (it for it in sorted(costs, key=costs.__getitem__) if costs[it] <= ceiling or it == Inert())
        return [it for it in close if it != self.value(slot) and self.gain({slot: it}, 0.0) is not None]
