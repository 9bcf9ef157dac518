from stateview.basis.overrides import LeaveOut, VolatileMember
from stateview.review.model_changes import ModelChange
from stateview.review.suggestions import suggest
from tests.support.har import Har
from tests.support.learning import learned
from tests.support.reviewing import BOOKS, library, library_model


def suggestions(har, tool):
    return suggest(learned(har, strict=True), tool, lambda tried: learned(har, strict=True, overrides=tried))


def test_a_sound_tool_is_not_tried():
    assert suggest(library_model(), "get_books", None) == ()


def test_an_override_that_does_not_mend_is_not_suggested():
    tried = []
    assert suggest(library_model(), "get_loans", lambda overrides: tried.append(overrides) or library_model()) == ()
    assert tried[0][0].field == "/days_left"


def test_an_override_that_breaks_another_plan_is_not_suggested():
    broken = library()
    broken.entries[2]["response"]["content"]["text"] = broken.entries[2]["response"]["content"]["text"].replace(
        "Q", "R"
    )
    before = learned(library(), strict=True)
    assert suggest(before, "get_loans", lambda tried: learned(broken, strict=True, overrides=tried)) == ()


def test_fields_that_differ_together_are_waived_together():
    har = Har()
    har.get("/api/jobs", [{"id": 1, "age": 1, "load": 5}, {"id": 2, "age": 1, "load": 6}])
    har.get("/api/jobs?limit=1", [{"id": 1, "age": 2, "load": 7}])
    [first, *_] = suggestions(har, "get_jobs")
    assert [override.field for override in first.overrides] == ["/age", "/load"]
    assert first.outcome == "1 plan now passes"


def test_a_write_without_an_effect_that_ended_the_reads_is_suggested_as_harmless():
    har = Har()
    har.get("/api/me", {"name": "Ada"})
    har.post("/api/books/warm-up/cache", {}, {"ok": True})
    har.get("/api/books", BOOKS)
    [suggestion] = suggestions(har, "get_books")
    assert suggestion.label == "Treat POST /api/books/warm-up/cache as harmless"


def test_a_write_that_creates_is_not_suggested_as_harmless():
    har = Har()
    har.get("/api/me", {"name": "Ada"})
    har.post("/api/books", {"title": "Salt Tides"}, BOOKS[0])
    har.get("/api/books", BOOKS)
    assert suggestions(har, "get_books") == ()


def test_one_odd_record_among_many_may_be_left_out():
    har = Har()
    for book in BOOKS[:4]:
        har.get(f"/api/books/{book['id']}", {"book": book, "source": "cache" if book["id"] == 3 else "db"})
    kinds = [[type(override) for override in one.overrides] for one in suggestions(har, "get_books_by_id")]
    assert kinds == [[VolatileMember], [LeaveOut]]


def test_an_outcome_reads_as_a_sentence():
    assert ModelChange(("a", "b"), ("c",), (), (), 0, 0, 3).sentence == "2 plans now pass, 1 now fails"
    assert ModelChange((), (), (), ("a",), 0, 2, 3).sentence == "1 write is now withheld, 2 routes are gone"
    assert ModelChange((), (), (), (), 0, 0, 1).sentence == "1 conclusion changed"
    assert ModelChange((), (), (), (), 0, 0, 0).sentence == "No conclusion changed"
