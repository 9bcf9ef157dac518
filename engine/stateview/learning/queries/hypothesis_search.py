"""Coordinate descent over a list's slots: first what the names suggest, then, where lines remain, anything else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, TypeAlias

from stateview.learning.queries.conventions import (
    CONVENTIONS,
    SIZES,
    convention_candidates,
    size_candidates,
)
from stateview.learning.queries.hypothesis import AnySlot, Candidate, Hypothesis
from stateview.learning.queries.implicit_filters import aliases, default_filters
from stateview.learning.queries.loss import Mismatch
from stateview.learning.queries.order_candidates import default_orders, named_words, unnamed_words
from stateview.learning.queries.parameter_candidates import parameter_candidates
from stateview.model.bindings import (
    DEFAULT_FILTERS,
    DEFAULT_ORDER,
    Cursor,
    Filter,
    Grammar,
    Inert,
    parameter_slot,
    value_slot,
)
from stateview.model.query_tree import Test
from stateview.serving.queries.table import Table
from stateview.serving.queries.weights import RoleCost

Search: TypeAlias = Callable[[Hypothesis, Sequence[Table]], None]

_ROUNDS: Final = 4
_PASSES: Final = 3
_ORDINARY_FIRST: Final = ("limit", "offset", "page", "end", "sort", "direction")


def search(hypothesis: Hypothesis, later: Sequence[Table]) -> None:
    """`later` holds what plain lines listed after writes."""
    keys = _keys(hypothesis)
    _start(hypothesis, keys)
    _settle(hypothesis, keys, later)
    for _ in range(_ROUNDS):
        # Each step is tried only on what the ones before it left, as its explanations are less likely than theirs.
        steps = (_add_default, _widen_parameters, _widen_orders, _add_aliases)
        changed = False
        for step in steps:
            if not hypothesis.exhausted and step(hypothesis, keys):
                _settle(hypothesis, keys, later)
                changed = True
        if not changed:
            break
    _generalise(hypothesis, keys)
    _prune(hypothesis)
    _prefer_likelier(hypothesis, keys)


def search_from(known: Grammar, hypothesis: Hypothesis, later: Sequence[Table]) -> None:
    """With fewer lines than `known` was fitted to. Its choices stand only where no likelier one fits these as well."""
    keys = _keys(hypothesis)
    # A cursor remembers the values of the other lines.
    choices = {slot: value for slot, value in known.choices.items() if not isinstance(value, Cursor)}
    hypothesis.choose({slot: choices[slot] for slot in choices if slot.kind != "parameter" or slot.name in keys})
    _start(hypothesis, [key for key in keys if parameter_slot(key) not in choices])
    for slot in filter(hypothesis.choices.__contains__, choices):
        if hypothesis.touching(slot):
            hypothesis.offer(slot, [Candidate(known.costs[slot], choices[slot])])
        else:
            hypothesis.choose({slot: Inert() if slot.kind == "parameter" else slot.unset})
    _settle(hypothesis, keys, later)
    _prune(hypothesis)


def _keys(hypothesis: Hypothesis) -> list[str]:
    return sorted(
        hypothesis.uses, key=lambda key: (not any(it in _ORDINARY_FIRST for it in hypothesis.hints(key)), key)
    )


def _start(hypothesis: Hypothesis, keys: list[str]) -> None:
    """Each parameter begins as what its name suggests, so that lines with several are near right at once."""
    for key in keys:
        slot = parameter_slot(key)
        allowed = [it for it in _proposed(hypothesis, key, wide=False) if hypothesis.pins.get(slot, bool)(it.value)]
        if allowed:
            hypothesis.choose({slot: min(allowed, key=lambda candidate: candidate.cost).value})


def _proposed(hypothesis: Hypothesis, key: str, *, wide: bool) -> list[Candidate]:
    return [*hypothesis.overridden.get(parameter_slot(key), ()), *parameter_candidates(hypothesis, key, wide=wide)]


def _settle(hypothesis: Hypothesis, keys: list[str], later: Sequence[Table]) -> None:
    """Only slots whose lines changed are looked at again."""
    for _ in range(_PASSES):
        changed = [
            hypothesis.improve(slot, size_candidates(hypothesis, slot)) for slot in SIZES if hypothesis.due(slot)
        ]
        if hypothesis.due(DEFAULT_ORDER):
            changed.append(hypothesis.improve(DEFAULT_ORDER, default_orders(hypothesis, later)))
        changed += [
            hypothesis.improve(it, named_words(hypothesis, it.name))
            for it in hypothesis.used_slots("word")
            if hypothesis.due(it)
        ]
        changed += [
            hypothesis.improve(slot, convention_candidates(slot)) for slot in CONVENTIONS if hypothesis.due(slot)
        ]
        for key in keys:
            if hypothesis.due(parameter_slot(key)):
                changed.append(hypothesis.improve(parameter_slot(key), _proposed(hypothesis, key, wide=False)))
        if not any(changed):
            break


def _add_default(hypothesis: Hypothesis, keys: list[str]) -> bool:
    return _explains_more(hypothesis, DEFAULT_FILTERS, list(default_filters(hypothesis)))


def _widen_parameters(hypothesis: Hypothesis, keys: list[str]) -> bool:
    """A parameter that some line bears out is left alone until those that none does were tried."""
    changed = False
    for key in sorted(keys, key=lambda key: _borne_out(hypothesis, parameter_slot(key))):
        slot = parameter_slot(key)
        if hypothesis.mismatched(slot) and not hypothesis.exhausted and hypothesis.due(slot, "wide"):
            changed |= hypothesis.improve(slot, _proposed(hypothesis, key, wide=True))
    return changed


def _borne_out(hypothesis: Hypothesis, slot: AnySlot) -> float:
    return 1 - len(hypothesis.mismatched(slot)) / max(len(hypothesis.touching(slot)), 1)


def _widen_orders(hypothesis: Hypothesis, keys: list[str]) -> bool:
    changed = False
    for slot in hypothesis.used_slots("word"):
        if hypothesis.mismatched(slot, Mismatch.TIES) or hypothesis.cost(slot) > RoleCost.INERT:
            changed |= hypothesis.improve(slot, unnamed_words(hypothesis, slot.name, hypothesis.touching(slot)))
    return changed


def _add_aliases(hypothesis: Hypothesis, keys: list[str]) -> bool:
    changed = False
    for sample in sorted(hypothesis.samples, key=lambda it: len(it.terms)):
        for term in sample.terms:
            slot = value_slot(term.key, term.text)
            wrong = hypothesis.fit(sample).mismatch in (Mismatch.TOTAL, Mismatch.MEMBERS) and not hypothesis.exhausted
            if wrong and _may_have_aliases(hypothesis, parameter_slot(term.key)) and not _borne_out(hypothesis, slot):
                changed |= _explains_more(hypothesis, slot, list(aliases(hypothesis, sample, term)))
    return changed


def _may_have_aliases(hypothesis: Hypothesis, slot: AnySlot) -> bool:
    """No value stands for a condition where the analyst said that the parameter is ignored."""
    binding = hypothesis.value(slot)
    return isinstance(binding, Filter) or (isinstance(binding, Inert) and slot not in hypothesis.pins)


def _wrong(hypothesis: Hypothesis) -> int:
    return sum(hypothesis.fit(it).mismatch in (Mismatch.TOTAL, Mismatch.MEMBERS) for it in hypothesis.samples)


def _explains_more(hypothesis: Hypothesis, slot: AnySlot, candidates: list[Candidate]) -> bool:
    """Getting warmer is not enough for a condition that the call does not name: some line must come right."""
    before, wrong = hypothesis.value(slot), _wrong(hypothesis)
    if not hypothesis.improve(slot, candidates):
        return False
    if _wrong(hypothesis) >= wrong and slot not in hypothesis.pins:
        hypothesis.choose({slot: before})
    return bool(hypothesis.value(slot) != before)


def _generalise(hypothesis: Hypothesis, keys: list[str]) -> None:
    """`status=1` and `status=2` each stand for that value of one field, so the parameter filters it."""
    for key in keys:
        slot, texts = parameter_slot(key), sorted(hypothesis.grammar.recorded[key])
        aliases = {text: hypothesis.value(value_slot(key, text)) for text in texts}
        plain = {
            text: it.field
            for text, it in aliases.items()
            if isinstance(it, Test) and it == Test(it.field, "eq", (text,))
        }
        if (
            isinstance(hypothesis.value(slot), Inert)
            and slot not in hypothesis.pins
            and len(plain) > 1
            and len({*plain.values()}) == 1
        ):
            before, wrong = dict(hypothesis.choices), _wrong(hypothesis)
            general = Filter((next(iter(plain.values())),), separator=",")
            hypothesis.offer(slot, [Candidate(RoleCost.INERT, general)])
            hypothesis.choose({slot: general} | {value_slot(key, text): None for text in plain})
            _add_aliases(hypothesis, keys)
            if _wrong(hypothesis) > wrong:
                hypothesis.choose({it: before.get(it) for it in hypothesis.choices if it.kind == "value" or it == slot})


def _prefer_likelier(hypothesis: Hypothesis, keys: list[str]) -> None:
    """A candidate may have lost only because another slot was still wrong."""
    for slot in map(parameter_slot, keys):
        known = hypothesis.costs.get(slot, {}).items()
        hypothesis.improve(slot, [Candidate(cost, value) for value, cost in known if cost < hypothesis.cost(slot)])


def _prune(hypothesis: Hypothesis) -> None:
    """Takes back every unlikely choice that no line needs."""
    for slot in [it for it in hypothesis.choices if it.kind in ("value", "parameter") or it is DEFAULT_FILTERS]:
        plain = Inert() if slot.kind == "parameter" else slot.unset
        if hypothesis.cost(slot) > (RoleCost.INERT if slot.kind == "parameter" else 0) and slot not in hypothesis.pins:
            chosen, mismatches = hypothesis.value(slot), [hypothesis.fit(it).mismatch for it in hypothesis.samples]
            hypothesis.choose({slot: plain})
            if any(
                hypothesis.fit(it).mismatch > mismatch
                for it, mismatch in zip(hypothesis.samples, mismatches, strict=True)
            ):
                hypothesis.choose({slot: chosen})
