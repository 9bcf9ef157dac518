import json
import signal
import stat
import subprocess
import time

import pytest

import stateview
from tests.support.browsers import browser_path
from tests.support.commands import STATEVIEW
from tests.support.live_shop import SESSION, VISIT, running_shop

pytestmark = pytest.mark.xdist_group("browser")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "a crash"])
def test_a_recording_is_whole_however_it_ends_and_can_be_explored(command, tmp_path, ending):
    capture = tmp_path / "shop.har"
    with running_shop() as shop:
        words = [*STATEVIEW, "record", shop.url, "-o", capture, "--headless", "--browser", browser_path()]
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as recording:
            told = ""
            while "Next:" not in told:
                line = recording.stderr.readline()
                assert line, told
                told += line
            while f'"url":"{shop.url}/done"' not in capture.read_text():
                assert recording.poll() is None
                time.sleep(0.05)
            recording.send_signal(ending)
            assert recording.wait(60) == (0 if ending == signal.SIGINT else -ending)
        assert "Found: " in told and "books (" in told
        entries = [one for one in json.loads(capture.read_text())["log"]["entries"] if "/api/" in one["request"]["url"]]
        assert len(entries) == len(VISIT) == sum("/api/" in path for _, path, *_ in shop.calls)
        assert all(one["response"]["content"]["text"] and SESSION in str(one["request"]) for one in entries)
        assert stat.S_IMODE(capture.stat().st_mode) == 0o600
        if ending == signal.SIGINT:
            finished = command("explore", capture, "-o", tmp_path / "more.har", "--yes", "--rate", 1000)
            assert finished.status == 0 and "expected to be right" in finished.out
            assert stateview.Environment(stateview.extract(tmp_path / "more.har")).call("/api/books/22").body["blurb"]


def test_without_a_browser_it_says_what_to_install_and_leaves_the_file_alone(command, tmp_path, monkeypatch):
    monkeypatch.setattr("stateview.exploring.recorder._PROGRAMS", ())
    monkeypatch.setattr("stateview.exploring.recorder._CHANNELS", ())
    (tmp_path / "old.har").write_text("earlier")
    finished = command("record", "http://127.0.0.1:9/", "-o", tmp_path / "old.har", "--headless")
    assert finished.status == 2 and "Install Google Chrome, Chromium or Microsoft Edge" in finished.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.har": "earlier"}
