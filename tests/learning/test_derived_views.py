from tests.support.books import doubts
from tests.support.shelf import Library, books

AUTHORS = [{"id": 11, "name": "Ada", "born": 1815}, {"id": 12, "name": "Bo", "born": 1950}]


def test_links_that_only_items_show_are_made_for_any_entity():
    def item(row):
        return row | {"_links": row["_links"] | {"collection": "/books", "notes": f"/books/{row['id']}/notes"}}

    library = Library(books(_links=lambda n: {"self": f"/books/{n}"}), item=item)
    answer = library.served(strict=False).get("/api/books/4")
    assert (answer.body, answer.doubts) == (item(library.row(4)), ())


def test_an_item_opens_the_author_that_the_list_names():
    library = Library(books(author=lambda n: 11 + n % 2), item=lambda row: row | {"author": AUTHORS[row["id"] % 2]})
    library.get("/api/authors", AUTHORS)
    answer = library.served(strict=False).get("/api/books/5")
    assert (answer.body["author"], answer.doubts) == (AUTHORS[1], ())


def test_a_value_that_merely_never_varied_stays_in_doubt():
    library = Library(item=lambda row: row | {"loans": {"open": 0, "late": 0}})
    answer = library.served(strict=False).get("/api/books/4")
    assert (answer.body["loans"], doubts(answer)) == ({"open": 0, "late": 0}, ["other-view"])
