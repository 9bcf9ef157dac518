from dataclasses import replace

import pytest

from stateview.basis.evidence import Doubt, DoubtCode
from tests.support.books import BOOKS, MOSS, TIDES, doubts, put, served


def test_the_tool_with_the_most_literal_segments_answers():
    api = served(("/api/books/1", TIDES), ("/api/books/new", {"draft": True}), strict=True)
    assert (api.get("/api/books/new").body, api.get("/api/books/1/").body) == ({"draft": True}, TIDES)


def test_a_call_that_fits_no_tool_is_refused_and_changes_nothing():
    api = served(("/api/books", BOOKS), strict=True)
    answer = api.call("DELETE", "/api/books")
    assert (answer.status, answer.source, answer.reason) == (501, "none", "no-such-tool")
    assert "recorded with GET" in answer.body["message"]
    assert api.state is api.model.initial


def test_a_fault_inside_is_raised():
    api = served(("/api/books", BOOKS))
    api.model = replace(api.model, plans={"get_books": replace(api.model.plans["get_books"], route=None)})
    with pytest.raises(AttributeError):
        api.get("/api/books")


def test_an_unrecorded_head_follows_the_get_by_default():
    answer = served(("/api/books", BOOKS)).call("HEAD", "/api/books")
    assert (answer.status, answer.source, answer.content()) == (200, "state", b"")
    assert served(("/api/books", BOOKS), strict=True).call("HEAD", "/api/books").reason == "no-such-tool"


def test_a_doubt_that_a_write_left_reaches_later_reads_of_its_type_alone():
    api = served(("/api/books", BOOKS), ("/api/me", {"user": "ann"}))
    put(api, {**MOSS, "id": 5})
    (type_id,) = api.model.types
    api.state = replace(api.state, doubts={type_id: (Doubt(DoubtCode("unmodelled-effect"), "It may cascade."),)})
    assert (doubts(api.get("/api/books")), doubts(api.get("/api/me"))) == (["unmodelled-effect"], [])
