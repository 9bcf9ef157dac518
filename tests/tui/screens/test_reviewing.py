import asyncio
import json
import threading

from stateview.basis.overrides import OutOfScope
from stateview.review.files import data_folder
from tests.support.commands import DEMO, DEMO_PROBE, demo_copy
from tests.support.har import Har
from tests.tui.driving import opened


async def test_the_demos_suggested_override_mends_its_plan_for_good(command):
    async with opened() as ui:
        await ui.press("3")
        assert "Treat activeSeconds as volatile" in ui.read("#detail")
        await ui.press("o", "enter")
        assert ui.selected.startswith("≈ ◆ GET /api/alerts")
        assert "calls computed, with 1 waiver" in ui.text
        assert ui.notices[-1].startswith("1 plan now passes")
        await ui.press("q")
    async with opened() as ui:
        await ui.press("3")
        await ui.find("alerts")
        assert "calls computed, with 1 waiver" in ui.text
    review = data_folder() / "demo.har.review.json"
    views = command("extract", DEMO, "--review", review, "--json").document["views"]
    assert [view["shape"] for view in views if view["tool"] == "get_alerts"] == ["list"]
    assert not DEMO.with_name(review.name).exists()


async def test_an_override_is_saved_beside_the_capture_and_can_be_undone_or_removed(tmp_path):
    capture, review = demo_copy(tmp_path), tmp_path / "demo.har.review.json"
    async with opened(capture) as ui:
        await ui.press("3")
        await ui.click("Treat activeSeconds")
        assert len(json.loads(review.read_text())["overrides"]) == 1
        await ui.press("z")
        assert not ui.workspace.overrides and "1 plan now fails" in ui.notices[-1]
        await ui.press("o", "enter", "o")
        await ui.type("remove")
        assert ui.read("#offers").startswith("Remove: Treat activeSeconds")
        await ui.press("enter")
        assert json.loads(review.read_text())["overrides"] == []


async def test_the_overrides_fit_the_selection():
    async with opened() as ui:
        for keys, offer in (
            (("2", "enter", "G", "o"), "Treat created as volatile"),
            (("5", "j", "o"), "Clear the role of"),
            (("6", "o"), "Treat DELETE /api/teams/{id} as harmless"),
            (("7", "G", "o"), "Leave out #85"),
        ):
            await ui.press(*keys)
            await ui.type(offer)
            assert ui.read("#offers").startswith(offer)
            await ui.press("escape")


async def test_extracting_again_asks_before_it_loses_a_write():
    async with opened() as ui:
        await ui.call("DELETE /api/datasources/1")
        await ui.press("enter", "escape", "3", "o", "enter")
        assert "Reset the state?" in ui.text
        await ui.press("enter")
        assert ui.workspace.has_writes and not ui.workspace.overrides
        await ui.press("o", "enter", "y")
        assert ui.workspace.overrides and not ui.workspace.has_writes


async def test_keys_work_while_it_extracts_again(monkeypatch):
    async with opened() as ui:
        apply, release = ui.workspace.apply_overrides, threading.Event()
        monkeypatch.setattr(ui.workspace, "apply_overrides", lambda *given: release.wait() and apply(*given))
        await ui.press("3", "o")
        await ui.press("enter", "7", "j", wait=False)
        assert "Extracting again" in ui.read("#header") and ui.selected.startswith("1 GET")
        release.set()
        await ui.settle()
        assert "✗1" not in ui.read("#tabs") and ui.selected.startswith("1 GET")


async def test_the_old_rows_stay_whole_until_the_new_ones_are_ready(monkeypatch):
    async with opened(probes=[DEMO_PROBE]) as ui:
        session, swapped, release = ui.app.screen.session, threading.Event(), threading.Event()
        prepare = session.prepare
        monkeypatch.setattr(session, "prepare", lambda given: swapped.set() or (release.wait() and prepare(given)))
        await ui.press("3")
        ui.app.screen.reviewer.apply([OutOfScope("", "/api/alerts")])
        await asyncio.to_thread(swapped.wait)
        await ui.press("1", "5", "3", "a", wait=False)
        assert "/api/alerts" in ui.selected and "about to be shown" in ui.notices[-1]
        release.set()
        await ui.settle()
        assert "/api/alerts" not in ui.read("#list")


async def test_an_override_that_leaves_the_probes_nothing_to_call_is_told(tmp_path):
    har = Har()
    har.get("/api/books", [{"id": 1}])
    probe = har.save(tmp_path / "probe.har")
    har.get("/api/shops", [{"id": 2}])
    async with opened(har.save(tmp_path / "site.har"), probes=[probe]) as ui:
        await ui.press("3")
        ui.app.screen.reviewer.apply([OutOfScope("", "/api/books")])
        await ui.settle()
        assert "/api/shops" in ui.selected and "calls none of the capture's routes" in ui.notices[-1]


async def test_verdicts_and_comments_count_toggle_and_are_kept():
    async with opened() as ui:
        await ui.press("a", "j", "x", "c")
        await ui.type("Is uid stable?")
        await ui.press("enter", "j", "a", "a")
        assert f"{ui.workspace.verdicts.total - 2} to review" in ui.read("#header")
    async with opened() as ui:
        assert ui.selected.endswith(" ok")
        await ui.press("j")
        assert ui.selected.endswith("flag*") and "flagged · “Is uid stable?”" in ui.read("#detail")


async def test_one_key_visits_everything_that_is_unreviewed(tmp_path):
    async with opened() as ui:
        verdicts, seen = ui.workspace.verdicts, set()
        for subject in verdicts.outstanding[1:]:
            if subject.kind in seen:
                ui.workspace.mark(subject, "accepted")
            seen.add(subject.kind)
        for _ in range(len(ui.workspace.verdicts.outstanding)):
            await ui.press("u", "a")
        assert ui.workspace.verdicts.reviewed == verdicts.total and "all reviewed" in ui.read("#header")
        await ui.press("u")
        assert "Everything is reviewed" in ui.notices[-1]


async def test_a_mark_goes_stale_when_its_conclusion_changes():
    async with opened() as ui:
        await ui.press("3", "a", "o", "enter")
        assert ui.selected.endswith("stale")
        assert "It was judged as" in ui.read("#detail")


async def test_a_flag_becomes_a_doubt_in_the_console():
    async with opened() as ui:
        await ui.call("/api/datasources/1")
        await ui.press("escape", "x")
        assert "flagged" in ui.read("#answer")


async def test_a_damaged_review_file_is_told_and_left_alone(tmp_path):
    capture, review = demo_copy(tmp_path), tmp_path / "demo.har.review.json"
    review.write_text("{broken")
    async with opened(capture) as ui:
        assert any(review.name in notice for notice in ui.notices)
        await ui.press("a")
        assert ui.selected.endswith(" ok") and review.read_text() == "{broken"


async def test_an_override_chooses_the_rival_under_the_cursor(tmp_path):
    har, books = Har(), [{"id": number, "shelf": side, "room": side} for number, side in enumerate("abab", 1)]
    har.get("/api/books", books)
    har.get("/api/books?side=a", books[::2])
    har.get("/api/books?side=b", books[1::2])
    async with opened(har.save(tmp_path / "books.har")) as ui:
        await ui.press("5", "j")
        await ui.press("tab")
        await ui.find("or side keeps")
        rival = ui.selected.removeprefix("or ")
        await ui.press("o")
        assert ui.read("#offers").startswith(f"This reading: {rival}")
        await ui.press("enter")
        assert "◆ side" in ui.read("#list") and "1 plan now fails" not in ui.notices[-1]
        assert [override.parameter for override in ui.workspace.overrides] == ["side"]


async def test_quitting_while_a_correction_is_learned_warns_once():
    async with opened() as ui:
        release = threading.Event()
        ui.app.screen.reviewer.edit(lambda progress: release.wait() and progress.check())
        await ui.press("q", wait=False)
        assert ui.app.return_code is None and "not saved" in ui.notices[-1]
        await ui.press("q", wait=False)
        assert ui.app.return_code == 0
    release.set()
