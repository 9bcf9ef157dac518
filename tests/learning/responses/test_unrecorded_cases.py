"""Envelopes and errors in cases that no recording shows."""

import stateview
from tests.support.books import BOOKS, doubts, reads, served
from tests.support.bookshop import Page, Shop


def test_a_link_by_offset_states_the_size_that_the_call_left_out():
    def word(target):
        page = Page(target, step="offset", first=None)
        following = page.link(ordered=True, limit=page.size, offset=page.offset + page.size) if page.more else None
        earlier = page.link(ordered=True, limit=page.size, offset=page.offset - page.size) if page.offset else None
        return {"count": page.total, "next": following, "previous": earlier, "results": page.rows}

    recorded = [
        "",
        "?limit=30",
        "?limit=4&offset=8",
        "?limit=3&offset=9",
        "?limit=4&genre=travel",
        "?limit=9&offset=18",
    ]
    Shop(word, [f"/api/books{query}" for query in recorded]).checked_doubts("/api/books?offset=10")


def test_the_links_of_one_envelope_order_their_parameters_alike():
    def word(target):
        page = Page(target)
        following = page.link(ordered=True, page=page.number + 1) if page.more else None
        earlier = page.link(ordered=True, page=page.number - 1) if page.offset else None
        return {"count": page.total, "next": following, "previous": earlier, "results": page.rows}

    recorded = [
        "",
        "?limit=30",
        "?page=2",
        "?page=3",
        "?page=5",
        "?sort=title&limit=4",
        "?genre=travel",
        "?genre=history",
    ]
    Shop(word, [f"/api/books{query}" for query in recorded]).checked_doubts("/api/books?sort=title&page=2&limit=3")


def test_an_empty_list_that_links_to_its_last_page_counts_one():
    def word(target):
        page = Page(target)
        return {
            "data": page.rows,
            "count": page.total,
            "pages": page.count or 1,
            "last": page.link(page=page.count or 1),
        }

    recorded = ["", "?limit=30", "?page=2", "?limit=4", "?genre=travel", "?genre=history"]
    Shop(word, [f"/api/books{query}" for query in recorded]).checked_doubts("/api/books?genre=unheard")


def test_a_link_keeps_a_parameter_that_the_call_repeats():
    lines = [
        (f"/api/books{query}", {"self": f"/api/books{query}", "items": BOOKS})
        for query in ("", "?tag=a", "?tag=b&tag=c")
    ]
    app = stateview.Environment(stateview.extract(reads(*lines).to_bytes(), no_forecast=True))
    assert app.call("/api/books?tag=c&tag=a").body["self"] == "/api/books?tag=c&tag=a"


def test_a_missing_name_is_repeated_without_its_closing_dot():
    zones = [{"id": f"{name}.", "size": len(name)} for name in ("oak", "hazel", "willow")]
    opened = [(f"/api/zones/{zone['id']}", zone) for zone in zones]
    api = served(("/api/zones", zones), *opened, ("/api/zones/elm.", {"error": "No zone 'elm'"}, 404))
    assert api.get("/api/zones/ash.").body == {"error": "No zone 'ash'"}


def test_an_id_of_the_error_itself_is_in_doubt_unless_it_is_named_for_tracing():
    def missing(name):
        error = {name: "9af14ab0-de8e-4af9-b319-91c8540460eb", "detail": "Not found."}
        return served(("/api/books", BOOKS), ("/api/books/1", BOOKS[0]), ("/api/books/9", error, 404)).get(
            "/api/books/77"
        )

    assert "volatile" in doubts(missing("id")) and "volatile" not in doubts(missing("request_id"))


def test_links_keep_an_order_of_the_applications_own():
    def word(target):
        page = Page(target)
        asked = page.asked | {"page": page.number + 1}
        query = "&".join(f"{name}={asked[name]}" for name in ("sort", "page", "genre", "limit") if name in asked)
        return {"count": page.total, "next": f"/api/books?{query}" if page.more else None, "results": page.rows}

    recorded = ["", "?limit=30", "?page=2", "?limit=4&sort=title", "?limit=2&genre=travel", "?genre=history"]
    Shop(word, [f"/api/books{query}" for query in recorded]).checked_doubts(
        "/api/books?genre=poetry&limit=2&sort=title"
    )
