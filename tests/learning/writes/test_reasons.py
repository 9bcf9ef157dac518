"""Each reason for which a write is withheld, under the strict profile."""

from stateview.model.timeline import Part
from tests.support.learning import learned
from tests.support.shelf import Library, books

NEW = {"title": "Salt Marsh", "shelf": "a"}
UPDATE = "patch_books_by_id"


def test_no_state_target():
    library = Library()
    library.post("/api/reindex", {}, {"ok": True})
    plan = learned(library, strict=True).writes["post_reindex"]
    assert (plan.effect, plan.reason.code) == ("none", "no-state-target")


def test_no_call():
    library = Library()
    library.post("/api/books", {}, {"title": ["Required."]}, status=400)
    assert library.verdicts() == {"post_books": "no-call"}


def test_body_unusable():
    library = Library()
    library.post("/api/books", NEW, text='{"id": 6, "ti', status=201)
    assert library.verdicts() == {"post_books": "body-unusable"}


def test_no_observation_when_nothing_shows_the_entity():
    library = Library()
    library.post("/api/books", NEW, {"message": "Added"}, status=201)
    assert library.verdicts() == {"post_books": "no-observation"}


def test_a_later_read_is_observation_enough():
    library = Library()
    library.post("/api/books", NEW, {"message": "Added"}, status=201)
    library.rows.append({"id": 6, **NEW})
    library.list()
    assert library.verdicts() == {"post_books": None}


def test_no_observation_when_the_state_did_not_hold_the_entity():
    library = Library()
    library.patch("/api/books/40", NEW, {"id": 40, **NEW})
    assert library.verdicts() == {UPDATE: "no-observation"}


def test_unexplained_change():
    library = Library(books(score=lambda n: n * 10))
    library.update(1, {"title": "Tide Tables"}, score=437)
    library.read(1)
    assert library.verdicts() == {UPDATE: "unexplained-change"}


def test_contradicted_names_the_read_and_keeps_its_diff():
    library = Library()
    write = library.update(1, {"title": "Tide Tables"})
    read = library.read(1, title="Tides")
    model = learned(library, strict=True)
    plan = model.writes[UPDATE]
    assert (plan.reason.code, plan.contradiction.ordinal, plan.contradiction.blamed) == ("contradicted", read, (write,))
    assert [(one.pointer, one.rendered) for one in plan.contradiction.differences] == [("/title", "Tide Tables")]
    assert model.timeline.entries[read].part is Part.CHECKED


def test_one_contradiction_outweighs_any_confirmation():
    library = Library()
    library.update(1, {"title": "Tide Tables"})
    library.read(1)
    library.update(2, {"title": "Chains"})
    library.read(2, title="Anchors")
    assert library.verdicts() == {UPDATE: "contradicted"}


def test_a_contradiction_spares_the_write_that_an_earlier_read_confirmed():
    library = Library()
    library.create(NEW)
    library.read(6)
    library.update(6, {"title": "Salt Pans"})
    library.read(6, title=NEW["title"])
    assert library.verdicts() == {"post_books": None, UPDATE: "contradicted"}


def test_side_effect():
    library = Library()
    library.update(1, {"title": "Tide Tables"})
    library.read(1)
    library.read(2, shelf="attic")
    assert library.verdicts() == {UPDATE: "side-effect"}


def test_an_unmodelled_write_leaves_its_target_unknown_until_it_is_read():
    library = Library(books(score=lambda n: n * 10))
    library.create({**NEW, "score": 5})
    library.update(2, {"title": "Chains"}, score=437)
    library.list()
    assert library.verdicts() == {"post_books": None, UPDATE: "unexplained-change"}
    library.create({**NEW, "score": 6})
    library.read(2, score=1)
    assert library.verdicts()["post_books"] == "side-effect"


def test_unconfirmed_says_what_to_record():
    library = Library()
    library.update(1, {"title": "Tide Tables"})
    library.read(2)
    reason = learned(library, strict=True).writes[UPDATE].reason
    assert reason.code == "unconfirmed" and "GET /api/books/{id}" in reason.remedy


def test_incomplete_entities():
    library = Library()
    library.row(1)["title"] = "Tide Tables"
    library.patch("/api/books/1", {"title": "Tide Tables"}, library.row(1) | {"owner": "ada"})
    library.read(1)
    assert library.verdicts() == {UPDATE: "incomplete-entities"}


def test_unknown_clock():
    library = Library(books(added=lambda n: "2025-01-01T00:00:00Z"))
    library.create(NEW, added=library.now)
    library.list()
    assert library.verdicts() == {"post_books": None}
    for entry in library.entries:
        del entry["startedDateTime"]
    assert library.verdicts() == {"post_books": "unknown-clock"}


def test_a_withheld_write_is_refused_with_its_reason():
    library = Library()
    library.create(NEW)
    served = library.served()
    answer = served.call("POST", "/api/books", NEW)
    assert (answer.status, answer.source, answer.reason) == (501, "none", "unconfirmed")
    assert served.state is served.model.initial
