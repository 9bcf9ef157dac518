import subprocess
import sys

from tests.support.commands import DEMO

SUITE = """
import httpx
import pytest

@pytest.fixture
def api(stand_in):
    with httpx.Client(base_url=stand_in.url, trust_env=False, timeout=60) as client:
        yield client

@pytest.mark.parametrize("name", ["one", "two"])
def test_alone(stand_in, api, name):
    api.post("/api/datasources", json={"name": name, "type": "mysql", "region": "us-east", "timeout": 5})
    assert [one["name"] for one in api.get("/api/datasources?type=mysql").json()["datasources"]] == [name]
    assert [call["method"] for call in stand_in.calls] == ["POST", "GET"]

def test_stubbed(stand_in, api):
    stand_in.stub("GET", "/api/teams", status=503)
    assert api.get("/api/teams").status_code == 503

def test_doubted(api):
    api.get("/api/datasources?colour=red")
    api.get("/api/nothing")

@pytest.mark.stateview(fail_on_doubt=False)
def test_excused(api):
    api.get("/api/nothing")

@pytest.mark.stateview("missing.har")
def test_without_a_capture(stand_in):
    pass
"""


def run_pytest(folder, suite, *flags):
    (folder / "pytest.ini").write_text(f"[pytest]\nstateview_capture = {DEMO}\n")
    (folder / "test_suite.py").write_text(suite)
    command = [sys.executable, "-m", "pytest", "-q", "-rfE", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_each_test_has_its_own_stand_in_and_a_doubt_can_fail_it(tmp_path):
    printed = run_pytest(tmp_path, SUITE, "-n", "2", "--stateview-fail-on-doubt")
    assert "1 failed, 4 passed, 1 error" in printed
    assert "GET /api/datasources?colour=red  unknown-parameter: " in printed
    assert "GET /api/nothing  refused: no-such-tool" in printed
    assert "missing.har does not exist" in printed


def test_a_run_that_does_not_use_it_loads_no_engine(tmp_path):
    suite = """
import sys

def test_modules():
    loaded = {name for name in sys.modules if name.startswith("stateview")}
    assert loaded == {"stateview", "stateview.testing", "stateview.testing.plugin"}
"""
    assert "1 passed" in run_pytest(tmp_path, suite)


def test_pytest_rewrites_no_module_of_the_engine(tmp_path):
    # As it would for an installed wheel, whose files it can list.
    (tmp_path / "conftest.py").write_text('import pytest\npytest.register_assert_rewrite("stateview.values")\n')
    suite = """
def test_loader():
    from stateview.values import text
    assert type(text.__loader__).__name__ == "SourceFileLoader"
"""
    assert "1 passed" in run_pytest(tmp_path, suite)
