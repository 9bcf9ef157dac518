"""The types and their entities, to browse while the rest of a capture is still being learned."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Final

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from stateview.model.model import Model
from stateview.values.text import counted
from stateview_tui.display import Part, Parts, Span, accent, joined, keycap, muted, strong
from stateview_tui.jobs import Stages
from stateview_tui.keys import KEYS, PANE_KEYS, Scope, bindings
from stateview_tui.panes import overview
from stateview_tui.panes.browser import Browser, Place
from stateview_tui.panes.entities import EntitiesPane
from stateview_tui.panes.types import TypesPane
from stateview_tui.screens import chrome
from stateview_tui.screens.browsing import BrowsingScreen
from stateview_tui.screens.loading import meter
from stateview_tui.session import EarlyModel
from stateview_tui.widgets.bar import Bar, field, first_fitting
from stateview_tui.widgets.rows import Row, prose, section
from stateview_tui.widgets.sheet import Sheet

_KEYS: Final = [key for key in KEYS if key.scope in (Scope.GO, Scope.READ, Scope.REVIEW, Scope.ENTITIES)]
_STAGE_WIDTH: Final = 28
_NOT_YET: Final = "That is still being learned. Until then, browse 1 Types and 2 Entities."
_ABOUT: Final = (
    "The types and their entities are known. How each route is answered, what its parameters do and what the writes "
    "do is still being learned, and may yet add relations or fields. Everything else opens by itself when that ends, "
    "and you keep your place."
)


def _is_ready(action: str) -> bool:
    return hasattr(BrowsingScreen, f"action_{action.partition('(')[0]}")


class FirstLook(BrowsingScreen):
    AUTO_FOCUS = "#list"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.keys, key.action if _is_ready(key.action) else "not_yet", key.help) for key in _KEYS),
        *(Binding(key, f"pane({number})") for number, key in enumerate(PANE_KEYS)),
        Binding(overview.KEY, "not_yet"),
        *bindings(Scope.OPENING),
    ]

    def __init__(self, model: Model, stages: Stages, later_titles: Sequence[str]) -> None:
        """`later_titles` are those of the panes after these two."""
        early = EarlyModel(model)
        super().__init__(Browser(early, [TypesPane(early), EntitiesPane(early)]))
        self._model, self._stages, self._later_titles = model, stages, later_titles
        self._was_used = self._typing_a_call = False

    @property
    def place(self) -> Place | None:
        """Where the user is, if they went anywhere."""
        return self.browser.place() if self._was_used else None

    def compose(self) -> ComposeResult:
        yield Bar(self._header, id="header")
        yield Bar(self._tabs, id="tabs")
        yield self.browser
        yield Bar(self._progress, id="progress")
        yield field("/", self._search, id="search")
        yield self.footer()

    def on_mount(self) -> None:
        self.set_interval(Stages.TICK_SECONDS, self.query_one("#progress").refresh)

    def on_key(self, event: events.Key) -> None:
        """The letters of a call that is typed for the console must not act as keys: a q among them would quit."""
        self._was_used = True
        if self._typing_a_call and event.is_printable:
            event.stop()
            event.prevent_default()
        else:
            self._typing_a_call = event.character == ":" and self.focused is not self._search

    def on_mouse_down(self) -> None:
        self._was_used = True

    def on_sheet_followed(self, followed: Sheet.Followed) -> None:
        link = followed.link
        if link.kind == "pane":
            self.action_pane(link.target)
        elif any(link.kind in pane.kinds for pane in self.browser.panes):
            self._follow(link)
        elif link.kind != "key":
            self.action_not_yet()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "pick" and super().check_action(action, parameters)

    def worth_a_hint(self, action: str) -> bool:
        return not action.startswith("step") or self._stepped_sheet.can_step

    def help_rows(self) -> list[Row]:
        return section("Still learning", [prose(_ABOUT)])

    def action_pane(self, number: int) -> None:
        if 0 <= number < len(self.browser.panes):
            self._open_pane(number)
        else:
            self.action_not_yet()

    def action_not_yet(self) -> None:
        self.app.clear_notifications()
        self.notify(_NOT_YET)

    async def action_abandon(self) -> None:
        loading = self.app.screen_stack[-2]
        self.app.pop_screen()
        await loading.run_action("abandon")

    def _header(self, width: int) -> Parts:
        model = self._model
        product: list[Part] = [keycap("stateview"), "  "]
        name, learning = strong(model.capture.name), accent("still learning")
        found = muted(f"{counted(len(model.types), 'type')} so far")
        return first_fitting(
            width,
            [*product, *joined([name, found, learning])],
            [*product, *joined([name, learning])],
            joined([learning, name]),
        )

    def _tabs(self, width: int) -> Parts:
        tabs = [
            chrome.Tab(overview.TITLE, ready=False),
            *(chrome.Tab(pane.title) for pane in self.browser.panes),
            *(chrome.Tab(title, ready=False) for title in self._later_titles),
        ]
        return chrome.tabs(tabs, self.browser.panes.index(self.browser.pane), width)

    def _progress(self, width: int) -> Parts:
        stages = self._stages
        doing: list[Part] = [Span("› ", "keycap"), strong(stages.names[-1].ljust(_STAGE_WIDTH))]
        notes = ("The other panes and the console open when learning ends.", "The rest opens by itself.")
        wordings = ([*doing, *meter(stages.share or 0, 12), "  ", muted(note)] for note in notes)
        return first_fitting(width, *wordings, doing)
