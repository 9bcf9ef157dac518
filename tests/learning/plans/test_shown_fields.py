import pytest

from tests.support.books import BOOKS, MOSS, TIDES, doubts, plan_of, put, served

DETAILED = [(f"/api/books/{book['id']}", {**book, "blurb": "xyz"[book["id"]] * 9, "lent": False}) for book in BOOKS[:2]]


def test_a_field_that_every_recording_carried_is_required():
    plan = plan_of("get_books", ("/api/books", [{**TIDES, "note": "x"}, MOSS]), strict=True)
    assert (plan.fields, plan.required_fields) == (("id", "note", "shelf", "title"), ("id", "shelf", "title"))


def test_an_entity_that_lacks_a_required_field_is_refused():
    answer = served(("/api/books", BOOKS), *DETAILED, strict=True).get("/api/books/3")
    assert (answer.status, answer.source, answer.reason) == (501, "none", "missing-field")
    assert "blurb" in answer.body["message"]


def test_by_default_it_is_given_with_the_usual_values_and_a_doubt():
    answer = served(("/api/books", BOOKS), *DETAILED).get("/api/books/3")
    assert (answer.body, doubts(answer)) == ({**BOOKS[2], "lent": False, "blurb": ""}, ["missing-field"])


def test_by_default_a_context_and_a_link_made_of_the_id_are_filled_in_without_a_doubt():
    def detail(book):
        return {**book, "@context": "#Book", "href": f"https://app.test/v1/books/{book['id']}/"}

    answer = served(("/api/books", BOOKS), *[(f"/api/books/{one['id']}", detail(one)) for one in BOOKS[:3]]).get(
        "/api/books/4"
    )
    assert (answer.body, answer.doubts) == (detail(BOOKS[3]), ())


def test_by_default_a_field_that_another_view_shows_to_be_optional_is_not_required():
    noted = {**TIDES, "note": "x"}
    answer = served(("/api/books", [noted, MOSS]), ("/api/books/1", noted)).get("/api/books/2")
    assert (answer.body, answer.doubts) == (MOSS, ())


@pytest.mark.parametrize("strict", [True, False])
def test_a_list_leaves_out_what_only_the_item_shows(strict):
    assert served(("/api/books", BOOKS), *DETAILED, strict=strict).get("/api/books").body == BOOKS


@pytest.mark.parametrize(("strict", "shown"), [(True, False), (False, True)])
def test_a_field_that_no_view_ever_showed_is_shown_by_default(strict, shown):
    api = served(("/api/books", BOOKS), strict=strict)
    put(api, {**TIDES, "colour": "blue"})
    assert ("colour" in api.get("/api/books").body[0]) is shown


def test_by_default_a_view_may_leave_out_what_another_shows_as_null():
    lines = [("/api/books", [{**TIDES, "note": "x"}, MOSS]), ("/api/books/2", {**MOSS, "note": None})]
    api = served(*lines)
    put(api, {**TIDES, "note": None})
    assert api.get("/api/books").body == [TIDES, MOSS]
    assert plan_of("get_books", *lines, strict=True).reason.code == "fields-differ"


def test_an_entity_that_only_a_differing_view_showed_is_in_doubt():
    api = served(("/api/books", BOOKS), ("/api/books/1", {**TIDES, "shelf": "A, by the door"}))
    assert doubts(api.get("/api/books/1")) == doubts(api.get("/api/books")) == []
    assert doubts(api.get("/api/books/2")) == ["other-view"]


def clocked(*listed):
    books = [{"id": number, "at": at} for number, at in enumerate(listed, 1)]
    items = [(f"/api/books/{number}", {"id": number, "at": f"2026-01-0{number}T10:00:00+00:00"}) for number in (1, 2)]
    return served(("/api/books", books), *items, strict=True)


@pytest.mark.parametrize(
    ("first", "second", "written", "shown"),
    [
        ("2026-01-01T10:00:00Z", "2026-01-02T10:00:00Z", "10:00:00.25+00:00", "2026-05-05T10:00:00.25Z"),
        ("2026-01-01 10:00:00.000Z", "2026-01-02 10:00:00.000Z", "10:00:00.5+00:00", "2026-05-05 10:00:00.500Z"),
        ("2026-01-01T12:00:00+02:00", "2026-01-02T12:00:00+02:00", "23:00:00+00:00", "2026-05-06T01:00:00+02:00"),
        (1767261600000, 1767348000000, "10:00:00.5+00:00", 1777975200500),
    ],
)
def test_a_written_clock_is_rendered_in_the_views_spelling(first, second, written, shown):
    api = clocked(first, second)
    assert list(api.model.plans["get_books"].clock_formats) == ["at"]
    assert api.model.plans["get_books_by_id"].clock_formats == {}
    put(api, {"id": 3, "at": f"2026-05-05T{written}"})
    assert [book["at"] for book in api.get("/api/books").body] == [first, second, shown]


@pytest.mark.parametrize("second", ["2026-01-02T10:00:00+00:00", "2026-01-02 10:00:00Z", "2026-07-07T10:00:00.0Z"])
def test_a_clock_also_shown_as_stored_or_spelled_two_ways_has_no_format(second):
    plan = clocked("2026-01-01T10:00:00Z", second).model.plans["get_books"]
    assert (plan.shape, plan.clock_formats) == ("list", {})
