"""Captured text stays text."""

import re
from urllib.parse import quote

from stateview_tui import desktop
from tests.support.har import Har
from tests.tui.driving import opened

HOSTILE = "[/x][b]\x1b]0;t\x07\x9b2J\u202e\r\n[@click=app.quit]\ud800"
ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\ud800]")


def hostile_capture(folder):
    har, word = Har(), quote(HOSTILE[:-1], safe="")
    items = [{"id": number, HOSTILE: HOSTILE + str(number % 2)} for number in range(1, 5)]
    har.get(f"/api/{word}", items, headers={"Link": HOSTILE[:-1]})
    har.get(f"/api/{word}?{word}={word}1", [items[0], {**items[2], HOSTILE: "other"}])
    har.get(f"/api/{word}/1", items[0])
    har.post(f"/api/{word}", {HOSTILE: HOSTILE}, {"id": 5, HOSTILE: HOSTILE}, status=201)
    har.get(f"/api/{word}/5", {"id": 5, HOSTILE: HOSTILE})
    har.get("/api/notes", text=HOSTILE[:-1], media_type="text/plain")
    return har.save(folder / "[red]\x1b[31m.har")


async def test_no_markup_escape_or_bidi_control_acts_anywhere(tmp_path):
    async with opened(hostile_capture(tmp_path), toasts=True) as ui:
        screens = []
        for pane in "1234567":
            for keys in ((pane,), ("j", "enter", "G"), ("o",), ("escape", "y"), ("escape", "c"), ("escape", "t")):
                await ui.press(*keys, wait=False)
                screens.append(ui.text)
            await ui.press("escape", "escape")
        await ui.call("GET /api/")
        await ui.press("tab", "?", "tab")
        ui.app.notify(HOSTILE, title=HOSTILE)
        await ui.settle()
        shown = "".join([*screens, ui.text])
        assert not ACTIVE.search(shown)
        assert "[/x][b]\\u001b]0;t\\u0007\\u009b2J\\u202e" in shown
        assert "[red]\\u001b[31m.har" in shown


def test_copied_and_paged_text_is_inert_too():
    assert not ACTIVE.search(desktop.harmless_text(HOSTILE) + desktop.harmless_text({HOSTILE: HOSTILE}))
