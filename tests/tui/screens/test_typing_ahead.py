"""Keys that arrive together, as over a slow link, do what they do one by one."""

import threading

import pytest
from textual import events

from stateview_tui.screens.loading import LoadingScreen
from tests.tui.driving import NARROW, opened


@pytest.mark.parametrize("keys", [("tab", "m"), ("tab", "tab"), ("tab", "tab", "m")], ids="-".join)
async def test_a_key_right_after_tab_acts_on_the_new_focus(keys):
    async with opened(size=NARROW) as ui:
        await ui.press(*keys)
        expected = ui.app.focused.id, ui.text
    async with opened(size=NARROW) as ui:
        for key in keys:
            ui.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await ui.settle()
        assert (ui.app.focused.id, ui.text) == expected


async def test_letters_typed_during_a_load_do_not_abandon_it(monkeypatch):
    release, load = threading.Event(), LoadingScreen._open
    monkeypatch.setattr(LoadingScreen, "_open", lambda *given: release.wait() and load(*given))
    async with opened(wait=False) as ui:
        await ui.press(*"3oq:", "enter", wait=False)
        release.set()
        await ui.settle()
        assert ui.app.is_running and ui.workspace.model.types
