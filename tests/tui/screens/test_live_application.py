import json
import threading

from stateview.exploring.client import Settings
from tests.support.commands import demo_copy
from tests.support.http import connect
from tests.support.live_shop import running_shop
from tests.tui.driving import NARROW, opened


async def test_exploring_shows_its_plan_asks_and_ends_in_the_larger_capture(tmp_path, monkeypatch):
    monkeypatch.setattr("stateview_tui.screens.exploring.Settings", lambda: Settings(rate=1000))
    with running_shop() as shop:
        async with opened(shop.visited().save(tmp_path / "shop.har"), size=NARROW, overview=True) as ui:
            await ui.press("e")
            assert "GET /api/books/{id}" in ui.read("#card") and shop.calls == []
            await ui.press("y")
            ending = ui.read("#card")
            await ui.press("enter")
            assert ui.workspace.model.capture.name == "shop.explored.har"
    assert all(words in ending for words in ("before,", "round 1", "changes data"))


async def test_exploring_can_be_cancelled_and_keeps_what_it_had(tmp_path):
    reached = threading.Event()
    with running_shop() as shop:
        shop.intercept = lambda _: reached.set() if len(shop.calls) > 2 else None
        async with opened(shop.visited().save(tmp_path / "shop.har"), overview=True) as ui:
            await ui.press("e")
            await ui.press("y", wait=False)
            while not reached.is_set():
                await ui.pilot.pause(0.02)
            await ui.press("escape")
            assert "It was cancelled." in ui.read("#card")
    assert "page=2" in (tmp_path / "shop.explored.har").read_text()


async def test_a_key_opens_the_front_end_and_its_calls_reach_the_console(monkeypatch):
    urls = []
    monkeypatch.setattr("stateview_tui.desktop.browse", lambda url: urls.append(url) or True)
    async with opened() as ui:
        await ui.press("b")
        with connect(urls[0]) as browser:
            assert "<title>Monitor</title>" in browser.get("/").text
            browser.get("/api/teams")
        ui.app.screen.console.catch_up()
        await ui.settle()
        assert "/api/teams" in ui.read("#answer")


async def test_the_console_saves_its_writes_as_a_task(tmp_path):
    async with opened(demo_copy(tmp_path)) as ui:
        await ui.call('PATCH /api/datasources/2 {"timeout": 9}')
        await ui.press("enter")
        await ui.call("task quicker Give source 2 nine seconds.")
        assert "changed /api/datasources 2 timeout" in ui.read("#answer")
        await ui.press("enter")
    task = json.loads((tmp_path / "demo.har.tasks" / "quicker.json").read_text())
    assert (task["prompt"], task["expected"]["changed"][0]["fields"]) == (
        "Give source 2 nine seconds.",
        {"/timeout": 9},
    )
