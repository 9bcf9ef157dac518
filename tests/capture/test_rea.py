import json
from base64 import b64encode

import pytest

import stateview
from tests.capture.shelf import BOOKS, CLEAN, gist, read, refusal, shelf, told


def inspection(sensitive=0):
    records = [{"ordinal": at, "reported": entry} for at, entry in enumerate(shelf().entries)]
    return {
        "operation": "inspect_web_network_capture",
        "parameters": {"sensitive_value_count": sensitive},
        "normalized_result": {"records": records},
    }


def transaction(entry, redacted=False):
    request, response = entry["request"], entry["response"]
    yield {"kind": "request", "method": request["method"], "url": {"url": request["url"], "redacted": redacted}}
    yield {"kind": "response", "status": response["status"]}
    for phase, message, content in (("request", request, "postData"), ("response", response, "content")):
        body = {"state": "not-selected"}
        if text := message.get(content, {}).get("text"):
            encoded = b64encode(text.encode()).decode()
            body = {"state": "captured", "encoding": "base64", "content": encoded, "media_type": "application/json"}
        headers = {"state": "captured", "items": message["headers"]}
        yield {"kind": "network-content", "phase": phase, "headers": headers, "body": body}
    yield {"kind": "request-finished", "started_at": entry["startedDateTime"], "elapsed_ms": entry["time"]}


def scenario(har, *, redacted=(), bodies=True):
    """All requests are sent before the first is answered, so the events of the transactions interleave."""
    events = [
        {**event, "transaction_id": f"t{at}", "sequence": step * 100 + at}
        for at, entry in enumerate(har.entries)
        for step, event in enumerate(transaction(entry, at in redacted))
    ]
    return {
        "operation": "capture_browser_scenario",
        "parameters": {"capture": {"network": {"response_body": bodies}}},
        "normalized_result": {"events": {"items": [{"kind": "console", "sequence": 0}, *reversed(events)]}},
    }


def test_an_inspection_gives_the_records_of_its_har():
    assert read(inspection()).records == read(shelf()).records


def test_a_scenario_gives_one_record_for_each_transaction():
    har = shelf()
    har.post("/api/books", {"title": "New"}, {"id": 4, "title": "New"}, status=201)
    assert read(scenario(har)).records == read(har).records


def test_a_redacted_read_becomes_no_record():
    capture = read(scenario(shelf(), redacted={5}))
    assert (gist(capture), capture.redacted_writes) == (CLEAN[:5], ())
    assert "blanked the URL: record #5" in told(capture)


def test_a_redacted_write_bounds_every_type():
    har = shelf()
    write = har.post("/elsewhere", {"title": "New"}, {})
    har.get("/api/books", [*BOOKS, {**BOOKS[0], "id": 4}])
    document = stateview.extract(json.dumps(scenario(har, redacted={write})).encode()).to_dict()
    assert [entity["fields"] for entity in document["entities"]] == BOOKS


def test_a_body_with_blanked_values_is_not_used():
    document = scenario(shelf())
    next(event for event in document["normalized_result"]["events"]["items"] if "content" in event.get("body", ()))[
        "body"
    ]["redacted"] = True
    assert "had values blanked by the recorder: record #5" in told(read(document))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (inspection(sensitive=2), "sensitive_values_unretained"),
        (inspection(sensitive=None), "sensitive_values_unretained"),
        ({**inspection(), "normalized_result": {"records": [{"reported": {"flow": 1}}]}}, "not HAR entries"),
        ({**inspection(), "operation": "inspect_binary"}, "operation inspect_binary"),
        (scenario(shelf(), bodies=False), "response_body set to true"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(document, cause):
    assert cause in refusal(document)
