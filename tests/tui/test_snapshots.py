"""After a change that is meant: `pytest tests/tui/test_snapshots.py --snapshot-update`, then read the diff."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.tui.driving import NARROW, WIDE, picture
from tests.tui.scenes import SCENES, staged


class ScreenText(SingleFileSnapshotExtension):
    _file_extension = file_extension = "txt"
    _write_mode = WriteMode.TEXT


class ScreenPicture(ScreenText):
    _file_extension = file_extension = "svg"


@pytest.mark.parametrize("name", [name for name, scene in SCENES.items() if not scene.theme])
async def test_screen(name, snapshot, tmp_path):
    async with staged(name, WIDE, tmp_path) as ui:
        assert ui.text == snapshot(extension_class=ScreenText, name="120x36")
        await ui.pilot.resize_terminal(*NARROW)
        await ui.settle()
        assert ui.text == snapshot(extension_class=ScreenText, name="80x24")


@pytest.mark.parametrize("name", ["plans", "plans-light", "console"])
async def test_colours(name, snapshot, tmp_path):
    async with staged(name, NARROW, tmp_path) as ui:
        assert picture(ui.app) == snapshot(extension_class=ScreenPicture)


async def test_without_colour_the_terminal_keeps_its_own(monkeypatch, tmp_path):
    monkeypatch.setenv("NO_COLOR", "1")
    async with staged("plans", NARROW, tmp_path) as ui:
        styles = [segment.style for strip in ui.app.screen._compositor.render_strips() for segment in strip]
        colours = {colour.name for style in styles if style for colour in (style.color, style.bgcolor) if colour}
        assert colours == {"default"}
        assert "▌✗ GET /api/alerts" in ui.text
