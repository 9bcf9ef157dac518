from tests.support.books import ATLAS, BOOKS, MOSS, TIDES, doubts, put, reads, served
from tests.support.learning import Served, learned

LISTS = [("/api/books", BOOKS), ("/api/books?shelf=a", [TIDES, ATLAS]), ("/api/books?shelf=b", [MOSS])]
COUNTS = [("/api/books/count", {"count": 4}), ("/api/books/count?shelf=a", {"count": 2})]


def test_a_count_endpoint_answers_new_queries_on_the_live_state():
    api = served(*LISTS, *COUNTS)
    put(api, {**MOSS, "id": 5})
    answer = api.get("/api/books/count?shelf=b")
    assert (answer.source, answer.body, answer.doubts) == ("state", {"count": 2}, ())


def test_it_stays_a_recording_under_strict():
    assert served(*LISTS, *COUNTS, strict=True).get("/api/books/count?shelf=b").reason == "query-varies"


def test_a_member_named_after_a_list_counts_it_and_an_equal_number_does_not():
    api = served(*LISTS, ("/api/stats", {"books": 4, "version": 4}))
    put(api, {**MOSS, "id": 5})
    answer = api.get("/api/stats")
    assert (answer.body, doubts(answer)) == ({"books": 5, "version": 4}, ["outdated"])


def test_a_count_that_disagrees_with_the_list_is_a_plain_document():
    assert served(*LISTS, ("/api/books/count", 9)).model.plans["get_books_count"].counts == ()


def test_head_gives_the_count_header_of_a_new_query():
    har = reads(*LISTS)
    har.add("HEAD", "/api/books", headers={"Total-Objects": "4"}, media_type="application/json")
    answer = Served(learned(har)).call("HEAD", "/api/books?shelf=a")
    assert (answer.source, answer.headers["total-objects"], answer.content()) == ("state", "2", b"")
    assert Served(learned(har, strict=True)).call("HEAD", "/api/books").reason == "method-replay"
