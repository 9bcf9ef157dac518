"""Counters and totals under the strict profile."""

from dataclasses import replace

from stateview.model.state import Entity
from tests.support.har import Har
from tests.support.learning import Served, learned

BOOKS = [{"id": n, "shelf": "abc"[n % 3], "title": f"Book {n}"} for n in range(1, 8)]


def on(shelf):
    return [book for book in BOOKS if book["shelf"] == shelf]


def served(whole, filtered=None):
    """`whole` and `filtered` put a page and its number of matches into an envelope."""
    har = Har()
    har.get("/api/books", whole(BOOKS, len(BOOKS)))
    if filtered:
        har.get("/api/books?shelf=a", filtered(on("a"), 2))
        har.get("/api/books?shelf=b&limit=2", filtered(on("b")[:2], 3))
    return Served(learned(har, strict=True))


def with_another_book(service):
    collection = service.state.collections["/api/books"]
    book = Entity(collection.type_id, "/api/books", "8", {"id": 8, "shelf": "b", "title": "Book 8"})
    service.state = replace(service.state.with_entity(book), writes=1)
    return service


def test_a_counter_follows_the_number_listed():
    service = with_another_book(served(lambda items, _: {"items": items, "count": len(items), "version": 7}))
    body = service.get("/api/books").body
    assert (len(body["items"]), body["count"], body["version"]) == (8, 8, 7)


def test_a_nested_counter_moves_and_the_members_beside_it_stay():
    def envelope(items, total):
        return {"items": items, "pageInfo": {"totalRows": total, "pageSize": 7, "isLastPage": True}}

    body = with_another_book(served(envelope)).get("/api/books").body
    assert body["pageInfo"] == {"totalRows": 8, "pageSize": 7, "isLastPage": True}


def test_a_total_counts_every_match_before_paging():
    def envelope(items, total):
        return {"items": items, "pageInfo": {"totalRows": total}}

    body = served(envelope, envelope).get("/api/books?shelf=c&limit=1").body
    assert (len(body["items"]), body["pageInfo"]) == (1, {"totalRows": 2})


def test_a_number_of_items_member_counts_the_page():
    def envelope(items, total):
        return {"items": items, "totalElements": total, "numberOfElements": len(items)}

    body = served(envelope, envelope).get("/api/books?shelf=b&limit=1").body
    assert (body["totalElements"], body["numberOfElements"]) == (3, 1)


def test_a_query_only_total_is_never_added_to_another_envelope():
    service = with_another_book(
        served(lambda items, _: {"items": items}, lambda items, n: {"items": items, "total": n})
    )
    assert service.get("/api/books").body.keys() == {"items"}
    assert service.get("/api/books?shelf=b&limit=2").body["total"] == 4


def test_a_total_keeps_its_decimal_string_type():
    def envelope(items, total):
        return {"items": items, "total": str(total)}

    assert served(envelope, envelope).get("/api/books?shelf=b&limit=1").body["total"] == "3"


def test_a_padded_total_stays_as_recorded():
    def envelope(items, total):
        return {"items": items, "total": f"{total:02}"}

    body = with_another_book(served(envelope, envelope)).get("/api/books?shelf=b&limit=2").body
    assert body["total"] == "03"


def test_a_line_that_keeps_its_recorded_members_keeps_its_total():
    har = Har()
    har.get("/api/books", {"items": BOOKS, "total": 7})
    har.get("/api/books?shelf=a", {"items": on("a"), "total": 2})
    har.get("/api/books?mood=odd", {"items": [BOOKS[4], BOOKS[0], BOOKS[2]], "total": 5})
    answer = with_another_book(Served(learned(har, strict=True))).get("/api/books?mood=odd")
    assert (answer.membership, answer.body["total"]) == ("recorded", 5)


def test_no_expression_is_learned_under_the_strict_profile():
    har = Har()
    har.get("/api/books/1", BOOKS[0])
    har.get("/api/books/99", {"message": "No book 99"}, status=404)
    answer = Served(learned(har, strict=True)).get("/api/books/55")
    assert (answer.status, answer.body) == (404, {"message": "No book 99"})
