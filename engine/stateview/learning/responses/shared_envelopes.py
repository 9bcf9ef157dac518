"""Settles each tool's envelope with the help of the application's other tools."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.responses.examples import merged_order
from stateview.learning.responses.member_rules import MemberRules
from stateview.model import expressions as x
from stateview.model.responses import Address, Envelope, EnvelopePart
from stateview.serving.expressions.page_measures import SITUATIONS
from stateview.serving.queries.vocabulary import hints
from stateview.serving.responses.parts import BODY, LINK_HEADER, LIST_NAME, label
from stateview.values.exact import ABSENT

_MOST_SIBLINGS: Final = 5
_PAGES: Final = x.Quantity("pages")
_LAST_PAGE: Final = x.Quantity("last page")
_POSITIONS: Final = ("first position", "last position", "last index")


def settle(rules_by_tool: Sequence[MemberRules]) -> Iterator[tuple[MemberRules, Envelope]]:
    """Tools whose bodies always have the same members are a group, and the best recorded speak for it."""
    groups: dict[Hashable, list[MemberRules]] = {}
    for rules in rules_by_tool:
        groups.setdefault(_group_key(rules), []).append(rules)
    for group in groups.values():
        steppers = {rules.tool: _steppers(rules) for rules in group}
        best_recorded = sorted(group, key=lambda rules: -len(_situations(rules)))[: 2 * _MOST_SIBLINGS]
        for rules in group:
            siblings = [one for one in best_recorded if one is not rules and steppers[rules.tool] <= steppers[one.tool]]
            yield rules, envelope_of(rules, siblings[:_MOST_SIBLINGS])


def envelope_of(rules: MemberRules, siblings: Sequence[MemberRules] = ()) -> Envelope:
    parts: dict[Address, EnvelopePart] = {}
    for address in merged_order(one.options for one in (rules, *siblings)):
        if (len(address) == 1 or address[:-1] in parts) and (part := _part(address, rules, siblings)):
            parts[address] = part
    links = (
        node for part in parts.values() for node in x.unrivalled(part.expression).walk() if isinstance(node, x.Link)
    )
    if any(_LAST_PAGE in link.walk() for link in links):
        parts = {address: _counting_an_empty_page(part) for address, part in parts.items()}
    ordinals = tuple(observation.record.ordinal for observation in rules.observations)
    return Envelope(tuple(parts.values()), ordinals, tuple(_unseen([*parts.values()], [rules, *siblings])))


def _counting_an_empty_page(part: EnvelopePart) -> EnvelopePart:
    """Where a link leads to the last page, there is always one to count."""
    found = part.expression
    if not (isinstance(found, x.Rivalled) and found.value == _PAGES and _LAST_PAGE in found.rivals):
        return part
    rivals = tuple(_PAGES if rival == _LAST_PAGE else rival for rival in found.rivals)
    return replace(part, expression=replace(found, value=_LAST_PAGE, rivals=rivals))


def _group_key(rules: MemberRules) -> Hashable:
    members = [address for address in rules.options if address[:-1] == BODY and address[-1] != LIST_NAME]
    steady = (address for address in members if all(address in one.parts for one in rules.observations))
    return frozenset(steady), repr(rules.options.get(BODY))


def _steppers(rules: MemberRules) -> frozenset[str]:
    """The parameters that move through the list. Lists that use different ones have different links."""
    names = {name for observation in rules.observations for name in observation.facts.arguments}
    return frozenset(name for name in names if {"page", "offset", "cursor"}.intersection(hints(name)))


def _situations(rules: MemberRules) -> set[tuple[bool, ...]]:
    return {tuple(situation.of(one.facts) for situation in SITUATIONS.values()) for one in rules.observations}


def _part(address: Address, rules: MemberRules, siblings: Sequence[MemberRules]) -> EnvelopePart | None:
    """Of the expressions that fit the tool's recordings, those that fit the most siblings too; its own come first."""
    own = rules.options.get(address) or ([x.Constant(ABSENT)] if rules.shows(address) else [])
    if own and isinstance(own[0], x.Recorded) and own[0].volatile:
        return EnvelopePart(address, own[0])
    showing = [sibling for sibling in siblings if sibling.shows(address)]
    candidates: dict[str, tuple[x.Expression, str | None]] = {repr(option): (option, None) for option in own}
    for sibling in showing:
        for option in sibling.options.get(address, ()):
            if repr(option) not in candidates and rules.bears_out(address, option):
                candidates[repr(option)] = option, sibling.tool
    if not candidates:
        return None
    best = list(candidates.values())
    if len(best) > 1:
        support = [sum(sibling.bears_out(address, option) for sibling in showing) for option, _ in best]
        best = [candidate for candidate, count in zip(best, support, strict=True) if count == max(support)]
    expression, lender = best[0]
    if lender is None and address not in rules.options:
        return None
    if rivals := tuple(option for option, source in best[1:] if source == lender):
        message = f"Another rule for {label(address)} fits the recordings and gives another value."
        expression = x.Rivalled(expression, rivals, Doubt(DoubtCode.RIVAL, message))
    if lender and own:
        message = f"The rule for {label(address)} is taken from {lender}."
        expression = x.Rivalled(expression, (own[0],), Doubt(DoubtCode.BORROWED_CONVENTION, message))
    return EnvelopePart(address, expression, lender)


def _omits_its_cursor(part: EnvelopePart) -> bool:
    """An application that leaves out an empty token may leave out an empty list too."""
    used = list(x.unrivalled(part.expression).walk())
    return part.address[:-1] == BODY and x.Constant(ABSENT) in used and x.NextCursor() in used


def _unseen(parts: Sequence[EnvelopePart], rules_by_tool: Sequence[MemberRules]) -> Iterator[str]:
    """Applications disagree on these, and a part cannot tell from other recordings."""
    used = [node for part in parts for node in x.unrivalled(part.expression).walk()]
    seen = [observation.facts for rules in rules_by_tool for observation in rules.observations]
    numbered = any(facts.gives("page") for facts in seen)
    risks = {
        "past the end": numbered or any(isinstance(node, x.Link) for node in used),
        "one page": any(part.address[:-1] == LINK_HEADER for part in parts),
        "empty": any(isinstance(node, x.Quantity) and node.name in _POSITIONS for node in used)
        or any(map(_omits_its_cursor, parts)),
    }
    for name, risky in risks.items():
        if risky and not any(map(SITUATIONS[name].of, seen)):
            yield name
