"""What an application's lists teach one another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Final

from stateview.learning.queries.conventions import CONVENTIONS, convention_candidates, unseen_default_sizes
from stateview.learning.queries.hypothesis import AnySlot, Candidate, Hypothesis
from stateview.learning.queries.joint_choices import take_plainer_sorts
from stateview.learning.queries.loss import Mismatch
from stateview.model.bindings import (
    DEFAULT_LIMIT,
    MAX_LIMIT,
    NULLS,
    NUMBERED_LIMIT,
    Binding,
    Cursor,
    Filter,
    Grammar,
    Inert,
    SharedConventions,
    Sort,
    parameter_slot,
)
from stateview.serving.queries.name_hints import idiom_of
from stateview.serving.queries.vocabulary import hints

Rivals = dict[AnySlot, list[Any]]

_MOST_RIVALS: Final = 6


def find_rivals(hypothesis: Hypothesis) -> Rivals:
    """For each slot, the other values that the list's own recordings allow."""
    take_plainer_sorts(hypothesis)
    for slot in CONVENTIONS:
        hypothesis.offer(slot, convention_candidates(slot))
    hypothesis.offer(DEFAULT_LIMIT, unseen_default_sizes(hypothesis))
    rivals = {slot: hypothesis.rival_choices(slot) for slot in hypothesis.costs}
    return {slot: found if slot in CONVENTIONS else found[:_MOST_RIVALS] for slot, found in rivals.items()}


def agree_on_conventions(hypotheses: Sequence[Hypothesis], rivals: Sequence[Rivals]) -> None:
    """One database serves all the lists, so each takes the conventions that most of them allow."""
    for slot in CONVENTIONS:
        allowed = [{hypothesis.value(slot), *own[slot]} for hypothesis, own in zip(hypotheses, rivals, strict=True)]
        voting = (options for one, options in zip(hypotheses, allowed, strict=True) if _has_a_say(one, slot))
        votes = Counter(option for options in voting for option in options)
        for hypothesis, own, options in zip(hypotheses, rivals, allowed, strict=True):
            most = max(votes[option] for option in options)
            best, *own[slot] = (it for it in CONVENTIONS[slot] if it in options and votes[it] == most)
            if best != hypothesis.value(slot) and hypothesis.gain({slot: best}, 0.0) is not None:
                hypothesis.choose({slot: best})
    for size in (MAX_LIMIT, NUMBERED_LIMIT, DEFAULT_LIMIT):
        _share_size(size, hypotheses, rivals)
    _settle_parameters(hypotheses, rivals)


def _has_a_say(hypothesis: Hypothesis, slot: AnySlot) -> bool:
    """Where nulls stand tells only under a sort that was plainly asked for. Any other may be by another field."""
    keys = (term.key for sample in hypothesis.touching(slot) for term in sample.terms)
    return slot != NULLS or any("sort" in hints(key) for key in keys)


def _share_size(slot: AnySlot, hypotheses: Sequence[Hypothesis], rivals: Sequence[Rivals]) -> None:
    """A size that one list showed may hold for another that was never long enough to show it."""
    shown = Counter(
        hypothesis.value(slot)
        for hypothesis in hypotheses
        if hypothesis.value(slot) and hypothesis.gain({slot: None}, 0.0) is None
    )
    for size, _ in shown.most_common(1):
        for hypothesis, own in zip(hypotheses, rivals, strict=True):
            before = hypothesis.value(slot)
            open_question = before is None or (slot is NUMBERED_LIMIT and not hypothesis.touching(slot))
            if open_question and slot not in hypothesis.pins and hypothesis.gain({slot: size}, 0.0) is not None:
                own[slot] = [size] if slot is DEFAULT_LIMIT else [None]
                if slot is not DEFAULT_LIMIT:
                    hypothesis.offer(slot, [Candidate(0.0, size)])
                    hypothesis.choose({slot: size})


def _settle_parameters(hypotheses: Sequence[Hypothesis], rivals: Sequence[Rivals]) -> None:
    """`page=1` alone proves little, but it is no open question if another list proved what `page` does."""
    proved = {
        (slot, hypothesis.value(slot))
        for hypothesis, own in zip(hypotheses, rivals, strict=True)
        for slot in own
        if slot.kind == "parameter" and not own[slot] and not hypothesis.mismatched(slot, Mismatch.ORDER)
        # That one list falls by default says little of the next.
        if hypothesis.value(slot) != Sort(descending=True)
    }
    for hypothesis, own in zip(hypotheses, rivals, strict=True):
        for slot in own:
            known = next((it for it in (hypothesis.value(slot), *own[slot]) if (slot, it) in proved), None)
            if known is not None and not isinstance(known, Inert):
                hypothesis.choose({} if known == hypothesis.value(slot) else {slot: known})
                own[slot] = []


def gather_shared_conventions(hypotheses: Sequence[Hypothesis], rivals: Sequence[Rivals]) -> SharedConventions:
    parameters: dict[str, Counter[Binding]] = {}
    idioms: dict[tuple[str, ...], Counter[Filter]] = {}
    for hypothesis, own in zip(hypotheses, rivals, strict=True):
        for key, uses in hypothesis.uses.items():
            slot = parameter_slot(key)
            binding, weight = hypothesis.value(slot), 1 if Inert() in own.get(slot, ()) else 3
            if hypothesis.explains_no_line(slot) or slot in hypothesis.pins:
                continue
            if isinstance(binding, Filter) and not binding.search:
                idiom = idiom_of(uses[0][1], binding.fields[0], uses[0][0].fields)
                if idiom is not None:
                    idioms.setdefault(idiom, Counter())[replace(binding, fields=())] += weight
            elif _travels(hypothesis, key, binding):
                shared = replace(binding, fields=()) if isinstance(binding, Filter) else binding
                parameters.setdefault(key, Counter())[shared] += weight
    return SharedConventions(_commonest(parameters), _commonest(idioms))


def _travels(hypothesis: Hypothesis, key: str, binding: Binding) -> bool:
    """Not what is tied to this list's own entities: a switch between conditions, or remembered cursors."""
    if isinstance(binding, Inert):
        return not any(slot.kind == "value" and slot.name.startswith(key + "=") for slot in hypothesis.filled_slots())
    return not (isinstance(binding, Cursor) and binding.known)


def _commonest(counted: Mapping[Any, Counter[Any]]) -> dict[Any, Any]:
    return {key: votes.most_common(1)[0][0] for key, votes in counted.items()}


def joined_conventions(earlier: SharedConventions, later: SharedConventions) -> SharedConventions:
    return SharedConventions({**later.parameters, **earlier.parameters}, {**later.idioms, **earlier.idioms})


def keep_settled(hypothesis: Hypothesis, rivals: Rivals, earlier: Grammar) -> None:
    """More lines only narrow what is possible. A choice that they still allow stands, with no rival that it lacked."""
    for slot, own in rivals.items():
        was, allowed = earlier.choices.get(slot, slot.unset), [hypothesis.value(slot), *own]
        was_open = slot in earlier.weak_points or (slot.kind in ("parameter", "word") and was is None)
        if was_open or slot in hypothesis.pins or isinstance(was, Inert):
            continue
        if was in allowed or (slot in (MAX_LIMIT, NUMBERED_LIMIT) and hypothesis.gain({slot: was}, 0.0) is not None):
            hypothesis.choose({slot: was})
            left = [rival.choice for rival in earlier.rivals.get(slot, ())]
            rivals[slot] = [choice for choice in allowed if choice != was and choice in left]
