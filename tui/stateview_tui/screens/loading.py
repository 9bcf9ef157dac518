"""The screen shown while a capture is opened, which also tells why one was refused."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Final

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message

from stateview.basis.progress import Progress
from stateview_tui.display import Part, Span, bad, good, muted, strong
from stateview_tui.jobs import Stages, start_job
from stateview_tui.keys import Scope, bindings
from stateview_tui.request import Request
from stateview_tui.screens.framed import Card
from stateview_tui.screens.picker import PickerScreen
from stateview_tui.widgets.bar import entitle
from stateview_tui.widgets.rows import bullet, prose
from stateview_tui.widgets.sheet import Caption

if TYPE_CHECKING:
    from stateview.model.model import Model
    from stateview_tui.screens.first_look import FirstLook
    from stateview_tui.session import Session

_METER_WIDTH: Final = 24
_SHOWN_STAGES: Final = 12
_PATIENCE_SECONDS: Final = 0.4
"""A first look that was gone again sooner than this would only be a flicker."""


class LoadingScreen(Card):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.OPENING)

    @dataclass
    class Refused(Message):
        reason: str

    @dataclass
    class TypesFound(Message):
        model: Model

    def __init__(self, request: Request) -> None:
        super().__init__()
        self._request = request
        self._what = request.capture.name if request.capture and not request.demo else "the demo"
        self._stages = Stages()
        self._is_refused = self._typed_ahead = False
        self._first_look: FirstLook | None = None
        self._card = Caption([], id="card", classes="box")

    def compose(self) -> ComposeResult:
        yield self._card
        yield self.footer()

    def on_mount(self) -> None:
        entitle(self._card, [strong("stateview"), muted(" · opening "), self._what])
        self.show_stages()
        self._ticker = self.set_interval(Stages.TICK_SECONDS, self.show_stages)
        self.call_after_refresh(self._start)

    def on_key(self, event: events.Key) -> None:
        """Letters that are typed ahead are meant for the capture, so none may abandon it. Only a lone q quits."""
        if event.is_printable and not self._is_refused and (self._typed_ahead or event.character not in ("q", "?")):
            self._typed_ahead = True
            event.stop()
            event.prevent_default()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != ("abandon" if self._is_refused else "pick")

    def action_abandon(self) -> None:
        self.action_pick()

    def action_pick(self) -> None:
        self.app.switch_screen(PickerScreen(Path.cwd()))

    def on_loading_screen_types_found(self, found: TypesFound) -> None:
        self.set_timer(_PATIENCE_SECONDS, partial(self._show_first_look, found.model))

    def _show_first_look(self, model: Model) -> None:
        from stateview_tui.screens.first_look import FirstLook
        from stateview_tui.screens.workbench import LATER_TITLES

        if model.types and self.app.screen is self and not (self._typed_ahead or self._is_refused):
            self._first_look = FirstLook(model, self._stages, LATER_TITLES)
            self.app.push_screen(self._first_look)

    def _start(self) -> None:
        start_job(self, "open", self._open, self._opened, refused=self._refused, progress=Progress(self._stages.hear))

    def _open(self, progress: Progress) -> Session:
        # These are imported here, off the UI's thread, because they bring in the engine.
        import stateview_tui.screens.first_look
        import stateview_tui.screens.workbench  # noqa: F401
        from stateview_tui.session import Session

        return Session(self._request, progress, lambda model: self.post_message(self.TypesFound(model)))

    def _opened(self, session: Session) -> None:
        from stateview_tui.screens.workbench import Workbench

        place = self._first_look.place if self._first_look else None
        self._come_to_the_front()
        self.app.switch_screen(Workbench(session, place))

    def _come_to_the_front(self) -> None:
        while self.app.screen is not self:
            self.app.pop_screen()

    def _refused(self, reason: str) -> None:
        self._ticker.stop()
        self._come_to_the_front()
        self._is_refused = True
        self.query_one("#footer").refresh()
        entitle(self._card, [strong("stateview"), muted(" · "), bad(f"cannot open {self._what}")])
        self._card.say([prose(reason, lead=[bad("✗ ")])])
        self.post_message(self.Refused(reason))

    def show_stages(self) -> None:
        *finished, current = self._stages.names[-_SHOWN_STAGES:]
        rows = [bullet(muted(name), mark=good("✓")) for name in finished]
        self._card.say([*rows, bullet(strong(current), "  ", *meter(self._stages.share), mark=Span("›", "keycap"))])


def meter(share: float | None, width: int = _METER_WIDTH) -> list[Part]:
    if share is None:
        return [muted("…")]
    filled = round(share * width)
    return [Span("━" * filled, "name"), Span("─" * (width - filled), "faint"), muted(f" {share:.0%}")]
