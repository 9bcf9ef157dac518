"""Which records make tools, and what the tools are called."""

import pytest

from stateview.basis.errors import InputError
from tests.support.books import BOOKS, reads
from tests.support.har import Har
from tests.support.learning import learned


def manifest_of(har, **settings):
    return learned(har, strict=True, **settings).manifest


def labels(har):
    return [tool.label for tool in manifest_of(har).tools.values()]


def test_the_primary_origin_has_the_most_json_records():
    har = reads(("https://ads.test/api/spots", []), ("/api/books", BOOKS), ("/api/shelves", []))
    for page in range(3):
        har.get(f"https://cdn.test/{page}.html", text="<p>", media_type="text/html")
    manifest = manifest_of(har)
    assert manifest.origin == "https://app.test"
    assert {(own.origin, own.reason) for own in manifest.excluded} == {
        ("https://ads.test", "other-origin"),
        ("https://cdn.test", "other-origin"),
    }
    assert manifest_of(har, origin="ads.test").origin == "https://ads.test"


def test_an_origin_that_no_record_has_is_refused():
    with pytest.raises(InputError, match=r"No record comes from other\.test"):
        manifest_of(reads(("/api/books", BOOKS)), origin="other.test")


@pytest.mark.parametrize("media_type", ["application/json", "application/hal+json", "text/plain", "text/markdown"])
def test_a_json_like_answer_makes_a_tool_anywhere(media_type):
    har = Har()
    har.get("/notes", text="{}", media_type=media_type)
    assert labels(har) == ["GET /notes"]


def test_a_route_under_api_and_a_write_without_an_answer_make_tools():
    har = reads(("/me", {}))
    har.get("/api/report", text="a,b", media_type="text/csv")
    har.get("/apis/report", text="a,b", media_type="text/csv")
    har.post("/logout", status=204)
    assert labels(har) == ["GET /me", "GET /api/report", "GET /apis/report", "POST /logout"]


def test_every_other_route_is_excluded_with_its_reason():
    har = reads(("/me", {}))
    har.get("/home", text="<p>", media_type="text/html")
    har.get("/app.js", text="f()", media_type="text/javascript")
    har.get("/report", text="a,b", media_type="text/csv")
    assert [(own.path, own.reason, own.ordinals) for own in manifest_of(har).excluded] == [
        ("/home", "ui-page-or-asset", (1,)),
        ("/app.js", "ui-page-or-asset", (2,)),
        ("/report", "non-json", (3,)),
    ]


def test_one_trailing_slash_names_the_same_tool_and_an_inner_empty_segment_does_not():
    har = reads(("/api/books", BOOKS), ("/api/books/", BOOKS), ("/api//books", BOOKS))
    assert [tool.ordinals for tool in manifest_of(har).tools.values()] == [(0, 1), (2,)]


@pytest.mark.parametrize(
    ("method", "path", "name"),
    [
        ("GET", "/api/v1/books", "get_books"),
        ("GET", "/apis/books/7", "get_books_by_id"),
        ("POST", "/api/books/search", "post_books_search"),
        ("GET", "/api/dashboards/uid/sales", "get_dashboards_by_uid"),
        ("GET", "/api/books/7/loans/9", "get_books_loans_by_id_id_2"),
        ("GET", "/api/Book-Shelves", "get_book_shelves"),
        ("GET", "/api/" + "long" * 30, ("get_" + "long" * 30)[:60]),
    ],
)
def test_a_name_is_the_method_the_literals_and_the_parameters(method, path, name):
    har = Har()
    har.add(method, path, {})
    assert list(manifest_of(har).tools) == [name]


def test_names_that_clash_are_numbered():
    assert list(manifest_of(reads(("/api/v1/books", []), ("/api/v2/books", []))).tools) == ["get_books", "get_books_2"]
