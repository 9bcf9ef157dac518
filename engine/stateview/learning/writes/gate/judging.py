"""Which writes a read confirms, which it contradicts, and which it suspects of a side effect."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from stateview.basis.profile import Tier
from stateview.learning.formulas.shapes import nodes
from stateview.learning.writes.gate.hearing import Hearing
from stateview.learning.writes.gate.ledger import Address, Stirring, Touch
from stateview.learning.writes.sightings import shown_in
from stateview.model.state import Entity
from stateview.serving.evaluator import evaluate
from stateview.serving.rules import Rule, chosen
from stateview.serving.writes.drafts import Draft
from stateview.values.diff import Difference
from stateview.values.equality import same
from stateview.values.exact import ABSENT

_COUNTERFACTUALS: Final = 4


@dataclass(slots=True)
class Ruling:
    confirmed: list[Touch] = field(default_factory=list)
    contradicted: list[Touch] = field(default_factory=list)
    suspects: set[str] = field(default_factory=set)
    stirrings: list[Stirring] = field(default_factory=list)


def judge(hearing: Hearing) -> Ruling:
    ruling, ledger, profile = Ruling(), hearing.ledger, hearing.model.profile
    disputes = {about: own for about, own in hearing.disputes.items() if not _is_excused(hearing, about, own)}
    for about, differences in disputes.items():
        blamed = chosen(profile, _BLAME)(hearing, about, differences)
        ruling.contradicted += blamed
        if not blamed:
            _suspect(hearing, about, ruling)
    for address in dict.fromkeys(chosen(profile, _CONFIRMED)(hearing, disputes)):
        if not ledger.is_unknown(hearing.subject, address) or address not in hearing.disputes:
            ruling.confirmed += _standing(hearing.touches.get(address, ()))
    ruling.confirmed = [touch for touch in ruling.confirmed if touch not in ruling.contradicted]
    for touch in ruling.confirmed:
        touch.matched |= {hearing.event.tool, hearing.event.record.call.line}
    return ruling


def _standing(touches: Sequence[Touch]) -> Sequence[Touch]:
    """That an entity is gone says nothing for the writes before its delete."""
    return touches[-1:] if touches and touches[-1].change.kind == "deleted" else touches


def _is_excused(hearing: Hearing, about: Address | None, differences: Sequence[Difference]) -> bool:
    """An unmodelled write reached it. An entity that comes or goes also shifts a page and its totals."""
    ledger, subject, line = hearing.ledger, hearing.subject, hearing.event.record.call.line
    if about is not None and ledger.is_unknown(subject, about):
        return True
    stranger = about is not None and not hearing.state.get(*about) and about not in hearing.touches
    if stranger and ledger.is_unknown(f"{subject} strangers", about):
        return True
    if about is not None and (members := hearing.members(differences)) is not None:
        return about in hearing.touches and members <= ledger.stamped.get(subject, set())
    if hearing.event.route is None or hearing.event.route.kind == "item":
        return about is None and any(ledger.is_unknown(subject, one) for one in hearing.sole)
    if about is None and any(_moved(hearing)):
        return True
    shifts = about is None or about not in hearing.touches
    return shifts and (ledger.is_unknown(f"{subject} members", line) or any(map(hearing.touches.get, _moved(hearing))))


def _moved(hearing: Hearing) -> Iterator[Address]:
    return (one for one, own in hearing.disputes.items() if one is not None and hearing.members(own) is None)


def _unmatched(touches: Sequence[Touch], witness: Hashable) -> list[Touch]:
    return [touch for touch in touches if witness not in touch.matched]


def _newly_covered(hearing: Hearing) -> list[Touch]:
    line = hearing.event.record.call.line
    return [touch for one in hearing.covered for touch in _unmatched(hearing.touches.get(one, ()), line)]


def _by_entity(hearing: Hearing, about: Address | None, differences: Sequence[Difference]) -> list[Touch]:
    """The writes to what differs that this kind of read has not agreed with before."""
    line = hearing.event.record.call.line
    if about is None:
        moving = [touch for own in hearing.touches.values() for touch in _unmatched(own, line) if touch.moves]
        return moving if _in_counts(hearing, differences) and moving else _newly_covered(hearing)
    touches, members = hearing.touches.get(about, ()), hearing.members(differences)
    if members is None:
        fresh = _unmatched(_standing(touches), line) or _shifting(hearing, differences)
        return [touch for touch in fresh if touch.moves][-1:] or fresh
    fresh = _unmatched(touches, hearing.event.tool)
    return [touch for touch in fresh if touch.wrote(members)][-1:] or fresh


def _shifting(hearing: Hearing, differences: Sequence[Difference]) -> list[Touch]:
    """An unwritten entity seems to move when a written one does, and joins a page that a deleted one left."""
    fresh = _newly_covered(hearing)
    return fresh if all(one.kind == "moved" for one in differences) else [touch for touch in fresh if touch.moves]


def _in_counts(hearing: Hearing, differences: Sequence[Difference]) -> bool:
    counts = hearing.plan.count_pointers
    return any(difference.pointer in counts for difference in differences)


def _by_field(hearing: Hearing, about: Address | None, differences: Sequence[Difference]) -> list[Touch]:
    """A write answers only for what it was told to store, and only where serving was sure of the rest."""
    members = hearing.members(differences) if about else None
    if about is None or members is None:
        unsure = hearing.answer.doubts and hearing.answer.view == "list"
        slight = about not in hearing.touches or all(difference.kind == "moved" for difference in differences)
        return (
            [] if unsure or slight or _is_tombstone(hearing, differences) else _by_entity(hearing, about, differences)
        )
    records = hearing.model.capture.records
    blamed = _by_entity(hearing, about, differences)
    return [touch for touch in blamed if _was_sent(touch, members, records[touch.ordinal].call.body)]


def _is_tombstone(hearing: Hearing, differences: Sequence[Difference]) -> bool:
    """A feed of changes lists a deleted entity as little more than its id."""
    shown, usual = differences[0].recorded, hearing.plan.fields
    return type(shown) is dict and 2 * len(shown.keys() & usual) < len(usual)


def _was_sent(touch: Touch, members: set[str], body: object) -> bool:
    after = touch.change.after
    if type(after) is not dict:
        return True
    sent = [value for _, value in nodes(body)]
    own = [
        after[name] for name in members & after.keys() if touch.wrote([name]) and type(after[name]) not in (dict, list)
    ]
    return any(same(value, one) for value in own for one in sent if value is not None)


def _suspect(hearing: Hearing, about: Address | None, ruling: Ruling) -> None:
    """Any write since it was last shown may have done it. If one of those is unmodelled, that one is taken to."""
    since = hearing.ledger.since_shown(about or hearing.event.record.call.line)
    ruling.suspects |= chosen(hearing.model.profile, _SUSPECTS)([tool for _, tool in since])
    entity = about and hearing.state.get(*about)
    if entity and hearing.event.plain and (shown := shown_in(hearing.event, entity)):
        ruling.stirrings.append(Stirring(entity, shown, tuple(ordinal for ordinal, tool in since if tool)))


def _unless_another_may_have(tools: Sequence[str | None]) -> set[str]:
    return set() if None in tools else set(filter(None, tools))


def _all_modelled(tools: Sequence[str | None]) -> set[str]:
    return set(filter(None, tools))


_Disputes = dict[Address | None, list[Difference]]


def _by_a_match(hearing: Hearing, disputes: _Disputes) -> list[Address]:
    return [] if disputes else hearing.covered


def _by_what_agrees(hearing: Hearing, disputes: _Disputes) -> list[Address]:
    """Each covered entity that is where the read has it, and one whose write shows only in a total or a page."""
    agreeing = [one for one in hearing.covered if one not in disputes or hearing.members(disputes[one]) is not None]
    if hearing.answer.view != "list" or not disputes.keys().isdisjoint((None, *_moved(hearing))):
        return agreeing
    unseen = [one for one, own in hearing.touches.items() if not own[-1].matched and one not in agreeing]
    return [*agreeing, *(one for one in unseen[-_COUNTERFACTUALS:] if _made_a_difference(hearing, one))]


def _made_a_difference(hearing: Hearing, address: Address) -> bool:
    change = hearing.touches[address][-1].change
    draft, held = Draft(hearing.state), hearing.state.get(*address)
    earlier = None if change.before is ABSENT else Entity(hearing.subject, *address, change.before)
    if held:
        draft.update([(held, earlier)])
    elif earlier:
        draft.state = draft.state.with_entity(earlier, first=True)
    without = evaluate(hearing.model, draft.state, hearing.event.record.call, doubting=False)[0]
    return not same(without.body, hearing.answer.body) or without.headers != hearing.answer.headers


_BLAME: Final = (Rule(Tier.STRICT, _by_entity), Rule(Tier.EXTENDED, _by_field))
_SUSPECTS: Final = (Rule(Tier.STRICT, _unless_another_may_have), Rule(Tier.EXTENDED, _all_modelled))
_CONFIRMED: Final = (Rule(Tier.STRICT, _by_a_match), Rule(Tier.EXTENDED, _by_what_agrees))
