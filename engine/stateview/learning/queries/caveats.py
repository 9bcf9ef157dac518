"""Where a finished fit is weak: what its unexplained lines cast doubt on, and how much of the data it has seen."""

from __future__ import annotations

from collections.abc import Iterator

from stateview.basis.evidence import Doubt
from stateview.learning.queries.filter_candidates import UNRELATED
from stateview.learning.queries.fitting import AnySlot, Fit
from stateview.learning.queries.samples import Sample
from stateview.learning.queries.statements import state_choice
from stateview.learning.queries.verdicts import Fault, Verdict
from stateview.model.bindings import (
    COLLATION,
    DEFAULT_FILTERS,
    DEFAULT_ORDER,
    TIES,
    Direction,
    Filter,
    Sort,
    parameter_slot,
    value_slot,
)
from stateview.model.query_tree import Condition


def find_caveats(fit: Fit) -> dict[AnySlot, Doubt]:
    caveats = dict(_thin_evidence(fit))
    for sample in fit.samples:
        if (verdict := fit.verdict(sample)).fault in (Fault.TIES, Fault.ORDER, Fault.MEMBERS):
            what = "entities" if verdict.fault is Fault.MEMBERS else "order"
            for slot in blamed(fit, sample):
                subject = slot.name if slot.kind in ("parameter", "value", "word") else f"the {slot.name}"
                message = f"Record #{sample.ordinal} also depends on {subject}, and its {what} could not be explained."
                caveats.setdefault(slot, Doubt("unexplained-line", message))
    if fit.exhausted and any(not fit.verdict(it).reproduced for it in fit.samples):
        message = "The search for this list's rules stopped before it had tried every candidate."
        caveats[DEFAULT_FILTERS] = Doubt("search-exhausted", message)
    return caveats


def blamed(fit: Fit, sample: Sample) -> list[AnySlot]:
    """Of the slots that the line depends on, those that other lines bear out least."""
    verdict = fit.verdict(sample)
    if verdict.fault is Fault.TIES:
        return [TIES]
    suspects = [slot for slot in verdict.used if slot.kind in ("parameter", "word")]
    if verdict.fault is Fault.ORDER:
        suspects = [slot for slot in suspects if slot.kind == "word" or _may_order(fit.value(slot))]
        suspects += [slot for slot in (COLLATION, DEFAULT_ORDER) if slot in verdict.used]
    else:
        suspects = [slot for slot in suspects if slot.kind == "parameter"] + [DEFAULT_FILTERS]
    share = {slot: len(fit.faulty(slot, verdict.fault)) / len(fit.touching(slot)) for slot in suspects}
    return [slot for slot in suspects if share[slot] == max(share.values())]


def _may_order(binding: object) -> bool:
    return isinstance(binding, Sort | Direction) or (isinstance(binding, Filter) and binding.search)


def _thin_evidence(fit: Fit) -> Iterator[tuple[AnySlot, Doubt]]:
    """A filter on a field that its name does not suggest needs two values, and most values must be ordinary ones."""
    for key, texts in fit.grammar.recorded.items():
        slot = parameter_slot(key)
        binding = fit.value(slot)
        if isinstance(binding, Filter) and slot not in fit.pins:
            aliased = sum(fit.value(value_slot(key, text)) is not None for text in texts)
            ordinary = len(texts - {""}) - aliased
            if (fit.cost(slot) >= UNRELATED and ordinary < 2) or aliased > ordinary:
                message = f"Too few recorded values show that {state_choice(slot, binding)}; it may be a coincidence."
                yield slot, Doubt("rival", message)


def exhausted_conditions(fit: Fit) -> dict[str, frozenset[frozenset[Condition]]]:
    """Where a default hides entities, a complete default list does not make the collection complete."""
    found: dict[str, set[frozenset[Condition]]] = {}
    for sample in fit.samples:
        if fit.value(DEFAULT_FILTERS) or not sample.collection.complete:
            verdict = fit.verdict(sample)
            known = found.setdefault(sample.collection.name, set())
            if verdict.fault <= Fault.ORDER and _shows_the_end(sample, verdict):
                known.add(frozenset(verdict.query.conditions))
    return {path: frozenset(known) for path, known in found.items()}


def _shows_the_end(sample: Sample, verdict: Verdict) -> bool:
    if sample.total is not None:
        return sample.total == len(verdict.outcome.matches)
    limit = verdict.query.window.limit
    if sample.more or verdict.fault is Fault.GAP:
        return False
    return sample.more is False or (sample.collection.complete if limit is None else len(sample.listed) < limit)
