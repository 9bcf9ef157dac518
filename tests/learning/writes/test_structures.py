import pytest

from tests.support.books import doubt_set
from tests.support.har import Har
from tests.support.learning import Served, learned
from tests.support.shelf import LIST, Library, books


def ids(served):
    return [row["id"] for row in served.get(LIST).body]


BULK_DELETES = {
    "path": lambda keys: ("DELETE", f"{LIST}/{','.join(map(str, keys))}"),
    "query": lambda keys: ("DELETE", f"{LIST}?ids={','.join(map(str, keys))}"),
    "repeated": lambda keys: ("DELETE", f"{LIST}?" + "&".join(f"pick={key}" for key in keys)),
    "body": lambda keys: ("DELETE", LIST, {"Auswahl": keys}),
    "bare": lambda keys: ("POST", f"{LIST}/entfernen", keys),
}


def after_a_bulk_delete(spell):
    library = Library()
    method, target, *body = spell([1, 3])
    library.rows = [row for row in library.rows if row["id"] not in (1, 3)]
    library.add(method, target, {"deleted": 2}, **({"sent": body[0]} if body else {}))
    library.list()
    library.read(1)
    return library.served(strict=False)


@pytest.mark.parametrize("form", BULK_DELETES)
def test_a_bulk_delete_removes_and_counts_those_that_it_names(form):
    served = after_a_bulk_delete(BULK_DELETES[form])
    assert served.call(*BULK_DELETES[form]([2, 4, 5])).body == {"deleted": 3}
    assert ids(served) == [1, 3]


def test_a_bulk_write_passes_over_a_missing_entity_with_a_doubt():
    served = after_a_bulk_delete(BULK_DELETES["query"])
    assert "incomplete-state" in doubt_set(served.call("DELETE", f"{LIST}?ids=77,2"))
    assert ids(served) == [1, 3, 4, 5]


def test_a_bulk_update_that_answers_only_ok():
    library = Library(books(read=lambda n: False))
    for row in library.rows[:2]:
        row["read"] = True
    library.put(LIST, {"IDs": [1, 2], "read": True}, text="ok", media_type="text/plain")
    library.list()
    served = library.served(strict=False)
    assert served.call("PUT", LIST, {"IDs": [3, 5], "read": True}).status == 200
    served.call("PUT", LIST, {"IDs": [5], "read": False})
    assert [row["id"] for row in served.get(LIST).body if row["read"]] == [3]


def test_a_create_makes_an_entity_of_each_name():
    library = Library()
    made = [{"id": 6, "title": "Reeds", "shelf": "b"}, {"id": 7, "title": "Rushes", "shelf": "b"}]
    library.rows += made
    library.post(LIST, {"titles": ["Reeds", "Rushes"], "shelf": "b"}, made, status=201)
    library.list()
    answer = library.served(strict=False).call("POST", LIST, {"titles": ["Ash", "Elm", "Oak"], "shelf": "a"})
    assert answer.body == [{"id": n, "title": one, "shelf": "a"} for n, one in enumerate(["Ash", "Elm", "Oak"], 6)]


def with_json_patch():
    library = Library(books(tags=lambda n: ["old"], note=lambda n: f"note {n}"))
    library.update(1, [{"op": "replace", "path": "/title", "value": "Ebbs"}], stored={"title": "Ebbs"})
    library.read(1)
    return library.served(strict=False)


def test_a_json_patch_is_applied_whatever_its_steps():
    steps = [
        {"op": "replace", "path": "/title", "value": "Gnats"},
        {"op": "add", "path": "/tags/-", "value": "new"},
        {"op": "remove", "path": "/note"},
    ]
    answer = with_json_patch().call("PATCH", f"{LIST}/3", steps)
    assert answer.body == {"id": 3, "title": "Gnats", "shelf": "b", "tags": ["old", "new"]}


@pytest.mark.parametrize("step", [{"op": "test", "path": "/title", "value": "No"}, {"op": "add", "path": "x"}, 7])
def test_a_json_patch_that_does_not_apply_changes_nothing(step):
    served = with_json_patch()
    assert served.call("PATCH", f"{LIST}/3", [step]).reason == "invalid-body"
    assert served.state is served.model.initial


@pytest.mark.parametrize("removes", [True, False])
def test_a_null_removes_a_member_only_where_it_was_seen_to(removes):
    library = Library(books(note=lambda n: f"note {n}", size=lambda n: {"wide": n, "high": 9}))
    del library.row(1)["note"]
    library.update(1, {"note": None}, stored={} if removes else None)
    library.read(1)
    answer = library.served(strict=False).call("PATCH", f"{LIST}/3", {"note": None})
    assert answer.body.get("note", "gone") == ("gone" if removes else None)


def test_an_identity_that_frames_a_sent_name():
    rows = [{"id": f"{name}.", "name": name} for name in ("north-key", "south-key", "east-key")]
    library = Library()
    library.get("/api/keys", rows)
    library.get("/api/keys/north-key.", rows[0])
    library.post("/api/keys", {"name": "west-key"}, made := {"id": "west-key.", "name": "west-key"}, status=201)
    library.get("/api/keys", [*rows, made])
    assert library.served(strict=False).call("POST", "/api/keys", {"name": "up-key"}).body["id"] == "up-key."


def test_a_write_may_name_its_entity_by_a_key_that_no_read_route_uses():
    library = Library(books(ref=lambda n: f"7c1d02e{n}-aa4{n}-4b1c-9d3e-0a1b2c3d4e5{n}"))
    library.delete(f"/api/volumes/{library.rows.pop(2)['ref']}", status=204)
    library.list()
    served = library.served(strict=False)
    assert served.call("DELETE", f"/api/volumes/{library.row(5)['ref']}").status == 204
    assert ids(served) == [1, 2, 3, 4]


def with_chapters():
    return Library(
        books(chapters=lambda n: [{"id": 10 * n + at, "name": f"Part {n}.{at}", "done": False} for at in (1, 2)])
    )


def test_nested_children_are_added_changed_and_removed_through_their_parent():
    library = with_chapters()
    for book, number, name in ((1, 53, "Epilogue"), (2, 54, "Index")):
        library.row(book)["chapters"] = [
            *library.row(book)["chapters"],
            made := {"id": number, "name": name, "done": False},
        ]
        library.post(f"{LIST}/{book}/chapters", {"name": name}, made, status=201)
        library.read(book)
    for book, number, sent in ((3, 31, {"name": "Preface"}), (4, 42, {"done": True})):
        chapters = library.row(book)["chapters"] = [
            one | sent if one["id"] == number else one for one in library.row(book)["chapters"]
        ]
        library.patch(f"{LIST}/{book}/chapters/{number}", sent, next(one for one in chapters if one["id"] == number))
        library.read(book)
    for book, number in ((5, 51), (1, 12)):
        library.row(book)["chapters"] = [one for one in library.row(book)["chapters"] if one["id"] != number]
        library.delete(f"{LIST}/{book}/chapters/{number}", status=204)
        library.read(book)
    served = library.served(strict=False)
    added = {"id": 53, "name": "Notes", "done": False}
    changed = {"id": 22, "name": "Coda", "done": True}
    assert served.call("POST", f"{LIST}/2/chapters", {"name": "Notes"}).body == added
    assert served.call("PATCH", f"{LIST}/2/chapters/22", {"name": "Coda", "done": True}).body == changed
    served.call("DELETE", f"{LIST}/2/chapters/21")
    assert served.get(f"{LIST}/2").body["chapters"] == [changed, added]


def test_nested_children_are_replaced_and_removed_by_a_word_in_the_parents_update():
    def entry(name, kind, value):
        return {"name": name, "kind": kind, "value": value, "notes": []}

    library = Library(
        books(entries=lambda n: [entry("mail", "A", f"v{n}"), entry("www", "A", "w"), entry("www", "B", "x")])
    )
    changes = [
        (1, {"name": "wiki", "kind": "A", "value": "new one", "change": "PUT"}),
        (2, {"name": "www", "kind": "A", "value": "new two", "change": "PUT"}),
        (3, {"name": "www", "kind": "B", "change": "DROP"}),
    ]
    for book, change in changes:
        kept = [
            one
            for one in library.row(book)["entries"]
            if (one["name"], one["kind"]) != (change["name"], change["kind"])
        ]
        made = [entry(change["name"], change["kind"], change["value"])] if "value" in change else []
        library.row(book)["entries"] = sorted([*kept, *made], key=lambda one: (one["name"], one["kind"]))
        library.patch(f"{LIST}/{book}", {"entries": [change]}, status=204)
        library.read(book)
    served = library.served(strict=False)
    sent = [
        {"name": "mail", "kind": "A", "change": "DROP"},
        {"name": "www", "kind": "B", "value": "y", "change": "PUT"},
    ]
    served.call("PATCH", f"{LIST}/4", {"entries": sent})
    assert served.get(f"{LIST}/4").body["entries"] == [entry("www", "A", "w"), entry("www", "B", "y")]


def test_a_child_is_created_under_its_parent_and_addressed_on_its_own():
    library = Library()
    notes = [{"id": n, "book": n % 2 + 1, "text": f"Remark {n}"} for n in (11, 12, 13, 14)]
    for book in (1, 2):
        library.get(f"{LIST}/{book}/notes", [one for one in notes if one["book"] == book])
    library.get("/api/notes/11", notes[0])
    library.get("/api/notes/12", notes[1])
    notes.append({"id": 15, "book": 1, "text": "Damp"})
    library.post(f"{LIST}/1/notes", {"text": "Damp"}, notes[-1], status=201)
    library.get("/api/notes/15", notes[-1])
    notes[2] = {**notes[2], "text": "Torn"}
    library.patch("/api/notes/13", {"text": "Torn"}, notes[2])
    library.delete(f"/api/notes/{notes.pop(3)['id']}", status=204)
    for book in (1, 2):
        library.get(f"{LIST}/{book}/notes", [one for one in notes if one["book"] == book])
    served = library.served(strict=False)
    served.call("POST", f"{LIST}/2/notes", {"text": "Foxed"})
    served.call("PATCH", "/api/notes/15", {"text": "Mended"})
    served.call("DELETE", "/api/notes/11")
    assert served.get("/api/notes/15").body == {"id": 15, "book": 2, "text": "Mended"}
    assert [one["id"] for one in served.get(f"{LIST}/2/notes").body] == [13, 15]


@pytest.mark.parametrize("keeps_the_original", [True, False])
def test_an_action_that_answers_with_a_new_entity_copies_or_moves(keeps_the_original):
    library = Library(books(note=lambda n: f"note number {n}"))
    made = {**library.row(3), "id": 6, "title": "Moths again"}
    library.rows = [*(row for row in library.rows if keeps_the_original or row["id"] != 3), made]
    library.post(f"{LIST}/3/again", {"title": "Moths again"}, made, status=201)
    library.list()
    served = library.served(strict=False)
    answer = served.call("POST", f"{LIST}/5/again", {"title": "Piers"})
    assert answer.body == {"id": 6, "title": "Piers", "shelf": "b", "note": "note number 5"}
    assert (5 in ids(served)) == keeps_the_original
    assert served.call("POST", f"{LIST}/77/again", {"title": "Piers"}).status == 404


def test_an_answer_that_lists_the_new_entities_may_show_them_otherwise_than_reads():
    library = Library(books(extras=lambda n: {"loans": 0}))
    made = [{"id": 6, "title": "Reeds", "shelf": "b"}, {"id": 7, "title": "Rushes", "shelf": "a"}]
    library.rows += [{**one, "extras": {"loans": 0}} for one in made]
    sent = [{"title": one["title"], "shelf": one["shelf"]} for one in made]
    library.post(LIST, sent, [{**one, "extras": {}} for one in made], status=201)
    library.list()
    answer = library.served(strict=False).call("POST", LIST, [{"title": "Ash", "shelf": "a"}])
    assert answer.body == [{"id": 6, "title": "Ash", "shelf": "a", "extras": {}}]


def test_a_member_that_the_recorded_entity_lacked_is_not_hidden_in_the_answer():
    library = Library(books(tags=lambda n: ["old"]))
    library.create({"title": "Reeds", "shelf": "a"})
    library.update(6, {"title": "Rushes"})
    library.read(6)
    assert library.served(strict=False).call("PATCH", f"{LIST}/2", {"title": "Ebbs"}).body["tags"] == ["old"]


def test_a_word_is_renamed_or_removed_in_every_entity_that_holds_it():
    tags = {1: ["damp", "old"], 2: ["damp", "rare"], 3: ["old", "torn"], 4: ["rare", "torn"], 5: []}
    library = Library(books(tags=tags.get))
    library.get("/api/tags", ["damp", "old", "rare", "torn"])
    for row in library.rows:
        row["tags"] = sorted("wet" if tag == "damp" else tag for tag in row["tags"])
    library.put("/api/tags/damp", {"name": "wet"}, status=204)
    library.list()
    for row in library.rows:
        row["tags"] = [tag for tag in row["tags"] if tag != "old"]
    library.delete("/api/tags/old", status=204)
    library.list()
    served = library.served(strict=False)
    served.call("PUT", "/api/tags/torn", {"name": "bent"})
    served.call("DELETE", "/api/tags/rare")
    assert [row["tags"] for row in served.get(LIST).body] == [["damp", "old"], ["damp"], ["bent", "old"], ["bent"], []]
    assert doubt_set(served.call("DELETE", "/api/tags/rare")) == {"incomplete-state"}


def test_a_delete_of_all_that_hold_a_value():
    library = Library()
    library.rows = [row for row in library.rows if row["shelf"] != "a"]
    library.delete(f"{LIST}?shelf=a", {"deleted": 2})
    library.list()
    served = library.served(strict=False)
    assert served.call("DELETE", f"{LIST}?shelf=b").body == {"deleted": 3}
    assert ids(served) == [2, 4]


def test_a_verb_on_the_collection_writes_every_entity():
    library = Library(books(seen=lambda n: n == 2))
    library.rows = [{**row, "seen": True} for row in library.rows]
    library.post(f"{LIST}/see-all", status=204)
    library.list()
    served = library.served(strict=False)
    served.call("POST", f"{LIST}/see-all")
    assert all(row["seen"] for row in served.get(LIST).body)


def test_two_writes_before_one_read_are_told_apart_by_what_each_sent():
    library = Library(books(tags=lambda n: ["old"], seen=lambda n: True))
    library.row(2).update(tags=["rare"], seen=False)
    library.post(f"{LIST}/2/label", {"words": ["rare"]}, status=204)
    library.post(f"{LIST}/2/mark", {"seen": False}, status=204)
    library.list()
    served = library.served(strict=False)
    served.call("POST", f"{LIST}/3/label", {"words": ["torn"]})
    served.call("POST", f"{LIST}/4/mark", {"seen": False})
    assert [(row["tags"], row["seen"]) for row in served.get(LIST).body[2:4]] == [(["torn"], True), (["old"], False)]


def test_a_create_that_was_not_opened_says_nothing_of_the_members_that_only_items_show():
    library = Library(item=lambda row: {**row, "heading": row["title"].upper()})
    for number, title in ((6, "Reeds"), (7, "Rushes")):
        library.rows.append({"id": number, "title": title, "shelf": "a"})
        library.post(LIST, {"title": title, "shelf": "a"}, library.row(number), status=201)
        library.list()
    library.read(6)
    served = library.served(strict=False)
    served.call("POST", LIST, {"title": "Sedges", "shelf": "b"})
    assert served.get(f"{LIST}/6").body["heading"] == "SEDGES"


def test_an_update_does_not_set_the_clock_that_the_create_stamped():
    library = Library(books(made=lambda n: f"2025-01-0{n}T08:00:00Z"))
    library.create({"title": "Reeds", "shelf": "a"}, made=library.now)
    library.update(1, {**library.row(1), "title": "Ebbs"})
    library.list()
    answer = library.served(strict=False).call("PATCH", f"{LIST}/2", {"title": "Oars", "made": "2020-01-01T00:00:00Z"})
    assert answer.body["made"] == "2025-01-02T08:00:00Z"


def test_an_answer_that_is_one_message_is_composed():
    library = Library()
    library.row(2)["title"] = "Ebbs"
    library.put(f"{LIST}/2", {"title": "Ebbs"}, ["Title changed from Anchors to Ebbs"])
    library.read(2)
    answer = library.served(strict=False).call("PUT", f"{LIST}/3", {"title": "Gnats"})
    assert answer.body == ["Title changed from Moths to Gnats"]


def test_a_write_to_an_entity_on_a_page_that_nobody_saw():
    library = Library(listing=lambda rows: {"total": len(rows) + 10, "items": rows})
    library.remove(1)
    library.list()
    served = library.served(strict=False)
    answer = served.call("DELETE", f"{LIST}/9")
    assert (answer.status, served.get(LIST).body["total"]) == (204, 14) and "incomplete-state" in doubt_set(answer)
    assert served.call("DELETE", f"{LIST}/900").status == 404


def test_an_update_moves_its_entity_as_those_of_other_routes_were_seen_to():
    library = Library()
    library.update(5, {"title": "Oars", "shelf": "b"}, method="PUT")
    library.list()
    library.update(2, {"title": "Ebbs"})
    library.rows.append(library.rows.pop(1))
    library.list()
    served = library.served(strict=False)
    served.call("PUT", f"{LIST}/3", {"title": "Gnats", "shelf": "b"})
    assert ids(served) == [1, 2, 4, 5, 3] and "unknown-place" in doubt_set(served.get(LIST))


def test_an_action_on_one_entity_leaves_another_in_the_initial_state():
    har = Har()
    for row in books()[:3]:
        har.get(f"{LIST}/{row['id']}", row)
        har.post(f"{LIST}/{row['id']}/remind", {"to": "desk"}, {"sent": True})
    assert Served(learned(har)).get(f"{LIST}/3").body == books()[2]


def test_every_member_of_a_very_wide_create_is_stored():
    def members(mark):
        return {f"k{at}": f"{mark}-{at}" for at in range(230)}

    har, rows = Har(), [{"id": number, **members(number)} for number in range(1, 7)]
    har.get("/api/rows", rows[:4])
    for number in (5, 6):
        har.post("/api/rows", members(number), rows[number - 1])
        har.get("/api/rows", rows[:number])
    answer = Served(learned(har)).call("POST", "/api/rows", members("new"))
    assert answer.body == {"id": 5, **members("new")} and not answer.doubts
