import threading

import httpx

from tests.tui.driving import opened

CREATE = 'POST /api/datasources {"name": "Zebra feed", "type": "kafka", "region": "eu-west", "timeout": 1}'


async def test_a_read_is_answered_as_it_is_typed_with_its_funnel():
    async with opened() as ui:
        await ui.press(":")
        await ui.type("/api/datasources?type=")
        await ui.press(*"loki")
        answer = ui.read("#answer")
        assert answer.startswith("200 · from state · 12 → type = loki 3")
        assert "Edge logs" in answer and "Warehouse" not in answer


async def test_a_recording_a_refusal_and_a_doubt_say_why():
    async with opened() as ui:
        await ui.call("POST /api/ds/query {}")
        assert "recording #27: no rule computes this call (unrecorded-request)" in ui.read("#answer")
        await ui.call("/api/nothing")
        assert ui.read("#answer").startswith("501 · refused")
        await ui.call("/api/datasources?colour=red")
        assert "unknown-parameter" in ui.read("#answer")
        await ui.call("POST /api/folders {")
        assert "JSON" in ui.read("#answer")


async def test_typing_never_waits_for_an_earlier_evaluation(monkeypatch):
    async with opened() as ui:
        preview, started, release = ui.workspace.preview, threading.Event(), threading.Event()

        def stuck_on_folders(call):
            if call.path == "/api/folders":
                started.set()
                release.wait()
            return preview(call)

        monkeypatch.setattr(ui.workspace, "preview", stuck_on_folders)
        await ui.press(":")
        await ui.type("/api/folder")
        await ui.press("s", wait=False)
        assert started.wait(30)
        await ui.press("/")
        await ui.type("fc78ffe1957107")
        release.set()
        await ui.settle()
        assert "GET /api/folders/{uid}" in ui.read("#answer")


async def test_the_body_is_a_table_or_json():
    async with opened() as ui:
        await ui.call("/api/teams")
        assert '"name"' not in ui.read("#answer")
        await ui.press("ctrl+t")
        assert '"name"' in ui.read("#answer")


async def test_tab_completes_a_path_a_parameter_and_a_value():
    async with opened() as ui:
        await ui.call("GET /api/datas")
        await ui.press("tab", *"?reg", "tab", *"ap", "tab")
        assert ui.app.focused.value == "GET /api/datasources?region=ap-south"


async def test_tab_goes_round_several_completions():
    async with opened() as ui:
        await ui.call("/api/datasources?region=")
        await ui.press("tab")
        first = ui.app.focused.value
        await ui.press("tab")
        assert ui.app.focused.value != first
        await ui.press("shift+tab")
        assert ui.app.focused.value == first


async def test_the_history_survives_a_restart_without_credentials():
    async with opened() as ui:
        for text in ("/api/teams", "/api/folders?access_token=hunter2hunter2"):
            await ui.call(text)
            await ui.press("enter")
    async with opened() as ui:
        await ui.call("draft")
        await ui.press("up")
        assert "/api/folders" in ui.app.focused.value and "hunter2" not in ui.text
        await ui.press("up", "up")
        assert ui.app.focused.value == "/api/teams"
        await ui.press("down", "down")
        assert ui.app.focused.value == "draft"


async def test_a_write_runs_only_on_enter_and_the_entities_follow():
    async with opened() as ui:
        await ui.press("2")
        await ui.call(CREATE)
        assert "Not run yet" in ui.read("#answer") and not ui.workspace.has_writes
        await ui.press("enter")
        assert "creates /api/datasources/13" in ui.read("#answer")
        assert "datasources 13" in ui.read("#chooser")
        await ui.press("enter")
        assert "datasources 13" in ui.read("#chooser")


async def test_after_a_create_a_new_filter_search_and_sort_list_the_entity():
    async with opened() as ui:
        await ui.call(CREATE)
        await ui.press("enter")
        for query in ("type=kafka", "query=zebra", "sort=timeout&direction=asc&limit=1"):
            await ui.call(f"/api/datasources?{query}")
            assert "from state" in ui.read("#answer") and "Zebra feed" in ui.read("#answer")


async def test_an_update_shows_before_and_after():
    async with opened() as ui:
        await ui.call('PATCH /api/datasources/1 {"timeout": 5}')
        await ui.press("enter")
        assert '- "timeout": 30 + "timeout": 5' in ui.read("#answer")


async def test_undo_and_reset():
    async with opened() as ui:
        await ui.press("2")
        for text, count in ((CREATE, 13), ("DELETE /api/datasources/1", 12), ("undo", 13), ("reset", 12)):
            await ui.call(text)
            await ui.press("enter")
            assert f"datasources {count}" in ui.read("#chooser")
        assert not ui.workspace.has_writes


async def test_a_withheld_write_is_refused_and_stays_in_the_prompt():
    async with opened() as ui:
        await ui.call("DELETE /api/teams/1")
        await ui.press("enter")
        assert "refused: a later read disagrees (contradicted)" in ui.read("#answer")
        assert ui.app.focused.value == "DELETE /api/teams/1" and not ui.workspace.has_writes


async def test_help_offers_examples_that_can_be_run():
    async with opened() as ui:
        await ui.call("help")
        await ui.press("down", "enter")
        assert ui.read("#answer").startswith("200 · from state")


async def test_rows_of_queries_and_the_timeline_are_sent_to_the_console():
    async with opened() as ui:
        await ui.press("7")
        await ui.find("#31")
        await ui.press("t")
        assert ui.app.focused.value == "GET /api/datasources?region=eu-west"
        await ui.press("escape", "5")
        await ui.find("datasources region")
        await ui.press("G", "t")
        assert "?region=" in ui.app.focused.value and "from state" in ui.read("#answer")


async def test_the_answer_is_compared_with_the_nearest_recording():
    async with opened() as ui:
        await ui.call("/api/datasources/2")
        await ui.press("ctrl+r")
        assert "differs from #46" in ui.read("#answer") and '- "id": 1 + "id": 2' in ui.read("#answer")
        await ui.call("/api/datasources/1")
        assert "same as #46" in ui.read("#answer")


async def test_maximising_hides_the_panes_until_escape():
    async with opened() as ui:
        await ui.press(":", "ctrl+o")
        assert "Identity" not in ui.text
        await ui.press("escape")
        assert "Identity" in ui.text and ui.app.focused.id == "prompt"
        await ui.press("escape")
        assert ui.app.focused.id == "list"


async def test_outside_calls_appear_and_undo_never_erases_them():
    async with opened(port=0) as ui:
        url = ui.app.screen.session.server.url
        assert url in ui.text
        await ui.press("2")
        assert httpx.delete(f"{url}/api/datasources/1", trust_env=False).status_code == 200
        ui.app.screen.console.catch_up()
        await ui.settle()
        assert "200 DELETE /api/datasources/1" in ui.read("#answer")
        assert "datasources 11" in ui.read("#chooser")
        await ui.call("undo")
        await ui.press("enter")
        assert "outside" in ui.read("#answer") and "datasources 11" in ui.read("#chooser")


async def test_a_path_that_is_still_being_typed_is_not_refused():
    async with opened() as ui:
        await ui.call("/api/fol")
        assert "refused" not in ui.read("#answer") and "/api/folders" in ui.read("#answer")
