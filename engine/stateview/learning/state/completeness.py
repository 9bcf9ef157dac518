"""Whether the recordings show all that a collection held."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.basis.profile import Profile
from stateview.learning.state.initial_order import CollectionReads
from stateview.learning.state.page_groups import PageGroup
from stateview.learning.state.totals import extent
from stateview.values.text import counted

# A bare list of this length may be a default page.
_USUAL_PAGE_SIZES: Final = frozenset({10, 15, 20, 25, 30, 50, 100, 200, 250, 500, 1000})


def completeness(listing: CollectionReads, profile: Profile) -> tuple[bool, Evidence | None]:
    """Complete when a selection without conditions was seen to its end, and no total exceeds what is held."""
    held = len(listing.entities)
    runs = [run for run in listing.runs if not run.route.key]
    if not runs:
        return False, None
    totals = [(_total(run, profile) or 0, run) for run in runs]
    most, largest = max(totals, key=lambda pair: pair[0])
    if most > held:
        sentence = f"{listing.path} is incomplete: {held:,} of at least {most:,} entities were recorded."
        return False, Evidence("incomplete", sentence, largest.cited)
    unconditional = _without_conditions(runs)
    proof = next(
        (run for total, run in totals if run in unconditional and (total == held > 0 or _is_all(run, runs, profile))),
        None,
    )
    if proof and (len(proof.ids) == held or _total(proof, profile) == held or _rest_is_known(proof, runs, profile)):
        return True, Evidence(
            "complete", f"{listing.path} is complete with {counted(held, 'entity', 'entities')}.", proof.cited
        )
    return False, Evidence(
        "incomplete", f"{listing.path} may be incomplete: no line shows where it ends.", runs[0].cited
    )


def whole_sub_lists(listing: CollectionReads, profile: Profile) -> list[PageGroup]:
    return [run for run in listing.runs if run.route.key and not run.conditions and is_exhausted(run, profile)]


def is_exhausted(run: PageGroup, profile: Profile) -> bool:
    """Its pages reach the total, or run from the first to one that is short or announces no other."""
    total = _total(run, profile)
    if total is not None and total > max(len(page.reading.ids) for page in run.pages):
        return len(run.ids) >= total
    sizes: dict[int | None, list[int]] = {}
    for page in run.pages:
        sizes.setdefault(page.limit, []).append(page.position)
    for page in run.pages:
        listed, more = len(page.reading.ids), extent(page.reading.record, run.route.pointer, profile).more
        size = page.limit or max(len(own.reading.ids) for own in run.pages if own.limit == page.limit)
        if page.first and not page.limit and more is None:
            ends = total is not None or listed not in _USUAL_PAGE_SIZES
        else:
            ends = more is False or (more is None and listed < size)
        if ends and (page.first or _has_no_gap(run, sizes[page.limit], size)):
            return True
    return False


def _has_no_gap(run: PageGroup, positions: Sequence[int], size: int) -> bool:
    steps = sorted(set(positions))
    by_number = len(steps) < 2 or steps[-1] < size or steps[-1] <= len(steps)
    reached = len(steps) >= steps[-1] if by_number else len(run.ids) >= steps[-1]
    return any(page.first for page in run.pages) and reached


def _is_all(run: PageGroup, runs: Sequence[PageGroup], profile: Profile) -> bool:
    """A round number of entities is no page when another line of the tool was longer, or when filters found no more."""
    if is_exhausted(run, profile):
        return True
    page = run.pages[0]
    silent = page.first and not page.limit and not extent(page.reading.record, run.route.pointer, profile).more
    others = [own for own in runs if own is not run and own.route is run.route and own.ids]
    return (
        silent
        and _total(run, profile) is None
        and len(others) >= 3
        and set(run.ids).issuperset(own for other in others for own in other.ids)
    )


def _rest_is_known(proof: PageGroup, runs: Sequence[PageGroup], profile: Profile) -> bool:
    """A default filter hid some entities, and the widest selection that shows them was seen to its end too."""
    shown = set(proof.ids)
    wider = [run for run in runs if not shown.issuperset(run.ids)]
    return bool(wider) and is_exhausted(max(wider, key=lambda run: _total(run, profile) or len(run.ids)), profile)


def _without_conditions(runs: Sequence[PageGroup]) -> set[PageGroup]:
    """An argument that all of a tool's several runs give alike, such as an API version, is no condition."""
    by_tool: dict[str, list[PageGroup]] = {}
    for run in runs:
        by_tool.setdefault(run.route.tool, []).append(run)
    found: set[PageGroup] = set()
    for own in by_tool.values():
        constant = frozenset.intersection(*(run.conditions for run in own)) if len(own) > 2 else frozenset()
        found.update(run for run in own if run.conditions <= constant)
    return found


def _total(run: PageGroup, profile: Profile) -> int | None:
    return extent(run.pages[0].reading.record, run.route.pointer, profile).total
