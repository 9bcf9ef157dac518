"""Reads that came after a write teach too."""

from stateview.model.timeline import Part
from tests.support.books import doubts, reads
from tests.support.har import Har
from tests.support.inbox import ids, messages, serve
from tests.support.learning import learned


def with_a_delete(har, rows):
    har.delete("/api/messages/2", status=204)
    return [row for row in rows if row["id"] != 2]


def about(topic, rows):
    return [row for row in rows if topic in row["subject"]]


def test_a_search_that_was_first_made_after_a_write_is_learned():
    har = reads(("/api/messages", messages()), ("/api/messages/1", messages()[0]))
    left = with_a_delete(har, messages())
    for topic in ("anchor", "kettle"):
        har.get(f"/api/messages?wort={topic}", about(topic, left))
    api = serve(har)
    assert ids(api.get("/api/messages?wort=lantern").body) == [1, 5, 9]
    assert ids(api.get("/api/messages?wort=anchor").body) == [2, 6, 10]
    assert "later-lists" in [one.rule for one in api.model.plans["get_messages"].evidence]


def test_a_list_that_was_first_read_after_a_create_is_answered_from_the_state():
    har, rows = Har(), messages()
    sent = {name: value for name, value in rows[-1].items() if name != "id"}
    har.post("/api/messages", sent, rows[-1], status=201)
    har.get("/api/messages", {"items": rows, "total": 12})
    har.get("/api/messages?read=true", {"items": [row for row in rows if row["read"]], "total": 5})
    api = serve(har)
    answer = api.get("/api/messages?read=false")
    assert (answer.source, ids(answer.body["items"]), answer.body["total"]) == ("state", [2, 3, 4, 7, 8, 9], 6)


def test_an_item_route_that_was_first_read_after_a_write_serves_every_item():
    rows = messages()
    har = reads(("/api/messages", rows))
    with_a_delete(har, rows)
    har.get("/api/messages/7?session=1", rows[6])
    answer = serve(har).get("/api/messages/4?session=1")
    assert (answer.body, doubts(answer)) == (rows[3], [])


def test_a_flag_that_opening_sets_starts_unset_and_each_list_is_judged_at_its_time():
    def page(rows, query=""):
        shown = [row for row in rows if not row["read"]] if query else rows
        return f"/api/messages{query}", {"items": shown, "unread": sum(not row["read"] for row in rows)}

    before, after = messages(), messages()
    after[2]["read"] = True
    item = {"id": 3, "subject": before[2]["subject"], "text": "Hello"}
    api = serve(reads(page(before), ("/api/messages/3", item), page(after), page(after, "?q=is:unread")))
    assert api.state.get("/api/messages", "3").fields["read"] is False
    assert ids(api.get("/api/messages?q=is:read").body["items"]) == [1, 5, 6, 10, 11]
    assert api.get("/api/messages").body["unread"] == 7


def test_a_cors_preflight_is_no_route():
    har = reads(("/api/messages", messages()))
    har.add("OPTIONS", "/api/messages", status=204, request_headers={"Access-Control-Request-Method": "GET"})
    manifest = learned(har).manifest
    assert (list(manifest.tools), [route.reason for route in manifest.excluded]) == (["get_messages"], ["preflight"])


def test_an_entity_s_document_is_initial_unless_a_write_had_named_the_entity():
    har = reads(("/api/messages", messages()), ("/api/messages/1/headers", {"via": "north"}))
    har.patch("/api/messages/2", {"read": True}, messages()[1] | {"read": True})
    touched, spared = (har.get(f"/api/messages/{number}/headers", {"via": "south"}) for number in (2, 3))
    entries = learned(har).timeline.entries
    assert (entries[touched].part is Part.INITIAL, entries[spared].part is Part.INITIAL) == (False, True)
