"""Records what a person does in a real browser. It needs the extra `record`."""

from __future__ import annotations

import asyncio
import os
import shutil
import sys
import time
from base64 import b64decode
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Final

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page, Playwright, Request, async_playwright

from stateview.basis.errors import InputError
from stateview.capture.files.har_writer import HarWriter
from stateview.capture.files.new_entries import Message, new_entry

_PROGRAMS: Final = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_CHANNELS: Final = ("chrome", "msedge")
_HELD_TYPES: Final = ("Document", "XHR", "Fetch")
_GRACE_SECONDS: Final = 3
_POLL_SECONDS: Final = 0.1


class Recorder:
    def __init__(self, writer: HarWriter) -> None:
        self._writer = writer
        self._started: dict[Request, float] = {}
        self._bodies: dict[tuple[str, str], list[bytes]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._watched: dict[Page, asyncio.Task[None]] = {}
        self.stopping = False
        """Set it, from any thread, to end the recording."""

    async def record(self, url: str, *, browser: str | None = None, headless: bool = False) -> None:
        """Returns when the last page is closed, the browser is gone, or `stopping` is set."""
        async with async_playwright() as playwright:
            opened = await _launch(playwright, browser, headless)
            context = await opened.new_context(service_workers="block", no_viewport=True)
            context.on("request", lambda request: self._started.update({request: time.time()}))
            context.on("requestfinished", lambda request: self._start(self._keep(request)))
            context.on("requestfailed", lambda request: self._start(self._keep(request)))
            context.on("page", lambda page: self._watch(context, page))
            try:
                await self._visit(context, url)
                while context.pages and opened.is_connected() and not self.stopping:
                    await asyncio.sleep(_POLL_SECONDS)
            finally:
                await self._finish(opened)

    async def _visit(self, context: BrowserContext, url: str) -> None:
        page = await context.new_page()
        self._watch(context, page)
        await self._watched[page]
        try:
            await page.goto(url, wait_until="commit")
        except Error as error:
            if not page.is_closed():
                raise InputError(f"{url} cannot be opened: {error.message.splitlines()[0]}") from None

    async def _finish(self, browser: Browser) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_GRACE_SECONDS)
        for request in list(self._started):
            self._write(
                request, Message(tuple(request.headers.items()), request.post_data_buffer), 0, Message(body=None)
            )
        with suppress(Error):
            await browser.close()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _watch(self, context: BrowserContext, page: Page) -> None:
        if page not in self._watched:
            # Without a listener, Playwright would dismiss the page's dialogs in place of the person.
            page.on("dialog", lambda _: None)
            self._watched[page] = self._start(self._intercept(context, page))

    async def _intercept(self, context: BrowserContext, page: Page) -> None:
        with suppress(Error):
            session = await context.new_cdp_session(page)
            session.on("Fetch.requestPaused", lambda paused: self._start(self._take_body(session, paused)))
            await session.send("Network.enable")
            await session.send("Network.setCacheDisabled", {"cacheDisabled": True})
            patterns = [{"resourceType": kind, "requestStage": "Response"} for kind in _HELD_TYPES]
            await session.send("Fetch.enable", {"patterns": patterns})

    async def _take_body(self, session: CDPSession, paused: dict[str, Any]) -> None:
        """The browser forgets a body when its page is left, so it is taken before the page gets it. A stream is not."""
        headers = {one["name"].lower(): one["value"] for one in paused.get("responseHeaders", ())}
        media_type = headers.get("content-type", "").partition(";")[0]
        ends = "content-length" in headers or media_type.endswith(("/json", "+json", "/html"))
        named = {"requestId": paused["requestId"]}
        if ends and paused.get("responseStatusCode", 300) // 100 != 3:
            with suppress(Error):
                taken = await session.send("Fetch.getResponseBody", named)
                body = b64decode(taken["body"]) if taken["base64Encoded"] else taken["body"].encode(errors="replace")
                self._bodies.setdefault((paused["request"]["method"], paused["request"]["url"]), []).append(body)
        with suppress(Error):
            await session.send("Fetch.continueRequest", named)

    async def _keep(self, request: Request) -> None:
        sent, status, answer = Message(tuple(request.headers.items()), request.post_data_buffer), 0, Message(body=None)
        taken = self._bodies.get((request.method, request.url.partition("#")[0]))
        body = taken.pop(0) if taken else None
        with suppress(Error):
            if response := await request.response():
                status, answer = response.status, Message(tuple(response.headers.items()), body)
                answer = answer._replace(
                    headers=tuple((one["name"], one["value"]) for one in await response.headers_array())
                )
                sent = sent._replace(
                    headers=tuple((one["name"], one["value"]) for one in await request.headers_array())
                )
                if body is None:
                    answer = answer._replace(body=b"" if status // 100 == 3 or status == 204 else await response.body())
        self._write(request, sent, status, answer)

    def _write(self, request: Request, sent: Message, status: int, answer: Message) -> None:
        started = self._started.pop(request, None)
        if started is not None and request.url.startswith("http"):
            took = request.timing.get("responseEnd", -1) / 1000
            span = started, started + took if took >= 0 else time.time()
            self._writer.add([new_entry(request.method, request.url, sent, status, answer, span)])


async def _launch(playwright: Playwright, program: str | None, headless: bool) -> Browser:
    if sys.platform == "linux" and not (headless or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("There is no display for the browser. Record on a desktop, or pass --headless.")
    paths = [program] if program else list(filter(None, map(shutil.which, _PROGRAMS)))
    choices = [*((path, None) for path in paths), *((None, channel) for channel in (() if program else _CHANNELS))]
    # Chromium refuses its sandbox to root.
    sandboxed = not (hasattr(os, "geteuid") and os.geteuid() == 0)
    failure = ""
    for path, channel in choices:
        try:
            return await playwright.chromium.launch(
                executable_path=path,
                channel=channel,
                headless=headless,
                handle_sigint=False,
                chromium_sandbox=sandboxed,
            )
        except Error as error:
            failure = failure or (f"{path} did not start: {error.message.splitlines()[0]}" if path else "")
    raise InputError(failure or "No browser was found. Install Google Chrome, Chromium or Microsoft Edge.")
