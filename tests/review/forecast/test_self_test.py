import pytest

from stateview.learning.queries import hypothesis_search
from tests.support.books import reads
from tests.support.reviewing import ask, opened

SHELVES = "abcdefghijkl"
BOOKS = [{"id": number, "title": f"Book {number}", "shelf": SHELVES[number % 12]} for number in range(1, 37)]
EVERY = ("/api/books", BOOKS)


def on(shelf, holding=None):
    return f"/api/books?shelf={shelf}", [book for book in BOOKS if book["shelf"] in (holding or shelf)]


def test_a_list_whose_rules_predict_passes_after_one_trial():
    result = opened(reads(EVERY, *map(on, SHELVES[:11]))).self_test("get_books")
    assert (len(result.predicted), result.missed, result.failed) == (4, (), False)


def test_a_list_that_misleads_trial_after_trial_fails_and_its_new_answers_say_so():
    words = [on("top", "f"), on("window", "g"), on("door", "h"), on("attic", "i")]
    workspace = opened(reads(EVERY, *words[:2], *map(on, "abcde"), *words[2:]))
    result = workspace.self_test("get_books")
    assert result.failed and len(result.misled) >= 2
    assert "self-test" in [doubt.code for doubt in ask(workspace, "/api/books?shelf=k").doubts]


def test_what_only_a_hidden_call_taught_is_not_carried_into_its_trial():
    workspace = opened(reads(EVERY, on("top", "f"), *map(on, "abcd")))
    assert ask(workspace, "/api/books?shelf=top&x=1").body == on("f")[1]
    result = workspace.self_test("get_books")
    assert result.missed == (1,) and not result.failed


def test_it_searches_no_other_list_and_no_unlikely_roles(monkeypatch):
    authors = [{"id": number, "name": f"Author {number}"} for number in range(1, 9)]
    workspace = opened(reads(EVERY, *map(on, "abcde"), ("/api/authors", authors), ("/api/authors?id=2", authors[1:2])))
    searched, settle = set(), hypothesis_search._settle
    monkeypatch.setattr(hypothesis_search, "_widen_parameters", lambda *_: pytest.fail("it searched afresh"))
    monkeypatch.setattr(hypothesis_search, "_settle", lambda *given: searched.update(given[1]) or settle(*given))
    assert workspace.self_test("get_books").predicted
    assert searched == {"shelf"}
