"""Which writes a read confirms, which it contradicts, and which it suspects of a side effect."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from types import NoneType
from typing import Final

from stateview.learning.writes.gate.read_check import Dispute, ReadCheck
from stateview.learning.writes.gate.write_log import Address, AppliedChange, Membership, UnexplainedChange, Unheld
from stateview.learning.writes.nearby_reads import shown_in
from stateview.model.state import Entity
from stateview.serving.evaluator import evaluate
from stateview.serving.writes.state_draft import Draft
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


def judge(read: ReadCheck) -> Blame:
    """By default a write answers only for what it was sent. Under `--strict` it answers for all that it touched."""
    blame, by_field = Blame(), read.model.profile.models_write_idioms
    disputes = {address: dispute for address, dispute in read.disputes.items() if not _is_excused(read, dispute)}
    envelope_differs = bool(read.envelope_differences) and not _envelope_is_excused(read)
    for dispute in disputes.values():
        blamed = _by_field(read, dispute) if by_field else _by_entity(read, dispute)
        blame.contradicted += blamed
        if not blamed:
            _note_side_effect(read, dispute.address, blame)
    if envelope_differs:
        blamed = [] if by_field else _by_envelope(read)
        blame.contradicted += blamed
        if not blamed:
            blame.suspects |= _suspects(read, read.event.record.call.line)
    if by_field:
        agreeing = _what_agrees(read, disputes, envelope_differs)
    else:
        agreeing = [] if disputes or envelope_differs else read.covered
    for address in dict.fromkeys(agreeing):
        if not read.write_log.is_unknown(read.subject, address) or address not in read.disputes:
            shown = _still_visible(read.applied_changes.get(address, ()))
            blame.confirmed += [applied for applied in shown if applied not in blame.contradicted]
    for applied in blame.confirmed:
        applied.matched |= {read.event.tool, read.event.record.call.line}
    return blame


def _still_visible(changes: Sequence[AppliedChange]) -> Sequence[AppliedChange]:
    """That an entity is gone says nothing for the writes before its delete."""
    return changes[-1:] if changes and changes[-1].change.kind == "deleted" else changes


def _is_excused(read: ReadCheck, dispute: Dispute) -> bool:
    """An unmodelled write reached it. An entity that comes or goes also shifts the others of a page."""
    log, written = read.write_log, dispute.address in read.applied_changes
    if log.is_unknown(read.subject, dispute.address):
        return True
    if not written and not read.state.get(*dispute.address) and log.is_unknown(Unheld(read.subject), dispute.address):
        return True
    if dispute.members:
        return written and dispute.members <= log.stamped.get(read.subject, set())
    if written or not _is_list(read):
        return False
    return _membership_is_unknown(read) or any(map(read.applied_changes.get, _displaced(read)))


def _envelope_is_excused(read: ReadCheck) -> bool:
    if _is_list(read):
        return bool(_displaced(read)) or _membership_is_unknown(read)
    return any(read.write_log.is_unknown(read.subject, address) for address in read.sole)


def _is_list(read: ReadCheck) -> bool:
    return read.event.route is not None and read.event.route.kind == "list"


def _membership_is_unknown(read: ReadCheck) -> bool:
    return read.write_log.is_unknown(Membership(read.subject), read.event.record.call.line)


def _displaced(read: ReadCheck) -> list[Address]:
    """The entities whose presence or place is disputed."""
    return [address for address, dispute in read.disputes.items() if not dispute.members]


def _unmatched(changes: Iterable[AppliedChange], witness: Hashable) -> list[AppliedChange]:
    return [applied for applied in changes if witness not in applied.matched]


def _moving(changes: Iterable[AppliedChange]) -> list[AppliedChange]:
    return [applied for applied in changes if applied.moves]


def _newly_covered(read: ReadCheck) -> list[AppliedChange]:
    covered = (applied for address in read.covered for applied in read.applied_changes.get(address, ()))
    return _unmatched(covered, read.event.record.call.line)


def _by_envelope(read: ReadCheck) -> list[AppliedChange]:
    """A wrong count is held against the creates and deletes, wherever their entities stand."""
    moving = _moving(_unmatched(chain(*read.applied_changes.values()), read.event.record.call.line))
    in_counts = any(difference.pointer in read.plan.count_pointers for difference in read.envelope_differences)
    return moving if in_counts and moving else _newly_covered(read)


def _by_entity(read: ReadCheck, dispute: Dispute) -> list[AppliedChange]:
    """The writes to what differs that this kind of read has not agreed with before."""
    changes = read.applied_changes.get(dispute.address, ())
    if dispute.members:
        fresh = _unmatched(changes, read.event.tool)
        return [applied for applied in fresh if applied.wrote(dispute.members)][-1:] or fresh
    fresh = _unmatched(_still_visible(changes), read.event.record.call.line)
    if not fresh:
        # An unwritten entity seems to move when a written one does, and joins a page that a deleted one left.
        fresh = _newly_covered(read) if dispute.only_moved else _moving(_newly_covered(read))
    return _moving(fresh)[-1:] or fresh


def _by_field(read: ReadCheck, dispute: Dispute) -> list[AppliedChange]:
    """A write answers only for what it was told to store, and only where serving was sure of the rest."""
    if dispute.members:
        return [applied for applied in _by_entity(read, dispute) if _was_sent(read, applied, dispute.members)]
    unsure = read.answer.doubts and read.answer.view == "list"
    slight = dispute.address not in read.applied_changes or dispute.only_moved
    return [] if unsure or slight or _is_tombstone(read, dispute) else _by_entity(read, dispute)


def _is_tombstone(read: ReadCheck, dispute: Dispute) -> bool:
    """A feed of changes lists a deleted entity as little more than its id."""
    view = read.model.view(read.event.tool)
    shown, usual = dispute.differences[0].recorded, view.fields if view else ()
    return type(shown) is dict and 2 * len(shown.keys() & usual) < len(usual)


def _was_sent(read: ReadCheck, applied: AppliedChange, members: set[str]) -> bool:
    after = applied.change.after
    if type(after) is not dict:
        return True
    sent = [value for _, value in nodes(read.model.capture.records[applied.ordinal].call.body)]
    stored = [after[name] for name in members & after.keys() if applied.wrote([name])]
    return any(same(value, one) for value in stored if type(value) not in (dict, list, NoneType) for one in sent)


def _note_side_effect(read: ReadCheck, address: Address, blame: Blame) -> None:
    blame.suspects |= _suspects(read, address)
    entity = read.state.get(*address)
    if entity and read.event.plain and (shown := shown_in(read.event, entity)):
        writes = tuple(write.ordinal for write in read.write_log.since_shown(address) if write.modelled)
        blame.unexplained_changes.append(UnexplainedChange(entity, shown, writes))


def _suspects(read: ReadCheck, shown: Hashable) -> set[str]:
    """Any write since it was last shown may have done it. Under `--strict` an unmodelled one is taken to."""
    since = read.write_log.since_shown(shown)
    if not read.model.profile.models_write_idioms and not all(write.modelled for write in since):
        return set()
    return {write.tool for write in since if write.modelled}


def _what_agrees(read: ReadCheck, disputes: Mapping[Address, Dispute], envelope_differs: bool) -> list[Address]:
    """Each covered entity that is where the read has it, and one whose write shows only in a total or a page."""
    displaced = {address for address, dispute in disputes.items() if not dispute.members}
    agreeing = [address for address in read.covered if address not in displaced]
    if read.answer.view != "list" or envelope_differs or displaced:
        return agreeing
    unseen = [one for one, own in read.applied_changes.items() if not own[-1].matched and one not in agreeing]
    return [*agreeing, *(one for one in unseen[-_COUNTERFACTUALS:] if _made_a_difference(read, one))]


def _made_a_difference(read: ReadCheck, address: Address) -> bool:
    change = read.applied_changes[address][-1].change
    draft, held = Draft(read.state), read.state.get(*address)
    earlier = None if change.before is ABSENT else Entity(read.subject, *address, change.before)
    if held:
        draft.update([(held, earlier)])
    elif earlier:
        draft.state = draft.state.with_entity(earlier, first=True)
    without = evaluate(read.model, draft.state, read.event.record.call, doubting=False)[0]
    return not same(without.body, read.answer.body) or without.headers != read.answer.headers
