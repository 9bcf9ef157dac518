import json
import threading

from stateview.basis.overrides import NameType
from tests.support.reviewing import ask, library
from tests.tui.driving import NARROW, opened


def listed(ui):
    outline = ui.app.screen.query_one("#offers").outline
    return [outline.row((at,)).text.strip() for at in range(len(outline))]


async def test_typing_narrows_the_list_and_the_preview_comes_before_any_change(tmp_path):
    async with opened(library().save(tmp_path / "library.har")) as ui:
        await ui.press("5")
        await ui.find("genre")
        await ui.press("j", "o")
        few = listed(ui)
        await ui.type("treat ignored")
        assert listed(ui) == ["Treat genre as ignored"] and 1 < len(few) < 20
        preview = ui.read("#preview")
        assert "a filter on genre → ignored" in preview and "lists 1 → 6" in preview and preview.startswith("✗")
        await ui.press("escape")
        assert not ui.workspace.overrides and not (tmp_path / "library.har.review.json").exists()


async def test_a_name_is_typed_and_then_shown_everywhere(tmp_path):
    async with opened(library().save(tmp_path / "library.har"), size=NARROW) as ui:
        await ui.press("1", "o", "enter", "ctrl+u", "enter")
        assert "A name is one line" in ui.read("#preview")
        await ui.type("[b]titles")
        await ui.press("enter", "2")
        assert ui.workspace.overrides == (NameType("GET", "/api/books", "[b]titles"),)
        assert "[b]titles 6" in ui.text
    assert json.loads((tmp_path / "library.har.review.json").read_text())["format"] == 2


async def test_a_call_in_the_console_gets_an_answer_by_hand(tmp_path):
    async with opened(library().save(tmp_path / "library.har")) as ui:
        await ui.call("GET /api/health")
        await ui.press("down", "o", "enter", "ctrl+u")
        await ui.type('200 {"up": tru')
        assert "not valid JSON" in ui.read("#preview")
        await ui.type("e}")
        assert "no answer → 200" in ui.read("#preview")
        await ui.press("enter")
        assert ask(ui.workspace, "GET /api/health").body == {"up": True}
        assert "fixed by hand" in ui.read("#answer")


async def test_keys_work_while_a_preview_is_worked_out(tmp_path, monkeypatch):
    async with opened(library().save(tmp_path / "library.har")) as ui:
        release, preview = threading.Event(), ui.workspace.preview_overrides
        monkeypatch.setattr(ui.workspace, "preview_overrides", lambda *given: release.wait() and preview(*given))
        await ui.press("1", "o")
        await ui.press("down", "v", "o", "l", wait=False)
        assert "Trying it" in ui.read("#preview") and all("volatile" in row for row in listed(ui))
        release.set()
        await ui.settle()
        assert "calls tried" in ui.read("#preview")


async def test_the_help_explains_the_words_on_the_screen(tmp_path):
    async with opened(library().save(tmp_path / "library.har")) as ui:
        await ui.press("6", "?")
        assert "served The write is carried out on the state." in ui.read("#card")
