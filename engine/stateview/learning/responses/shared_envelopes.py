"""Settles each tool's envelope with the help of the application's other tools."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Final

from stateview.learning.responses.member_rules import MemberRules
from stateview.learning.responses.observations import merged_order
from stateview.model import envelope_expressions as x
from stateview.model.responses import Address, Envelope, EnvelopePart
from stateview.serving.queries.vocabulary import hints
from stateview.serving.responses.page_measures import SITUATIONS
from stateview.serving.responses.parts import BODY, LINK_HEADER, LIST_NAME
from stateview.values.exact import ABSENT

_MOST_SIBLINGS: Final = 5
_POSITIONS: Final = ("first position", "last position", "last index")


def settle(rules_by_tool: Sequence[MemberRules]) -> Iterator[tuple[MemberRules, Envelope]]:
    """Tools whose bodies always have the same members are a group, and the best recorded speak for it."""
    groups: dict[Hashable, list[MemberRules]] = {}
    for member_rules in rules_by_tool:
        groups.setdefault(_group_key(member_rules), []).append(member_rules)
    for group in groups.values():
        steppers = {member_rules.tool: _steppers(member_rules) for member_rules in group}
        best_recorded = sorted(group, key=lambda member_rules: -len(_situations(member_rules)))[: 2 * _MOST_SIBLINGS]
        for member_rules in group:
            siblings = [
                one
                for one in best_recorded
                if one is not member_rules and steppers[member_rules.tool] <= steppers[one.tool]
            ]
            yield member_rules, envelope_of(member_rules, siblings[:_MOST_SIBLINGS])


def envelope_of(member_rules: MemberRules, siblings: Sequence[MemberRules] = ()) -> Envelope:
    slots: dict[Address, EnvelopePart] = {}
    for address in merged_order(one.options for one in (member_rules, *siblings)):
        if (len(address) == 1 or address[:-1] in slots) and (slot := _slot(address, member_rules, siblings)):
            slots[address] = slot
    ordinals = tuple(observation.record.ordinal for observation in member_rules.observations)
    return Envelope(tuple(slots.values()), ordinals, tuple(_unseen([*slots.values()], [member_rules, *siblings])))


def _group_key(member_rules: MemberRules) -> Hashable:
    members = [address for address in member_rules.options if address[:-1] == BODY and address[-1] != LIST_NAME]
    steady = (address for address in members if all(address in one.parts for one in member_rules.observations))
    return frozenset(steady), repr(member_rules.options.get(BODY))


def _steppers(member_rules: MemberRules) -> frozenset[str]:
    """The parameters that move through the list. Lists that use different ones have different links."""
    names = {name for observation in member_rules.observations for name in observation.facts.arguments}
    return frozenset(name for name in names if {"page", "offset", "cursor"}.intersection(hints(name)))


def _situations(member_rules: MemberRules) -> set[tuple[bool, ...]]:
    return {tuple(situation.of(one.facts) for situation in SITUATIONS.values()) for one in member_rules.observations}


def _slot(address: Address, member_rules: MemberRules, siblings: Sequence[MemberRules]) -> EnvelopePart | None:
    """Of the expressions that fit the tool's recordings, those that fit the most siblings too; its own come first."""
    own = member_rules.options.get(address) or ([x.Constant(ABSENT)] if member_rules.shows(address) else [])
    if own and isinstance(own[0], x.Recorded) and own[0].volatile:
        return EnvelopePart(address, own[0])
    showing = [sibling for sibling in siblings if sibling.shows(address)]
    candidates: dict[str, tuple[x.Expression, str | None]] = {repr(option): (option, None) for option in own}
    for sibling in showing:
        for option in sibling.options.get(address, ()):
            if repr(option) not in candidates and member_rules.bears_out(address, option):
                candidates[repr(option)] = option, sibling.tool
    if not candidates:
        return None
    best = list(candidates.values())
    if len(best) > 1:
        support = [sum(sibling.bears_out(address, option) for sibling in showing) for option, _ in best]
        best = [candidate for candidate, count in zip(best, support, strict=True) if count == max(support)]
    expression, lender = best[0]
    if lender is None and address not in member_rules.options:
        return None
    rivals = tuple(option for option, source in best[1:] if source == lender)
    return EnvelopePart(address, expression, rivals, own[0] if lender and own else None, lender)


def _omits_its_cursor(slot: EnvelopePart) -> bool:
    """An application that leaves out an empty token may leave out an empty list too."""
    parts = list(x.within(slot.expression))
    return slot.address[:-1] == BODY and x.Constant(ABSENT) in parts and x.Cursor() in parts


def _unseen(slots: Sequence[EnvelopePart], rules_by_tool: Sequence[MemberRules]) -> Iterator[str]:
    """Applications disagree on these, and a slot cannot tell from other recordings."""
    used = [part for slot in slots for part in x.within(slot.expression)]
    numbered = any(
        observation.facts.gives("page") for member_rules in rules_by_tool for observation in member_rules.observations
    )
    risks = {
        "past the end": numbered or any(isinstance(part, x.Link) for part in used),
        "one page": any(slot.address[:-1] == LINK_HEADER for slot in slots),
        "empty": any(isinstance(part, x.Quantity) and part.name in _POSITIONS for part in used)
        or any(map(_omits_its_cursor, slots)),
    }
    for name, risky in risks.items():
        if risky and not any(
            SITUATIONS[name].of(one.facts) for member_rules in rules_by_tool for one in member_rules.observations
        ):
            yield name
