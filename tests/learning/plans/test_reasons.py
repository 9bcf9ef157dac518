import pytest

from tests.support.books import BOOKS, MOSS, TIDES, plan_of, reads
from tests.support.har import Har
from tests.support.learning import Served, learned


def after_a_write():
    har = Har()
    har.post("/api/books", {"title": "Tides"}, TIDES)
    har.get("/api/books", [TIDES])
    return har


def single(method, target, *answer, **details):
    har = reads(("/api/me", {"user": "ann"}))
    har.add(method, target, *answer, **details)
    return har


CAPTURES = {
    "envelope-varies": reads(("/api/books/1", {"book": TIDES, "n": 5}), ("/api/books/2", {"book": MOSS, "n": 6})),
    "fields-differ": reads(("/api/books", BOOKS), ("/api/books?shelf=b", [{**MOSS, "title": "Fern"}])),
    "no-init-recording": after_a_write(),
    "no-identity": reads(("/api/books/7", {"title": "Tides"}), ("/api/books/8", {"title": "Moss"})),
    "body-unusable": single("GET", "/api/books", text="{broken"),
    "path-varies": reads(("/api/books/1/size", {"pages": 10}), ("/api/books/2/size", {"pages": 20})),
    "query-varies": reads(("/api/books?day=1", {"lent": 10}), ("/api/books?day=2", {"lent": 20})),
    "query-body": single("POST", "/api/books/search", BOOKS, sent={"q": ""}),
    "method-replay": single("OPTIONS", "/api/books", {"allow": "GET"}),
    "rendered-oversize": single("GET", "/api/books", text='{"sizes":[' + ",".join(["1e15"] * 30_000) + "]}"),
}


@pytest.mark.parametrize("code", CAPTURES)
def test_each_reason_has_a_sentence_its_records_and_a_remedy(code):
    model = learned(CAPTURES[code], strict=True)
    (plan,) = [plan for plan in model.plans.values() if "books" in plan.tool]
    assert (plan.shape, plan.reason.code) == ("recorded", code)
    assert plan.reason.sentence.endswith(".") and plan.reason.remedy.endswith(".")
    assert plan.reason.ordinals and set(plan.reason.ordinals) <= set(model.manifest.tools[plan.tool].ordinals)
    call = model.capture.records[plan.reason.ordinals[0]].call
    answer = Served(model).call(call.method, call.target, call.body)
    assert (answer.source, answer.view, answer.reason, answer.exact_match) == ("recording", "recorded", code, True)


def test_a_list_is_unidentified_when_one_line_lists_something_that_is_no_entity():
    plan = plan_of("get_books", ("/api/books", BOOKS), ("/api/books?page=2", [MOSS, {"more": 1}]), strict=True)
    assert plan.reason.code == "query-varies"


def test_a_list_in_different_places_is_an_envelope_that_varies():
    plan = plan_of("get_books", ("/api/books", BOOKS), ("/api/books?page=1", {"data": BOOKS}), strict=True)
    assert plan.reason.code == "envelope-varies"


def test_a_page_at_the_same_url_is_left_out():
    har = Har()
    har.get("/api/books", text="<html>", media_type="text/html")
    har.get("/api/books", BOOKS)
    api = Served(learned(har, strict=True))
    assert api.model.plans["get_books"].shape == "list"
    assert api.get("/api/books?other=1").body == BOOKS
