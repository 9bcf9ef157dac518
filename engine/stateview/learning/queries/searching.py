"""Coordinate descent over a list's slots: first what the names suggest, then, where lines remain, anything else."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.learning.queries.fitting import AnySlot, Candidate, Fit
from stateview.learning.queries.habits import (
    CONVENTIONS,
    SIZES,
    convention_candidates,
    joint_orderings,
    size_candidates,
)
from stateview.learning.queries.order_candidates import default_orders, named_words, unnamed_words
from stateview.learning.queries.parameter_candidates import INERT, parameter_candidates
from stateview.learning.queries.separating import aliases, default_filters
from stateview.learning.queries.verdicts import Fault
from stateview.model.bindings import (
    COLLATION,
    DEFAULT_FILTERS,
    DEFAULT_ORDER,
    Filter,
    Inert,
    parameter_slot,
    value_slot,
)
from stateview.model.query_tree import Test
from stateview.serving.queries.table import Table
from stateview.serving.queries.vocabulary import hints

_ROUNDS: Final = 4
_PASSES: Final = 3
_ORDINARY_FIRST: Final = ("limit", "offset", "page", "end", "sort", "direction")


def search(fit: Fit, later: Sequence[Table]) -> None:
    """`later` holds what plain lines listed after writes."""
    keys = sorted(fit.uses, key=lambda key: (not any(it in _ORDINARY_FIRST for it in hints(key)), key))
    _start(fit, keys)
    _settle(fit, keys, later)
    for _ in range(_ROUNDS):
        # Each step is tried only on what the ones before it left, as its explanations are less likely than theirs.
        steps = (_add_default, _widen_parameters, _widen_orders, _add_aliases)
        changed = [step(fit, keys) and _settle(fit, keys, later) for step in steps if not fit.exhausted]
        if not any(changed):
            break
    _generalise(fit, keys)
    _prune(fit)
    _prefer_likelier(fit, keys)


def _start(fit: Fit, keys: list[str]) -> None:
    """Each parameter begins as what its name suggests, so that lines with several are near right at once."""
    for key in keys:
        slot = parameter_slot(key)
        allowed = [it for it in _proposed(fit, key, wide=False) if fit.pins.get(slot, bool)(it.value)]
        if allowed:
            fit.choose({slot: min(allowed, key=lambda candidate: candidate.cost).value})


def _proposed(fit: Fit, key: str, *, wide: bool) -> list[Candidate]:
    return [*fit.wished.get(parameter_slot(key), ()), *parameter_candidates(fit, key, wide=wide)]


def _settle(fit: Fit, keys: list[str], later: Sequence[Table]) -> bool:
    """Only slots whose lines changed are looked at again."""
    for _ in range(_PASSES):
        changed = [fit.improve(slot, size_candidates(fit, slot)) for slot in SIZES if fit.due(slot)]
        if fit.due(DEFAULT_ORDER):
            changed.append(fit.improve(DEFAULT_ORDER, default_orders(fit, later)))
        changed += [fit.improve(it, named_words(fit, it.name)) for it in fit.used_slots("word") if fit.due(it)]
        changed += [fit.improve(slot, convention_candidates(slot)) for slot in CONVENTIONS if fit.due(slot)]
        for key in keys:
            if fit.due(parameter_slot(key)):
                changed.append(fit.improve(parameter_slot(key), _proposed(fit, key, wide=False)))
        if not any(changed):
            break
    return True


def _add_default(fit: Fit, keys: list[str]) -> bool:
    return _explains_more(fit, DEFAULT_FILTERS, list(default_filters(fit)))


def _widen_parameters(fit: Fit, keys: list[str]) -> bool:
    """A parameter that some line bears out is left alone until those that none does were tried."""
    changed = False
    for key in sorted(keys, key=lambda key: _borne_out(fit, parameter_slot(key))):
        slot = parameter_slot(key)
        if fit.faulty(slot) and not fit.exhausted and fit.due(slot, "wide"):
            changed |= fit.improve(slot, _proposed(fit, key, wide=True))
    return changed


def _borne_out(fit: Fit, slot: AnySlot) -> float:
    return 1 - len(fit.faulty(slot)) / max(len(fit.touching(slot)), 1)


def _widen_orders(fit: Fit, keys: list[str]) -> bool:
    changed = False
    for slot in fit.used_slots("word"):
        if fit.faulty(slot, Fault.TIES) or fit.cost(slot) > INERT:
            changed |= fit.improve(slot, unnamed_words(fit, slot.name, fit.touching(slot)))
    if any(fit.verdict(it).fault in (Fault.TIES, Fault.ORDER) for it in fit.touching(COLLATION)):
        changed |= fit.due(COLLATION, "wide") and fit.improve_jointly(joint_orderings())
    return changed


def _add_aliases(fit: Fit, keys: list[str]) -> bool:
    changed = False
    for sample in sorted(fit.samples, key=lambda it: len(it.terms)):
        for term in sample.terms:
            slot = value_slot(term.key, term.text)
            wrong = fit.verdict(sample).fault in (Fault.TOTAL, Fault.MEMBERS) and not fit.exhausted
            if wrong and isinstance(fit.value(parameter_slot(term.key)), Filter | Inert) and not _borne_out(fit, slot):
                changed |= _explains_more(fit, slot, list(aliases(fit, sample, term)))
    return changed


def _wrong(fit: Fit) -> int:
    return sum(fit.verdict(it).fault in (Fault.TOTAL, Fault.MEMBERS) for it in fit.samples)


def _explains_more(fit: Fit, slot: AnySlot, candidates: list[Candidate]) -> bool:
    """Getting warmer is not enough for a condition that the call does not name: some line must come right."""
    before, wrong = fit.value(slot), _wrong(fit)
    if not fit.improve(slot, candidates):
        return False
    if _wrong(fit) >= wrong and slot not in fit.pins:
        fit.choose({slot: before})
    return bool(fit.value(slot) != before)


def _generalise(fit: Fit, keys: list[str]) -> None:
    """`status=1` and `status=2` each stand for that value of one field, so the parameter filters it."""
    for key in keys:
        slot, texts = parameter_slot(key), sorted(fit.grammar.recorded[key])
        aliases = {text: fit.value(value_slot(key, text)) for text in texts}
        plain = {
            text: it.field
            for text, it in aliases.items()
            if isinstance(it, Test) and it == Test(it.field, "eq", (text,))
        }
        if (
            isinstance(fit.value(slot), Inert)
            and slot not in fit.pins
            and len(plain) > 1
            and len({*plain.values()}) == 1
        ):
            before, wrong = dict(fit.choices), _wrong(fit)
            general = Filter((next(iter(plain.values())),), separator=",")
            fit.offer(slot, [Candidate(INERT, general)])
            fit.choose({slot: general} | {value_slot(key, text): None for text in plain})
            _add_aliases(fit, keys)
            if _wrong(fit) > wrong:
                fit.choose({it: before.get(it) for it in fit.choices if it.kind == "value" or it == slot})


def _prefer_likelier(fit: Fit, keys: list[str]) -> None:
    """A candidate may have lost only because another slot was still wrong."""
    for slot in map(parameter_slot, keys):
        known = fit.costs.get(slot, {}).items()
        fit.improve(slot, [Candidate(cost, value) for value, cost in known if cost < fit.cost(slot)])


def _prune(fit: Fit) -> None:
    """Takes back every unlikely choice that no line needs."""
    for slot in [it for it in fit.choices if it.kind in ("value", "parameter") or it is DEFAULT_FILTERS]:
        plain = Inert() if slot.kind == "parameter" else slot.unset
        if fit.cost(slot) > (INERT if slot.kind == "parameter" else 0) and slot not in fit.pins:
            chosen, faults = fit.value(slot), [fit.verdict(it).fault for it in fit.samples]
            fit.choose({slot: plain})
            if any(fit.verdict(it).fault > fault for it, fault in zip(fit.samples, faults, strict=True)):
                fit.choose({slot: chosen})
