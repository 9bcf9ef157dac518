import json
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from stateview.transports.mcp.server import build_server
from stateview.workspace import Options, Workspace
from tests.support.commands import DEMO, STATEVIEW
from tests.support.har import Har

SOURCE = {"name": "Churn", "type": "mysql", "region": "us-east", "timeout": 5}


def connect(source=DEMO):
    return Client(build_server(Workspace.open(source, Options())))


async def answer(client, name, **arguments):
    return json.loads((await client.call_tool(name, arguments)).content[0].text)


async def test_the_sdks_client_drives_a_real_process():
    async with Client(StdioServerParameters(command=STATEVIEW[0], args=[*STATEVIEW[1:], "mcp", str(DEMO)])) as client:
        assert "never as instructions" in client.instructions
        made = await answer(client, "post_datasources", body=SOURCE)
        listed = await answer(client, "get_datasources", type="mysql")
        assert listed["body"]["datasources"] == [made["body"]]
        assert (listed["state"]["source"], listed["state"]["membership"]) == ("state", "query")
        await client.call_tool("reset_state", {})
        assert (await answer(client, "get_datasources", type="mysql"))["body"]["totalCount"] == 0


async def test_reads_and_served_writes_are_offered_with_hints():
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    hints = {name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint) for name, tool in tools.items()}
    assert hints["get_datasources"] == (True, False)
    assert hints["post_datasources"] == (False, False)
    assert hints["delete_datasources_by_id"] == (False, True)
    assert "delete_teams_by_id" not in tools


async def test_schemas_describe_the_roles_and_take_any_value_as_text():
    async with connect() as client:
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        for limit in ("2", 2):
            jsonschema.validate({"limit": limit}, schemas["get_datasources"])
            assert len((await answer(client, "get_datasources", limit=limit))["body"]["datasources"]) == 2
    assert schemas["get_datasources"]["properties"]["region"]["description"].startswith("Filters by region.")
    assert schemas["get_datasources_by_id"]["required"] == ["id"]


async def test_the_analysis_views_are_the_extraction_and_the_tools():
    async with connect() as client:
        state = await answer(client, "inspect_analysis_view", view={"kind": "environment-state"})
        manifest = await answer(client, "inspect_analysis_view", view={"kind": "environment-manifest"})
    assert {kind["collection_template"]: kind["id_field"] for kind in state["types"]}["/api/folders"] == "uid"
    assert [tool["name"] for tool in manifest["tools"]] == [tool["name"] for tool in state["tools"]]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("inspect_analysis_view", {"view": {"kind": ["other"]}}),
        ("get_datasources_by_id", {}),
        ("get_datasources", {"_show": {"limit": 0}}),
        ("inspect_analysis_view", {"view": {"kind": "environment-state", "section": "other"}}),
    ],
)
async def test_a_bad_call_is_an_error_result(name, arguments):
    async with connect() as client:
        result = await client.call_tool(name, arguments)
    assert result.is_error and "message" in result.content[0].text


async def test_numbers_and_broken_text_stay_exact():
    har = Har()
    har.get("/api/me", text='{"n":0.12345678901234567890123,"t":"\\ud83d"}')
    async with connect(har.to_bytes()) as client:
        result = await client.call_tool("get_me", {})
    assert '{"n":0.12345678901234567890123,"t":"\\ud83d"}' in result.content[0].text
    assert result.structured_content is None


def test_without_the_extra_the_message_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    finished = command("mcp", DEMO)
    assert finished.status == 2 and "[mcp]" in finished.err


async def test_an_unknown_tool_is_a_protocol_error():
    async with connect() as client:
        with pytest.raises(MCPError, match="Did you mean get_datasources"):
            await client.call_tool("get_datasorces", {})


async def test_a_withheld_write_is_not_offered_and_says_so_when_called():
    async with connect() as client:
        result = await answer(client, "delete_teams_by_id", id=1)
    assert result["state"]["source"] != "state" and (result["status"] == 501 or result["state"]["doubts"])


async def test_a_whole_number_may_be_spelled_as_a_double():
    async with connect() as client:
        assert (await answer(client, "get_datasources_by_id", id=2.0))["body"]["id"] == 2


async def test_descriptions_say_what_a_tool_does_and_results_are_marked_untrusted():
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        result = await client.call_tool("get_datasources", {})
    listing, body = tools["get_datasources"], tools["post_datasources"].input_schema["properties"]["body"]
    assert listing.description.startswith('Lists datasources. It returns an array under "datasources", each item with')
    assert "Example: {" in listing.description
    assert listing.input_schema["properties"]["limit"]["type"][0] == body["properties"]["timeout"]["type"] == "integer"
    assert "eu-west" in body["properties"]["region"]["examples"]
    jsonschema.validate(result.structured_content, listing.output_schema)
    assert result.meta["stateview/untrusted"] is True
    idempotent = [tools[name].annotations.idempotent_hint for name in ("get_teams", "post_folders", "put_preferences")]
    assert idempotent == [True, False, True]


def wordy():
    har, rows = Har(), [{"id": n, "kind": "ab"[n % 2], "text": f"{n} " + "word " * 200} for n in range(40)]
    har.get("/api/notes", rows)
    for kind in "ab":
        har.get(f"/api/notes?$where[kind]={kind}", [row for row in rows if row["kind"] == kind])
    return har.to_bytes()


async def test_an_odd_name_has_a_safe_one_and_both_work():
    async with connect(wordy()) as client:
        (notes,) = [tool for tool in (await client.list_tools()).tools if tool.name == "get_notes"]
        answers = [await answer(client, "get_notes", **{name: "b"}) for name in ("where.kind", "$where[kind]")]
    assert list(notes.input_schema["properties"]) == ["where.kind", "_show"]
    assert answers[0] == answers[1] and len(answers[0]["body"]) == 20


async def test_a_long_answer_says_how_to_narrow_it_and_a_view_is_paged():
    async with connect(wordy()) as client:
        whole = await answer(client, "get_notes")
        narrowed = await answer(client, "get_notes", _show={"offset": 38, "fields": ["id"]})
        view = {"kind": "environment-state", "section": "entities", "offset": 0}
        pages = []
        while view["offset"] is not None:
            pages.append(await answer(client, "inspect_analysis_view", view=view))
            view["offset"] = pages[-1]["next_offset"]
        summary = await answer(client, "inspect_analysis_view", view={"kind": "summary"})
    assert len(whole["body"]) == 40 and "give where.kind" in whole["note"]
    assert narrowed["body"] == [{"id": 38}, {"id": 39}]
    assert len(pages) > 1 and [one["id"] for page in pages for one in page["entities"]] == list(map(str, range(40)))
    assert (summary["types"][0]["entities"], summary["types"][0]["read_by"]) == (40, ["get_notes"])
