"""The ways of writing that only the default profile understands."""

import pytest

from tests.support.books import doubt_set
from tests.support.har import Har
from tests.support.learning import Served, learned
from tests.support.shelf import Library, books

NEW = {"title": "Salt Marsh", "shelf": "a"}
OTHER = {"title": "Night Ferry", "shelf": "b"}


def served_after_list(library):
    library.list()
    return library.served(strict=False)


@pytest.mark.parametrize("wrap", [lambda v: {"book": v}, lambda v: {"books": [v]}], ids=["object", "array"])
def test_wrapped_bodies_and_answers(wrap):
    library = Library(item=wrap)
    library.create(wrap(NEW), stored=NEW)
    answer = served_after_list(library).call("POST", "/api/books", wrap(OTHER))
    assert (answer.body, answer.doubts) == (wrap({"id": 6, **OTHER}), ())


def test_a_sent_object_with_fixed_members_is_merged_member_by_member():
    library = Library(books(size=lambda n: {"width": n, "height": n * 2}))
    library.update(1, {"size": {"width": 9}}, size={"width": 9, "height": 2})
    answer = served_after_list(library).call("PATCH", "/api/books/3", {"size": {"width": 7}})
    assert answer.body["size"] == {"width": 7, "height": 6}


def test_defaults_and_reformatted_values():
    library = Library(books(price=lambda n: f"{n}.50", state=lambda n: "lent"))
    library.create({**NEW, "price": 7}, price="7.00", state="new")
    served = served_after_list(library)
    made = served.call("POST", "/api/books", {**OTHER, "price": 3.5})
    assert (made.body["price"], made.body["state"], made.doubts) == ("3.50", "new", ())
    assert doubt_set(served.call("POST", "/api/books", OTHER)) == {"unseen-value"}


def test_a_field_that_no_call_sent_is_stored_with_a_doubt_and_a_stranger_is_refused():
    library = Library()
    library.update(1, {"title": "Tide Tables"})
    served = served_after_list(library)
    answer = served.call("PATCH", "/api/books/2", {"shelf": "c"})
    assert (answer.body["shelf"], doubt_set(answer)) == ("c", {"borrowed-convention"})
    assert doubt_set(served.get("/api/books/2")) == {"borrowed-convention"}
    assert served.call("PATCH", "/api/books/2", {"colour": "red"}).reason == "unknown-member"


def with_authors():
    authors = [{"id": 11, "name": "Ada", "book_count": 2}, {"id": 12, "name": "Bo", "book_count": 3}]
    library = Library(books(author=lambda n: {"id": 11 + n % 2, "name": ("Ada", "Bo")[n % 2]}))
    library.get("/api/authors", authors)
    return library, authors


def test_an_id_goes_in_and_a_copy_comes_out_and_the_parent_counts_it():
    library, authors = with_authors()
    library.create({**NEW, "author_id": 11}, stored=NEW, author={"id": 11, "name": "Ada"})
    library.get("/api/authors", [authors[0] | {"book_count": 3}, authors[1]])
    served = served_after_list(library)
    assert served.call("POST", "/api/books", {**OTHER, "author_id": 12}).body["author"] == {"id": 12, "name": "Bo"}
    assert [author["book_count"] for author in served.get("/api/authors").body] == [2, 4]


def test_embedded_copies_follow_their_entity():
    library, authors = with_authors()
    library.patch("/api/authors/11", {"name": "Adah"}, authors[0] | {"name": "Adah"})
    library.get("/api/authors", [authors[0] | {"name": "Adah"}, authors[1]])
    served = library.served(strict=False)
    served.call("PATCH", "/api/authors/12", {"name": "Bowen"})
    assert served.get("/api/books/1").body["author"] == {"id": 12, "name": "Bowen"}


@pytest.mark.parametrize("seen", [True, False])
def test_children_go_with_their_parent_in_doubt_unless_a_read_showed_it(seen):
    library, authors = with_authors()
    library.delete("/api/authors/11", status=204)
    library.get("/api/authors", authors[1:])
    if seen:
        library.list(rows=library.rows[::2])
    served = library.served(strict=False)
    served.call("DELETE", "/api/authors/12")
    answer = served.get("/api/books")
    assert ([book["id"] for book in answer.body], doubt_set(answer)) == (
        [2, 4],
        set() if seen else {"unmodelled-effect"},
    )


def test_a_write_to_a_child_stamps_its_parent():
    library = Library(books(updated=lambda n: "2025-01-01T00:00:00Z"))
    for number in (1, 2):
        library.get(f"/api/books/{number}/notes", [{"id": number * 10, "text": "Old"}])
    library.row(1)["updated"] = library.now
    library.post("/api/books/1/notes", {"text": "New"}, {"id": 21, "text": "New"}, status=201)
    library.get("/api/books/1/notes", [{"id": 10, "text": "Old"}, {"id": 21, "text": "New"}])
    library.read(1)
    served = library.served(strict=False)
    served.call("POST", "/api/books/2/notes", {"text": "Hi"})
    answer = served.get("/api/books/2")
    assert (answer.body["updated"][:4], answer.doubts) == ("2026", ())


def test_an_unexplained_side_effect_is_a_doubt_on_later_reads():
    library = Library()
    library.update(1, {"title": "Tide Tables"})
    library.read(1)
    library.read(2, shelf="attic")
    served = library.served(strict=False)
    assert served.call("PATCH", "/api/books/3", {"title": "Moth Traps"}).status == 200
    assert doubt_set(served.get("/api/books/2")) == {"unmodelled-effect"}


def test_a_soft_delete_leaves_the_lists_and_stays_readable():
    library = Library(books(trashed=lambda n: False))
    library.delete("/api/books/1", status=204)
    library.read(1, trashed=True)
    library.list(rows=library.rows[1:])
    served = library.served(strict=False)
    served.call("DELETE", "/api/books/2")
    assert served.get("/api/books/2").body["trashed"] is True
    assert [book["id"] for book in served.get("/api/books").body] == [1, 3, 4, 5]


def test_an_upsert_creates_or_updates():
    library = Library()
    library.update(1, NEW, method="PUT")
    library.rows.append({"id": 40, **NEW})
    library.put("/api/books/40", NEW, library.row(40), status=201)
    served = served_after_list(library)
    assert [served.call("PUT", "/api/books/50", OTHER).status for _ in range(2)] == [201, 200]
    assert served.get("/api/books/50").body == {"id": 50, **OTHER}


def test_a_foreign_key_does_not_turn_a_create_into_an_upsert():
    library = Library(books(series_id=lambda n: n % 3 + 1))
    library.create({**NEW, "series_id": 2})
    library.update(2, {"title": "Chains"})
    answer = served_after_list(library).call("POST", "/api/books", {**OTHER, "series_id": 3})
    assert [(change.kind, change.id) for change in answer.changes] == [("created", "6")]


def test_rpc_verbs_name_their_entity_in_the_body():
    har, rows = Har(), books()
    har.get("/api/books.list", {"books": rows})
    har.post("/api/books.rename", {"book_id": 2, "title": "Chains"}, {"ok": True})
    rows = [row | {"title": "Chains"} if row["id"] == 2 else row for row in rows]
    har.get("/api/books.list", {"books": rows})
    har.post("/api/books.remove", {"book_id": 5}, {"ok": True})
    har.get("/api/books.list", {"books": rows[:4]})
    served = Served(learned(har))
    served.call("POST", "/api/books.rename", {"book_id": 3, "title": "Moth Traps"})
    served.call("POST", "/api/books.remove", {"book_id": 1})
    assert [book["title"] for book in served.get("/api/books.list").body["books"]][:2] == ["Anchors", "Moth Traps"]


def test_a_receipt_is_numbered_and_can_be_read():
    library = Library()
    for task, sent in ((31, NEW), (32, OTHER)):
        library.rows.append({"id": task - 25, **sent})
        library.post("/api/books", sent, {"taskId": task, "status": "queued"}, status=202)
        library.get(f"/api/tasks/{task}", {"id": task, "status": "done", "kind": "add"})
        library.list()
    served = library.served(strict=False)
    assert [served.call("POST", "/api/books", NEW).body["taskId"] for _ in range(3)] == [31, 32, 33]
    assert served.get("/api/tasks/33").body == {"id": 33, "status": "done", "kind": "add"}


def test_a_field_is_composed_by_case():
    def link(row):
        return f"/read/{row['title'].lower().replace(' ', '-')}" if row["shelf"] == "a" else f"/?draft={row['id']}"

    rows = [{"id": n, "title": f"Part {word}", "shelf": "ab"[n % 2]} for n, word in enumerate("uvwxyzst", 1)]
    library = Library([row | {"link": link(row), "slug": row["title"].lower().replace(" ", "-")} for row in rows])
    library.create(NEW, link="/read/salt-marsh", slug="salt-marsh")
    library.create(OTHER, link="/?draft=10", slug="night-ferry")
    served = served_after_list(library)
    made = [served.call("POST", "/api/books", {"title": "Low Tide", "shelf": shelf}).body for shelf in "ba"]
    assert [row["link"] for row in made] == ["/?draft=9", "/read/low-tide"]


def test_a_recorded_rejection_answers_calls_that_fail_alike():
    library = Library()
    library.create(NEW)
    library.post("/api/books", {**NEW, "title": "Tides"}, {"error": "The title Tides is taken."}, status=409)
    library.post("/api/books", {"shelf": "a"}, {"title": ["Required."]}, status=400)
    served = served_after_list(library)
    taken = served.call("POST", "/api/books", {**NEW, "title": "Moths"})
    assert (taken.status, taken.body) == (409, {"error": "The title Moths is taken."})
    assert served.call("POST", "/api/books", {"shelf": "b"}).status == 400
    assert served.state is served.model.initial


def test_an_item_tool_first_read_after_a_write_is_planned_from_that_read():
    har, rows = Har(), books()
    har.get("/api/books", rows)
    har.post("/api/books", NEW, {"id": 6, **NEW}, status=201)
    har.get("/api/books/6", {"id": 6, **NEW})
    served = Served(learned(har))
    served.call("POST", "/api/books", OTHER)
    assert [served.get(f"/api/books/{number}").body for number in (2, 6)] == [rows[1], {"id": 6, **OTHER}]
    assert learned(har, strict=True).plans["get_books_by_id"].reason.code == "no-init-recording"


def test_a_sign_in_is_harmless_and_answered_as_recorded():
    library = Library()
    library.post("/api/login", {"user": "ada", "password": "tide-and-kelp-7"}, {"welcome": True})
    served = served_after_list(library)
    answer = served.call("POST", "/api/login", {"user": "bo"})
    assert (answer.body, answer.source, answer.reason) == ({"welcome": True}, "recording", "harmless-write")


def test_an_application_that_leaves_unsent_members_out_does_so_for_every_member():
    library = Library(books(note=lambda n: f"Note {n}"))
    library.create(NEW)
    library.read(6)
    assert library.served(strict=False).call("POST", "/api/books", {"title": "Low Tide"}).body == {
        "id": 6,
        "title": "Low Tide",
    }


def test_an_answer_that_lacks_what_only_item_reads_show_says_so():
    library = Library(item=lambda row: row | {"blurb": "xyzuv"[row["id"] - 1] * 9})
    library.update(1, {"title": "Tide Tables"})
    library.read(1)
    served = library.served(strict=False)
    answers = [served.call("PATCH", f"/api/books/{number}", {"title": "Chains"}) for number in (2, 4)]
    assert [doubt_set(answer) for answer in answers] == [set(), {"missing-field"}]
