"""Settles each tool's envelope with the help of the application's other tools."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Final

from stateview.learning.responses.observations import merged_order
from stateview.learning.responses.studies import Study
from stateview.model import expressions as x
from stateview.model.responses import Address, Envelope, Slot
from stateview.serving.queries.vocabulary import hints
from stateview.serving.responses.measures import SITUATIONS
from stateview.serving.responses.parts import BODY, LINK_HEADER, LIST_NAME
from stateview.values.exact import ABSENT

_MOST_SIBLINGS: Final = 5
_POSITIONS: Final = ("first position", "last position", "last index")


def settle(studies: Sequence[Study]) -> Iterator[tuple[Study, Envelope]]:
    """Tools whose bodies always have the same members are a family, and the best recorded speak for it."""
    families: dict[Hashable, list[Study]] = {}
    for study in studies:
        families.setdefault(_family(study), []).append(study)
    for family in families.values():
        steppers = {study.tool: _steppers(study) for study in family}
        elders = sorted(family, key=lambda study: -len(_situations(study)))[: 2 * _MOST_SIBLINGS]
        for study in family:
            siblings = [one for one in elders if one is not study and steppers[study.tool] <= steppers[one.tool]]
            yield study, envelope_of(study, siblings[:_MOST_SIBLINGS])


def envelope_of(study: Study, siblings: Sequence[Study] = ()) -> Envelope:
    slots: dict[Address, Slot] = {}
    for address in merged_order(one.options for one in (study, *siblings)):
        if (len(address) == 1 or address[:-1] in slots) and (slot := _slot(address, study, siblings)):
            slots[address] = slot
    ordinals = tuple(observation.record.ordinal for observation in study.observations)
    return Envelope(tuple(slots.values()), ordinals, tuple(_unseen([*slots.values()], [study, *siblings])))


def _family(study: Study) -> Hashable:
    members = [address for address in study.options if address[:-1] == BODY and address[-1] != LIST_NAME]
    steady = (address for address in members if all(address in one.parts for one in study.observations))
    return frozenset(steady), repr(study.options.get(BODY))


def _steppers(study: Study) -> frozenset[str]:
    """The parameters that move through the list. Lists that use different ones have different links."""
    names = {name for observation in study.observations for name in observation.facts.arguments}
    return frozenset(name for name in names if {"page", "offset", "cursor"}.intersection(hints(name)))


def _situations(study: Study) -> set[tuple[bool, ...]]:
    return {tuple(situation.of(one.facts) for situation in SITUATIONS.values()) for one in study.observations}


def _slot(address: Address, study: Study, siblings: Sequence[Study]) -> Slot | None:
    """Of the expressions that fit the tool's recordings, those that fit the most siblings too; its own come first."""
    own = study.options.get(address) or ([x.Constant(ABSENT)] if study.shows(address) else [])
    if own and isinstance(own[0], x.Recorded) and own[0].volatile:
        return Slot(address, own[0])
    showing = [sibling for sibling in siblings if sibling.shows(address)]
    candidates: dict[str, tuple[x.Expression, str | None]] = {repr(option): (option, None) for option in own}
    for sibling in showing:
        for option in sibling.options.get(address, ()):
            if repr(option) not in candidates and study.bears_out(address, option):
                candidates[repr(option)] = option, sibling.tool
    if not candidates:
        return None
    best = list(candidates.values())
    if len(best) > 1:
        support = [sum(sibling.bears_out(address, option) for sibling in showing) for option, _ in best]
        best = [candidate for candidate, count in zip(best, support, strict=True) if count == max(support)]
    expression, lender = best[0]
    if lender is None and address not in study.options:
        return None
    rivals = tuple(option for option, source in best[1:] if source == lender)
    return Slot(address, expression, rivals, own[0] if lender and own else None, lender)


def _omits_its_cursor(slot: Slot) -> bool:
    """An application that leaves out an empty token may leave out an empty list too."""
    parts = list(x.within(slot.expression))
    return slot.address[:-1] == BODY and x.Constant(ABSENT) in parts and x.Cursor() in parts


def _unseen(slots: Sequence[Slot], studies: Sequence[Study]) -> Iterator[str]:
    """Applications disagree on these, and a slot cannot tell from other recordings."""
    used = [part for slot in slots for part in x.within(slot.expression)]
    numbered = any(observation.facts.gives("page") for study in studies for observation in study.observations)
    risks = {
        "past the end": numbered or any(isinstance(part, x.Link) for part in used),
        "one page": any(slot.address[:-1] == LINK_HEADER for slot in slots),
        "empty": any(isinstance(part, x.Quantity) and part.name in _POSITIONS for part in used)
        or any(map(_omits_its_cursor, slots)),
    }
    for name, risky in risks.items():
        if risky and not any(SITUATIONS[name].of(one.facts) for study in studies for one in study.observations):
            yield name
