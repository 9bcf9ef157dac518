"""Drives the UI by keys, as a user would, and reads its screen."""

import asyncio
import re
import threading
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual import events
from textual.keys import _character_to_key
from textual.widgets import Input

from stateview.learning.writes import drafting
from stateview_tui.app import StateviewApp
from stateview_tui.request import Request
from stateview_tui.screens import loading
from stateview_tui.screens.first_look import FirstLook

WIDE = (120, 36)
NARROW = (80, 24)


def picture(app):
    """The screen as SVG, with nothing in it that changes between runs or is fetched from elsewhere."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL)
    svg = re.sub(r"\s*<!--.*?-->", "", svg)
    svg = svg.replace("Fira Code, monospace", '"Fira Code", Menlo, Consolas, monospace; font-variant-ligatures: none')
    return re.sub(r"terminal-\d+", "terminal", svg)


class Ui:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.held_job = None
        """The group of a job that a test keeps from ending."""

    @property
    def workspace(self):
        return self.app.screen.session.workspace

    @property
    def text(self):
        """The screen, as a terminal would show it."""
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()) + "\n"

    def read(self, selector):
        """The words of one widget, on one line, so that wrapping does not matter."""
        widget = self.app.screen.query_one(selector)
        inside = widget.content_region
        strips = self.app.screen._compositor.render_strips()[inside.y : inside.bottom]
        lines = " ".join(strip.crop(inside.x, inside.right).text for strip in strips)
        return " ".join(lines.replace("▌", " ").replace("▐", " ").split())

    @property
    def selected(self):
        """The row under the cursor."""
        return " ".join(self.app.focused.row.text.split())

    @property
    def notices(self):
        return [notice.message for notice in self.app._notifications]

    async def press(self, *keys, wait=True):
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else None))
            await (self.settle() if wait else self.drain())

    async def type(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def call(self, text):
        """Replace what the console holds."""
        if self.app.focused.id != "prompt":
            await self.press(":")
        await self.press("ctrl+u")
        await self.type(text)

    async def find(self, text):
        await self.press("/")
        await self.type(text)
        await self.press("enter")

    async def click(self, words, **options):
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        await self.pilot.click(offset=(line.index(words), y), **options)
        await self.settle()

    async def hold_still(self):
        for box in self.app.screen.query(Input):
            box.cursor_blink = False
        await self.settle()

    async def drain(self):
        """Until every message is handled and every change is laid out, whatever the workers are doing."""
        quiet = 0
        while quiet < 3:
            await self.pilot.pause(0)
            screen = self.app.screen
            nodes = [self.app, *screen.walk_children(with_self=True)]
            pending = screen._layout_required or screen._callbacks or any(node.message_queue_size for node in nodes)
            quiet = 0 if pending and self.app.is_running and not self.app._exit else quiet + 1

    async def settle(self):
        await self.drain()
        while busy := [one for one in self.app.workers if not one.is_finished and one.group != self.held_job]:
            await asyncio.gather(*(worker.wait() for worker in busy), return_exceptions=True)
            await self.drain()


@asynccontextmanager
async def opened(capture=None, *, size=WIDE, wait=True, toasts=False, overview=False, **request):
    """The UI on a capture, or on the demo. Unless `overview` is set, it has gone on from there to Types."""
    app = StateviewApp(Request(capture, **{"demo": capture is None, **request}))
    app.animation_level = "none"
    app.NOTIFICATION_TIMEOUT = 600  # A slow machine must not lose a notice before the test reads it.
    async with app.run_test(size=size, notifications=toasts) as pilot:
        ui = Ui(pilot)
        await (ui.settle() if wait else ui.drain())
        if wait and not overview and app.screen.has_class("-overview"):
            await ui.press("1")
        yield ui


@asynccontextmanager
async def still_learning(capture, **how):
    """The UI while the writes are being learned, which lasts until `ui.finish_learning()`."""
    reached, release, draft_writes = threading.Event(), threading.Event(), drafting.draft_writes

    def held(history, targets, examples, progress):
        progress.report("Learning writes", 2, 5)
        reached.set()
        release.wait()
        return draft_writes(history, targets, examples, progress)

    async def finish_learning():
        ui.held_job = None
        release.set()
        await ui.settle()

    with patch.object(drafting, "draft_writes", held), patch.object(loading, "_PATIENCE_SECONDS", 0.01):
        try:
            async with opened(capture, wait=False, **how) as ui:
                ui.held_job, ui.finish_learning = "open", finish_learning
                async with asyncio.timeout(60):
                    while not (reached.is_set() and isinstance(ui.app.screen, FirstLook)):
                        await ui.pilot.pause(0.02)
                await ui.settle()
                ui.app.screen.query_one("#progress").refresh()
                await ui.settle()
                yield ui
        finally:
            release.set()
