"""Projections and expansions."""

from urllib.parse import parse_qsl

import pytest

from tests.support.books import remove
from tests.support.bookshop import AUTHORS, BOOKS, TABLES, Shop
from tests.support.learning import Served

PLAIN = ["/api/books", "/api/authors", "/api/books/1", "/api/books/2", "/api/authors/101", "/api/authors/102"]
FILTERED = ["/api/books?genre=travel", "/api/books?genre=history"]


def author_of(book):
    return next(author for author in AUTHORS if author["id"] == book["authorId"])


def books_of(author):
    return [book for book in BOOKS if book["authorId"] == author["id"]]


def shop(form, targets, wrap=lambda shown, rows, asked: shown, **settings):
    """`form` gives one row as the parameters ask."""

    def application(target):
        path, _, query = target.partition("?")
        asked, (noun, _, key) = dict(parse_qsl(query, True)), path.removeprefix("/api/").partition("/")
        rows = [row for row in TABLES[noun] if key in ("", str(row["id"]))]
        rows = [row for row in rows if asked.get("genre") in (None, row.get("genre"))]
        shown = [form(row, asked) for row in rows]
        return wrap(shown[0] if key else shown, rows, asked)

    return Shop(application, [*PLAIN, *FILTERED, *targets], **settings)


def selecting(parameter, kept=()):
    def form(row, asked):
        names = [*kept, *asked[parameter].split(",")] if parameter in asked else row
        return {name: row[name] for name in names}

    return form


@pytest.mark.parametrize("parameter", ["fields", "$select", "attributesToRetrieve", "gimme"])
def test_a_selection_is_learned_whatever_its_name(parameter):
    books = shop(selecting(parameter), [f"/api/books?{parameter}=id,title", f"/api/books?{parameter}=title,pages"])
    assert books.checked_doubts(f"/api/books?genre=poetry&{parameter}=pages,genre") == []
    assert books.checked_doubts(f"/api/books/9?{parameter}=title") == []
    assert books.model.plans["get_books"].response.shaping[parameter].details == {"effect": "select"}


def test_members_that_are_always_kept():
    books = shop(selecting("fields", kept=["id"]), ["/api/books?fields=title"])
    assert books.checked_doubts("/api/books/7?fields=pages") == []


def test_an_identity_that_was_always_asked_for_leaves_a_rival():
    books = shop(selecting("fields"), ["/api/books?fields=id,title"])
    assert books.checked_doubts("/api/books?fields=id,pages") == []
    assert books.checked_doubts("/api/books?fields=pages") == ["rival"]


def test_another_type_borrows_a_selection_with_a_doubt():
    books = shop(selecting("fields", kept=["id"]), ["/api/books?fields=title"])
    assert books.checked_doubts("/api/authors?fields=born") == ["borrowed-convention"]


def test_a_field_that_no_recording_shows_is_a_doubt():
    answer = shop(selecting("fields", kept=["id"]), ["/api/books?fields=title"]).answer("/api/books/3?fields=isbn")
    assert (answer.body, [doubt.code for doubt in answer.doubts]) == ({"id": 3}, ["unknown-parameter"])


def test_an_exclusion():
    def form(row, asked):
        return {name: value for name, value in row.items() if name not in asked.get("omit", "").split(",")}

    assert shop(form, ["/api/books?omit=pages"]).checked_doubts("/api/books/4?omit=title,genre") == []


def test_the_strict_profile_replays_a_projection():
    books = shop(selecting("fields"), ["/api/books?fields=id,title"], strict=True)
    assert books.answer("/api/books?fields=id,pages").reason == "projection"


def expanding(place):
    def form(row, asked):
        related = {"author": author_of, "books": books_of}
        found = {name: related[name](row) for name in asked.get("expand", "").split(",") if name}
        return place(row, found) if found else row

    return form


@pytest.mark.parametrize("place", [lambda row, found: row | found, lambda row, found: row | {"expand": found}])
def test_a_reference_is_expanded_where_the_recordings_put_it(place):
    books = shop(expanding(place), ["/api/books/3?expand=author"])
    assert books.checked_doubts("/api/books?genre=poetry&expand=author") == []
    assert books.checked_doubts("/api/authors/104?expand=books") == ["borrowed-convention"]


def test_children_are_expanded_from_their_reference():
    books = shop(expanding(dict.__or__), ["/api/authors/103?expand=books"])
    assert books.checked_doubts("/api/authors?expand=books") == []


def test_an_expansion_shows_the_live_entity():
    service = Served(shop(expanding(dict.__or__), ["/api/books/3?expand=author"]).model)
    remove(service, 104, "/api/authors")
    assert service.get("/api/books/3?expand=author").body["author"] is None


def test_a_dotted_field_opens_a_reference():
    def form(row, asked):
        shown = {}
        for name, _, inner in (field.partition(".") for field in asked.get("fields", ",".join(row)).split(",")):
            shown[name] = {inner: author_of(row)[inner]} if inner else row[name]
        return shown

    books = shop(form, ["/api/books?fields=title,authorId.name"])
    assert books.checked_doubts("/api/books/8?fields=pages,authorId.born") == []


def hiding_authors(row, asked):
    plain = {name: value for name, value in row.items() if name != "authorId"}
    if asked.get("populate") in ("author", "*"):
        return plain | {"author": author_of(row)}
    return plain | ({"books": [hiding_authors(book, {}) for book in books_of(row)]} if "populate" in asked else {})


def test_a_relation_that_only_expansions_show_is_kept_in_the_state():
    books = shop(hiding_authors, ["/api/books?populate=*", "/api/authors/101?populate=books"])
    assert books.checked_doubts("/api/books/12?populate=author") == []
    assert books.checked_doubts("/api/authors/105?populate=books") == []
    assert books.checked_doubts("/api/books/12") == []


def test_an_entity_that_was_never_expanded_has_unknown_relatives():
    answer = shop(hiding_authors, ["/api/books/3?populate=author"]).answer("/api/books/4?populate=author")
    assert "author" not in answer.body
    assert [doubt.code for doubt in answer.doubts] == ["incomplete-state"]


def test_side_loaded_entities():
    def wrap(shown, rows, asked):
        authors = [author for author in AUTHORS if any(row.get("authorId") == author["id"] for row in rows)]
        return {"data": shown} | ({"included": authors} if "include" in asked else {})

    books = shop(lambda row, _: row, ["/api/books?include=author", "/api/books/3?include=author"], wrap)
    assert books.checked_doubts("/api/books?genre=poetry&include=author") == []
    assert books.checked_doubts("/api/books/9?include=author") == []


def test_a_parameter_named_like_an_expansion_may_be_a_filter():
    def wrap(shown, rows, asked):
        return [row for row in shown if str(row["id"]) in asked["include"].split(",")] if "include" in asked else shown

    books = shop(lambda row, _: row, ["/api/books?include=3,5", "/api/books?include=1,8,9"], wrap)
    assert not books.model.plans["get_books"].response.shaping


def test_a_summary_counts_the_matches():
    def wrap(shown, rows, asked):
        return {"data": [{"count": str(len(rows))}] if "aggregate[count]" in asked else shown}

    books = shop(
        lambda row, _: row, ["/api/books?aggregate[count]=*", "/api/books?aggregate[count]=*&genre=travel"], wrap
    )
    assert books.checked_doubts("/api/books?genre=poetry&aggregate[count]=*") == []
    assert books.checked_doubts("/api/authors?aggregate[count]=*") == ["borrowed-convention"]
    assert books.answer("/api/books?aggregate[sum]=pages").source == "recording"
