"""Missing entities, pages past the end, and the envelopes of items."""

import pytest

from tests.support.bookshop import TABLES, Page, Reply, Shop, browsing

ITEMS = ["/api/books/1", "/api/books/2", "/api/authors/101", "/api/authors/102", "/api/books", "/api/authors"]


def items(missing, wrap=lambda row, target: row):
    def application(target):
        noun, _, key = target.removeprefix("/api/").partition("/")
        row = next((row for row in TABLES[noun] if str(row["id"]) == key), None)
        return TABLES[noun] if not key else wrap(row, target) if row else Reply(missing(noun, key), status=404)

    return application


@pytest.mark.parametrize(
    "missing",
    [
        lambda noun, key: {"code": 404, "message": f"No {noun[:-1].title()} with id '{key}' in v1."},
        lambda noun, key: {"errors": [{"detail": {"id": int(key), "resource": noun}}]},
        lambda noun, key: {"status": 404, "path": f"/api/{noun}/{key}"},
    ],
)
def test_a_404_repeats_what_was_asked(missing):
    shop = Shop(items(missing), [*ITEMS, "/api/books/999"])
    assert shop.checked_doubts("/api/books/77") == []
    assert shop.checked_doubts("/api/authors/77") == ["borrowed-convention"]


def test_a_status_that_equals_the_id_is_no_echo():
    shop = Shop(items(lambda noun, key: {"code": 404, "error": "Not Found"}), [*ITEMS, "/api/books/404"])
    assert shop.checked_doubts("/api/books/77") == []


def test_without_any_recorded_absence_a_404_is_guessed():
    answer = Shop(items(None), ITEMS).answer("/api/books/77")
    assert (answer.status, answer.body) == (404, {"error": "Not Found"})
    assert answer.doubts


def test_an_item_envelope_follows_the_key_and_the_entity():
    def wrap(row, target):
        return {"data": row, "links": {"self": "https://app.test" + target}, "meta": {"title": row.get("title")}}

    assert Shop(items(None, wrap), ITEMS).checked_doubts("/api/books/17") == []


def test_an_item_envelope_that_nothing_explains_is_a_doubt():
    shop = Shop(items(None, lambda row, _: {"data": row, "views": row["id"] * 7919 % 100}), ITEMS)
    assert shop.checked_doubts("/api/books/2") == []
    assert [doubt.code for doubt in shop.answer("/api/books/17").doubts] == ["unexplained-response"]


def refusing_far_pages(target):
    page = Page(target)
    if page.number > max(page.count, 1):
        return Reply({"detail": f"Page {page.number} is invalid."}, status=404)
    return {"count": page.total, "results": page.rows}


def test_a_page_past_the_end_is_an_error_where_one_was_recorded():
    shop = Shop(refusing_far_pages, [*browsing()[0], "/api/books?page=12", "/api/authors", "/api/authors?page=2"])
    assert shop.checked_doubts("/api/books?genre=poetry&page=3") == []
    assert shop.checked_doubts("/api/books?genre=poetry&page=2") == []
    assert shop.checked_doubts("/api/authors?page=3") == ["borrowed-convention"]


def test_a_page_past_the_end_is_a_doubt_where_none_was_recorded():
    answer = Shop(refusing_far_pages, browsing()[0]).answer("/api/books?page=12")
    assert answer.body == {"count": 23, "results": []}
    assert "unexplained-response" in [doubt.code for doubt in answer.doubts]
