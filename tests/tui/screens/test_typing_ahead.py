"""Keys that arrive together, as over a slow link, do what they do one by one."""

import pytest
from textual import events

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
