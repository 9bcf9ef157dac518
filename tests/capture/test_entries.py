import pytest

import stateview
from tests.capture.shelf import BOOKS, CLEAN, gist, read, shelf, told
from tests.support.har import START, Har


def _minimal(entry):
    content = entry["response"]["content"]
    entry["request"] = {"url": entry["request"]["url"]}
    entry["response"] = {"content": {"text": content["text"]}}
    del entry["time"], entry["startedDateTime"]


def _nulls(entry):
    entry.update(time=None, timings=None, cache=None)
    entry["request"].update(headers=None, cookies=None, queryString=None, postData=None)
    entry["response"].update(headers=None, cookies=None)
    entry["response"]["content"].update(size=None, encoding=None, mimeType=None)


def _odd_types(entry):
    entry.update(time="50", timings={"wait": float("nan")})
    entry["request"].update(method="get", headers={"Accept": "*/*"}, queryString="")
    entry["response"].update(status="200 OK", headers=[{"name": "Content-Type", "value": ["application/json"]}])
    entry["response"]["content"]["size"] = "-1"


def _address_in_url(entry):
    request = entry["request"]
    request.update(url=request["url"].replace("app.test", "10.1.2.3"), headers=["Host: app.test"])


def _loud_url(entry):
    entry["request"]["url"] = entry["request"]["url"].replace("https://app.test", " HTTPS://App.Test:443") + "#top"


def _query_only_in_its_member(entry):
    url, _, query = entry["request"]["url"].partition("?")
    pairs = [dict(zip(("name", "value"), query.split("="), strict=True))] if query else []
    entry["request"].update(url=url, queryString=pairs)


@pytest.mark.parametrize("bend", [_minimal, _nulls, _odd_types, _address_in_url, _loud_url, _query_only_in_its_member])
def test_odd_fields_give_the_same_records(bend):
    har = shelf()
    for entry in har.entries:
        bend(entry)
    capture = read(har)
    assert (gist(capture), capture.limitations) == (CLEAN, ())


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-02T09:00:00Z",
        "2026-03-02T10:00:00.0000000+01:00",
        "2026-03-02 04:00:00 -0500",
        "2026-03-02T09:00:00",
        "2026-03-02T10:00:00+01:00[Europe/Paris]",
        "Mon, 02 Mar 2026 09:00:00 GMT",
        "Mon Mar 02 2026 10:00:00 GMT+0100 (Central European Standard Time)",
        "Mar 2, 2026, 9:00:00\u202fAM",
        "Mon Mar 02 01:00:00 PST 2026",
        "02.03.2026 09:00:00",
        "/Date(1772442000000+0100)/",
        "1772442000000",
        1772442000,
    ],
)
def test_dates_in_any_spelling(spelling):
    har = shelf()
    har.entries[0]["startedDateTime"] = spelling
    assert read(har).records[0].started == START.timestamp()


def test_an_unreadable_date_is_named():
    har = shelf()
    har.entries[2]["startedDateTime"] = "after lunch"
    capture = read(har)
    assert capture.records[2].started is None
    assert capture.limitations == ("The start time could not be read: record #2.",)


def test_entries_out_of_time_order_give_the_same_state():
    har = shelf()
    har.delete("/api/books/3", status=204)
    har.get("/api/books", BOOKS[:2])
    har.entries.reverse()
    assert [entity["fields"] for entity in stateview.extract(har.to_bytes()).to_dict()["entities"]] == BOOKS


@pytest.mark.parametrize(
    "bad",
    [None, 7, "text", [], {}, {"request": []}, {"request": {"url": 5}}, {"request": {"url": "http://[oops/"}}]
    + [{"request": {"url": url}} for url in ("wss://app.test/live", "data:,x", "chrome-extension://abc/a.js")],
)
def test_a_bad_entry_costs_only_itself(bad):
    har = shelf()
    har.entries.insert(2, bad)
    capture = read(har)
    assert gist(capture) == CLEAN
    assert list(capture.records) == [0, 1, 3, 4, 5, 6]
    assert "record #2" in told(capture)


def test_the_chosen_origin_and_the_others_are_named():
    har = shelf()
    har.get("https://partner.test/api/books/1", {"id": 1, "title": "Another"})
    document = stateview.extract(har.to_bytes()).to_dict()
    assert [entity["fields"] for entity in document["entities"]] == BOOKS
    assert all(origin in " ".join(document["limitations"]) for origin in ("https://app.test", "https://partner.test"))


def test_a_304_becomes_the_answer_that_was_cached():
    har = shelf()
    empty = har.get("/api/books", status=304)
    filled = har.get("/api/authors", [{"id": 9}], status=304)
    unknown = har.get("/api/shops", status=304)
    capture = read(har)
    assert (capture.records[empty].status, capture.records[empty].response.value) == (200, BOOKS)
    assert (capture.records[filled].status, capture.records[filled].response.value) == (200, [{"id": 9}])
    assert unknown not in capture.records
    assert f"(disable the cache): record #{unknown}" in told(capture)


@pytest.mark.parametrize("attempt", [{"status": 0}, {}, {"media_type": "application/json"}, {"text": '[{"id": 1'}])
def test_a_spoiled_attempt_gives_way_to_its_retry(attempt):
    har = shelf()
    har.get("/api/books", **attempt)
    capture = read(har)
    assert gist(capture) == CLEAN
    assert "a retry has the response that the attempt lacks: record #6" in told(capture)


def test_an_unanswered_write_stays_because_it_may_have_happened():
    har = shelf()
    lost = har.post("/api/books", {"title": "New"}, status=0)
    har.post("/api/books", {"title": "New"}, {"id": 5, "title": "New"})
    assert read(har).records[lost].call.body == {"title": "New"}


@pytest.mark.parametrize("buster", ["_={now}123", "nocache=k{at}x", "t={now}000", "r=0.58310274{at}", "{now}123"])
def test_cache_busters_are_dropped(buster):
    har = shelf()
    for at, entry in enumerate(har.entries):
        url = entry["request"]["url"]
        entry["request"]["url"] += ("&" if "?" in url else "?") + buster.format(now=int(START.timestamp()) + at, at=at)
    assert gist(read(har)) == CLEAN


@pytest.mark.parametrize("query", ["since=1772442000", "nocache=true", "v=2", "t=1500000000", "tag=a&tag=b&x="])
def test_parameters_that_may_mean_something_stay(query):
    har = Har()
    har.get(f"/api/books?{query}", BOOKS)
    assert read(har).records[0].call.target == f"/api/books?{query}"


def test_parameter_order_does_not_make_another_request():
    har = Har()
    har.get("/api/books?a=1&b=x%20y", BOOKS)
    har.get("/api/books?b=x+y&a=1", BOOKS)
    first, second = read(har).records.values()
    assert first.call.line == second.call.line


def test_a_tunnelled_method_is_the_method():
    har = Har()
    har.post("/api/books/1", {"price": 1}, BOOKS[0], request_headers={"X-HTTP-Method-Override": "PATCH"})
    har.post("/api/books/1?_method=PUT", {"price": 1}, BOOKS[0])
    har.post("/api/books/1", {"_method": "delete"}, BOOKS[0])
    assert [record.call.method for record in read(har).records.values()] == ["PATCH", "PUT", "DELETE"]
