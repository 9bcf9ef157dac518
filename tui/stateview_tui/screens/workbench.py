"""The main screen: the panes above the console. It binds each key to the part that does the work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Final

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from stateview.review.forecast import Forecast
from stateview.review.marks import Verdict
from stateview.review.overview import concerns
from stateview.review.subjects import Subject
from stateview.values.text import counted
from stateview.workspace.call_parsing import as_typed
from stateview_tui.console.console import Console
from stateview_tui.display import Link, Parts, keycap
from stateview_tui.jobs import Stages, start_job
from stateview_tui.keys import PANE_KEYS, Scope, bindings
from stateview_tui.panes import overview
from stateview_tui.panes.browser import Browser, Place
from stateview_tui.panes.entities import EntitiesPane
from stateview_tui.panes.pane import Pane
from stateview_tui.panes.plans import PlansPane
from stateview_tui.panes.probes import ProbesPane
from stateview_tui.panes.queries import QueriesPane
from stateview_tui.panes.reasons import ReasonsPane
from stateview_tui.panes.standing import link_to
from stateview_tui.panes.timeline import TimelinePane
from stateview_tui.panes.types import TypesPane
from stateview_tui.panes.writes import WritesPane
from stateview_tui.screens import chrome, sharing
from stateview_tui.screens.browsing import BrowsingScreen
from stateview_tui.screens.chrome import OVERVIEW
from stateview_tui.screens.framed import Command
from stateview_tui.screens.reviewing import IS_BEHIND, Reviewer
from stateview_tui.session import Session
from stateview_tui.widgets.bar import Bar, field
from stateview_tui.widgets.rows import Row, Topic, prose, section
from stateview_tui.widgets.sheet import Sheet

_PANES: Final = (TypesPane, EntitiesPane, PlansPane, ReasonsPane, QueriesPane, WritesPane, TimelinePane)
LATER_TITLES: Final = [pane.title for pane in _PANES[2:]]
"""Of the panes that the first look lacks."""


class Workbench(BrowsingScreen):
    AUTO_FOCUS = "#concerns"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(Scope.GO, Scope.READ, Scope.REVIEW, Scope.ENTITIES),
        *(Binding(key, f"pane({number})") for number, key in enumerate(PANE_KEYS)),
        Binding(overview.KEY, f"pane({OVERVIEW})"),
    ]

    def __init__(self, session: Session, place: Place | None = None) -> None:
        """`place` is where the user stood in the first look."""
        panes: list[Pane[Any]] = [make(session) for make in _PANES]
        browser = Browser(session, [*panes, ProbesPane(session)] if session.probes else panes)
        super().__init__(browser, "" if place else "-overview")
        self.set_class(session.server is not None, "-serving")
        self.session, self._start_at = session, place
        self.overview = overview.OverviewBoard(session)
        self.console = Console(session)
        self.reviewer = Reviewer(self, session, self.browser.redraw, self._repaint, self._reload)
        self._from_overview: Place | None = None
        """The step of the trail at which a row of the Overview was followed."""
        self._accepted_together: Sequence[Subject] = ()
        self._warned_of: Stages | None = None

    def compose(self) -> ComposeResult:
        yield Bar(lambda width: chrome.header(self.session, self.reviewer.extracting, width), id="header")
        yield Bar(self._tabs, id="tabs")
        yield self.overview
        yield self.browser
        yield self.console
        yield field("/", self._search, id="search")
        yield self.footer()

    def on_mount(self) -> None:
        self.reviewer.tell(self.session.workspace.warnings)
        self.set_interval(Stages.TICK_SECONDS, self._show_progress)
        self.app.theme_changed_signal.subscribe(self, self._repaint)
        self._start_forecast()
        if self._start_at:
            self.call_after_refresh(self.browser.take_over, self._start_at)
            self.notify("Learning is done. 0 shows the Overview.")
        elif self.session.probes:
            self.call_after_refresh(self.action_pane, len(_PANES))

    def on_unmount(self) -> None:
        self.session.close()

    @property
    def sheet(self) -> Sheet:
        is_typing = self.console.has_focus_within and not isinstance(self.focused, Sheet)
        return self.console.answer if is_typing else super().sheet

    @property
    def topic(self) -> Topic:
        if self.console.has_focus_within:
            return self.console.answer.topic
        return self.overview.current.topic if self._on_overview else self.browser.topic

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("sort", "collection") and self.console.has_focus_within:
            return False
        is_for_a_pane = action in ("sort", "collection", "back")
        return not (is_for_a_pane and self._on_overview) and super().check_action(action, parameters)

    def worth_a_hint(self, action: str) -> bool:
        name = action.partition("(")[0]
        if name == "search":
            return not self.console.prompt.has_focus
        if name in ("mark", "comment"):
            return self.topic.get("subject") is not None
        if name == "accept_proved":
            return self._on_overview and bool(self.session.verdicts.proved)
        if name in ("explore", "browse"):
            return self._on_overview and bool(
                self.session.live_capture if name == "explore" else self.session.has_pages
            )
        if name == "step":
            return self._stepped_sheet.can_step
        if name == "undo_override":
            return self.session.workspace.can_undo_override
        return name != "send" or "call" in self.topic

    def holds_back_quitting(self) -> bool:
        """Once for each correction, which is saved only when it has been learned."""
        extracting, warned_of = self.reviewer.extracting, self._warned_of
        self._warned_of = extracting
        if extracting is None or extracting is warned_of:
            return False
        self.notify(
            "Your correction is not saved until it has been learned. Quit again to drop it.", severity="warning"
        )
        return True

    def help_rows(self) -> list[Row]:
        numbered = zip(PANE_KEYS, self.browser.panes, strict=False)
        panes = [prose(pane.about, lead=[keycap(f"{key} {pane.title}".ljust(12))]) for key, pane in numbered]
        first = prose(overview.ABOUT, lead=[keycap(f"{overview.KEY} {overview.TITLE}".ljust(12))])
        return section("Panes", [first, *panes])

    def commands(self) -> Iterator[Command]:
        yield Command(f"Go to {overview.TITLE}", overview.KEY, f"pane({OVERVIEW})", self)
        for number, pane in enumerate(self.browser.panes):
            yield Command(f"Go to {pane.title}", PANE_KEYS[number], f"pane({number})", self)
        yield from super().commands()

    def on_descendant_focus(self) -> None:
        if self.focused is self._search:
            return
        typing = self.focused in (self.console.prompt, self.console.answer)
        self.console.set_entered(typing)
        self.browser.set_class(typing, "-beside-console")
        self.overview.set_class(typing, "-beside-console")

    def on_browser_shown(self) -> None:
        self.reviewer.fetch_extras()

    def on_console_state_changed(self) -> None:
        self.browser.reload()

    def on_sheet_followed(self, followed: Sheet.Followed) -> None:
        kind, target = followed.link
        if kind == "pane":
            self.action_pane(target)
        elif kind == "call":
            self._send(target)
        elif kind == "suggestion":
            self.reviewer.apply(target)
        elif kind != "key":
            self._follow(followed.link)

    def action_pane(self, number: int) -> None:
        if number == OVERVIEW:
            self._restore()
            self._show_overview(True)
            self.set_focus(self.overview.current)
        elif number < len(self.browser.panes):
            self._show_overview(False)
            self._open_pane(number)

    def action_console(self) -> None:
        if not self.has_class("-only-console"):
            self._restore()
        self.set_focus(self.console.prompt)

    def action_explore(self) -> None:
        from stateview_tui.screens.exploring import ExploringScreen

        if capture := self.session.live_capture:
            self.app.push_screen(ExploringScreen(capture, self.session.workspace.options))
        else:
            self.notify(
                "The demo's application is invented, so nothing can be asked. Try: stateview record URL -o FILE"
            )

    def action_browse(self) -> None:
        if sharing.open_front_end(self, self.session):
            self.add_class("-serving")
            self.console.follow_server()

    def action_back(self) -> None:
        if self.browser.trail[-1] is self._from_overview:
            self.browser.trail.pop()
            self.action_pane(OVERVIEW)
        else:
            super().action_back()

    def action_switch(self) -> None:
        if self.console.has_focus_within:
            self.set_focus(self.console.prompt)
        elif self._on_overview:
            self._restore()
            self.set_focus(self.overview.next_box())
        else:
            super().action_switch()

    def action_send(self) -> None:
        if call := self.topic.get("call"):
            self._send(as_typed(call, self.session.model))
        else:
            self.notify("This row has no call. Try a row of Plans, Queries, Writes or Timeline.")

    def action_toggle_diff(self) -> None:
        self.session.side_by_side = not self.session.side_by_side
        self._repaint()

    def action_toggle_wrap(self) -> None:
        super().action_toggle_wrap()
        self.console.answer.wrap = self.browser.detail.wrap
        self.console.answer.keep_cursor_in_view()

    def action_copy(self) -> None:
        sharing.offer_copies(self, self.session, self.topic, self.sheet.row.text if self.sheet.row else "")

    def action_mark(self, verdict: Verdict) -> None:
        subjects = self.topic.get("subjects", ())
        if len(subjects) > 1 and not self.session.is_behind:
            again = all(self.session.verdicts.standing(one).status == verdict for one in subjects)
            self.reviewer.tell(self.session.workspace.mark_all(subjects, None if again else verdict))
            self._repaint()
        else:
            self.reviewer.mark(self.topic.get("subject"), verdict)

    def action_accept_proved(self) -> None:
        """Pressed again, it takes back what it accepted."""
        session, verdicts = self.session, self.session.verdicts
        if session.is_behind:
            self.notify(IS_BEHIND)
            return
        if proved := verdicts.proved:
            self._accepted_together = proved
            self.reviewer.tell(session.workspace.mark_all(proved, "accepted"))
            left = counted(len(concerns(session.verdicts)), "thing is", "things are")
            self.notify(f"Accepted {len(proved):,} that are well proved; A takes that back. {left} left to look at.")
        elif accepted := [one for one in self._accepted_together if verdicts.standing(one).status == "accepted"]:
            self.reviewer.tell(session.workspace.mark_all(accepted, None))
            self.notify(f"{counted(len(accepted), 'inference is', 'inferences are')} unreviewed again.")
        else:
            self.notify("Nothing that is left is well proved. Press u to go through it.")
        self._repaint()

    def action_comment(self) -> None:
        self.reviewer.comment(self.topic.get("subject"))

    def action_override(self) -> None:
        self.reviewer.offer_overrides(self.topic)

    def action_undo_override(self) -> None:
        if self.session.workspace.can_undo_override:
            self.reviewer.edit(self.session.workspace.undo_override)
        else:
            self.notify("There is no override to undo. To take back a write, type undo in the console.")

    def action_next_unreviewed(self) -> None:
        subject = self.session.verdicts.next_unreviewed(None if self._on_overview else self.topic.get("subject"))
        if subject is None:
            self.notify("Everything is reviewed. stateview report writes it up.")
        else:
            self._go_to(link_to(subject), leave_trail=False)

    @property
    def _stepped_sheet(self) -> Sheet:
        if self.console.has_focus_within:
            return self.console.answer
        return self.overview.current if self._on_overview else self.browser.detail

    @property
    def _on_overview(self) -> bool:
        return self.has_class("-overview")

    @property
    def _main_sheet(self) -> Sheet:
        return self.overview.current if self._on_overview else self.browser.table

    def _tabs(self, width: int) -> Parts:
        panes = self.browser.panes
        tabs = [chrome.Tab(overview.TITLE), *(chrome.Tab(pane.title, pane.badge()) for pane in panes)]
        return chrome.tabs(tabs, OVERVIEW if self._on_overview else panes.index(self.browser.pane), width)

    def _show_overview(self, shown: bool) -> None:
        self.set_class(shown, "-overview")
        self._redraw_overview()

    def _redraw_overview(self) -> None:
        if self._on_overview:
            self.overview.redraw()
        self._refresh_bars()

    def _start_forecast(self) -> None:
        shown = self.session.shown

        def arrived(forecast: Forecast | None) -> None:
            if self.session.workspace.model is shown.model:
                shown.forecast = forecast
                self._redraw_overview()
                self.browser.redraw()

        start_job(self, "forecast", self.session.workspace.forecast, arrived)

    def _go_to(self, link: Link, *, leave_trail: bool) -> None:
        self._restore()
        from_overview = self._on_overview
        self._show_overview(False)
        if not self.browser.go_to(link, leave_trail=leave_trail or from_overview):
            self._show_overview(from_overview)
            self.notify(f"That {link.kind} is no longer listed: a write or an override removed it.")
        elif from_overview:
            self._from_overview = self.browser.trail[-1]
            self.set_focus(self.browser.table)

    def _send(self, text: str) -> None:
        self.action_console()
        self.console.prompt.start_over(text)

    def _reload(self) -> None:
        self.browser.reload()
        self.console.forget()
        self._accepted_together = ()
        self._redraw_overview()
        self._start_forecast()

    def _repaint(self, *_: object) -> None:
        """Also after a change of theme, since border titles hold the old colours."""
        self.browser.redraw()
        self._redraw_overview()
        self.console.evaluate()

    def _show_progress(self) -> None:
        if self.reviewer.extracting:
            self.query_one("#header").refresh()
