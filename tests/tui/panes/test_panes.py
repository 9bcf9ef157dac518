"""What each pane tells, on the demo."""

import pytest

from stateview.workspace import Options
from tests.support.commands import DEMO_PROBE
from tests.support.har import FIXTURES, Har
from tests.tui.driving import NARROW, opened

TALL = (140, 70)


async def test_types_tell_identity_count_fields_and_bound():
    async with opened(size=TALL) as ui:
        await ui.find("/api/folders")
        detail = ui.read("#detail")
        assert "Identity uid" in detail
        assert "4 entities" in detail
        assert "title string" in detail and "At /api/folders" in detail
        assert "#72" in detail


async def test_a_document_is_listed_with_its_value():
    async with opened() as ui:
        await ui.find("preferences")
        assert '"theme"' in ui.read("#detail")


async def test_entities_sort_up_then_down_then_back():
    async with opened() as ui:
        await ui.press("2", *"llll", "s")
        assert "timeout ↑" in ui.text and "Synthetic probes" in ui.selected
        await ui.press("s")
        assert "timeout ↓" in ui.text and "Warehouse" in ui.selected
        await ui.press("s")
        assert "Metrics primary" in ui.selected
        await ui.click("name  ")
        assert "Application logs" in ui.selected


async def test_entities_go_from_type_to_type_by_key_and_by_click():
    async with opened() as ui:
        await ui.press("2", "]")
        assert "Type dashboards" in ui.read("#detail")
        await ui.click("folders 4")
        assert "Type folders" in ui.read("#detail")


async def test_an_entity_names_each_fields_record_and_the_view_that_differs(tmp_path):
    har = Har()
    har.get("/api/books", [{"id": 1, "text": "Call me…", "shelf": "a"}, {"id": 2, "text": "It was…", "shelf": "b"}])
    har.get("/api/books/1", {"id": 1, "text": "Call me Ishmael."})
    async with opened(har.save(tmp_path / "books.har"), size=TALL) as ui:
        await ui.press("2")
        detail = ui.read("#detail")
        assert '"text": "Call me Ishmael." ≠ #1' in detail
        assert '"shelf": "a" #0' in detail
        assert 'text is "Call me…" in GET /api/books' in detail


async def test_plans_put_the_failure_first_and_mark_every_line():
    async with opened(size=TALL) as ui:
        await ui.press("3")
        assert ui.selected.startswith("✗ GET /api/alerts")
        detail = ui.read("#detail")
        assert detail.startswith("2 of 5 calls differ")
        assert "/*/activeSeconds 3 differences in 2 calls" in detail
        assert "✗ #50" in detail and "✓ #52" in detail


async def test_stepping_goes_through_the_differences_of_every_line_in_either_layout():
    async with opened() as ui:
        await ui.press("3", "n")
        assert ui.selected == '- "activeSeconds": 5500 + "activeSeconds": 5506'
        await ui.press("N")
        assert ui.app.screen.topic["ordinal"] == 51
        await ui.press("d", "g", "n")
        assert ui.selected == '- "activeSeconds": 5500'


async def test_a_difference_leads_to_the_record_that_the_state_took_it_from_and_back():
    async with opened() as ui:
        await ui.press("3", "n", "j")
        note = ui.selected
        await ui.press("enter")
        assert ui.selected.startswith("53 GET /api/alerts?severity=critical")
        await ui.press("backspace")
        assert ui.selected == note
        assert "⌫" not in ui.read("#footer")


async def test_citations_lead_to_types_entities_and_tools_and_return_in_order():
    async with opened(size=TALL) as ui:
        await ui.click("12 entities")
        assert "Metrics primary" in ui.selected
        await ui.press("enter", "enter")
        assert ui.selected.startswith("datasources id")
        await ui.click("DELETE /api/datasources/{id}")
        assert ui.app.screen.browser.pane.title == "Writes"
        await ui.press("backspace", "backspace")
        assert ui.app.screen.browser.pane.title == "Entities"


async def test_a_plan_shows_its_self_test():
    async with opened(size=TALL) as ui:
        await ui.press("3", "j")
        test = ui.workspace.known_self_test("get_datasources")
        assert f"predicted {len(test.predicted)} of {len(test.predicted + test.missed)} hidden calls" in ui.read(
            "#detail"
        )


async def test_reasons_give_the_code_the_records_and_the_remedy():
    async with opened(options=Options(strict=True)) as ui:
        await ui.press("4")
        await ui.find("annotations")
        reason = ui.workspace.model.plans["get_annotations"].reason
        assert "first read after a write" in ui.selected and "recording)" in ui.read("#detail")
        assert reason.remedy in ui.read("#detail")
        assert "#82 GET /api/annotations" in ui.read("#detail")


async def test_reasons_list_limitations_unknowns_and_excluded_routes():
    async with opened() as ui:
        await ui.press("4")
        assert all(heading in ui.read("#list") for heading in ("Limitations", "Unknowns", "Excluded routes"))
        await ui.find("app.js")
        assert "a page or an asset" in ui.selected and "(ui-page-or-asset)" in ui.read("#detail")


async def test_queries_tell_a_role_and_the_lines_that_taught_it():
    async with opened() as ui:
        await ui.press("5")
        await ui.find("datasources region")
        await ui.press("G")
        assert ui.selected.startswith("region filter") and "Fields region" in ui.read("#detail")
        assert "#31 GET /api/datasources?region=eu-west" in ui.read("#detail")


async def test_queries_show_an_unexplained_line(tmp_path):
    har, books = Har(), [{"id": number, "shelf": "ab"[number % 2]} for number in range(1, 7)]
    har.get("/api/books", books)
    har.get("/api/books?shelf=a", books[1::2])
    har.get("/api/books?mood=odd", [books[4], books[0], books[3]])
    async with opened(har.save(tmp_path / "books.har"), size=TALL) as ui:
        await ui.press("5")
        [line] = ui.workspace.model.plans["get_books"].query.unexplained
        assert "Unexplained calls ? #2 GET /api/books?mood=odd" in ui.read("#detail")
        assert line.sentence[:20].replace("`", "") in ui.read("#detail")


async def test_writes_show_the_contradicting_diff_the_confirming_reads_and_the_remedy():
    async with opened(size=TALL) as ui:
        await ui.press("6")
        assert ui.selected.startswith("✗ DELETE /api/teams")
        assert "recorded #84" in ui.read("#detail")
        assert ui.workspace.model.writes["delete_teams_by_id"].reason.remedy[:30] in ui.read("#detail")
        await ui.find("POST /api/datasources")
        assert "Field rules" in ui.read("#detail") and "✓ #58" in ui.read("#detail")
        await ui.find("playlists")
        assert ui.workspace.model.writes["post_playlists"].reason.remedy in ui.read("#detail")


async def test_a_write_contradicted_by_a_status_shows_both_statuses(tmp_path):
    har, books = Har(), [{"id": number, "title": f"Book {number}"} for number in (1, 2, 3)]
    har.get("/api/books", books)
    har.get("/api/books/1", books[0])
    har.get("/api/books/2", books[1])
    har.get("/api/books/9", {"error": "not found"}, status=404)
    har.delete("/api/books/2", status=204)
    har.get("/api/books/2", books[1])
    async with opened(har.save(tmp_path / "books.har"), options=Options(strict=True)) as ui:
        await ui.press("6", "n")
        assert ui.selected == '- "status": 200 + "status": 404'


async def test_the_timeline_draws_a_bound_before_its_write_and_shows_both_bodies():
    async with opened(size=TALL) as ui:
        await ui.press("7")
        await ui.find("#57")
        await ui.press("escape")
        assert "end of the starting reads of datasources 57 POST /api/datasources 201 write" in ui.read("#list")
        assert '"name": "Build logs"' in ui.read("#detail") and '"id": 13' in ui.read("#detail")


async def test_probes_open_first_with_the_diff_of_a_disagreement(tmp_path):
    probe = Har("https://monitor.example")
    probe.get("/api/preferences", {"theme": "sepia"})
    async with opened(probes=[probe.save(tmp_path / "probe.har"), DEMO_PROBE], size=TALL) as ui:
        assert ui.selected.startswith("✗ GET /api/preferences")
        await ui.press("n")
        assert ui.selected.startswith('- "theme": "sepia"')


async def test_a_further_recording_is_in_the_timeline(tmp_path):
    async with opened(options=Options(also=(DEMO_PROBE,))) as ui:
        await ui.press("7", "G")
        assert "further recording 1" in ui.read("#detail")


async def test_each_pane_keeps_its_place():
    async with opened() as ui:
        await ui.press("7", "j", "j", "j", "1", "7")
        assert ui.selected.startswith("86 GET /api/user")


async def test_a_search_narrows_as_it_is_typed_and_escape_keeps_the_row():
    async with opened() as ui:
        await ui.press("7", "/", *"teams")
        assert "/api/folders" not in ui.read("#list")
        await ui.press("enter", "G", "escape")
        assert ui.selected.startswith("84 GET /api/teams") and "/api/folders" in ui.read("#list")
        await ui.find("no such thing")
        assert "Nothing here matches" in ui.read("#detail")
        await ui.press("enter", "a", "o", "y", "p", "t", "n")


async def test_a_search_in_the_detail_finds_each_match():
    async with opened() as ui:
        await ui.press("7")
        await ui.find("#28")
        await ui.press("tab")
        await ui.find("ap-south")
        first = ui.app.screen.topic["pointer"]
        await ui.press("n")
        assert ui.selected == '"region": "ap-south"' and ui.app.screen.topic["pointer"] != first


async def test_a_capture_of_one_document_leaves_every_other_pane_explained(tmp_path):
    har = Har()
    har.get("/api/me", {"name": "Ada"})
    async with opened(har.save(tmp_path / "me.har"), size=NARROW) as ui:
        await ui.press("2", "]", "s", "l", "j", "enter")
        assert "no entities" in ui.read("#detail")
        await ui.press("6")
        assert "Record a create" in ui.read("#detail")


@pytest.mark.parametrize("application", ["kinto"])
async def test_every_pane_of_a_real_capture_can_be_walked(application):
    async with opened(FIXTURES / "sweeps" / application / "capture.har.gz", size=NARROW) as ui:
        for key in "1234567":
            await ui.press(key, "j", "G", "enter", "pagedown", "G", wait=False)
            assert ui.read("#detail")
