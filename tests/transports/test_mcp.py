import json
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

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
        ("no_such_tool", {}),
        ("delete_teams_by_id", {"id": 1}),
    ],
)
async def test_a_bad_or_withheld_call_is_an_error_result(name, arguments):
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
