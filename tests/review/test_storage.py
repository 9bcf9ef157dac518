import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from stateview.basis.overrides import OutOfScope
from stateview.review import storage
from stateview.review.marks import Anchor, Mark, Review
from stateview.review.storage import ReviewFile, read_review, write_review

SCOPE = OutOfScope("", "/api/metrics")


def mark(path, verdict="accepted", comment=""):
    return Mark(Anchor(path, "GET", "plan"), verdict, "list", comment)


def window(path):
    file = ReviewFile(path)
    file.load()
    return file


def add(file, *marks, overrides=()):
    kept = [old for old in file.review.marks if old.anchor not in {new.anchor for new in marks}]
    return " ".join(file.save(Review.of([*kept, *marks], [*file.review.overrides, *overrides])))


def paths(review):
    return [one.anchor.path for one in review.marks]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work" / "app.har.review.json"


@pytest.fixture
def read_only(monkeypatch):
    """The folders in the list refuse writes, even for root."""
    folders, write = [], storage.write_atomically

    def guarded(path, content):
        if any(path.is_relative_to(folder) for folder in folders):
            raise OSError(errno.EROFS, "Read-only file system")
        write(path, content)

    monkeypatch.setattr(storage, "write_atomically", guarded)
    return folders


def test_a_save_is_silent_and_leaves_only_the_file(path):
    assert add(window(path), mark("/a"), overrides=[SCOPE]) == ""
    assert read_review(path) == Review.of([mark("/a")], [SCOPE])
    assert list(path.parent.iterdir()) == [path]


def test_the_order_of_edits_leaves_no_trace(path):
    other = path.with_name("other.json")
    for file, order in ((window(path), "abc"), (window(other), "cab")):
        for name in order:
            add(file, mark(f"/{name}"))
    assert path.read_bytes() == other.read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"kind": "stateview-review", "format": 1, "marks": [', "not valid JSON"),
        (b'{"kind": "stateview-review", "format": 3}', "newer"),
        (b'{"kind": "stateview-review", "format": 1, "notes": "mine"}', "/notes"),
        (b"", "not valid JSON"),
    ],
)
def test_a_damaged_or_newer_file_is_never_overwritten_and_no_mark_is_lost(path, content, cause):
    path.write_bytes(content)
    file = ReviewFile(path)
    [warning] = file.load()
    assert cause in warning and "not be overwritten" in warning
    assert "safe in" in add(file, mark("/a"))
    assert path.read_bytes() == content
    assert paths(window(path).review) == ["/a"]


def test_a_file_damaged_while_it_is_open_is_not_overwritten(path):
    file = window(path)
    add(file, mark("/a"))
    path.write_text("<<<<<<< HEAD")
    assert "damaged" in add(file, mark("/b"))
    assert path.read_text() == "<<<<<<< HEAD"
    write_review(path, Review.of([mark("/c")], []))
    assert paths(window(path).review) == ["/a", "/b", "/c"]


def test_a_file_deleted_while_it_is_open_is_written_again_whole(path):
    file = window(path)
    add(file, mark("/a"))
    path.unlink()
    add(file, mark("/b"))
    assert paths(read_review(path)) == ["/a", "/b"]


def test_a_read_only_folder_loses_nothing_and_says_so_once(path, read_only):
    write_review(path, Review.of([mark("/a"), mark("/b")], []))
    read_only.append(path.parent)
    file = window(path)
    assert "read-only file system" in add(file, mark("/c"))
    assert add(file, mark("/a", None)) == ""
    reopened = ReviewFile(path)
    assert "could not be saved" in reopened.load()[0]
    assert paths(reopened.review) == ["/b", "/c"]


def test_waiting_changes_move_home_once_the_folder_is_writable(path, read_only):
    read_only.append(path.parent)
    add(window(path), mark("/a"))
    read_only.clear()
    write_review(path, Review.of([mark("/pulled")], []))
    add(window(path), mark("/b"))
    assert paths(read_review(path)) == ["/a", "/b", "/pulled"]
    path.unlink()
    assert window(path).review == Review()


def test_with_nowhere_to_write_the_next_save_makes_up_for_it(path, read_only):
    read_only.append(path.anchor)
    file = window(path)
    assert "in this window only" in add(file, mark("/a"))
    read_only.clear()
    assert add(file, mark("/b")) == ""
    assert paths(read_review(path)) == ["/a", "/b"]


def test_a_capture_without_a_file_says_that_its_review_is_not_saved():
    file = window(None)
    assert "--review" in add(file, mark("/a"))
    assert paths(file.review) == ["/a"]


def test_two_windows_keep_each_others_entries_and_say_so(path):
    write_review(path, Review.of([mark("/gone")], []))
    one, other = window(path), window(path)
    add(one, mark("/a"), mark("/gone", None), overrides=[SCOPE])
    notice = add(other, mark("/b"))
    assert "another window" in notice and "overrides" in notice
    assert read_review(path) == other.review == Review.of([mark("/a"), mark("/b")], [SCOPE])


def test_in_a_clash_the_later_verdict_stands_with_both_comments(path):
    one, other = window(path), window(path)
    add(one, mark("/a", "accepted", "Looks right"))
    assert "replaced" in add(other, mark("/a", "flagged", "Misses drafts"))
    assert read_review(path).marks == (mark("/a", "flagged", "Looks right\nMisses drafts"),)


def test_windows_that_save_at_the_same_time_lose_nothing(path):
    windows = [window(path) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: add(windows[number], mark(f"/{number}")), range(6)))
    assert len(window(path).review.marks) == 6


def test_a_linked_file_is_written_through_the_link_and_keeps_its_mode(path):
    real = path.with_name("real.json")
    write_review(real, Review())
    real.chmod(0o640)
    path.symlink_to(real)
    add(window(path), mark("/a"))
    assert path.is_symlink()
    assert (paths(read_review(real)), real.stat().st_mode & 0o777) == (["/a"], 0o640)


KILLED_AT_EACH_STEP = """
import os, shutil, signal, sys
from pathlib import Path
from stateview.review.marks import Anchor, Mark, Review
from stateview.review.storage import ReviewFile

old, folder = Path(sys.argv[1]), Path(sys.argv[2])
new = Review.of([Mark(Anchor(f"/new/{n}", "GET", "plan"), "accepted") for n in range(20)], [])
ReviewFile(folder / "warm").save(new)
for step in range(200):
    file = ReviewFile(Path(shutil.copy(old, folder / f"{step}.json")))
    file.load()
    if os.fork() == 0:
        left = iter(range(step))
        def die_in_time(frame, event, function):
            writing = any(one and one.f_code.co_name == "write_atomically" for one in (frame, frame.f_back))
            if writing and event == "c_return" and next(left, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.setprofile(die_in_time)
        file.save(new)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    if status != -signal.SIGKILL:
        sys.exit(status)
sys.exit("no save got to its end")
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_step_of_a_save_leaves_the_old_or_the_new_file_whole(path, tmp_path):
    write_review(path, Review.of([mark("/old")], []))
    (results := tmp_path / "results").mkdir()
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_STEP, path, results], check=True)
    sizes = [len(read_review(file).marks) for file in results.glob("*.json")]
    assert set(sizes) == {1, 20}
    assert sizes.count(1) > 3 and sizes.count(20) > 1
