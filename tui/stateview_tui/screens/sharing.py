"""Copying and paging what is selected, and opening the front end."""

from __future__ import annotations

from functools import partial

import click
from textual.app import SuspendNotSupported
from textual.screen import Screen

from stateview.values.exact import ABSENT
from stateview.workspace.call_parsing import in_its_dialect
from stateview.workspace.console.curl import curl_command
from stateview_tui import desktop
from stateview_tui.display import muted
from stateview_tui.jobs import start_job
from stateview_tui.screens.dialogs import Choice, Menu
from stateview_tui.session import Session
from stateview_tui.widgets.rows import Topic

_PREVIEW = 100


def offer_copies(screen: Screen[None], session: Session, topic: Topic, row_text: str) -> None:
    value, call = topic.get("value", ABSENT), topic.get("call")
    texts = {
        ("v", "Value"): "" if value is ABSENT else desktop.harmless_text(value),
        ("p", "Pointer"): desktop.harmless_text(topic.get("pointer", "")),
        ("c", "curl"): curl_command(in_its_dialect(call, session.model), session.model.manifest.origin) if call else "",
        ("s", "curl here"): curl_command(in_its_dialect(call, session.model), session.server.url)
        if call and session.server
        else "",
        ("l", "This line"): desktop.harmless_text(row_text.strip()),
    }
    choices = [
        Choice([name.ljust(11), muted(" ".join(text[:_PREVIEW].split()))], text, key, lines=1)
        for (key, name), text in texts.items()
        if text
    ]
    if choices:
        screen.app.push_screen(Menu("Copy", choices), partial(_copy, screen))


def _copy(screen: Screen[None], text: str | None) -> None:
    def copied(advice: str) -> None:
        screen.notify(f"Copied. {advice}".strip())

    if text:
        screen.app.copy_to_clipboard(text)
        start_job(screen, "copy", lambda _: desktop.copy_without_terminal(text), copied)


def open_front_end(screen: Screen[None], session: Session) -> bool:
    """Whether the state is now served."""
    page = session.workspace.pages.first_page
    if page is None:
        screen.notify("The capture holds no page. Start recording before the application loads.")
        return False
    url = session.serve().url + page.call.path

    def told(opened: bool) -> None:
        screen.notify(f"{'Opened' if opened else 'No browser was found. Open'} {url}. Its calls appear in the console.")

    start_job(screen, "browse", lambda _: desktop.browse(url), told)
    return True


def page_body(screen: Screen[None], topic: Topic) -> None:
    body = topic.get("body", topic.get("value", ABSENT))
    if body is ABSENT:
        screen.notify("This row has no body to open.")
        return
    try:
        with screen.app.suspend():
            click.echo_via_pager(desktop.harmless_text(body))
    except SuspendNotSupported:
        screen.notify("This terminal cannot be handed to a pager.", severity="error")
