from dataclasses import replace

from tests.support.books import ATLAS, BOOKS, KELP, MOSS, TIDES, doubts, put, remove, served
from tests.support.har import Har
from tests.support.learning import Served, learned

WHOLE = ("/api/books", {"total": 4, "items": BOOKS})
SHELF = ("/api/books?shelf=a", {"total": 2, "items": [TIDES, ATLAS]})
PICKS = ("/api/books?pick=mine", {"total": 3, "items": [KELP, TIDES, MOSS]})
FERN = {"id": 5, "title": "Fern", "shelf": "a"}


def ids(answer):
    return [book["id"] for book in answer.body["items"]]


def test_a_call_without_arguments_keeps_answering_on_a_whole_line():
    api = served(SHELF, WHOLE, strict=True)
    put(api, FERN)
    answer = api.get("/api/books")
    assert (ids(answer), answer.membership, answer.body["total"]) == ([1, 2, 3, 4, 5], "all", 5)


def test_without_a_whole_line_it_lists_the_first_lines_recorded_members():
    api = served(SHELF, ("/api/books?shelf=b", {"total": 1, "items": [MOSS]}), strict=True)
    put(api, FERN)
    answer = api.get("/api/books")
    assert (ids(answer), answer.source, answer.membership) == ([1, 3], "state", "recorded")


def test_a_query_line_is_evaluated_over_the_live_state():
    api = served(WHOLE, SHELF, strict=True)
    put(api, FERN)
    answer = api.get("/api/books?shelf=a")
    assert (ids(answer), answer.membership, answer.exact_match) == ([1, 3, 5], "query", True)


def test_a_new_query_is_computed_though_it_is_no_exact_match():
    answer = served(WHOLE, SHELF, strict=True).get("/api/books?shelf=b")
    assert (answer.body, answer.source, answer.exact_match) == ({"total": 1, "items": [MOSS]}, "state", False)


def test_a_parameter_without_a_role_replays():
    answer = served(WHOLE, SHELF, strict=True).get("/api/books?shelf=a&colour=red")
    assert (answer.source, answer.reason, answer.record_ordinal) == ("recording", "unrecorded-request", 1)


def test_nothing_changes_for_a_list_whose_lines_are_all_whole():
    assert served(WHOLE, strict=True).get("/api/books?shelf=a").reason == "unrecorded-request"


def test_an_unexplained_line_lists_its_recorded_members_that_are_still_held():
    api = served(WHOLE, PICKS, strict=True)
    remove(api, 1)
    put(api, {**KELP, "title": "Wrack"})
    answer = api.get("/api/books?pick=mine")
    assert (ids(answer), answer.membership, answer.body["items"][0]["title"]) == ([4, 2], "recorded", "Wrack")


def test_by_default_recorded_members_are_in_doubt_after_a_write():
    api = served(WHOLE, PICKS)
    assert doubts(api.get("/api/books?pick=mine")) == []
    put(api, FERN)
    assert "outdated" in doubts(api.get("/api/books?pick=mine"))


def test_by_default_a_call_that_was_rejected_is_rejected_again():
    answer = served(WHOLE, SHELF, ("/api/books?shelf=zz", {"error": "No such shelf"}, 400)).get("/api/books?shelf=zz")
    assert (answer.status, answer.reason) == (400, "recorded-rejection")


def test_a_sorted_array_is_rendered_in_code_point_order_and_stored_as_written():
    api = served(("/api/books", [{"id": 1, "tags": ["a"]}, {"id": 2, "tags": None}]), strict=True)
    api.model = replace(api.model, plans={"get_books": replace(api.model.plans["get_books"], sorted_arrays=("tags",))})
    put(api, {"id": 1, "tags": ["b", "a", "C"]})
    assert [book["tags"] for book in api.get("/api/books").body] == [["C", "a", "b"], None]
    assert api.state.get("/api/books", "1").fields["tags"] == ["b", "a", "C"]


def test_the_end_of_one_parents_list_says_nothing_of_anothers():
    har = Har()
    har.get("/api/authors", [{"id": number, "name": f"Author {number}"} for number in (11, 12, 13)])
    for author in (11, 12):
        har.get(
            f"/api/authors/{author}/books",
            [{"id": author * 2 + n, "title": f"Part {author * 2 + n}", "authorId": author} for n in range(2)],
        )
    har.get("/api/books?limit=2", [{"id": 22 + n, "title": f"Part {22 + n}", "authorId": 11} for n in range(2)])
    har.get("/api/books/22", {"id": 22, "title": "Part 22", "authorId": 11})
    answer = Served(learned(har)).get("/api/authors/13/books")
    assert [doubt.code for doubt in answer.doubts] == ["incomplete-state"]
