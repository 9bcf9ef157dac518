import pytest

from tests.support.books import ATLAS, BOOKS, MOSS, TIDES, doubts, remove, served

LINES = [("/api/books", BOOKS), ("/api/books/1", {"book": TIDES, "v": 1}), ("/api/books/2", {"book": MOSS, "v": 1})]
GONE = {"error": "No such book"}


def test_an_item_plan_renders_any_held_entity_into_its_envelope():
    api = served(*LINES, strict=True)
    answer = api.get("/api/books/3")
    assert answer.body == {"book": ATLAS, "v": 1}
    assert (answer.source, answer.view, answer.exact_match) == ("state", "item", False)
    assert (api.get("/api/books/2").record_ordinal, api.get("/api/books/2").exact_match) == (2, True)


@pytest.mark.parametrize("status", [400, 404, 410])
def test_an_entity_not_held_gives_the_recorded_absence(status):
    answer = served(*LINES, ("/api/books/9", GONE, status), strict=True).get("/api/books/8")
    assert (answer.status, answer.body, answer.view, answer.record_ordinal) == (status, GONE, "missing", 3)


def test_it_is_refused_when_no_absence_was_recorded():
    assert served(*LINES, ("/api/books/9", GONE, 403), strict=True).get("/api/books/8").source == "none"


def test_by_default_a_403_is_an_absence_unless_its_entity_is_held():
    assert served(*LINES, ("/api/books/9", GONE, 403)).get("/api/books/8").status == 403
    assert served(*LINES, ("/api/books/3", GONE, 403)).get("/api/books/8").status != 403


def test_by_default_a_null_entity_is_an_absence():
    answer = served(*LINES, ("/api/books/9", {"book": None, "v": 1})).get("/api/books/8")
    assert (answer.status, answer.body, answer.view) == (200, {"book": None, "v": 1}, "missing")


def test_an_absence_from_an_incomplete_collection_is_in_doubt_unless_recorded_or_deleted():
    api = served(*LINES[1:], ("/api/books/9", GONE, 404))
    remove(api, 2)
    assert [doubts(api.get(f"/api/books/{number}")) for number in (8, 9, 2)] == [["incomplete-state"], [], []]


def test_an_absence_from_a_complete_collection_is_firm():
    api = served(("/api/books", {"total": 4, "items": BOOKS}), *LINES[1:], ("/api/books/9", GONE, 404))
    assert doubts(api.get("/api/books/8")) == []


def test_a_parameter_never_recorded_on_an_item_is_a_doubt():
    assert "unknown-parameter" in doubts(served(*LINES).get("/api/books/1?colour=red"))
    assert served(*LINES, strict=True).get("/api/books/1?colour=red").doubts == ()
