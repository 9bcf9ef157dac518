"""Which writes a read confirms, which it contradicts, and which it suspects of a side effect."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from stateview.learning.writes.gate.read_check import ReadCheck
from stateview.learning.writes.gate.write_log import Address, AppliedChange, UnexplainedChange
from stateview.learning.writes.nearby_reads import shown_in
from stateview.model.state import Entity
from stateview.serving.evaluator import evaluate
from stateview.serving.writes.state_draft import Draft
from stateview.values.diff import Difference
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.pointers import nodes

_COUNTERFACTUALS: Final = 4


@dataclass(slots=True)
class Blame:
    confirmed: list[AppliedChange] = field(default_factory=list)
    contradicted: list[AppliedChange] = field(default_factory=list)
    suspects: set[str] = field(default_factory=set)
    unexplained_changes: list[UnexplainedChange] = field(default_factory=list)


def judge(read_check: ReadCheck) -> Blame:
    blame, write_log, profile = Blame(), read_check.write_log, read_check.model.profile
    disputes = {about: own for about, own in read_check.disputes.items() if not _is_excused(read_check, about, own)}
    for about, differences in disputes.items():
        find_blamed = _by_field if profile.models_write_idioms else _by_entity
        blamed = find_blamed(read_check, about, differences)
        blame.contradicted += blamed
        if not blamed:
            _suspect(read_check, about, blame)
    confirmed = _by_what_agrees if profile.models_write_idioms else _by_a_match
    for address in dict.fromkeys(confirmed(read_check, disputes)):
        if not write_log.is_unknown(read_check.subject, address) or address not in read_check.disputes:
            blame.confirmed += _read_evidence(read_check.applied_changes.get(address, ()))
    blame.confirmed = [applied_change for applied_change in blame.confirmed if applied_change not in blame.contradicted]
    for applied_change in blame.confirmed:
        applied_change.matched |= {read_check.event.tool, read_check.event.record.call.line}
    return blame


def _read_evidence(applied_changes: Sequence[AppliedChange]) -> Sequence[AppliedChange]:
    """That an entity is gone says nothing for the writes before its delete."""
    return applied_changes[-1:] if applied_changes and applied_changes[-1].change.kind == "deleted" else applied_changes


def _is_excused(read_check: ReadCheck, about: Address | None, differences: Sequence[Difference]) -> bool:
    """An unmodelled write reached it. An entity that comes or goes also shifts a page and its totals."""
    write_log, subject, line = read_check.write_log, read_check.subject, read_check.event.record.call.line
    if about is not None and write_log.is_unknown(subject, about):
        return True
    stranger = about is not None and not read_check.state.get(*about) and about not in read_check.applied_changes
    if stranger and write_log.is_unknown(f"{subject} strangers", about):
        return True
    if about is not None and (members := read_check.members(differences)) is not None:
        return about in read_check.applied_changes and members <= write_log.stamped.get(subject, set())
    if read_check.event.route is None or read_check.event.route.kind == "item":
        return about is None and any(write_log.is_unknown(subject, one) for one in read_check.sole)
    if about is None and any(_moved(read_check)):
        return True
    shifts = about is None or about not in read_check.applied_changes
    return shifts and (
        write_log.is_unknown(f"{subject} members", line) or any(map(read_check.applied_changes.get, _moved(read_check)))
    )


def _moved(read_check: ReadCheck) -> Iterator[Address]:
    return (one for one, own in read_check.disputes.items() if one is not None and read_check.members(own) is None)


def _unmatched(applied_changes: Sequence[AppliedChange], witness: Hashable) -> list[AppliedChange]:
    return [applied_change for applied_change in applied_changes if witness not in applied_change.matched]


def _newly_covered(read_check: ReadCheck) -> list[AppliedChange]:
    line = read_check.event.record.call.line
    return [
        applied_change
        for one in read_check.covered
        for applied_change in _unmatched(read_check.applied_changes.get(one, ()), line)
    ]


def _by_entity(read_check: ReadCheck, about: Address | None, differences: Sequence[Difference]) -> list[AppliedChange]:
    """The writes to what differs that this kind of read has not agreed with before."""
    line = read_check.event.record.call.line
    if about is None:
        moving = [
            applied_change
            for own in read_check.applied_changes.values()
            for applied_change in _unmatched(own, line)
            if applied_change.moves
        ]
        return moving if _in_counts(read_check, differences) and moving else _newly_covered(read_check)
    applied_changes, members = read_check.applied_changes.get(about, ()), read_check.members(differences)
    if members is None:
        fresh = _unmatched(_read_evidence(applied_changes), line) or _shifting(read_check, differences)
        return [applied_change for applied_change in fresh if applied_change.moves][-1:] or fresh
    fresh = _unmatched(applied_changes, read_check.event.tool)
    return [applied_change for applied_change in fresh if applied_change.wrote(members)][-1:] or fresh


def _shifting(read_check: ReadCheck, differences: Sequence[Difference]) -> list[AppliedChange]:
    """An unwritten entity seems to move when a written one does, and joins a page that a deleted one left."""
    fresh = _newly_covered(read_check)
    return (
        fresh
        if all(one.kind == "moved" for one in differences)
        else [applied_change for applied_change in fresh if applied_change.moves]
    )


def _in_counts(read_check: ReadCheck, differences: Sequence[Difference]) -> bool:
    counts = read_check.plan.count_pointers
    return any(difference.pointer in counts for difference in differences)


def _by_field(read_check: ReadCheck, about: Address | None, differences: Sequence[Difference]) -> list[AppliedChange]:
    """A write answers only for what it was told to store, and only where serving was sure of the rest."""
    members = read_check.members(differences) if about else None
    if about is None or members is None:
        unsure = read_check.answer.doubts and read_check.answer.view == "list"
        slight = about not in read_check.applied_changes or all(
            difference.kind == "moved" for difference in differences
        )
        return (
            []
            if unsure or slight or _is_tombstone(read_check, differences)
            else _by_entity(read_check, about, differences)
        )
    records = read_check.model.capture.records
    blamed = _by_entity(read_check, about, differences)
    return [
        applied_change
        for applied_change in blamed
        if _was_sent(applied_change, members, records[applied_change.ordinal].call.body)
    ]


def _is_tombstone(read_check: ReadCheck, differences: Sequence[Difference]) -> bool:
    """A feed of changes lists a deleted entity as little more than its id."""
    view = read_check.model.view(read_check.event.tool)
    shown, usual = differences[0].recorded, view.fields if view else ()
    return type(shown) is dict and 2 * len(shown.keys() & usual) < len(usual)


def _was_sent(applied_change: AppliedChange, members: set[str], body: object) -> bool:
    after = applied_change.change.after
    if type(after) is not dict:
        return True
    sent = [value for _, value in nodes(body)]
    own = [
        after[name]
        for name in members & after.keys()
        if applied_change.wrote([name]) and type(after[name]) not in (dict, list)
    ]
    return any(same(value, one) for value in own for one in sent if value is not None)


def _suspect(read_check: ReadCheck, about: Address | None, blame: Blame) -> None:
    """Any write since it was last shown may have done it. If one of those is unmodelled, that one is taken to."""
    since = read_check.write_log.since_shown(about or read_check.event.record.call.line)
    suspects_among = _all_modelled if read_check.model.profile.models_write_idioms else _unless_another_may_have
    blame.suspects |= suspects_among([tool for _, tool in since])
    entity = about and read_check.state.get(*about)
    if entity and read_check.event.plain and (shown := shown_in(read_check.event, entity)):
        blame.unexplained_changes.append(
            UnexplainedChange(entity, shown, tuple(ordinal for ordinal, tool in since if tool))
        )


def _unless_another_may_have(tools: Sequence[str | None]) -> set[str]:
    return set() if None in tools else set(filter(None, tools))


def _all_modelled(tools: Sequence[str | None]) -> set[str]:
    return set(filter(None, tools))


_Disputes = dict[Address | None, list[Difference]]


def _by_a_match(read_check: ReadCheck, disputes: _Disputes) -> list[Address]:
    return [] if disputes else read_check.covered


def _by_what_agrees(read_check: ReadCheck, disputes: _Disputes) -> list[Address]:
    """Each covered entity that is where the read has it, and one whose write shows only in a total or a page."""
    agreeing = [
        one for one in read_check.covered if one not in disputes or read_check.members(disputes[one]) is not None
    ]
    if read_check.answer.view != "list" or not disputes.keys().isdisjoint((None, *_moved(read_check))):
        return agreeing
    unseen = [one for one, own in read_check.applied_changes.items() if not own[-1].matched and one not in agreeing]
    return [*agreeing, *(one for one in unseen[-_COUNTERFACTUALS:] if _made_a_difference(read_check, one))]


def _made_a_difference(read_check: ReadCheck, address: Address) -> bool:
    change = read_check.applied_changes[address][-1].change
    draft, held = Draft(read_check.state), read_check.state.get(*address)
    earlier = None if change.before is ABSENT else Entity(read_check.subject, *address, change.before)
    if held:
        draft.update([(held, earlier)])
    elif earlier:
        draft.state = draft.state.with_entity(earlier, first=True)
    without = evaluate(read_check.model, draft.state, read_check.event.record.call, doubting=False)[0]
    return not same(without.body, read_check.answer.body) or without.headers != read_check.answer.headers
