"""Types and entities can be browsed while the later stages run."""

import socket

import pytest

from tests.support.reviewing import library
from tests.tui.driving import NARROW, still_learning


@pytest.fixture
def capture(tmp_path):
    return library().save(tmp_path / "library.har")


async def test_the_place_the_order_and_the_search_are_kept_when_learning_ends(capture):
    async with still_learning(capture, size=NARROW) as ui:
        assert "still learning" in ui.read("#header") and "Learning writes" in ui.read("#progress")
        await ui.press("2", "l", "l", "s")
        await ui.find("poetry")
        await ui.press("j", "tab")
        listed, detail = ui.read("#list"), ui.read("#detail")
        assert "River Songs" in detail
        await ui.finish_learning()
        assert "to review" in ui.read("#header") and ui.app.focused.id == "detail"
        assert (ui.read("#list"), ui.read("#detail")) == (listed, detail)
        assert ui.notices == ["Learning is done. 0 shows the Overview."]


async def test_someone_who_only_waited_gets_the_overview(capture):
    async with still_learning(capture) as ui:
        await ui.finish_learning()
        assert "Look at these first" in ui.text


async def test_what_is_not_learned_yet_says_so_and_changes_nothing(capture):
    async with still_learning(capture) as ui:
        for key in "a3o0":
            await ui.press(key)
            assert ["still being learned" in notice for notice in ui.notices] == [True]
        await ui.click("#0")
        await ui.press(*":GET /?q=1")
        assert ui.app.is_running and ui.app.focused.id != "search" and "Still being learned." in ui.read("#detail")
    assert [path.name for path in capture.parent.iterdir()] == ["library.har"]


async def test_a_refusal_that_comes_later_is_shown(capture):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with still_learning(capture, port=taken.getsockname()[1]) as ui:
            await ui.finish_learning()
            assert "is in use" in ui.read("#card")


async def test_it_can_be_abandoned_for_another_capture(capture):
    async with still_learning(capture) as ui:
        await ui.press("ctrl+o")
        assert "demo" in ui.read("#card")
