import pytest

from tests.support.books import BOOKS, MOSS, plan_of, put, served


def listing(**envelope):
    return ("/api/books", {"items": BOOKS, **envelope})


@pytest.mark.parametrize("envelope", [{}, {"total": 4}, {"totalPages": 1}, {"has_more": False}, {"next": None}])
def test_a_list_with_no_sign_of_more_has_all_membership(envelope):
    assert plan_of("get_books", listing(**envelope), strict=True).membership == "all"


@pytest.mark.parametrize(
    "envelope",
    [{"total": 9}, {"pageInfo": {"totalRows": 9}}, {"has_more": True}, {"next": "/p2"}, {"nextPageToken": "abc"}],
)
def test_a_larger_total_or_a_next_page_keeps_the_recorded_members(envelope):
    api = served(listing(**envelope), strict=True)
    put(api, {**MOSS, "id": 5})
    answer = api.get("/api/books")
    assert (answer.membership, answer.body) == ("recorded", listing(**envelope)[1])


def test_a_total_that_equals_the_number_listed_is_a_counter():
    api = served(listing(count=4, pageInfo={"totalRows": 4, "isLastPage": True, "pageSize": 4}), strict=True)
    assert api.model.plans["get_books"].counters == ("/pageInfo/totalRows", "count")
    put(api, {**MOSS, "id": 5})
    body = api.get("/api/books").body
    assert (body["count"], body["pageInfo"]) == (5, {"totalRows": 5, "isLastPage": True, "pageSize": 4})


def test_each_line_of_a_list_keeps_its_own_envelope():
    lines = [listing(note="all"), ("/api/books?x=1", {"items": [MOSS], "note": "one"})]
    api = served(*lines, strict=True)
    assert [api.get(target).body["note"] for target, _ in lines] == ["all", "one"]
