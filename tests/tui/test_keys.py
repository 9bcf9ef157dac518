"""One table of keys feeds the footer, the help, the palette and the manual."""

from pathlib import Path

from stateview_tui.keys import KEYS
from tests.tui.driving import NARROW, opened

MANUAL = Path(__file__).parents[2] / "docs" / "ui.md"


def test_the_manual_lists_every_key():
    manual = MANUAL.read_text("utf-8")
    assert [key.help for key in KEYS if f"| `{key.label}` | {key.help} |" not in manual] == []


async def test_the_help_lists_every_key_and_pane():
    async with opened(size=(120, 160)) as ui:
        await ui.press("?")
        assert [key.help for key in KEYS if key.help not in ui.read("#card")] == []
        assert "7 Timeline" in ui.read("#card")
        await ui.press("?")
        assert ui.app.focused.id == "list"


async def test_the_footer_fits_and_follows_the_focus():
    async with opened(size=NARROW) as ui:
        assert ui.read("#footer").endswith("? help q quit")
        await ui.click(": console")
        assert "Tab complete" in ui.read("#footer") and "quit" not in ui.read("#footer")
        await ui.press("q", "?", "1")
        assert ui.app.focused.value == "q?1"


async def test_the_palette_runs_a_command():
    async with opened() as ui:
        await ui.press("ctrl+p")
        await ui.type("accept the inference")
        await ui.press("enter")
        assert f"{ui.workspace.verdicts.total - 1} to review" in ui.read("#header")


async def test_a_theme_is_chosen_in_the_palette_and_remembered():
    async with opened() as ui:
        await ui.press("ctrl+p")
        for words in ("theme", "stateview-light"):
            await ui.type(words)
            await ui.press("enter")
    async with opened() as ui:
        assert ui.app.theme == "stateview-light"


async def test_every_theme_draws_a_diff():
    async with opened(size=NARROW) as ui:
        await ui.press("3", "n")
        for theme in ("ansi-light", "nord", "textual-light"):
            ui.app.theme = theme
            await ui.settle()
            assert "5506" in ui.text


async def test_the_mouse_picks_a_pane_and_a_row():
    async with opened() as ui:
        await ui.click("Timeline")
        await ui.click("/api/preferences")
        assert ui.selected.startswith("4 GET") and "GET /api/preferences" in ui.read("#detail")


async def test_a_tiny_terminal_breaks_nothing():
    async with opened(size=(20, 8)) as ui:
        await ui.press("2", "l", "3", "n", "o", "escape", "?", "escape", ":", "tab", "escape")
        await ui.pilot.resize_terminal(100, 30)
        await ui.settle()
        assert "GET /api/alerts" in ui.text
