import threading

from stateview.review.forecast import estimating
from stateview.workspace import Options
from tests.tui.driving import NARROW, opened


async def test_it_is_the_first_screen_and_each_box_leads_to_evidence_and_back():
    async with opened(overview=True) as ui:
        assert "new reads to be right" in ui.read("#header")
        assert ui.selected.startswith("✗ GET /api/alerts")
        await ui.press("enter")
        assert "calls differ" in ui.read("#detail")
        await ui.press("backspace", "tab", "enter", "j", "enter")
        assert "hidden call" in ui.read("#detail")
        await ui.press("backspace", "tab", "t")
        assert ui.app.focused.id == "prompt" and ui.app.focused.value.startswith("GET /api/")
        await ui.press("escape", "tab", "enter")
        assert ui.app.screen.browser.pane.title == "Types"
        await ui.press("0")
        assert ui.app.focused.id == "data"


async def test_one_key_accepts_what_is_well_proved_and_takes_it_back():
    async with opened(overview=True, size=NARROW) as ui:
        await ui.press("A")
        left = [one.label for one in ui.workspace.verdicts.outstanding]
        assert "GET /api/alerts" in left and len(left) <= 10
        await ui.press("A")
        assert ui.workspace.verdicts.reviewed == 0


async def test_the_screen_does_not_wait_for_the_forecast(monkeypatch):
    release, forecast = threading.Event(), estimating.forecast
    monkeypatch.setattr(estimating, "forecast", lambda *given: release.wait(60) and forecast(*given))
    async with opened(wait=False) as ui:
        while not ui.app.screen.has_class("-overview"):
            await ui.drain()
        await ui.press("3", wait=False)
        assert "forecasting" in ui.read("#header") and "GET /api/alerts" in ui.read("#list")
        release.set()
        await ui.settle()
        assert "in 10 new reads" in ui.read("#header")


async def test_no_forecast_says_that_it_was_skipped():
    async with opened(overview=True, options=Options(no_forecast=True)) as ui:
        assert "--no-forecast" in ui.read("#tested") and "new reads" not in ui.read("#header")
