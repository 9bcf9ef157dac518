import hashlib
import os
import pickle
import subprocess
import sys

import pytest

import stateview
from stateview.basis.overrides import NameType
from stateview.learning import driver
from stateview.review.forecast import estimating, self_test
from stateview.workspace import Options, Workspace, model_cache
from tests.support.books import BOOKS, TIDES, reads
from tests.support.har import Har

SHELVED = [{"id": number, "shelf": "abcde"[number % 5]} for number in range(1, 16)]
EVERY = ("/api/books", SHELVED)
SHELVES = [(f"/api/books?shelf={shelf}", [book for book in SHELVED if book["shelf"] == shelf]) for shelf in "abcd"]
SECRET = "Zk29dLq0Xw7Rb3NtY5uPa1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("STATEVIEW_NO_CACHE")
    monkeypatch.setattr(model_cache, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def learnings(monkeypatch):
    calls, learn = [], driver.Learner.learn
    monkeypatch.setattr(driver.Learner, "learn", lambda *given: calls.append(given) or learn(*given))
    return calls


def capture(title="Tides"):
    har = Har()
    har.get("/api/books", BOOKS)
    har.get("/api/books/1", {**TIDES, "subtitle": title, "api_key": SECRET})
    return har.to_bytes()


def test_a_capture_opens_again_without_learning_and_answers_alike(learnings):
    first, again = (stateview.extract(capture(), no_forecast=True) for _ in range(2))
    assert len(learnings) == 1 and first.to_json() == again.to_json()
    before, after = (stateview.Environment(one).call("/api/books/2") for one in (first, again))
    assert before.to_json() == after.to_json()


def test_the_forecast_and_the_self_tests_are_kept_too(monkeypatch):
    def opened():
        workspace = Workspace.open(reads(EVERY, *SHELVES).to_bytes(), Options())
        return workspace.forecast(), workspace.self_test("get_books")

    first = opened()
    for owner, name in ((driver.Learner, "learn"), (estimating, "forecast"), (self_test, "self_test")):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("it learned again"))
    assert all(first) and opened() == first


def test_what_an_applied_override_gave_is_kept_and_what_a_preview_gave_is_not(tmp_path, folder, learnings):
    (path := tmp_path / "books.har").write_bytes(capture())
    workspace = Workspace.open(path, Options())
    workspace.preview_overrides([NameType("GET", "/api/books", "volumes")])
    workspace.apply_override(NameType("GET", "/api/books", "titles"))
    assert Workspace.open(path, Options()).model.types["/api/books"].name == "titles"
    assert (len(learnings), len(list(folder.iterdir()))) == (3, 2)


@pytest.mark.parametrize(("title", "options"), [("Ebbs", {}), ("Tides", {"strict": True}), ("Tides", {"no_cache": 1})])
def test_other_content_or_options_are_learned_afresh(learnings, title, options):
    stateview.extract(capture())
    stateview.extract(capture(title), **options)
    assert len(learnings) == 2


def test_no_secret_is_written_down(folder):
    stateview.extract(capture(), show_secrets=True)
    assert not folder.exists()
    stateview.extract(capture())
    [stored] = folder.iterdir()
    assert b"Tides" in stored.read_bytes() and SECRET.encode() not in stored.read_bytes()


def test_a_damaged_entry_is_ignored_and_a_forged_one_runs_nothing(folder, learnings, tmp_path):
    class Forged:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    stateview.extract(capture())
    [stored] = folder.iterdir()
    forged = pickle.dumps(Forged())
    for content in (stored.read_bytes().replace(b"Tides", b"Times"), hashlib.sha256(forged).digest() + forged):
        stored.write_bytes(content)
        assert stateview.Environment(stateview.extract(capture())).call("/api/books").body == BOOKS
    assert len(learnings) == 3 and not (tmp_path / "ran").exists()


def test_the_least_used_entries_make_room(folder, monkeypatch):
    stateview.extract(capture())
    [oldest] = folder.iterdir()
    os.utime(oldest, (0, 0))
    monkeypatch.setattr(model_cache, "_MOST_BYTES", oldest.stat().st_size * 3 // 2)
    stateview.extract(capture("Ebbs"))
    assert len(list(folder.iterdir())) == 1 and not oldest.exists()


def test_processes_with_other_hash_seeds_share_an_entry(folder):
    script = (
        "import pathlib, sys, stateview; from stateview.workspace import model_cache; "
        "model_cache.cache_folder = lambda: pathlib.Path(sys.argv[1]); stateview.extract(sys.stdin.buffer.read())"
    )
    for seed in ("1", "4"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", script, folder], input=capture(), env=environment, check=True)
    assert len(list(folder.iterdir())) == 1
