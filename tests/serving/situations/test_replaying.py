import json

import pytest

from stateview.basis.calls import Call, split_query
from stateview.values.exact import ABSENT
from stateview.workspace import Options, Workspace
from tests.support.books import doubts
from tests.support.learning import Served, learned
from tests.support.shelf import LIST, Library, books


def opened(har, **options):
    return Workspace.open(har.to_bytes(), Options(**options))


def send(stand_in, method, target, body=ABSENT):
    path, _, query = target.partition("?")
    return stand_in.call(Call(method, path, split_query(query), body))


def with_a_made_up_id():
    library = Library(books(uid=lambda n: f"tk_{n}a7f3c9e1b{n}"))
    library.create({"title": "Reeds", "shelf": "a"}, uid="tk_9b8c7d6e5f4")
    library.list()
    library.get("/api/report", {"newest": "Reeds"})
    library.update(6, {"title": "Rushes"})
    library.read(6)
    library.get("/api/report", {"newest": "Rushes"})
    return library


def test_a_capture_played_again_gets_its_own_answers():
    workspace = opened(with_a_made_up_id())
    for record in workspace.model.capture.records.values():
        answer = workspace.call(record.call)
        assert (answer.status, answer.body) == (record.status, record.response.value), record.call.target


def test_a_repeated_write_stores_what_the_application_made_up():
    workspace = opened(with_a_made_up_id())
    send(workspace, "POST", LIST, {"title": "Reeds", "shelf": "a"})
    assert workspace.state.get(LIST, "6").fields["uid"] == "tk_9b8c7d6e5f4"


def test_the_plain_evaluator_does_not_replay():
    answer = Served(learned(with_a_made_up_id())).call("POST", LIST, {"title": "Reeds", "shelf": "a"})
    assert answer.body["uid"] != "tk_9b8c7d6e5f4"


def test_another_write_ends_the_recorded_situation():
    workspace = opened(with_a_made_up_id())
    send(workspace, "PATCH", f"{LIST}/1", {"title": "Ebbs"})
    assert send(workspace, "GET", f"{LIST}/1").body["title"] == "Ebbs"
    assert send(workspace, "POST", LIST, {"title": "Reeds", "shelf": "a"}).body["uid"] != "tk_9b8c7d6e5f4"
    assert send(workspace, "GET", LIST).body[0]["title"] == "Ebbs"


def test_the_situation_survives_a_dump_and_a_load_but_not_an_edit():
    workspace = opened(with_a_made_up_id())
    send(workspace, "POST", LIST, {"title": "Reeds", "shelf": "a"})
    saved, other = workspace.dump_state(), workspace.fork()
    other.load_state(saved)
    assert other.state.situation == workspace.state.situation
    other.load_state(saved.replace(b"Tides", b"Ebbs"))
    assert send(other, "GET", LIST).body[0]["title"] == "Ebbs"
    other.load_state(json.dumps({**json.loads(saved), "situation": None}).encode())
    assert other.state.situation.departed


def with_a_payment():
    library = Library()
    library.post("/api/checkout", {"amount": 40}, {"payment": "pay_7Hq2Lm9XkT4b"})
    for state in ("pending", "pending", "paid"):
        library.get("/api/payment", {"state": state})
    return library


def test_a_write_without_a_model_is_answered_as_recorded_and_says_so():
    workspace = opened(with_a_payment())
    answer = send(workspace, "POST", "/api/checkout", {"amount": 40})
    assert (answer.body, answer.source) == ({"payment": "pay_7Hq2Lm9XkT4b"}, "recording")
    assert doubts(answer) == ["not-applied"]
    assert send(workspace, "POST", "/api/checkout", {"amount": 40}).status == 200
    assert send(workspace, "POST", "/api/checkout", {"amount": 41}).status == 501


def test_strict_still_refuses():
    assert send(opened(with_a_payment(), strict=True), "POST", "/api/checkout", {"amount": 40}).status == 501


def test_a_polled_call_gets_its_answers_in_turn_and_keeps_the_last():
    workspace = opened(with_a_payment())
    send(workspace, "POST", "/api/checkout", {"amount": 40})
    states = [send(workspace, "GET", "/api/payment").body["state"] for _ in range(4)]
    assert states == ["pending", "pending", "paid", "paid"]
    workspace.reset()
    send(workspace, "POST", "/api/checkout", {"amount": 40})
    assert send(workspace, "GET", "/api/payment").body["state"] == "pending"


def test_a_bare_acknowledgement_answers_other_calls_and_later_reads_are_in_doubt():
    library = Library()
    library.post("/api/loans/31/renew", {"weeks": 2}, status=204)
    library.post("/api/loans/32/renew", {"weeks": 2}, status=204)
    workspace = opened(library)
    answer = send(workspace, "POST", "/api/loans/40/renew", {"weeks": 3})
    assert (answer.status, doubts(answer)) == (204, ["not-applied", "other-request"])
    assert doubts(send(workspace, "GET", f"{LIST}/3")) == ["not-applied"]


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirected_write_wrote_nothing(status):
    library = Library()
    for title in ("Reeds", "Rushes"):
        library.post(f"{LIST}/", {"title": title, "shelf": "a"}, status=status, headers={"Location": LIST})
        library.create({"title": title, "shelf": "a"})
        library.list()
    answer = library.served(strict=False).call("POST", LIST, {"title": "Sedges", "shelf": "b"})
    assert (answer.status, answer.body["id"]) == (201, 6)


def test_a_write_whose_answer_is_no_json_keeps_the_situation():
    library = Library()
    library.row(2)["title"] = "Ebbs"
    library.patch(f"{LIST}/2", {"title": "Ebbs"}, text="ok", media_type="application/json")
    library.list()
    workspace = opened(library)
    assert send(workspace, "PATCH", f"{LIST}/2", {"title": "Ebbs"}).body == "ok"
    assert workspace.state.situation.last_write == 4
