"""Finds the expressions that explain a column: one alone, or two under a condition."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from stateview.basis.profile import Tier
from stateview.learning.responses import container_candidates, scalar_candidates, text_candidates
from stateview.learning.responses.link_candidates import links
from stateview.learning.responses.member_values import MemberValues, Proposal
from stateview.model import expressions as x
from stateview.serving.responses.parts import Placeholder
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT

_MOST_KEPT: Final = 8
_MOST_SPLITS: Final = 24


@dataclass(frozen=True, slots=True)
class MemberProposer:
    """Yields the expressions of one kind that fit a column."""

    tier: Tier
    propose: Callable[[MemberValues], Iterator[Proposal]]
    whole: bool = False
    """It explains a container with all that it holds."""


PROPOSERS: Final = (
    MemberProposer(Tier.EXTENDED, links),
    MemberProposer(Tier.EXTENDED, scalar_candidates.unseen_pages),
    MemberProposer(Tier.EXTENDED, scalar_candidates.cursors),
    MemberProposer(Tier.EXTENDED, scalar_candidates.quantities),
    MemberProposer(Tier.EXTENDED, scalar_candidates.flags),
    MemberProposer(Tier.EXTENDED, scalar_candidates.echoes),
    MemberProposer(Tier.EXTENDED, scalar_candidates.fields),
    MemberProposer(Tier.EXTENDED, scalar_candidates.aggregates),
    MemberProposer(Tier.EXTENDED, text_candidates.templates),
    MemberProposer(Tier.EXTENDED, text_candidates.figures),
    MemberProposer(Tier.EXTENDED, scalar_candidates.constant),
    MemberProposer(Tier.EXTENDED, container_candidates.side_loads, whole=True),
    MemberProposer(Tier.EXTENDED, container_candidates.tallies, whole=True),
    MemberProposer(Tier.EXTENDED, container_candidates.listed_values, whole=True),
)


class Search:
    """Each method gives the best expression first, then its rivals, or nothing."""

    def __init__(self, proposers: Sequence[MemberProposer]) -> None:
        self._members = [proposer for proposer in proposers if not proposer.whole]
        self._wholes = [proposer for proposer in proposers if proposer.whole]

    def explain(self, column: MemberValues) -> list[x.Expression]:
        return self.directly(column) or self.by_cases(column)

    def directly(self, column: MemberValues) -> list[x.Expression]:
        return _best(self._members, column) if column.cells else []

    def by_cases(self, column: MemberValues) -> list[x.Expression]:
        return _beside_a_blank(column, self.explain) or self._two_ways(column) or _either_constant(column)

    def as_a_whole(self, column: MemberValues) -> list[x.Expression]:
        return _best(self._wholes, column) or _beside_a_blank(column, self.as_a_whole)

    def _two_ways(self, column: MemberValues) -> list[x.Expression]:
        """`…#Books` without a selection, and `…#Books(Title)` with one."""
        tried = {0, column.mask}
        for split in column.conditions.singles(column.names):
            mask = split.mask & column.mask
            if mask in tried or len(tried) > 2 * _MOST_SPLITS:
                continue
            tried |= {mask, column.mask ^ mask}
            one, other = column.where(mask), column.where(~mask)
            if not (one.varies or other.varies or _repeats_call(one) or _repeats_call(other)):
                continue
            if (then := self.directly(one)) and (otherwise := self.directly(other)):
                lone = [found[0] for found, side in ((then, one), (otherwise, other)) if len(side.cells) < 2]
                if split.named or not any(isinstance(expression, x.Constant) for expression in lone):
                    return _choices(column, mask, then, otherwise)
        return []


def unexplained(column: MemberValues) -> x.Expression:
    """The recorded value, and only where the recordings have one if that much can be told."""

    def recorded(rest: MemberValues) -> list[x.Expression]:
        return [x.Recorded(ABSENT if ABSENT in rest.values else rest.values[0])]

    return (_beside_a_blank(column, recorded) or recorded(column))[0]


def _best(proposers: Sequence[MemberProposer], column: MemberValues) -> list[x.Expression]:
    best: list[Proposal] = []
    for proposer in proposers:
        for proposal in proposer.propose(column):
            if not best or proposal.rank < best[0].rank:
                best = [proposal]
            elif proposal.rank == best[0].rank:
                best.append(proposal)
    return [proposal.expression for proposal in best[:_MOST_KEPT]]


def _beside_a_blank(column: MemberValues, explain: Callable[[MemberValues], list[x.Expression]]) -> list[x.Expression]:
    """A link while a page follows, and null on the last."""
    for blank in scalar_candidates.BLANKS:
        filled = column.mask ^ column.mask_of(blank)
        if filled in (0, column.mask) or not column.conditions.separating(filled, column.mask, column.names):
            continue
        rest = column.where(filled)
        structural = blank is ABSENT or blank is None or Placeholder in rest.kinds
        if (then := explain(rest)) and (structural or len(rest.cells) > 1 or not isinstance(then[0], x.Constant)):
            return _choices(column, filled, then, [x.Constant(blank)])
    return []


def _either_constant(column: MemberValues) -> list[x.Expression]:
    """206 for a partial list and 200 for a whole one. Any other member must show each value twice."""
    if len(set(map(freeze, column.values))) != 2:
        return []
    usual = min(column.values) if column.names == ("status",) and column.kinds == {int} else column.values[0]
    odd = next(value for value in column.values if not same(value, usual))
    mask = column.mask_of(odd)
    if column.names != ("status",) and min(mask.bit_count(), (column.mask ^ mask).bit_count()) < 2:
        return []
    return _choices(column, mask, [x.Constant(odd)], [x.Constant(usual)])


def _repeats_call(column: MemberValues) -> bool:
    cell = column.cells[0]
    texts_given = (argument.text for argument in cell.facts.arguments.values())
    return type(cell.value) is str and ("/" in cell.value or any(text in cell.value for text in texts_given))


def _choices(
    column: MemberValues, mask: int, then: list[x.Expression], otherwise: list[x.Expression]
) -> list[x.Expression]:
    """The best choice, then those that differ from it in one place."""
    conditions = [split.condition for split in column.conditions.separating(mask, column.mask, column.names)]
    if not conditions:
        return []
    choices = [
        *(x.when(conditions[0], one, otherwise[0]) for one in then),
        *(x.when(conditions[0], then[0], other) for other in otherwise[1:]),
        *(x.when(condition, then[0], otherwise[0]) for condition in conditions[1:4]),
    ]
    return list(choices)
