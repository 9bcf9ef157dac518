"""Where a type's initial reads end, under the strict profile."""

from dataclasses import replace

import pytest

from stateview.basis.context import Context
from stateview.basis.profile import STRICT
from stateview.capture import read_capture
from stateview.capture.records import RedactedWrite
from stateview.learning.driver import learn
from stateview.model.timeline import Part
from tests.support.books import MOSS, TIDES, reads
from tests.support.har import Har
from tests.support.learning import learned

OLD, NEW = {"id": "old-1", "title": "Tides"}, {"id": "new-2", "title": "Moss"}


def held(har, collection="/api/books"):
    return list(learned(har, strict=True).initial.collections[collection].entities)


def around(method, path, books="/api/books", **details):
    """One book is read before the call, and another after it."""
    har = reads((f"{books}/1", TIDES))
    har.add(method, path, sent={}, **details)
    har.get(f"{books}/2", MOSS)
    return har


def test_records_are_ordered_by_start_time():
    har = Har()
    har.post("/api/books", {}, at=5)
    har.get("/api/books", [TIDES], at=1)
    timeline = learned(har, strict=True).timeline
    assert (timeline.basis, list(timeline.entries), held(har)) == ("start-time", [1, 0], ["1"])


def test_one_missing_start_time_puts_them_in_record_order():
    har = Har()
    har.post("/api/books", {}, at=5)
    har.get("/api/books", [TIDES], at=1)
    har.get("/api/me", {}, at=None)
    timeline = learned(har, strict=True).timeline
    assert (timeline.basis, list(timeline.entries), held(har)) == ("record-order", [0, 1, 2], [])


def test_a_missing_start_time_at_another_origin_does_not():
    har = reads(("/api/books", [TIDES]), ("/api/me", {}))
    har.get("https://ads.test/spot", {}, at=None)
    assert learned(har, strict=True).timeline.basis == "start-time"


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
@pytest.mark.parametrize("status", [200, 302, 0])
def test_the_first_write_under_the_root_bounds_the_type(method, status):
    har = around(method, "/api/books/7/loans", status=status)
    assert held(har) == ["1"]
    assert learned(har, strict=True).types["/api/books"].bound.ordinals == (1,)


def test_a_refused_write_bounds_nothing():
    assert held(around("POST", "/api/books", status=422)) == ["1", "2"]


@pytest.mark.parametrize("base", ["/api", "/api/v1", "/shop/rest", ""])
def test_a_write_under_another_root_bounds_nothing(base):
    assert held(around("POST", f"{base}/loans", f"{base}/books"), f"{base}/books") == ["1", "2"]


def test_the_api_base_stops_short_of_a_segment_that_is_read_as_a_list():
    har = reads(("/api/books", [TIDES]))
    har.post("/api/books/import", {})
    har.get("/api/books?page=2", [MOSS])
    assert held(har) == ["1"]


@pytest.mark.parametrize("word", ["search", "query", "list", "find", "filter", "count", "stats"])
def test_a_query_post_is_not_a_write(word):
    assert held(around("POST", f"/api/books/{word}")) == ["1", "2"]
    assert held(around("PUT", f"/api/books/{word}")) == ["1"]


@pytest.mark.parametrize("timing", [{"at": 1, "took": 2}, {"at": 2.01}], ids=["began before", "began during"])
def test_a_read_that_overlaps_the_write_is_left_out(timing):
    har = reads(("/api/books/1", TIDES))
    overlapping = har.get("/api/books/2", MOSS, **timing)
    har.post("/api/books", {}, at=2)
    assert held(har) == ["1"]
    assert learned(har, strict=True).timeline.entries[overlapping].part is Part.LEFT_OUT


def test_a_redacted_write_bounds_every_type_and_is_counted():
    har = reads(("/api/books/1", TIDES), ("/api/maps/1", TIDES), ("/api/books/2", MOSS), ("/api/maps/2", MOSS))
    context = Context(STRICT)
    capture = replace(read_capture(har.to_bytes(), context), redacted_writes=(RedactedWrite(2), RedactedWrite(3)))
    model = learn(capture, context)
    assert [entity.id for entity in model.initial.entities()] == ["1", "1"]
    assert any(sentence.startswith("2 writes had a redacted URL") for sentence in model.limitations)


def made_elsewhere(answer, *later, status=200):
    """Whether an import that gave the answer ended the books' initial reads."""
    har = reads(("/api/books?shelf=z", []))
    write = har.post("/api/imports", {}, answer, status=status)
    for target, shown in later:
        har.get(target, shown)
    return ends_at(har) == write


def ends_at(har):
    bound = learned(har, strict=True).types["/api/books"].bound
    return bound and bound.ordinals[0]


@pytest.mark.parametrize("answer", [{"id": "new-2", "ok": 1}, {"book": NEW}, "new-2", {"created": "new-2"}])
def test_a_post_elsewhere_that_named_a_new_id_bounds_the_type(answer):
    assert made_elsewhere(answer, ("/api/books", [OLD, NEW]))


def test_it_does_not_when_it_failed_or_named_the_id_among_other_values():
    assert not made_elsewhere(NEW, ("/api/books", [OLD, NEW]), status=409)
    assert not made_elsewhere({"created": "new-2", "by": "ada"}, ("/api/books", [OLD, NEW]))


@pytest.mark.parametrize(("took", "bound"), [(0.5, None), (3, 1)], ids=["finished before", "still running"])
def test_only_a_read_that_finished_before_the_post_shows_what_was_there(took, bound):
    har = Har()
    har.get("/api/books", [OLD, NEW], took=took)
    har.post("/api/imports", {}, NEW)
    assert ends_at(har) == bound


def test_a_foreign_key_or_a_nested_id_is_not_the_entitys_own():
    listed = [{**book, "jobId": job, "job": {"id": job}} for book, job in ((OLD, "job-1"), (NEW, "job-2"))]
    assert not made_elsewhere({"id": "job-2"}, ("/api/books", listed))


def test_a_suffix_named_field_is_the_id_of_two_or_more_that_have_no_other():
    listed = [{"name": "Tides", "bookId": "old-1"}, {"name": "Moss", "bookId": "new-2"}]
    assert made_elsewhere("new-2", ("/api/books", listed))
    assert not made_elsewhere("new-2", ("/api/books", listed[1:]))


@pytest.mark.parametrize(("shown", "bound"), [({"id": 2222}, 1), (None, None)])
def test_an_item_read_shows_its_id_only_when_its_body_shows_the_item(shown, bound):
    har = reads(("/api/books/1111", {"id": 1111}))
    har.post("/api/imports", {}, {"id": 2222})
    har.get("/api/books/2222", shown)
    assert ends_at(har) == bound


def test_a_short_id_needs_a_read_before_the_post_and_an_item_read_after():
    assert made_elsewhere({"id": 2}, ("/api/books", [TIDES, MOSS]), ("/api/books/2", MOSS))
    assert not made_elsewhere({"id": 2}, ("/api/books", [TIDES, MOSS]))
    unread = Har()
    unread.post("/api/imports", {}, {"id": 2})
    unread.get("/api/books/2", MOSS)
    assert ends_at(unread) is None


def test_a_short_bare_scalar_is_no_id():
    assert not made_elsewhere(2, ("/api/books", [TIDES, MOSS]), ("/api/books/2", MOSS))
