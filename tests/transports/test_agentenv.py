"""AgentEnv's own client and the MCP SDK's, against a real process."""

import base64
import json
import os
import runpy
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from agentenv_protocol import DataPart, FilePart
from agentenv_protocol import client as agentenv
from mcp import Client

from stateview.basis.errors import InputError
from stateview.transports.agentenv.file_parts import FileAccess
from stateview.workspace import Options, Workspace
from stateview.workspace.call_parsing import parse_call
from stateview.workspace.tasks import save_task, tasks_folder
from tests.support.commands import DEMO, STATEVIEW, demo_copy
from tests.support.http import connect

pytestmark = pytest.mark.xdist_group("agentenv")
SOURCE = {"name": "Churn", "type": "mysql", "region": "us-east", "timeout": 5}


@contextmanager
def started(command, **settings):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **settings) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def allowed(tmp_path_factory):
    return tmp_path_factory.mktemp("allowed")


@pytest.fixture(scope="module")
def url(allowed):
    with started([*STATEVIEW, "mcp", str(DEMO), "--port", "0", "--allow-data", str(allowed)]) as address:
        yield address


async def state_of(url):
    return (await agentenv.get_data(url)).parts[0].data


async def test_a_write_over_mcp_is_got_reset_and_loaded_again(url, allowed):
    card = await agentenv.get_card(url)
    assert card["capabilities"]["operations"] == ["data/reset", "data/add", "data/get"]
    assert {one["load"] for one in agentenv.intake_declaration(card)["add"]} == {"replace"}
    initial = await state_of(url)
    async with Client(url + agentenv.mcp_path(card)) as client:
        await client.call_tool("post_datasources", {"body": SOURCE})
        written = await state_of(url)
        assert "Churn" in json.dumps(written) and "Churn" not in json.dumps(initial)
        (allowed / "state.json").write_text(json.dumps(written))
        as_bytes = {"bytes": base64.b64encode(json.dumps(written).encode()).decode()}
        for part in (
            DataPart(data=written),
            FilePart(file=as_bytes),
            FilePart(file={"uri": (allowed / "state.json").as_uri()}),
        ):
            await agentenv.reset_data(url)
            assert await state_of(url) == initial
            await agentenv.add_data(url, [part])
            listed = await client.call_tool("get_datasources", {"type": "mysql"})
            assert [one["name"] for one in listed.structured_content["body"]["datasources"]] == ["Churn"]


async def test_a_bad_document_or_a_file_that_is_not_allowed_loads_nothing(url, allowed, tmp_path):
    await agentenv.reset_data(url)
    before = await state_of(url)
    emptied = before | {"collections": []}
    (tmp_path / "state.json").write_text(json.dumps(emptied))
    (allowed / "link.json").symlink_to(tmp_path / "state.json")
    refused = {
        "has no type": DataPart(data=before | {"collections": [{"type": "/other", "path": "/other", "entities": []}]}),
        "may not read": FilePart(file={"uri": (allowed / "link.json").as_uri()}),
        "may not fetch": FilePart(file={"uri": f"{url}/.well-known/agent-env.json"}),
    }
    for cause, part in refused.items():
        with pytest.raises(RuntimeError, match=cause):
            await agentenv.add_data(url, [part])
    assert await state_of(url) == before


def test_an_address_is_fetched_only_under_an_allowed_start_and_no_redirect_is_followed(tmp_path):
    (tmp_path / "seeds" / "folder").mkdir(parents=True)
    for name in ("seeds/one.json", "other.json"):
        (tmp_path / name).write_text(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        files = FileAccess([f"{base}/seeds"])
        assert files.read(f"{base}/seeds/one.json?signed=1", 100) == b"seeds/one.json"
        for path, cause in [
            ("/seeds/%2e%2e/other.json", "may not"),
            ("/seeds-2/a", "may not"),
            ("/seeds/folder", "301"),
        ]:
            with pytest.raises(InputError, match=cause):
                files.read(base + path, 100)
        server.shutdown()


@pytest.mark.parametrize("path", ["/mcp", "/agentenv", "/.well-known/agent-env.json"])
def test_strangers_are_turned_away(url, path):
    with connect(url) as client:
        strangers = [{"host": "elsewhere.test"}, {"origin": "https://elsewhere.test"}]
        assert [client.post(path, headers=headers).status_code for headers in strangers] == [403, 403]


async def test_a_bundle_starts_and_its_verifier_passes_only_the_task_done(command, tmp_path):
    capture = demo_copy(tmp_path)
    workspace = Workspace.open(capture, Options())
    for text in (f"POST /api/datasources {json.dumps(SOURCE)}", 'PATCH /api/datasources/2 {"timeout": 9}'):
        workspace.call(parse_call(text, workspace.model))
    save_task(
        tasks_folder(capture), "churn", "Add Churn, and give source 2 nine seconds.", workspace.model, workspace.state
    )
    assert command("bundle", capture, "-o", tmp_path / "bundle").status == 0
    verifiers = {
        name: runpy.run_path(tmp_path / f"bundle/artifacts/verify-{name}/verify.py")["verify"]
        for name in ("smoke", "churn")
    }
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "MCP_HOST": "127.0.0.1", "MCP_PORT": "0", "PATH": search_path, "PYTHONPATH": ""}

    async def passes(name):
        return all(result["result"] for result in await verifiers[name](f"{address}/mcp"))

    with started(["sh", tmp_path / "bundle/envs/demo-stand-in/start.sh"], env=environment) as address:
        async with Client(f"{address}/mcp") as agent:
            assert (await passes("smoke"), await passes("churn")) == (True, False)
            await agent.call_tool("patch_datasources_by_id", {"id": 2, "body": {"timeout": 9}})
            made = await agent.call_tool("post_datasources", {"body": SOURCE})
            await agent.call_tool("delete_datasources_by_id", {"id": made.structured_content["body"]["id"]})
            assert not await passes("churn")
            await agent.call_tool("post_datasources", {"body": SOURCE})
            assert await passes("churn")
            await agent.call_tool("delete_datasources_by_id", {"id": 1})
            assert not await passes("churn")


def test_a_bundle_never_overwrites_and_leaves_nothing_behind(command, tmp_path, monkeypatch):
    (tmp_path / "taken").mkdir()
    assert "never overwrites" in command("bundle", DEMO, "-o", tmp_path / "taken").err

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copytree", full)
    assert command("bundle", DEMO, "-o", tmp_path / "new").status == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["taken"]
