"""The workbench's two top lines, each worded to fit the terminal's width."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from stateview.values.text import counted
from stateview_tui.display import Link, Part, Parts, Span, accent, good, joined, keycap, muted, plain, strong
from stateview_tui.jobs import Stages
from stateview_tui.keys import PANE_KEYS
from stateview_tui.panes.pane import Pane
from stateview_tui.session import Session
from stateview_tui.widgets.bar import first_fitting, width_of


def header(session: Session, extracting: Stages | None, width: int) -> Parts:
    name, tally, verdicts = session.model.capture.name, session.shown.model_counts, session.verdicts
    product: list[Part] = [keycap("stateview"), "  "]
    if extracting:
        share = "" if extracting.share is None else f" {extracting.share:.0%}"
        return [*product, accent("Extracting again"), muted(" · "), f"{extracting.names[-1]}{share}"]
    reads = _figure("reads", tally.reads_from_state, tally.reads)
    writes = _figure("writes", tally.writes_served, tally.writes)
    reviewed = _figure("reviewed", verdicts.reviewed, verdicts.total)
    probes = (
        _figure("probes", session.shown.comparison.agreed, session.shown.comparison.total) if session.probes else []
    )
    records = muted(counted(tally.records, "record"))
    explained = [[*reads, muted(" from state")], [*writes, muted(" served")], probes, reviewed]
    brief = joined([reads, writes, probes, reviewed])
    room = max(width - width_of(brief) - len(" · "), 2)
    return first_fitting(
        width,
        [*product, *joined([strong(name), records, *explained])],
        [*product, *joined([strong(name), records, brief])],
        [*product, *joined([strong(name), brief])],
        joined([strong(name if len(name) <= room else name[: room - 1] + "…"), brief]),
    )


def _figure(label: str, part: int, whole: int) -> list[Part]:
    return [muted(f"{label} "), (good if part == whole else Span)(f"{part:,}/{whole:,}")]


def tabs(panes: Sequence[Pane[Any]], current: Pane[Any], width: int) -> Parts:
    def tab(number: int, letters: int | None = None) -> list[Part]:
        pane, link = panes[number], Link("pane", number)
        key, badge = f" {PANE_KEYS[number]}", [*pane.badge(), " " if pane.badge() else ""]
        if pane is current:
            return [Span(f"{key} {pane.title} {plain(badge)}", "tab", link)]
        return [Span(key, "keycap", link), Span(f" {pane.title[:letters]} ", "plain", link), *badge]

    numbers = range(len(panes))
    return first_fitting(
        width,
        joined(map(tab, numbers), " "),
        *(joined([tab(number, letters) for number in numbers], "") for letters in (None, 7, 5, 4, 0)),
    )
