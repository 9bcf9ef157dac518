"""The workbench's two top lines, each worded to fit the terminal's width."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from stateview.review.forecast.results import in_ten
from stateview.values.text import counted
from stateview_tui.display import Link, Part, Parts, Span, accent, good, joined, keycap, muted, plain, strong
from stateview_tui.jobs import Stages
from stateview_tui.keys import PANE_KEYS
from stateview_tui.panes import overview
from stateview_tui.panes.confidence import toned_share
from stateview_tui.session import Session
from stateview_tui.widgets.bar import first_fitting, width_of

OVERVIEW: Final = -1
"""Its place among the panes."""
_FORECAST_WORDINGS: Final = (
    ("expect ", " new reads to be right"),
    ("expect ", " new reads right"),
    ("expect ", " right"),
)


def header(session: Session, extracting: Stages | None, width: int) -> Parts:
    name, shown = session.model.capture.name, session.shown
    product: list[Part] = [keycap("stateview"), "  "]
    if extracting:
        share = "" if extracting.share is None else f" {extracting.share:.0%}"
        return [*product, accent("Extracting again"), muted(" · "), f"{extracting.names[-1]}{share}"]
    waiting = session.verdicts.total - session.verdicts.reviewed
    review = f"{waiting:,} to review" if waiting else good("all reviewed")
    probes = _figure("probes", shown.comparison.agreed, shown.comparison.total) if session.probes else []
    records = muted(counted(shown.model_counts.records, "record"))
    told, shorter, brief = (joined([_forecast(session, *words), probes, review]) for words in _FORECAST_WORDINGS)
    room = max(width - width_of(brief) - len(" · "), 2)
    return first_fitting(
        width,
        [*product, *joined([strong(name), records, told])],
        [*product, *joined([strong(name), told])],
        [*product, *joined([strong(name), shorter])],
        joined([strong(name), shorter]),
        joined([strong(name if len(name) <= room else name[: room - 1] + "…"), brief]),
    )


def _forecast(session: Session, before: str, after: str) -> list[Part]:
    forecast, link = session.shown.forecast, Link("pane", OVERVIEW)
    if forecast is None:
        return [] if session.workspace.options.no_forecast else [muted("forecasting…")]
    if forecast.reads is None:
        return [Span("too few calls to forecast", "muted", link)]
    share = toned_share(in_ten(forecast.reads), forecast.reads)._replace(link=link)
    return [Span(before, "muted", link), share, Span(after, "muted", link)]


def _figure(label: str, part: int, whole: int) -> list[Part]:
    return [muted(f"{label} "), (good if part == whole else Span)(f"{part:,}/{whole:,}")]


class Tab(NamedTuple):
    title: str
    badge: Parts = ()
    ready: bool = True


def tabs(all_tabs: Sequence[Tab], current: int, width: int) -> Parts:
    """The Overview's comes first. `current` is the place of a pane, or OVERVIEW."""

    def tab(number: int, one: Tab, gap: str, letters: int | None) -> list[Part]:
        key, link = overview.KEY if number == OVERVIEW else PANE_KEYS[number], Link("pane", number)
        badge = [gap, *one.badge] if one.badge else []
        if number == current:
            return [Span(f" {key} {one.title}{plain(badge)} ", "tab", link)]
        tones = ("keycap", "plain") if one.ready else ("faint", "faint")
        return [Span(f" {key}", tones[0], link), Span(f"{gap}{one.title[:letters]}", tones[1], link), *badge]

    def wording(between: str, gap: str, letters: int | None = None) -> Parts:
        return joined([tab(number, one, gap, letters) for number, one in enumerate(all_tabs, OVERVIEW)], between)

    shortened = (wording("", "", letters) for letters in (None, 6, 4, 0))
    return first_fitting(width, wording(" ", " "), wording("", " "), *shortened)
