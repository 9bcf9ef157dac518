"""The initial order of a collection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.basis.profile import Profile, Tier
from stateview.learning.default_order import fields_in_order
from stateview.learning.state.identity import identity_rank
from stateview.learning.state.page_groups import PageGroup, page_groups_of
from stateview.learning.structure import Reading
from stateview.model.state import Entity
from stateview.model.types import Route
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.columns import Column
from stateview.serving.rules import Rule, first_result
from stateview.values.clocks import read_clock
from stateview.values.pointers import Pointer, dotted, resolve, scalars

Order: TypeAlias = tuple[Sequence[str], Evidence]

_CHECKED_PAGES: Final = 60
_CHECKED_ROWS: Final = 50
_FEWEST_STEPS: Final = 4


@dataclass(frozen=True)
class CollectionReads:
    """One collection's entities, in the order first shown, and each request line's latest reading of it."""

    path: str
    entities: Mapping[str, Entity]
    readings: Sequence[Reading]
    routes: Mapping[str, Route]

    @cached_property
    def page_groups(self) -> list[PageGroup]:
        return page_groups_of(self.readings, self.routes)


def initial_order(listing: CollectionReads, profile: Profile) -> tuple[Mapping[str, Entity], Evidence | None]:
    found = first_result(profile, ORDER_RULES, listing) if len(listing.entities) > 1 else None
    if found is None:
        return listing.entities, None
    entities = listing.entities
    return {**{own: entities[own] for own in found[0] if own in entities}, **entities}, found[1]


def _whole_line(listing: CollectionReads) -> Order | None:
    """The first line that lists every entity and names no sort, direction or random parameter."""
    for reading in listing.readings:
        if len(reading.ids) >= len(listing.entities) and listing.entities.keys() <= set(reading.ids):
            named = (
                *reading.match.call.query,
                *((own.name, own.text) for own in arguments(reading.match.call).values()),
            )
            if not any(reading.orders(name, value) for name, value in named):
                sentence = f"{listing.path} has the order of #{reading.record.ordinal}, which lists all of it unsorted."
                return [own for own in reading.ids if own], Evidence("whole-line", sentence, (reading.record.ordinal,))
    return None


def _unsorted(listing: CollectionReads) -> list[PageGroup]:
    """The longest first; a search last, since it may rank."""
    groups = (group for group in listing.page_groups if not group.is_sorted and group.ids)
    return sorted(groups, key=lambda group: (group.is_ranked, -len(group.ids)))


def _whole_run(listing: CollectionReads) -> Order | None:
    """Unsorted pages that together list every entity."""
    for group in _unsorted(listing)[:1]:
        if listing.entities.keys() <= set(group.ids):
            return group.ids, Evidence(
                "joined-pages", f"{listing.path} has the order of its unsorted pages.", group.cited
            )
    return None


def _rising_field(listing: CollectionReads) -> Order | None:
    """Every unsorted line is in order of `id`, or newest first, so entities seen elsewhere are put in their place."""
    groups = [group for group in _unsorted(listing) if not group.is_ranked]
    groups = [group for group in groups if group.route.tool == groups[0].route.tool]
    pages = [page.reading.objects[:_CHECKED_ROWS] for group in groups for page in group.pages][:_CHECKED_PAGES]
    pages = [page for page in pages if len(page) > 1]
    steps = sum(len(page) - 1 for page in pages)
    if steps < _FEWEST_STEPS:
        return None
    example = pages[0][0]
    fields = sorted((field for field, _ in scalars(example, 2)), key=lambda field: _order_rank(field, example))
    for field, trend in fields_in_order(pages, fields):
        column = Column([resolve(entity.fields, field) for entity in listing.entities.values()])
        if 2 * trend.changes > steps and not column.nulls:
            ranks = dict(zip(listing.entities, column.ranks(trend.collation), strict=True))
            ordered = sorted(_interleaved(groups, listing), key=ranks.__getitem__, reverse=trend.descending)
            way = "falling" if trend.descending else "rising"
            sentence = f"{listing.path} is in {way} order of `{dotted(field)}`, as every unsorted list is."
            return ordered, Evidence("rising-field", sentence, groups[0].cited, field)
    return None


def _order_rank(field: Pointer, example: object) -> tuple[object, ...]:
    rank = identity_rank(field)
    return rank[0] > 0 or field.count("/") > 1, read_clock(resolve(example, field)) is None, rank


def _interleaved(groups: Sequence[PageGroup], listing: CollectionReads) -> list[str]:
    """The longest group, with what the others add placed behind the entity that it followed there."""
    order = list(groups[0].ids)
    followers: dict[str | None, list[str]] = {}
    placed = set(order)
    for group in groups[1:]:
        previous = None
        for own in group.ids:
            if own not in placed:
                followers.setdefault(previous, []).append(own)
                placed.add(own)
            previous = own
    blocks = [_with_followers([own], followers) for own in followers.pop(None, ())]
    # What came before nothing known goes last, unless the longest group is a selection that it is seen to precede.
    leading = [block for block in blocks if groups[0].conditions and _precedes(set(block), set(order), groups)]
    trailing = [block for block in blocks if block not in leading]
    unplaced = (own for own in listing.entities if own not in placed)
    result = chain(*leading, _with_followers(order, followers), *trailing, unplaced)
    return [own for own in result if own in listing.entities]


def _with_followers(ids: Sequence[str], followers: dict[str | None, list[str]]) -> list[str]:
    pending, result = list(ids)[::-1], []
    while pending:
        result.append(pending.pop())
        pending += reversed(followers.pop(result[-1], ()))
    return result


def _precedes(block: set[str], others: set[str], groups: Sequence[PageGroup]) -> bool:
    """The groups show it for several pairs of entities, and otherwise for none."""
    sides = [[own in block for own in group.ids if own in block or own in others] for group in groups]
    pairs = sum(side.count(True) * side.count(False) for side in sides)
    return pairs >= _FEWEST_STEPS and all(side == sorted(side, reverse=True) for side in sides)


def _partial_runs(listing: CollectionReads) -> Order | None:
    """No group is whole and no field rises: keep the order within each group."""
    groups = _unsorted(listing)
    if not groups:
        return None
    sentence = f"{listing.path} has the order of its longest unsorted list, with the others beside their neighbours."
    return _interleaved(groups, listing), Evidence("joined-runs", sentence, groups[0].cited)


ORDER_RULES: Final = (
    Rule(Tier.CORE, _whole_line),
    Rule(Tier.EXTENDED, _whole_run),
    Rule(Tier.EXTENDED, _rising_field),
    Rule(Tier.EXTENDED, _partial_runs),
)
