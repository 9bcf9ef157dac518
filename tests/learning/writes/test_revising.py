"""What the gate teaches the views, under the strict profile."""

from tests.support.learning import learned
from tests.support.shelf import Library, books

NEW = {"title": "Salt Marsh", "shelf": "a"}
ITEM, LIST = "get_books_by_id", "get_books"


def plans(library):
    return learned(library, strict=True).plans


def noted():
    library = Library(books(note=lambda n: f"Note {n}"))
    library.create(NEW)
    return library


def test_a_checked_read_without_a_required_field_relaxes_it_in_every_view():
    library = noted()
    assert "note" in plans(library)[LIST].required_fields
    library.read(6)
    assert all("note" not in plans(library)[tool].required_fields for tool in (ITEM, LIST))
    served = library.served()
    served.call("POST", "/api/books", NEW)
    assert served.get("/api/books").body[-1] == {"id": 6, **NEW}


def test_a_read_that_names_a_projection_relaxes_nothing_and_is_left_out():
    library = noted()
    library.read(6, "?fields=*")
    assert "note" in plans(library)[ITEM].required_fields
    assert library.verdicts() == {"post_books": "unconfirmed"}


def test_a_variant_read_is_not_checked_but_its_absence_is():
    library = Library()
    library.read(1, "?expand=shelf", shelf_name="Attic")
    library.update(1, {"title": "Tide Tables"})
    library.read(1, "?expand=shelf", shelf_name="Attic")
    library.remove(2)
    library.read(2, "?expand=shelf")
    assert library.verdicts() == {"patch_books_by_id": "unconfirmed", "delete_books_by_id": None}


def tagged(written, initial=("maps", "sea")):
    library = Library(books(tags=lambda n: list(initial)))
    library.update(1, {"tags": written})
    library.row(1)["tags"] = sorted(written)
    library.read(1)
    return library


def test_an_array_that_reads_back_sorted_is_sorted_in_every_view_and_echoed_as_written():
    served = tagged(["sea", "art", "maps"]).served()
    assert served.model.plans[ITEM].sorted_arrays == served.model.plans[LIST].sorted_arrays == ("tags",)
    assert served.call("PATCH", "/api/books/2", {"tags": ["z", "b"]}).body["tags"] == ["z", "b"]
    assert served.get("/api/books").body[1]["tags"] == ["b", "z"]


def test_an_order_that_age_explains_as_well_teaches_no_sorting():
    library = tagged(["zoo", "sea", "maps"])
    assert plans(library)[ITEM].sorted_arrays == ()
    assert library.verdicts() == {"patch_books_by_id": "contradicted"}


def test_a_field_that_initial_entities_hold_unsorted_is_no_candidate():
    assert plans(tagged(["sea", "art", "maps"], initial=("sea", "maps")))[ITEM].sorted_arrays == ()


def test_a_view_that_lists_the_field_unsorted_does_not_sort_it():
    library = tagged(["sea", "art", "maps"])
    library.row(1)["tags"] = ["sea", "art", "maps"]
    library.list()
    assert (plans(library)[ITEM].sorted_arrays, plans(library)[LIST].sorted_arrays) == (("tags",), ())
