"""What is borrowed, what has rivals and what stays unexplained."""

from zlib import crc32

from stateview.basis.overrides import VolatileMember
from tests.support.books import doubts
from tests.support.bookshop import Page, Reply, Shop, browsing

RECORDED = browsing()[0]


def linked(target):
    page = Page(target)
    return {"count": page.total, "next": page.link(page=page.number + 1) if page.more else None, "results": page.rows}


def test_a_list_that_never_had_a_second_page_borrows_its_links():
    shop = Shop(linked, [*RECORDED, "/api/shelves"])
    assert "borrowed-convention" in shop.checked_doubts("/api/shelves?limit=2")
    assert any("taken from get_books" in sentence for sentence in shop.sentences("get_shelves"))


def test_a_link_that_no_recording_shows_is_a_doubt():
    shop = Shop(linked, ["/api/books?limit=30", "/api/books?limit=40&genre=travel", "/api/books?limit=50&genre=poetry"])
    assert "unexplained-response" in doubts(shop.answer("/api/books?limit=2"))


def test_a_member_that_a_parameter_switches_on():
    def application(target):
        page = Page(target)
        counts = {"total_count": len(page.everything), "filter_count": page.total}
        meta = {name: count for name, count in counts.items() if page.asked.get("meta") in (name, "*")}
        return {"data": page.rows} | ({"meta": meta} if meta else {})

    asked = ["genre=travel&meta=filter_count", "genre=history&meta=*", "genre=travel&page=2&meta=total_count"]
    shop = Shop(application, [*RECORDED, *(f"/api/books?{query}" for query in asked)])
    for meta in ("", "&meta=*", "&meta=filter_count", "&meta=total_count"):
        assert shop.checked_doubts(f"/api/books?genre=poetry{meta}") == []


def test_the_number_of_pages_of_an_empty_list_has_a_rival_until_one_is_recorded():
    def application(target):
        page = Page(target)
        return {"items": page.rows, "total": page.total, "totalPages": page.count}

    unsettled = Shop(application, [target for target in RECORDED if "none" not in target])
    assert unsettled.checked_doubts("/api/books?genre=poetry") == []
    assert unsettled.checked_doubts("/api/books?genre=unheard") == ["rival"]
    assert Shop(application, RECORDED).checked_doubts("/api/books?genre=unheard") == []


def with_member(name):
    return lambda target: {"items": Page(target).rows, "total": Page(target).total, name: crc32(target.encode())}


def test_a_member_that_varies_without_a_rule_is_a_doubt_on_new_calls():
    shop = Shop(with_member("weight"), RECORDED)
    assert shop.checked_doubts("/api/books?genre=travel") == []
    assert doubts(shop.answer("/api/books?genre=poetry")) == ["unexplained-response"]


def test_a_timing_is_no_doubt():
    assert doubts(Shop(with_member("tookMs"), RECORDED).answer("/api/books?genre=poetry")) == []


def test_a_volatile_member_override_lifts_the_doubt_and_is_marked():
    override = VolatileMember("GET", "/api/books", "/weight")
    shop = Shop(with_member("weight"), RECORDED, overrides=[override])
    assert doubts(shop.answer("/api/books?genre=poetry")) == []
    evidence = shop.model.plans["get_books"].response.evidence
    assert [one.rule for one in evidence if one.pointer == "/weight"] == ["override"]


def test_the_total_counts_the_pages_that_were_never_recorded():
    shop = Shop(linked, ["/api/books", "/api/books?page=2", "/api/books?limit=3"])
    body = shop.answer("/api/books?limit=2&page=2").body
    assert body == linked("/api/books?limit=2&page=2")


def test_a_cursor_leads_to_the_next_page():
    def application(target):
        page = Page(target, step="cursor", first=None)
        return Reply({"items": page.rows} | ({"next_cursor": str(page.offset + page.size)} if page.more else {}))

    shop = Shop(application, ["/api/books", *(f"/api/books?cursor={n}" for n in (5, 10, 15, 20)), "/api/books?limit=3"])
    assert "unexplained-response" not in shop.checked_doubts("/api/books?limit=7&cursor=7")


def test_each_expression_has_a_sentence():
    sentences = Shop(linked, RECORDED).sentences("get_books")
    assert sentences[0] == "count is the number of matches."
    assert sentences[1].startswith("next is a link with page as the next page's number")
