"""The application. Nothing here imports the engine's stages, so that the first frame does not wait for them."""

from __future__ import annotations

import gc
import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Final

from rich.console import Console, RenderableType
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from stateview.values.text import inert
from stateview.workspace.options import Options
from stateview_tui.crash import crash_report
from stateview_tui.keys import Scope, bindings
from stateview_tui.request import Request
from stateview_tui.screens.framed import Framed
from stateview_tui.screens.help import HelpScreen
from stateview_tui.screens.loading import LoadingScreen
from stateview_tui.screens.picker import PickerScreen
from stateview_tui.themes import DARK, LIGHT, TERMINAL_THEME, remember_theme, remembered_theme

REFUSED: Final = 2
_THREAD_TURN_SECONDS: Final = 0.001


class StateviewApp(App[None]):
    TITLE = "stateview"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.APP)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    ALLOW_SELECT = False

    def __init__(self, request: Request) -> None:
        super().__init__(ansi_color=True if os.environ.get("NO_COLOR") else None)
        self.request = request
        self.refusal = ""
        """Why the capture could not be opened."""
        self.crash: BaseException | None = None
        # Textual's own report prints every local variable.
        self.error_console = Console(quiet=True)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        chosen = TERMINAL_THEME if self.ansi_color else remembered_theme()
        self.theme = chosen if chosen in self.available_themes else DARK.name

    def on_mount(self) -> None:
        self.watch(self, "theme", remember_theme, init=False)
        asked = self.request.capture or self.request.demo
        self.push_screen(LoadingScreen(self.request) if asked else PickerScreen(Path.cwd()))

    def on_picker_screen_picked(self, picked: PickerScreen.Picked) -> None:
        self.refusal = ""
        self.request = replace(self.request, capture=picked.capture, demo=picked.capture is None)
        self.switch_screen(LoadingScreen(self.request))

    def on_loading_screen_refused(self, refused: LoadingScreen.Refused) -> None:
        self.refusal = refused.reason

    async def action_quit(self) -> None:
        if not (isinstance(self.screen, Framed) and self.screen.holds_back_quitting()):
            await super().action_quit()

    def action_help(self) -> None:
        if isinstance(self.screen, Framed):
            self.push_screen(HelpScreen(self.screen.help_rows(), self.screen.text_in_view()))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Framed):
            for title, keys, action, node in screen.commands():
                yield SystemCommand(title, f"key: {keys}", partial(self.run_action, action, node))
        yield SystemCommand("Theme", "Choose the colours", self.action_change_theme)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Never markup, because messages quote the capture."""
        lines = "\n".join(map(inert, message.split("\n")))
        super().notify(lines, title=inert(title), severity=severity, timeout=timeout, markup=False)

    def bell(self) -> None:
        """Textual rings it when it stops on an exception, which is the one public moment at which that is in hand."""
        self._note_crash()
        super().bell()

    def panic(self, *renderables: RenderableType) -> None:
        """Textual calls it instead for an exception that can draw itself, such as a stylesheet's."""
        self._note_crash()
        super().panic(*renderables)

    def _note_crash(self) -> None:
        if self.return_code and (error := sys.exception()):
            self.crash = self.crash or error
            # Textual would take many seconds to lay out a model that a frame holds.
            traceback.clear_frames(error.__traceback__)


def run(
    capture: Path | None, options: Options, *, port: int | None = None, probes: Sequence[Path] = (), demo: bool = False
) -> int:
    """Show the UI until it is quit, and give the exit status."""
    # Each key and frame must win the interpreter back from the learner many times over.
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    app = StateviewApp(Request(capture, options, port, probes, demo))
    app.run()
    # Collecting a large model would only delay the exit.
    gc.freeze()
    if app.return_code:
        print(crash_report(app.crash), end="", file=sys.stderr)
        return app.return_code
    if app.refusal:
        print(inert(app.refusal), file=sys.stderr)
        return REFUSED
    return 0
