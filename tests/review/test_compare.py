import pytest

from stateview.basis.errors import InputError
from stateview.review.compare import compare
from stateview.workspace import Options
from stateview.workspace.probes import read_probes
from tests.support.har import Har
from tests.support.learning import learned

OLD, MADE, OTHER = (f"{digit * 8}-1111-4111-8111-{digit * 12}" for digit in "abc")
BOOKS = [{"id": 1, "title": "Tide"}, {"id": 2, "title": "Moon"}]


def compared(capture, probe, **settings):
    return compare(learned(capture), read_probes([probe.to_bytes()], Options()), **settings)


def library():
    har = Har()
    har.get("/api/books", BOOKS, headers={"X-Total-Count": "2"})
    har.post("/api/books", {"title": "Salt"}, {"id": 3, "title": "Salt"}, status=201)
    har.get("/api/books/3", {"id": 3, "title": "Salt"})
    har.get("/api/books", [*BOOKS, {"id": 3, "title": "Salt"}], headers={"X-Total-Count": "3"})
    return har


def notes():
    har, old = Har(), {"id": OLD, "text": "old", "at": "2025-01-01T00:00:00Z"}
    made = {"id": MADE, "text": "new", "at": "2026-03-02T09:00:02Z"}
    har.get("/api/notes", [old])
    har.get(f"/api/notes/{OLD}", old)
    har.post("/api/notes", {"text": "new"}, made, status=201)
    har.get("/api/notes", [old, made])
    return har


@pytest.mark.parametrize(
    ("target", "body", "details", "kind"),
    [
        ("/api/books", BOOKS, {}, None),
        ("/api/shelves", [], {}, "refused"),
        ("/api/books", BOOKS, {"status": 206}, "status"),
        ("/api/books", BOOKS, {"headers": {"X-Total-Count": "9"}}, "header"),
        ("/api/books", BOOKS[:1], {}, "members"),
        ("/api/books", BOOKS[::-1], {}, "order"),
        ("/api/books", [BOOKS[0], {"id": 2}], {}, "fields"),
        ("/api/books", [BOOKS[0], {"id": 2, "title": "Sun"}], {}, "value"),
    ],
)
def test_each_disagreement_has_its_kind(target, body, details, kind):
    probe = Har()
    probe.get("/api/books", BOOKS)
    probe.get(target, body, **details)
    comparison = compared(library(), probe)
    assert [outcome.kind for outcome in comparison.outcomes] == [None, kind]
    assert comparison.by_kind() == ({kind: 1} if kind else {})


def test_generated_ids_are_paired_and_fresh_clocks_forgiven():
    probe, made = Har("http://localhost:9000"), {"id": OTHER, "text": "mine", "at": "2026-03-03T09:00:00Z"}
    probe.post("/api/notes", {"text": "mine"}, made, status=201, at=86_400)
    probe.get(f"/api/notes/{OTHER}", made, at=86_401)
    assert compared(notes(), probe).percent == 100


def test_a_clock_that_no_write_stamped_is_not_forgiven():
    probe = Har()
    probe.post("/api/notes", {"text": "x"}, {"id": OTHER, "text": "x", "at": "2020-01-01T00:00:00Z"}, status=201)
    assert compared(notes(), probe).by_kind() == {"value": 1}


def test_a_sequence_that_ran_ahead_is_paired():
    probe = Har()
    probe.post("/api/books", {"title": "Kite"}, {"id": 40, "title": "Kite"}, status=201)
    probe.get("/api/books/40", {"id": 40, "title": "Kite"})
    probe.get("/api/books", [*BOOKS, {"id": 40, "title": "Kite"}])
    assert compared(library(), probe).percent == 100


def test_ignored_members_are_not_judged_and_pages_are_skipped():
    probe = Har()
    probe.get("/", text="<p>", media_type="text/html")
    probe.get("/api/books", [BOOKS[0], {"id": 2, "title": "Sun"}])
    comparison = compared(library(), probe, ignored=["title"])
    assert (comparison.agreed, comparison.total, comparison.skipped) == (1, 1, 1)


def test_a_probe_of_another_application_is_refused():
    probe = Har()
    probe.get("/api/planets", [])
    with pytest.raises(InputError, match="same application"):
        compared(library(), probe)
