"""What identifies an entity, and where a body keeps it, under the strict profile."""

import pytest

from stateview.basis.overrides import IdentifyBy
from stateview.values.words import IDENTITY_NAMES
from tests.support.books import BOOKS, MOSS, TIDES, plan_of, reads
from tests.support.learning import learned


def identity(*lines, **settings):
    found = learned(reads(*lines), strict=True, **settings).types.get("/api/books")
    return found and (found.id_field, found.id_basis)


def test_the_field_that_repeats_the_path_value_beats_an_identity_name():
    book = {"id": 1, "isbn": 978}
    assert identity(("/api/books", [book]), ("/api/books/978", book)) == ("isbn", "path-parameter")


def test_a_field_that_repeats_it_in_only_some_reads_proves_nothing():
    assert identity(("/api/books/1", {"rank": 1}), ("/api/books/2", {"rank": 5})) is None


@pytest.mark.parametrize(
    ("body", "pointer"),
    [(TIDES, ""), ({"book": TIDES}, "/book"), ([TIDES], "/0"), ({"books": [TIDES]}, "/books/0")],
)
def test_an_item_is_the_body_a_wrapper_member_or_an_only_element(body, pointer):
    plan = plan_of("get_books_by_id", ("/api/books/1", body), strict=True)
    assert (plan.shape, plan.route.pointer) == ("item", pointer)


@pytest.mark.parametrize("body", [{"data": {"book": TIDES}}, [TIDES, MOSS]])
def test_it_is_not_found_deeper_or_among_several(body):
    assert plan_of("get_books_by_id", ("/api/books/1", body), strict=True).reason.code == "no-identity"


@pytest.mark.parametrize("first", range(len(IDENTITY_NAMES)), ids=IDENTITY_NAMES)
def test_without_an_item_read_the_first_identity_name_is_taken(first):
    listed = [dict.fromkeys(IDENTITY_NAMES[first:], value) for value in "ab"]
    assert identity(("/api/books", listed)) == (IDENTITY_NAMES[first], "field-name")


@pytest.mark.parametrize("other", [{"id": 1, "slug": "b"}, {"slug": "b"}], ids=["repeated", "lacking"])
def test_every_listed_item_must_carry_the_name_distinctly(other):
    assert identity(("/api/books", [{"id": 1, "slug": "a"}, other])) == ("slug", "field-name")


def test_an_identity_name_needs_one_listed_item():
    assert identity(("/api/books", [TIDES])) == ("id", "field-name")
    assert identity(("/api/books", [])) is None


@pytest.mark.parametrize("name", ["bookId", "book_id"])
def test_a_suffix_name_needs_a_list_of_two(name):
    listed = [{"authorId": 9, name: number} for number in (1, 2)]
    assert identity(("/api/books", listed)) == (name, "field-name")
    assert identity(("/api/books", listed[:1])) is None


def test_an_envelope_that_is_itself_an_entity_is_no_list():
    assert plan_of("get_shelf", ("/api/shelf", {"id": 9, "books": BOOKS}), strict=True).shape == "document"
    assert plan_of("get_shelf", ("/api/shelf", {"size": 9, "books": BOOKS}), strict=True).shape == "list"


def test_an_override_names_the_identity():
    override = IdentifyBy("GET", "/api/books", "/title")
    assert identity(("/api/books", BOOKS), overrides=[override]) == ("title", "override")
