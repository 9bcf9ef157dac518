import json
import shlex
from contextlib import nullcontext

from stateview.review.files import data_folder
from stateview_tui import desktop
from tests.tui.driving import opened


async def on_a_name(ui):
    await ui.press("7")
    await ui.find("#46")
    await ui.press("enter")
    await ui.find("Metrics primary")


async def test_a_value_its_pointer_and_a_curl_command_are_copied():
    async with opened() as ui:
        await on_a_name(ui)
        await ui.press("y", "v")
        assert ui.app.clipboard == "Metrics primary"
        await ui.press("y", "p")
        assert ui.app.clipboard == "/name"
        await ui.press("y", "c")
        assert "https://monitor.example/api/datasources/1" in shlex.split(ui.app.clipboard)


async def test_without_a_clipboard_program_a_copy_goes_to_a_file_and_says_so():
    async with opened() as ui:
        await ui.press("2", "y", "enter")
        assert json.loads((data_folder() / "copied.txt").read_text())["name"] == "Metrics primary"
        assert "copied.txt" in ui.notices[-1]


def test_a_clipboard_that_works_leaves_no_file(monkeypatch):
    copied = []
    monkeypatch.setattr(desktop.pyperclip, "copy", copied.append)
    assert (desktop.copy_without_terminal("é"), copied) == ("", ["é"])
    assert not (data_folder() / "copied.txt").exists()


async def test_the_whole_body_opens_in_the_pager(monkeypatch):
    paged = []
    monkeypatch.setattr("click.echo_via_pager", paged.append)
    async with opened() as ui:
        monkeypatch.setattr(ui.app, "suspend", nullcontext)
        await on_a_name(ui)
        await ui.press("p")
    assert json.loads(paged[0])["id"] == 1
