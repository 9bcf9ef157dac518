from concurrent.futures import ThreadPoolExecutor

import pytest

from stateview.basis.errors import InputError
from stateview.workspace import live_states
from stateview.workspace.call_parsing import parse_call
from tests.support.reviewing import NEW_BOOK, ask, library, listed, opened

INITIAL = [1, 2, 3, 4, 5, 6]


@pytest.fixture(scope="module")
def original():
    return opened(library())


@pytest.fixture
def stand_in(original):
    return original.fork()


def test_a_write_changes_the_state_and_the_revision(stand_in):
    assert listed(stand_in) == INITIAL
    assert (stand_in.revision, stand_in.has_writes) == (0, False)
    created = ask(stand_in, NEW_BOOK).body
    assert listed(stand_in, "/api/books?genre=travel") == [created["id"]]
    assert (stand_in.revision, stand_in.has_writes) == (1, True)


def test_cache_busters_and_the_callers_own_key_are_ignored(stand_in):
    answer = ask(stand_in, "/api/books?genre=history&_=1772442000123&api_key=mine-0123456789")
    assert (answer.source, [book["id"] for book in answer.body]) == ("state", [4])


def test_a_preview_changes_nothing(stand_in):
    call = parse_call(NEW_BOOK, stand_in.model)
    assert stand_in.is_write(call)
    assert stand_in.preview(call).status == 201
    assert listed(stand_in) == INITIAL


def test_a_refused_write_leaves_nothing_to_undo(stand_in):
    assert ask(stand_in, "DELETE /api/books/1").source == "none"
    with pytest.raises(InputError, match="nothing to undo"):
        stand_in.undo()


def test_undo_takes_back_writes_and_resets_in_turn(stand_in):
    ask(stand_in, NEW_BOOK)
    stand_in.reset()
    assert stand_in.undo() == "Undid the reset."
    assert len(listed(stand_in)) == 7
    assert stand_in.undo() == "Undid POST /api/books."
    assert listed(stand_in) == INITIAL


def test_undo_never_erases_an_outside_write(stand_in):
    ask(stand_in, NEW_BOOK)
    ask(stand_in, NEW_BOOK, outside=True)
    ask(stand_in, NEW_BOOK)
    stand_in.undo()
    with pytest.raises(InputError, match="outside client"):
        stand_in.undo()
    assert len(listed(stand_in)) == 8


def test_outside_reads_and_sandboxed_writes_do_not_stop_undo(stand_in):
    ask(stand_in, NEW_BOOK)
    ask(stand_in, "/api/books", outside=True)
    ask(stand_in, NEW_BOOK, outside=True, sandbox="a")
    stand_in.undo()
    assert (len(listed(stand_in)), len(listed(stand_in, sandbox="a"))) == (6, 7)


def test_concurrent_writes_lose_nothing(stand_in):
    with ThreadPoolExecutor(16) as pool:
        created = list(pool.map(lambda _: ask(stand_in, NEW_BOOK).body["id"], range(100)))
    assert len(set(created)) == 100
    assert sorted(listed(stand_in)) == INITIAL + sorted(created)


def test_sandboxes_meet_neither_each_other_nor_the_shared_state(stand_in):
    ask(stand_in, NEW_BOOK)
    ask(stand_in, NEW_BOOK, sandbox="a")
    ask(stand_in, NEW_BOOK, sandbox="a")
    assert [len(listed(stand_in, sandbox=name)) for name in (None, "a", "b")] == [7, 8, 6]
    stand_in.reset("a")
    assert [len(listed(stand_in, sandbox=name)) for name in (None, "a")] == [7, 6]


def test_sandboxes_are_bounded_and_a_reset_frees_one(stand_in, monkeypatch):
    monkeypatch.setattr(live_states, "MAX_SANDBOXES", 2)
    for name in "ab":
        ask(stand_in, NEW_BOOK, sandbox=name)
    refused = ask(stand_in, NEW_BOOK, sandbox="c")
    assert (refused.source, refused.reason) == ("none", "too-many-sandboxes")
    assert listed(stand_in, sandbox="c") == INITIAL
    assert ask(stand_in, NEW_BOOK, sandbox="a").status == 201
    stand_in.reset("b")
    assert ask(stand_in, NEW_BOOK, sandbox="c").status == 201


@pytest.mark.parametrize("name", ["", "x" * 201, "a\x1b[2J"])
def test_a_badly_named_sandbox_is_refused(stand_in, name):
    assert ask(stand_in, "/api/books", sandbox=name).reason == "bad-sandbox"


def test_listeners_hear_outside_calls_until_they_stop(stand_in):
    heard = []
    stop = stand_in.listen(heard.append)
    ask(stand_in, "/api/books")
    ask(stand_in, NEW_BOOK, outside=True, sandbox="a")
    stand_in.reset(outside=True)
    stop()
    ask(stand_in, "/api/books", outside=True)
    assert [(one.call.path, one.sandbox) for one in heard] == [("/api/books", "a"), ("/_stateview/reset", None)]


def test_a_starting_state_holds_for_resets_and_sandboxes(stand_in):
    ask(stand_in, NEW_BOOK)
    stand_in.start_from(stand_in.dump_state())
    ask(stand_in, NEW_BOOK)
    stand_in.reset()
    assert len(listed(stand_in)) == len(listed(stand_in, sandbox="a")) == 7
