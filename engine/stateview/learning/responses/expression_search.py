"""Finds the expressions that explain a member: one alone, or two under a condition."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Final

from stateview.learning.responses import figure_candidates, text_candidates, value_candidates
from stateview.learning.responses.link_candidates import links
from stateview.learning.responses.member_values import MemberValues, Proposal
from stateview.model import expressions as x
from stateview.serving.responses.parts import Placeholder
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT

_MOST_KEPT: Final = 8
_MOST_SPLITS: Final = 24

_Proposer = Callable[[MemberValues], Iterator[Proposal]]
_OF_MEMBERS: Final[tuple[_Proposer, ...]] = (
    links,
    value_candidates.unseen_pages,
    value_candidates.cursors,
    value_candidates.quantities,
    value_candidates.flags,
    value_candidates.echoes,
    value_candidates.fields,
    figure_candidates.sums,
    figure_candidates.counts,
    text_candidates.templates,
    text_candidates.figures,
    value_candidates.constant,
)
_OF_CONTAINERS: Final[tuple[_Proposer, ...]] = (
    value_candidates.side_loads,
    figure_candidates.tallies,
    figure_candidates.values_in_use,
)


def explain(member: MemberValues) -> list[x.Expression]:
    """The best expression first, then its rivals, or nothing. The other searches answer alike."""
    return directly(member) or by_cases(member)


def directly(member: MemberValues) -> list[x.Expression]:
    return _best(_OF_MEMBERS, member) if member.cells else []


def by_cases(member: MemberValues) -> list[x.Expression]:
    return _beside_a_blank(member, explain) or _two_ways(member) or _either_constant(member)


def as_a_whole(member: MemberValues) -> list[x.Expression]:
    """For a container with all that it holds."""
    return _best(_OF_CONTAINERS, member) or _beside_a_blank(member, as_a_whole)


def _two_ways(member: MemberValues) -> list[x.Expression]:
    """`…#Books` without a selection, and `…#Books(Title)` with one."""
    tried = {0, member.mask}
    for candidate in member.conditions.ranked(member.names):
        mask = candidate.mask & member.mask
        if mask in tried or len(tried) > 2 * _MOST_SPLITS:
            continue
        tried |= {mask, member.mask ^ mask}
        one, other = member.where(mask), member.where(~mask)
        if not (one.varies or other.varies or _repeats_call(one) or _repeats_call(other)):
            continue
        if (then := directly(one)) and (otherwise := directly(other)):
            lone = [found[0] for found, side in ((then, one), (otherwise, other)) if len(side.cells) < 2]
            if candidate.named or not any(isinstance(expression, x.Constant) for expression in lone):
                return _choices(member, mask, then, otherwise)
    return []


def unexplained(member: MemberValues) -> x.Expression:
    """The recorded value, and only where the recordings have one if that much can be told."""

    def recorded(rest: MemberValues) -> list[x.Expression]:
        return [x.Recorded(ABSENT if ABSENT in rest.values else rest.values[0])]

    return (_beside_a_blank(member, recorded) or recorded(member))[0]


def _best(proposers: Sequence[_Proposer], member: MemberValues) -> list[x.Expression]:
    best: list[Proposal] = []
    for proposer in proposers:
        for proposal in proposer(member):
            if not best or proposal.rank < best[0].rank:
                best = [proposal]
            elif proposal.rank == best[0].rank:
                best.append(proposal)
    return [proposal.expression for proposal in best[:_MOST_KEPT]]


def _beside_a_blank(member: MemberValues, explain: Callable[[MemberValues], list[x.Expression]]) -> list[x.Expression]:
    """A link while a page follows, and null on the last."""
    for blank in value_candidates.BLANKS:
        filled = member.mask ^ member.mask_of(blank)
        if filled in (0, member.mask) or not member.conditions.separating(filled, member.mask, member.names):
            continue
        rest = member.where(filled)
        structural = blank is ABSENT or blank is None or Placeholder in rest.kinds
        if (then := explain(rest)) and (structural or len(rest.cells) > 1 or not isinstance(then[0], x.Constant)):
            return _choices(member, filled, then, [x.Constant(blank)])
    return []


def _either_constant(member: MemberValues) -> list[x.Expression]:
    """206 for a partial list and 200 for a whole one. Any other member must show each value twice."""
    if len(set(map(freeze, member.values))) != 2:
        return []
    usual = min(member.values) if member.names == ("status",) and member.kinds == {int} else member.values[0]
    odd = next(value for value in member.values if not same(value, usual))
    mask = member.mask_of(odd)
    if member.names != ("status",) and min(mask.bit_count(), (member.mask ^ mask).bit_count()) < 2:
        return []
    return _choices(member, mask, [x.Constant(odd)], [x.Constant(usual)])


def _repeats_call(member: MemberValues) -> bool:
    cell = member.cells[0]
    texts_given = (argument.text for argument in cell.facts.arguments.values())
    return type(cell.value) is str and ("/" in cell.value or any(text in cell.value for text in texts_given))


def _choices(
    member: MemberValues, mask: int, then: list[x.Expression], otherwise: list[x.Expression]
) -> list[x.Expression]:
    """The best choice, then those that differ from it in one place."""
    conditions = [candidate.condition for candidate in member.conditions.separating(mask, member.mask, member.names)]
    if not conditions:
        return []
    return [
        *(x.when(conditions[0], one, otherwise[0]) for one in then),
        *(x.when(conditions[0], then[0], other) for other in otherwise[1:]),
        *(x.when(condition, then[0], otherwise[0]) for condition in conditions[1:4]),
    ]
