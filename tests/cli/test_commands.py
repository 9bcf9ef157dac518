import io
import json
import os
import subprocess
import sys

import jsonschema
import pytest

import stateview
from tests.support.commands import DEMO, DEMO_PROBE, STATEVIEW, demo_copy
from tests.support.har import FIXTURES, Har

HEADLESS = [["extract"], ["call", "GET /a"], ["serve"], ["mcp"], ["report"], ["compare", DEMO], ["export", "-o", "x"]]


def test_version(command):
    assert command("--version").out == f"stateview {stateview.__version__}\n"


def test_the_summary_names_types_failures_roles_and_writes(command):
    rows = [" ".join(line.split()) for line in command("extract", DEMO).out.splitlines()]
    assert "folders /api/folders 4 entities by uid (as paths name it)" in rows
    assert rows[rows.index("Reads") + 1].startswith("✗ GET /api/alerts list")
    assert "region filter region" in rows
    withheld = next(row for row in rows if row.startswith("✗ DELETE /api/teams/{id}"))
    assert withheld.endswith("withheld: A later read disagrees with what it would do (contradicted)")


def test_documents_fit_their_schemas(command):
    schemas = command("schema").document
    jsonschema.validate(command("extract", DEMO, "--json").document, schemas["extraction"])
    jsonschema.validate(command("call", DEMO, "/api/user", "--json").document, schemas["answer"])
    jsonschema.validate(
        command("compare", DEMO, DEMO_PROBE, "--json").document, command("schema", "comparison").document
    )


def test_calls_share_one_state_and_a_refusal_exits_0(command):
    finished = command("call", "--json", DEMO, "DELETE /api/datasources/1", "get_datasources_by_id id=1", "/api/none")
    assert [answer["status"] for answer in finished.documents] == [200, 404, 501]
    assert finished.status == 0


def test_a_readable_answer_opens_with_its_funnel(command):
    heading, *body = command("call", DEMO, "/api/datasources?type=loki&limit=1").out.splitlines()
    assert heading == "200 · from state · 12 → type = loki 3 → first 1"
    assert json.loads("".join(body))["totalCount"] == 3


def test_a_malformed_call_stops_before_any_is_answered(command):
    finished = command("call", DEMO, "/api/user", "POST /api/folders {")
    assert (finished.status, finished.out) == (2, "")


@pytest.mark.parametrize("words", [[], *HEADLESS], ids=lambda words: words[0] if words else "open")
@pytest.mark.parametrize("content", [None, b"", b"<html>", b'{"a": 1}'], ids=["missing", "empty", "html", "other"])
def test_an_unusable_file_gets_one_message_and_exit_2(command, tmp_path, words, content):
    path = tmp_path / "bad.har"
    if content is not None:
        path.write_bytes(content)
    finished = command(*words[:1], path, *words[1:])
    assert (finished.status, finished.out) == (2, "")
    assert len(finished.err.splitlines()) == 1 and "bad.har" in finished.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["extrct", DEMO], "Did you mean 'extract'"),
        (["extract", DEMO, "--budget", "lots"], "not a size"),
        (["extract", DEMO, "--budget", "1KiB"], "--budget"),
        (["extract", DEMO, "--template-rule", "guess"], "opaque-token"),
        (["extract", DEMO, "--origin", "https://none.test"], "https://monitor.example"),
        (["serve", DEMO, "--state", "absent.json"], "absent.json"),
        (["schema", "poem"], "extraction"),
        (["-"], "keyboard"),
        (["demo"], "terminal"),
    ],
)
def test_bad_usage_names_its_cause(command, words, cause):
    finished = command(*words)
    assert finished.status == 2 and cause in finished.err


def test_a_dash_reads_standard_input(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DEMO.read_bytes())))
    assert command("call", "-", "/api/user", "--json").document["body"]["login"] == "admin"


def test_compare_is_a_ci_check(command):
    finished = command("compare", DEMO, DEMO_PROBE, "--min", "99")
    assert finished.status == 1 and "get_annotations" in finished.out
    assert command("compare", DEMO, DEMO_PROBE, "--min", "80").status == 0


def test_report_check_fails_while_anything_is_unreviewed(command):
    assert command("report", DEMO).out.startswith("# ")
    assert command("report", DEMO, "--check").status == 1


def test_an_export_gives_the_same_entities_and_holds_no_token(command, tmp_path):
    assert command("export", demo_copy(tmp_path), "-o", tmp_path / "small.har").status == 0
    assert "demo-token" not in (tmp_path / "small.har").read_text()
    before, after = (command("extract", path, "--json").document for path in (DEMO, tmp_path / "small.har"))
    assert [entity["fields"] for entity in after["entities"]] == [entity["fields"] for entity in before["entities"]]


@pytest.mark.parametrize("words", [["extract"], ["extract", "--json"], ["report"], ["call", "/api/notes"]], ids=str)
def test_captured_text_cannot_act_on_a_terminal(command, tmp_path, words):
    har, active = Har(), "\x1b]0;x\x07\x9b\u202e"
    har.get("/api/notes", [{"id": 1, active: active}])
    har.get(f"/api/notes?{active}=1", [{"id": 1, active: active}])
    finished = command(words[0], har.save(tmp_path / "a.har"), *words[1:])
    assert finished.status == 0 and not set("\x1b\x07\x9b\u202e") & set(finished.out + finished.err)


def test_the_same_capture_gives_the_same_bytes_anywhere():
    def extracted(**environment):
        words = [*STATEVIEW, "extract", FIXTURES / "sweeps/drf/capture.har.gz", "--json"]
        return subprocess.run(words, env=os.environ | environment, capture_output=True, check=True).stdout

    assert extracted(PYTHONHASHSEED="1", TZ="UTC") == extracted(PYTHONHASHSEED="2", TZ="Asia/Tokyo", LC_ALL="C")


def test_headless_commands_import_neither_the_ui_nor_the_servers():
    words = [sys.executable, "-X", "importtime", *STATEVIEW[1:], "extract", DEMO]
    log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "orjson" in imported and not {"textual", "starlette", "uvicorn", "mcp"} & imported


def test_running_out_of_memory_is_a_refusal_that_names_the_budget(command, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr("stateview.learning.driver.learn_types", exhaust)
    finished = command("extract", DEMO)
    assert finished.status == 2 and "--budget" in finished.err and "Traceback" not in finished.err
