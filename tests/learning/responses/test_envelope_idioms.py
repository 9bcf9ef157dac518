"""Each well-known envelope is learned from one browsing session and then words new calls as the application does."""

import json

import pytest

from tests.support.bookshop import ORIGIN, Page, Reply, Shop, browsing

IDIOMS = []


def idiom(**paging):
    def register(word):
        IDIOMS.append(pytest.param(word, paging, id=word.__name__))
        return word

    return register


@idiom(size="perPage")
def flat_page_counts(page):
    return {
        "page": page.number,
        "perPage": page.size,
        "totalItems": page.total,
        "totalPages": page.count,
        "items": page.rows,
    }


@idiom()
def page_flags_and_neighbours(page):
    return {
        "docs": page.rows,
        "totalDocs": page.total,
        "limit": page.size,
        "totalPages": max(page.count, 1),
        "page": page.number,
        "pagingCounter": page.offset + 1,
        "hasPrevPage": page.number > 1,
        "hasNextPage": page.more,
        "prevPage": page.number - 1 or None,
        "nextPage": page.number + 1 if page.more else None,
    }


@idiom(size="size", first=0)
def pages_from_zero_with_a_pageable(page):
    sort = {"sorted": "sort" in page.asked, "unsorted": "sort" not in page.asked, "empty": "sort" not in page.asked}
    return {
        "content": page.rows,
        "pageable": {
            "pageNumber": page.number - 1,
            "pageSize": page.size,
            "offset": page.offset,
            "paged": True,
            "sort": sort,
        },
        "totalElements": page.total,
        "totalPages": page.count,
        "last": not page.more,
        "first": page.number == 1,
        "size": page.size,
        "number": page.number - 1,
        "numberOfElements": len(page.rows),
        "empty": not page.rows,
    }


@idiom(size="size", first=0)
def hal_links_that_come_and_go(page):
    def to(number):
        return {"href": page.link(page=number, size=page.size)}

    links = {"self": to(page.number - 1)}
    links |= {"first": to(0), "last": to(page.count - 1)} if page.count > 1 else {}
    links |= {"prev": to(page.number - 2)} if page.number > 1 else {}
    links |= {"next": to(page.number)} if page.more else {}
    counts = {"size": page.size, "totalElements": page.total, "totalPages": page.count, "number": page.number - 1}
    return {"_embedded": {"books": page.rows}, "_links": links, "page": counts}


@idiom(size="per_page")
def paginator_with_page_urls(page):
    def to(number):
        return page.link(carry=False, page=number)

    last = max(page.count, 1)
    before, after = to(page.number - 1) if page.number > 1 else None, to(page.number + 1) if page.more else None
    return {
        "current_page": page.number,
        "data": page.rows,
        "first_page_url": to(1),
        "from": page.offset + 1 if page.rows else None,
        "last_page": last,
        "last_page_url": to(last),
        "next_page_url": after,
        "path": ORIGIN + page.path,
        "per_page": page.size,
        "prev_page_url": before,
        "to": page.offset + len(page.rows) if page.rows else None,
        "total": page.total,
    }


@idiom()
def view_only_when_there_are_pages(page):
    def to(number):
        return page.link(origin="", plus=False, page=number)

    view = {"@id": to(page.number), "hydra:first": to(1), "hydra:last": to(page.count)}
    view |= {"hydra:previous": to(page.number - 1)} if page.number > 1 else {}
    view |= {"hydra:next": to(page.number + 1)} if page.more else {}
    body = {"@id": page.path, "hydra:member": page.rows, "hydra:totalItems": page.total}
    return body | ({"hydra:view": view} if page.count > 1 else {})


@idiom(size="per_page")
def paging_headers(page):
    relations = {"prev": page.number - 1, "next": page.more and page.number + 1, "first": 1, "last": max(page.count, 1)}
    links = [
        f'<{page.link(ordered=True, page=number, per_page=page.size)}>; rel="{relation}"'
        for relation, number in relations.items()
        if number
    ]
    headers = {"X-Page": page.number, "X-Per-Page": page.size, "X-Total": page.total, "Link": ", ".join(links)}
    headers |= {"X-Next-Page": relations["next"] or "", "X-Prev-Page": relations["prev"] or ""}
    return Reply(page.rows, {name: str(value) for name, value in headers.items()})


@idiom(step="offset", first=None)
def content_range_with_partial_status(page):
    shown = f"{page.offset}-{page.offset + len(page.rows) - 1}" if page.rows else "*"
    return Reply(page.rows, {"Content-Range": f"{shown}/{page.total}"}, 206 if len(page.rows) < page.total else 200)


@idiom(size="pageSize")
def json_in_a_header(page):
    counts = {"TotalCount": page.total, "PageSize": page.size, "CurrentPage": page.number, "HasNext": page.more}
    return Reply(page.rows, {"X-Pagination": json.dumps(counts)})


@idiom(step="offset", first=None)
def page_info_beside_offsets(page):
    info = {"totalRows": page.total, "page": page.number, "pageSize": page.size}
    return {"list": page.rows, "pageInfo": info | {"isFirstPage": page.number == 1, "isLastPage": not page.more}}


@idiom(step="offset", first=None)
def sorted_links_that_drop_a_zero(page):
    after = page.link(ordered=True, limit=page.size, offset=page.offset + page.size)
    before = page.link(ordered=True, limit=page.size, offset=max(page.offset - page.size, 0) or None)
    return {
        "count": page.total,
        "next": after if page.more else None,
        "previous": before if page.offset else None,
        "results": page.rows,
    }


@idiom(step="from", size="size", first=None)
def nested_hits_with_a_timing(page):
    return {"timed_out": False, "hits": {"total": {"value": page.total, "relation": "eq"}, "hits": page.rows}}


@idiom(step="offset", first=None)
def has_more_and_edge_ids(page):
    ids = [row["id"] for row in page.rows] or [None]
    return {
        "object": "list",
        "url": page.path,
        "data": page.rows,
        "has_more": page.more,
        "first_id": ids[0],
        "last_id": ids[-1],
    }


@idiom(step="offset", first=None)
def remaining_count_only_while_more_follow(page):
    remaining = {"remainingItemCount": page.total - page.offset - page.size} if page.more else {}
    return {"kind": "BookList", "metadata": {"resourceVersion": "77"} | remaining, "items": page.rows}


@idiom(step="start", size="length", first=None)
def filtered_and_unfiltered_totals(page):
    return {"recordsTotal": len(page.everything), "recordsFiltered": page.total, "data": page.rows}


@idiom(step="offset", first=None)
def links_listed_by_relation(page):
    links = [{"rel": "self", "href": page.link()}]
    links += [{"rel": "next", "href": page.link(offset=page.offset + page.size)}] * page.more
    return {"items": page.rows, "count": len(page.rows), "hasMore": page.more, "links": links}


@idiom()
def echoed_parameters_with_defaults(page):
    return {
        "rows": page.rows,
        "total": str(page.total),
        "genre": page.asked.get("genre"),
        "sort": page.asked.get("sort", "id"),
    }


@idiom()
def facets_and_sums(page):
    genres = [row["genre"] for row in page.matches]
    facets = {"genre": {genre: genres.count(genre) for genre in genres}}
    return {
        "hits": page.rows,
        "found": page.total,
        "facets": facets,
        "sum": {"pages": sum(row["pages"] for row in page.matches) or None},
    }


@idiom()
def empty_members_left_out(page):
    return {name: value for name, value in {"books": page.rows, "total_size": page.total}.items() if value}


@pytest.mark.parametrize(("word", "paging"), IDIOMS)
def test_new_calls_are_worded_as_the_application_would(word, paging):
    recorded, new = browsing(**paging)
    shop = Shop(lambda target: word(Page(target, **paging)), recorded)
    assert shop.model.plans["get_books"].result == "passes"
    for target in new:
        assert "unexplained-response" not in shop.checked_doubts(target), target


def test_a_menu_with_an_entry_for_each_page_has_no_rule_and_names_a_doubt():
    def word(page):
        menu = [{"label": str(number), "active": number == page.number} for number in range(1, page.count + 1)]
        return {"data": page.rows, "total": page.total, "links": menu}

    recorded, new = browsing()
    shop = Shop(lambda target: word(Page(target)), recorded)
    for target in new:
        answer = shop.answer(target)
        assert answer.doubts or answer.body == word(Page(target)), target
