"""The rules that both profiles have, under the strict one."""

import re

from tests.support.shelf import Library, books

NEW = {"title": "Salt Marsh", "shelf": "a"}
OTHER = {"title": "Night Ferry", "shelf": "b"}
PAST = "2025-01-01T00:00:00Z"


def creating(library, **made):
    library.create(NEW, **made)
    library.list()
    return library.served()


def test_a_sent_value_is_stored_and_the_id_is_the_next_in_sequence():
    served = creating(Library())
    assert served.call("POST", "/api/books", OTHER).body == {"id": 6, **OTHER}
    assert served.call("POST", "/api/books", OTHER).body["id"] == 7
    assert served.get("/api/books/7").body == {"id": 7, **OTHER}


def test_a_deleted_number_is_not_given_again():
    library = Library()
    library.create(NEW)
    library.list()
    library.remove(6)
    library.list()
    served = library.served()
    served.call("POST", "/api/books", OTHER)
    assert served.call("DELETE", "/api/books/6").status == 204
    assert served.call("POST", "/api/books", OTHER).body["id"] == 7


def test_a_uuid_and_a_token_are_generated_alike_after_every_reset():
    rows = books(uuid=lambda n: f"{n:08x}-1111-4111-8111-111111111111", ref=lambda n: f"bk_{n}f3a9c{n}e07b1")
    served = creating(Library(rows), uuid="9a1bb2c3-7d4e-4f50-9a61-72b3c4d5e6f7", ref="bk_7c1d02e9ab44")
    first, second = (served.call("POST", "/api/books", OTHER).body for _ in range(2))
    assert re.fullmatch(r"[0-9a-f-]{36}", first["uuid"]) and re.fullmatch(r"bk_[0-9a-f]{12}", first["ref"])
    assert first["uuid"] != second["uuid"] and first["ref"] != second["ref"]
    served.state = served.model.initial
    assert served.call("POST", "/api/books", OTHER).body == first


def test_the_clock_starts_at_the_captures_end_and_moves_a_second_a_write():
    library = Library(books(added=lambda n: PAST))
    served = creating(library, added=library.now)
    stamps = [served.call("POST", "/api/books", OTHER).body["added"] for _ in range(2)]
    assert stamps == ["2026-03-02T09:00:06Z", "2026-03-02T09:00:07Z"]


def test_a_slug_and_a_composed_string_follow_other_fields():
    rows = [row | {"slug": row["title"].lower(), "url": f"/b/{row['id']}/{row['title'].lower()}"} for row in books()]
    served = creating(Library(rows), slug="salt-marsh", url="/b/6/salt-marsh")
    served.call("POST", "/api/books", NEW)
    made = served.call("POST", "/api/books", OTHER).body
    assert (made["slug"], made["url"]) == ("night-ferry", "/b/7/night-ferry")


def test_a_field_that_nothing_explains_is_the_recorded_constant():
    served = creating(Library(books(state=lambda n: "lent")), state="new")
    assert served.call("POST", "/api/books", OTHER).body["state"] == "new"


def test_a_reference_is_a_copy_of_a_held_entity():
    authors = [{"id": 11, "name": "Ada"}, {"id": 12, "name": "Bo"}]
    library = Library(books(author=lambda n: authors[n % 2]))
    library.get("/api/authors", authors)
    library.create({**NEW, "author": 11}, author=authors[0])
    library.list()
    served = library.served()
    assert served.call("POST", "/api/books", {**OTHER, "author": 12}).body["author"] == authors[1]
    assert served.call("POST", "/api/books", {**OTHER, "author": 13}).reason == "unknown-reference"


def test_a_path_value_is_stored():
    library = Library()
    for number in (1, 2):
        library.get(f"/api/books/{number}/notes", [{"id": number * 10, "book_id": number, "text": "Old"}])
    note = {"id": 21, "book_id": 1, "text": "New"}
    library.post("/api/books/1/notes", {"text": "New"}, note, status=201)
    library.get("/api/books/1/notes", [{"id": 10, "book_id": 1, "text": "Old"}, note])
    assert library.served().call("POST", "/api/books/2/notes", {"text": "Hi"}).body["book_id"] == 2


def test_an_update_increments_and_keeps_what_it_neither_sends_nor_changes():
    library = Library(books(version=lambda n: n))
    library.update(1, {"title": "Tide Tables"}, version=2)
    library.read(1)
    answer = library.served().call("PATCH", "/api/books/3", {"title": "Moth Traps"})
    assert answer.body == {"id": 3, "title": "Moth Traps", "shelf": "b", "version": 4}
    assert [(change.kind, change.id) for change in answer.changes] == [("updated", "3")]


def test_an_item_action_sets_what_it_was_seen_to_set():
    library = Library(books(state=lambda n: "lent"))
    library.row(1)["state"] = "back"
    library.post("/api/books/1/return", answer=library.row(1))
    library.read(1)
    served = library.served()
    assert served.model.writes["post_books_return_by_id"].effect == "update"
    assert served.call("POST", "/api/books/4/return").body["state"] == "back"


def test_a_write_to_a_document_changes_it():
    library = Library()
    library.get("/api/settings", {"theme": "dark", "rows": 20})
    library.put("/api/settings", {"theme": "light"}, {"message": "Saved"})
    library.get("/api/settings", {"theme": "light", "rows": 20})
    served = library.served()
    assert served.call("PUT", "/api/settings", {"theme": "sepia"}).body == {"message": "Saved"}
    assert served.get("/api/settings").body == {"theme": "sepia", "rows": 20}


def test_a_member_that_no_recording_stored_is_refused_with_those_accepted():
    served = creating(Library())
    answer = served.call("POST", "/api/books", {**OTHER, "colour": "red"})
    assert (answer.status, answer.reason) == (501, "unknown-member")
    assert "colour" in answer.body["message"] and "shelf, title" in answer.body["message"]
    assert served.state is served.model.initial


def test_an_invalid_write_is_refused_and_changes_nothing():
    library = Library()
    library.update(1, {"title": "Tide Tables"})
    served = creating(library)
    calls = [("POST", "/api/books", [1]), ("POST", "/api/books", {"shelf": "a"}), ("PATCH", "/api/books/77", {})]
    assert [served.call(*call).reason for call in calls] == ["invalid-body", "missing-member", "missing-entity"]
    assert served.state is served.model.initial


def test_every_rule_is_described_with_its_records():
    plan = creating(Library()).model.writes["post_books"]
    described = {one.pointer: (one.sentence, one.ordinals) for one in plan.evidence if one.pointer}
    assert described["/id"] == ("The next number.", (4,)) and described["/title"] == ("The sent title.", (4,))


def test_initials_follow_a_renaming_though_the_recorded_one_kept_them():
    first, last = ("Ada", "Bram", "Cleo", "Dov", "Eve"), ("Quill", "Thorn", "Marsh", "Pike", "Reed")
    names = {"first_name": lambda n: first[n - 1], "last_name": lambda n: last[n - 1]}
    library = Library(books(**names, initials=lambda n: first[n - 1][0] + last[n - 1][0]))
    library.update(2, {"last_name": "Thistle"})
    library.read(2)
    assert library.served(strict=False).call("PATCH", "/api/books/3", {"last_name": "Vale"}).body["initials"] == "CV"


def test_a_setting_that_may_be_stored_as_a_number_names_a_doubt_for_another_spelling():
    library = Library(books(value=lambda n: ("48", "true", "0.5", "12", "harbour")[n - 1]))
    library.update(1, {"value": "8"})
    library.read(1)
    sent = (library.served(strict=False).call("PATCH", "/api/books/3", {"value": value}) for value in ("4.2", "4.20"))
    assert [[doubt.code for doubt in answer.doubts] for answer in sent] == [[], ["rival"]]
