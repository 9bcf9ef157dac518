"""What an application's lists teach one another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Final

from stateview.learning.queries.fitting import AnySlot, Candidate, Fit
from stateview.learning.queries.habits import CONVENTIONS, convention_candidates, unseen_default_sizes
from stateview.learning.queries.verdicts import Fault
from stateview.model.bindings import (
    DEFAULT_LIMIT,
    MAX_LIMIT,
    NUMBERED_LIMIT,
    Binding,
    Cursor,
    Customs,
    Filter,
    Inert,
    parameter_slot,
)
from stateview.serving.queries.naming import idiom_of

Rivals = dict[AnySlot, list[Any]]

_MOST_RIVALS: Final = 6


def find_rivals(fit: Fit) -> Rivals:
    """For each slot, the other values that the list's own recordings allow."""
    for slot in CONVENTIONS:
        fit.offer(slot, convention_candidates(slot))
    fit.offer(DEFAULT_LIMIT, unseen_default_sizes(fit))
    rivals = {slot: fit.equals(slot) for slot in fit.costs}
    return {slot: found if slot in CONVENTIONS else found[:_MOST_RIVALS] for slot, found in rivals.items()}


def pool(fits: Sequence[Fit], rivals: Sequence[Rivals]) -> None:
    """One database serves all the lists, so each takes the conventions that most of them allow."""
    for slot in CONVENTIONS:
        allowed = [{fit.value(slot), *own[slot]} for fit, own in zip(fits, rivals, strict=True)]
        votes = Counter(option for options in allowed for option in options)
        for fit, own, options in zip(fits, rivals, allowed, strict=True):
            most = max(votes[option] for option in options)
            best, *own[slot] = (it for it in CONVENTIONS[slot] if it in options and votes[it] == most)
            if best != fit.value(slot) and fit.gain({slot: best}, 0.0) is not None:
                fit.choose({slot: best})
    for size in (MAX_LIMIT, NUMBERED_LIMIT, DEFAULT_LIMIT):
        _share_size(size, fits, rivals)
    _settle_parameters(fits, rivals)


def _share_size(slot: AnySlot, fits: Sequence[Fit], rivals: Sequence[Rivals]) -> None:
    """A size that one list showed may hold for another that was never long enough to show it."""
    shown = Counter(fit.value(slot) for fit in fits if fit.value(slot) and fit.gain({slot: None}, 0.0) is None)
    for size, _ in shown.most_common(1):
        for fit, own in zip(fits, rivals, strict=True):
            before = fit.value(slot)
            open_question = before is None or (slot is NUMBERED_LIMIT and not fit.touching(slot))
            if open_question and slot not in fit.pins and fit.gain({slot: size}, 0.0) is not None:
                own[slot] = [size] if slot is DEFAULT_LIMIT else [None]
                if slot is not DEFAULT_LIMIT:
                    fit.offer(slot, [Candidate(0.0, size)])
                    fit.choose({slot: size})


def _settle_parameters(fits: Sequence[Fit], rivals: Sequence[Rivals]) -> None:
    """`page=1` alone proves little, but it is no open question if another list proved what `page` does."""
    proved = {
        (slot, fit.value(slot))
        for fit, own in zip(fits, rivals, strict=True)
        for slot in own
        if slot.kind == "parameter" and not own[slot] and not fit.faulty(slot, Fault.ORDER)
    }
    for fit, own in zip(fits, rivals, strict=True):
        for slot in own:
            known = next((it for it in (fit.value(slot), *own[slot]) if (slot, it) in proved), None)
            if known is not None and not isinstance(known, Inert):
                fit.choose({} if known == fit.value(slot) else {slot: known})
                own[slot] = []


def gather_customs(fits: Sequence[Fit], rivals: Sequence[Rivals]) -> Customs:
    parameters: dict[str, Counter[Binding]] = {}
    idioms: dict[tuple[str, ...], Counter[Filter]] = {}
    for fit, own in zip(fits, rivals, strict=True):
        for key, uses in fit.uses.items():
            slot = parameter_slot(key)
            binding, weight = fit.value(slot), 1 if Inert() in own.get(slot, ()) else 3
            if len(fit.faulty(slot, Fault.MEMBERS)) == len(fit.touching(slot)) or slot in fit.pins:
                continue
            if isinstance(binding, Filter) and not binding.search:
                idiom = idiom_of(uses[0][1], binding.fields[0], uses[0][0].fields)
                if idiom is not None:
                    idioms.setdefault(idiom, Counter())[replace(binding, fields=())] += weight
            elif _travels(fit, key, binding):
                shared = replace(binding, fields=()) if isinstance(binding, Filter) else binding
                parameters.setdefault(key, Counter())[shared] += weight
    return Customs(_commonest(parameters), _commonest(idioms))


def _travels(fit: Fit, key: str, binding: Binding) -> bool:
    """Not what is tied to this list's own entities: a switch between conditions, or remembered cursors."""
    if isinstance(binding, Inert):
        return not any(slot.kind == "value" and slot.name.startswith(key + "=") for slot in fit.made())
    return not (isinstance(binding, Cursor) and binding.known)


def _commonest(counted: Mapping[Any, Counter[Any]]) -> dict[Any, Any]:
    return {key: votes.most_common(1)[0][0] for key, votes in counted.items()}
