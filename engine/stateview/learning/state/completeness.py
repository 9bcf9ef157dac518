"""Whether the recordings show all that a collection held."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.basis.profile import Profile
from stateview.learning.state.initial_order import CollectionReads
from stateview.learning.state.page_groups import VIEWER, PageGroup
from stateview.learning.state.totals import extent
from stateview.values.text import counted

# A bare list of this length may be a default page.
_USUAL_PAGE_SIZES: Final = frozenset({10, 15, 20, 25, 30, 50, 100, 200, 250, 500, 1000})


def completeness(listing: CollectionReads, profile: Profile) -> tuple[bool, Evidence | None]:
    """Complete when a selection without conditions was seen to its end, and no total exceeds what is held."""
    held = len(listing.entities)
    groups = [group for group in listing.page_groups if not group.route.key]
    if not groups:
        return False, None
    totals = [(_total(group, profile) or 0, group) for group in groups]
    most, largest = max(totals, key=lambda pair: pair[0])
    if most > held:
        sentence = f"{listing.path} is incomplete: {held:,} of at least {most:,} entities were recorded."
        return False, Evidence("incomplete", sentence, largest.cited)
    unconditional = _without_conditions(groups)
    proof = next(
        (
            group
            for total, group in totals
            if group in unconditional and (total == held > 0 or _is_all(group, groups, profile))
        ),
        None,
    )
    if proof and (len(proof.ids) == held or _total(proof, profile) == held or _rest_is_known(proof, groups, profile)):
        return True, Evidence(
            "complete", f"{listing.path} is complete with {counted(held, 'entity', 'entities')}.", proof.cited
        )
    return False, Evidence(
        "incomplete", f"{listing.path} may be incomplete: no call shows where it ends.", groups[0].cited
    )


def unseen_in(listing: CollectionReads, profile: Profile) -> int:
    """How many more entities the largest total counts than the state holds."""
    totals = (_total(group, profile) or 0 for group in listing.page_groups if not group.route.key)
    return max(max(totals, default=0) - len(listing.entities), 0)


def whole_sub_lists(listing: CollectionReads, profile: Profile) -> list[PageGroup]:
    return [
        group
        for group in listing.page_groups
        if group.route.key and not group.conditions and is_exhausted(group, profile)
    ]


def whole_for_a_viewer(listing: CollectionReads, profile: Profile) -> list[PageGroup]:
    plain = (group for group in listing.page_groups if [name for name, _ in group.conditions] == [VIEWER])
    return [group for group in plain if not group.route.key and is_exhausted(group, profile)]


def is_exhausted(group: PageGroup, profile: Profile) -> bool:
    """Its pages reach the total, or run from the first to one that is short or announces no other."""
    total = _total(group, profile)
    if total is not None and total > max(len(page.reading.ids) for page in group.pages):
        return len(group.ids) >= total
    sizes: dict[int | None, list[int]] = {}
    for page in group.pages:
        sizes.setdefault(page.limit, []).append(page.position)
    for page in group.pages:
        listed, more = len(page.reading.ids), extent(page.reading.record, group.route.pointer, profile).more
        size = page.limit or max(len(own.reading.ids) for own in group.pages if own.limit == page.limit)
        if page.first and not page.limit and more is None:
            ends = total is not None or listed not in _USUAL_PAGE_SIZES
        else:
            ends = more is False or (more is None and listed < size)
        if ends and (page.first or _has_no_gap(group, sizes[page.limit], size)):
            return True
    return False


def _has_no_gap(group: PageGroup, positions: Sequence[int], size: int) -> bool:
    steps = sorted(set(positions))
    by_number = len(steps) < 2 or steps[-1] < size or steps[-1] <= len(steps)
    reached = len(steps) >= steps[-1] if by_number else len(group.ids) >= steps[-1]
    return any(page.first for page in group.pages) and reached


def _is_all(group: PageGroup, groups: Sequence[PageGroup], profile: Profile) -> bool:
    """A round number of entities is no page when another line of the tool was longer, or when filters found no more."""
    if is_exhausted(group, profile):
        return True
    page = group.pages[0]
    silent = page.first and not page.limit and not extent(page.reading.record, group.route.pointer, profile).more
    others = [own for own in groups if own is not group and own.route is group.route and own.ids]
    return (
        silent
        and _total(group, profile) is None
        and len(others) >= 3
        and set(group.ids).issuperset(own for other in others for own in other.ids)
    )


def _rest_is_known(proof: PageGroup, groups: Sequence[PageGroup], profile: Profile) -> bool:
    """A default filter hid some entities, and the widest selection that shows them was seen to its end too."""
    shown = set(proof.ids)
    wider = [group for group in groups if not shown.issuperset(group.ids)]
    return bool(wider) and is_exhausted(max(wider, key=lambda group: _total(group, profile) or len(group.ids)), profile)


def _without_conditions(groups: Sequence[PageGroup]) -> set[PageGroup]:
    """An argument that all of a tool's several groups give alike, such as an API version, is no condition."""
    by_tool: dict[str, list[PageGroup]] = {}
    for group in groups:
        by_tool.setdefault(group.route.tool, []).append(group)
    found: set[PageGroup] = set()
    for own in by_tool.values():
        constant = frozenset.intersection(*(group.conditions for group in own)) if len(own) > 2 else frozenset()
        found.update(group for group in own if group.conditions <= constant)
    return found


def _total(group: PageGroup, profile: Profile) -> int | None:
    return extent(group.pages[0].reading.record, group.route.pointer, profile).total
