"""Which writes a list speaks for, and when it fixes a position, under the strict profile."""

from tests.support.learning import learned
from tests.support.shelf import Library, books

NEW = {"title": "Salt Marsh", "shelf": "a"}
CREATE, UPDATE, DELETE = "post_books", "patch_books_by_id", "delete_books_by_id"


def by(field, rows):
    return sorted(rows, key=lambda row: row[field])


def browsed(**settings):
    library = Library(**settings)
    library.on_shelf("a")
    library.on_shelf("b")
    library.list("?sort=title", by("title", library.rows))
    library.list("?sort=shelf", by("shelf", library.rows))
    library.list("?limit=2", library.rows[:2])
    return library


def test_a_filter_that_lists_the_new_entity_confirms_the_create():
    library = browsed()
    library.create(NEW)
    read = library.on_shelf("a")
    assert learned(library, strict=True).writes[CREATE].checked_ordinals == (read,)


def test_a_filter_does_not_speak_for_the_rest_of_the_collection():
    library = browsed()
    library.create(NEW)
    library.on_shelf("b")
    assert library.verdicts() == {CREATE: "unconfirmed"}


def test_a_filter_covers_the_deleted_entity_that_its_line_listed():
    library = browsed()
    library.remove(2)
    library.on_shelf("b")
    assert library.verdicts() == {DELETE: "unconfirmed"}
    library.on_shelf("a")
    assert library.verdicts() == {DELETE: None}


def test_a_line_that_only_sorts_and_holds_every_match_covers_the_collection():
    library = browsed()
    library.remove(5)
    library.list("?limit=3", library.rows[:3])
    assert library.verdicts() == {DELETE: "unconfirmed"}
    library.list("?sort=-id", library.rows[::-1])
    assert library.verdicts() == {DELETE: None}


def test_a_read_on_a_line_it_did_not_name_counts_as_gone_only_what_it_listed():
    library = browsed()
    library.remove(2)
    library.on_shelf("c")
    assert library.verdicts() == {DELETE: "unconfirmed"}
    library.list("?shelf=a&limit=9", [row for row in books() if row["shelf"] == "a"])
    assert library.verdicts() == {DELETE: "contradicted"}


def test_a_failed_read_covers_the_held_entity_that_the_answer_leaves_out():
    library = browsed()
    library.update(2, {"shelf": "b"})
    library.list("?shelf=a", [row for row in books() if row["shelf"] == "a"])
    assert library.verdicts() == {UPDATE: "contradicted"}


def test_a_read_with_a_parameter_without_a_role_is_replayed_and_not_checked():
    library = browsed()
    library.create(NEW)
    library.list("?mood=grey", [])
    assert library.verdicts() == {CREATE: "unconfirmed"}


def test_a_line_that_keeps_its_members_is_compared_with_its_recorded_total():
    library = Library(listing=lambda rows: {"items": rows, "total": 5})
    library.list("?pick=mine", [library.row(4), library.row(1)])
    library.create(NEW)
    library.read(6)
    library.get("/api/books?pick=mine", {"items": [library.row(4), library.row(1)], "total": 6})
    assert library.verdicts() == {CREATE: "contradicted"}


def test_a_read_on_a_line_it_did_not_name_is_compared_in_its_own_envelope():
    library = Library(listing=lambda rows: {"items": rows, "self": "/api/books"})
    for shelf in "ab":
        library.get(f"/api/books?shelf={shelf}", {"items": [r for r in books() if r["shelf"] == shelf], "self": shelf})
    library.create({**NEW, "shelf": "c"})
    library.get("/api/books?shelf=c", {"items": [library.row(6)], "self": "c"})
    assert library.verdicts() == {CREATE: None}


def position(library):
    plan = learned(library, strict=True).writes[CREATE]
    assert plan.served
    return plan.operations[0].position.kind, plan.operations[0].position.proved


def test_an_unsorted_list_fixes_the_position_when_more_than_the_entity_matches():
    library = browsed()
    library.create({**NEW, "shelf": "c"}, at=0)
    library.on_shelf("c")
    assert position(library) == ("last", False)
    library.list()
    assert position(library) == ("first", True)


def test_a_sorted_list_fixes_the_position_only_through_a_tie():
    library = browsed()
    library.create(NEW, at=0)
    library.list("?sort=title", by("title", library.rows))
    assert position(library) == ("last", False)
    library.list("?sort=shelf", by("shelf", library.rows))
    assert position(library) == ("first", True)
    served = library.served()
    served.call("POST", "/api/books", NEW)
    assert served.get("/api/books").body[0]["id"] == 6


def test_a_page_that_a_delete_shifts_is_held_against_that_delete_alone():
    library = Library()
    library.list("?window=first", library.rows[:2])
    library.update(5, {"title": "Wharves"})
    library.read(5)
    library.remove(1)
    library.list("?window=first", library.rows[:2])
    assert library.verdicts() == {UPDATE: None, DELETE: "contradicted"}
