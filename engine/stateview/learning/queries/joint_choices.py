"""Plainer readings of a sort that need two choices to change at once, which the search does not try."""

from __future__ import annotations

from dataclasses import replace

from stateview.learning.queries.conventions import CONVENTIONS
from stateview.learning.queries.hypothesis import AnySlot, Candidate, Hypothesis
from stateview.learning.queries.order_candidates import named_words
from stateview.model.bindings import COLLATION, Direction, Sort, SortWord
from stateview.serving.queries.orders import NAMED_ORDERS
from stateview.serving.queries.weights import NameCost, RoleCost


def take_plainer_sorts(hypothesis: Hypothesis) -> None:
    words = [slot for slot in hypothesis.used_slots("word") if hypothesis.value(slot) and slot not in hypothesis.pins]
    for slot in words:
        _by_its_name(hypothesis, slot)
    _falling_by_default(hypothesis, words)


def _by_its_name(hypothesis: Hypothesis, slot: AnySlot) -> None:
    """`sort=name` is by name under some collation, even where the state happens to stand in that order too."""
    named = next(named_words(hypothesis, slot.name))
    if hypothesis.value(slot).fields == named.value.fields or not named.cost <= NameCost.EXACT < hypothesis.cost(slot):
        return
    for collation in () if COLLATION in hypothesis.pins else CONVENTIONS[COLLATION]:
        if hypothesis.gain(changes := {slot: named.value, COLLATION: collation}, 0.0) is not None:
            hypothesis.choose(changes)
            return


def _falling_by_default(hypothesis: Hypothesis, words: list[AnySlot]) -> None:
    """Beside a parameter for the direction, a field that fell without it shows that parameter's default."""
    falling = [slot for slot in words if hypothesis.value(slot).descending and slot.name.lower() not in NAMED_ORDERS]
    sorts = [slot for slot, value in hypothesis.choices.items() if value == Sort() and slot not in hypothesis.pins]
    if not (falling and sorts and any(isinstance(value, Direction) for value in hypothesis.choices.values())):
        return
    plain: dict[AnySlot, SortWord | Sort] = {slot: replace(hypothesis.value(slot), descending=None) for slot in falling}
    plain |= dict.fromkeys(sorts, Sort(descending=True))
    if hypothesis.gain(plain, 0.0) is not None:
        for slot, value in plain.items():
            extra = RoleCost.FALLING_BESIDE_DIRECTION if slot in sorts else 0.0
            hypothesis.offer(slot, [Candidate(hypothesis.cost(slot) + extra, value)])
        hypothesis.choose(plain)
