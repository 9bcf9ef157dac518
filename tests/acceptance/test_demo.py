"""The demo capture, through the command line, in both profiles."""

import pytest

from fixtures.demo.__main__ import recordings
from tests.support.commands import DEMO

CREATE = 'POST /api/datasources {"name": "Aardvark", "type": "mysql", "region": "sa-east", "timeout": 999}'


@pytest.fixture(params=[[], ["--strict"]], ids=["default", "strict"])
def flags(request):
    return ["--json", *request.param]


@pytest.fixture
def extraction(command, flags):
    return command("extract", DEMO, *flags).document


def named(entries, member="tool"):
    return {entry[member]: entry for entry in entries}


def test_the_committed_files_are_what_the_script_records():
    assert all(path.read_text(encoding="utf-8") == text for path, text in recordings().items())


def test_folders_merge_list_and_detail_under_a_proved_uid(extraction):
    folders = named(extraction["types"], "collection_template")["/api/folders"]
    assert (folders["id_field"], folders["id_basis"]) == ("uid", "path-parameter")
    first = next(entity for entity in extraction["entities"] if entity["type"] == "/api/folders")
    assert first["id"] == first["fields"]["uid"] and first["fields"]["version"] == 1
    assert len(first["record_ordinals"]) == 2


def test_a_dashboard_is_read_from_its_wrapper(extraction):
    view = named(extraction["views"])["get_dashboards_by_uid"]
    assert (view["shape"], view["pointer"]) == ("item", "/dashboard")


def test_a_recording_says_why(extraction):
    view = named(extraction["views"])["get_alerts"]
    assert (view["shape"], view["reason"]) == ("recorded", "fields-differ")


def test_a_list_first_read_after_a_write_is_replayed_under_strict_alone(extraction, flags):
    view = named(extraction["views"])["get_annotations"]
    expected = ("recorded", "no-init-recording") if "--strict" in flags else ("list", None)
    assert (view["shape"], view["reason"]) == expected


def test_every_role_is_learned(extraction):
    views = named(extraction["views"])
    roles = {name: role["role"] for name, role in views["get_datasources"]["query"]["parameters"].items()}
    assert roles == {
        "type": "filter",
        "region": "filter",
        "query": "search",
        "sort": "sort",
        "direction": "direction",
        "limit": "limit",
        "offset": "offset",
        "accesscontrol": "inert",
    }
    assert views["get_search"]["query"]["parameters"]["page"]["role"] == "page"


def test_the_gate_gives_each_write_its_verdict(extraction):
    writes = named(extraction["writes"])
    served = {tool: write["effect"] for tool, write in writes.items() if write["served"]}
    assert (
        served.items()
        >= {
            "post_datasources": "create",
            "patch_datasources_by_id": "update",
            "delete_datasources_by_id": "delete",
            "post_folders": "create",
            "put_folders_by_uid": "update",
            "put_preferences": "document",
        }.items()
    )
    assert writes["delete_teams_by_id"]["reason"] == "contradicted"
    assert writes["post_playlists"]["reason"] == "unconfirmed"


@pytest.mark.parametrize("query", ["type=mysql", "query=aard", "sort=region&direction=desc&offset=4&limit=1"])
def test_after_a_create_a_new_filter_search_and_sort_list_it(command, flags, query):
    made, listed = command("call", DEMO, CREATE, f"/api/datasources?{query}", *flags).documents
    assert listed["body"]["datasources"] == [made["body"]]
    assert (listed["state"]["source"], listed["state"]["membership"]) == ("state", "query")


def test_an_unrecorded_inert_value_replays_under_strict(command):
    answer = command("call", DEMO, "/api/datasources?accesscontrol=false", "--json", "--strict").document
    assert (answer["state"]["source"], answer["state"]["reason"]) == ("recording", "unrecorded-request")


def test_a_new_call_to_an_unconfirmed_write_is_answered_and_changes_nothing(command):
    calls = ["/api/playlists", 'POST /api/playlists {"name": "Night shift", "interval": "9m"}', "/api/playlists"]
    before, written, after = command("call", DEMO, *calls, "--json").documents
    assert written["status"] < 300 and written["body"]["name"] == "Night shift" and after["body"] == before["body"]
    assert all("not-applied" in [doubt["code"] for doubt in one["state"]["doubts"]] for one in (written, after))
