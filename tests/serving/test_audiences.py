"""Answers that are chosen by who is signed in."""

import json
from functools import cache

import pytest

import stateview
from stateview.testing import RunningStandIn
from tests.support.books import doubts
from tests.support.har import Har
from tests.support.http import connect
from tests.support.inbox import ids
from tests.support.learning import learned
from tests.support.notebook import PEOPLE, TOKENS, bearer, login, note, notes, two_visits


@cache
def extracted(carrier="token", *, owned=True, **options):
    return stateview.extract(two_visits(carrier, owned=owned).to_bytes(), no_forecast=True, **options)


def environment(**settings):
    return stateview.Environment(extracted(**settings))


@pytest.mark.parametrize(
    ("carrier", "show_secrets"), [("token", False), ("token", True), ("cookie", False), ("none", False)]
)
def test_clients_who_sign_in_to_the_stand_in_get_their_own_answers(carrier, show_secrets):
    with RunningStandIn(extracted(carrier, show_secrets=show_secrets)) as running:
        for name in ("bram", "ada"):
            with connect(running.url) as client:
                token = client.post("/api/login", json=login(name)).json().get("token")
                if carrier != "none":
                    client.cookies.delete(next(own for own in client.cookies if own.startswith("stateview")))
                client.headers.update({"Authorization": f"Bearer {token}"} if token else {})
                made = client.post("/api/notes", json={"title": "Sail"}).json()
                profile, listed = client.get("/api/me"), client.get("/api/notes")
            assert (profile.json(), listed.json()) == (PEOPLE[name], [*notes(name), note(made["id"], "Sail", name)])
            assert "x-stateview-doubts" not in listed.headers
            assert "other-request" not in profile.headers.get("x-stateview-doubts", "")


def test_a_recorded_key_or_a_header_names_the_user_and_a_stranger_gets_a_doubt():
    with RunningStandIn(extracted("key")) as running, connect(running.url) as client:
        by_key, by_name, stranger, unknown = (
            client.get("/api/me", headers=headers)
            for headers in (
                bearer("bram"),
                {"X-Stateview-User": "bram"},
                {"Authorization": "Bearer x"},
                {"X-Stateview-User": "zoe"},
            )
        )
    assert by_key.json() == by_name.json() == PEOPLE["bram"]
    assert stranger.json() == PEOPLE["ada"] and "other-request" in stranger.headers["x-stateview-doubts"]
    assert unknown.status_code == 400 and "Its users are ada, bram" in unknown.text


def test_a_write_to_ones_profile_leaves_the_others_alone():
    app = environment()
    app.call('as bram PATCH /api/me {"city": "Liège"}')
    assert [app.call(f"as {name} /api/me").body["city"] for name in PEOPLE] == ["Leeds", "Liège"]


def test_a_new_entity_is_its_makers_where_no_field_says_so_and_stays_so_when_saved():
    app, restored = environment(owned=False), environment(owned=False)
    made = app.call('as bram POST /api/notes {"title": "Sail"}').body["id"]
    restored.load_state(app.dump_state())
    ada, bram = (restored.call(f"as {name} /api/notes") for name in PEOPLE)
    assert (ids(ada.body), ids(bram.body)) == ([1, 3, 5], [2, 4, 6, made])
    assert "other-request" in doubts(ada) and "other-request" not in doubts(bram)


def test_anothers_entity_is_denied_as_recorded_or_else_in_doubt():
    app = environment()
    assert [
        app.call(f"as {call}").status for call in ("ada /api/notes/5", "bram /api/notes/5", "ada /api/notes/4")
    ] == [200, 403, 403]
    assert doubts(app.call("as bram /api/notes/6")) == []
    assert "may-be-rejected" in doubts(app.call('as bram PATCH /api/notes/1 {"title": "Mine"}'))


def test_a_route_that_only_another_user_called_is_in_doubt():
    app = environment()
    assert [doubts(app.call(f"as {call}")) for call in ("bram /api/quota", "ada /api/quota", "bram /api/colours")] == [
        ["other-request"],
        [],
        [],
    ]


def test_an_administrator_sees_what_others_add():
    har = Har()
    own, everything = notes("bram", owned=False), notes("ada", owned=False) + notes("bram", owned=False)
    har.get("/api/notes", everything, request_headers=bearer("ada"))
    har.get("/api/notes", own, request_headers=bearer("bram"))
    har.post(
        "/api/notes", {"title": "Oar"}, made := {"id": 7, "title": "Oar"}, status=201, request_headers=bearer("ada")
    )
    har.get("/api/notes", [*everything, made], request_headers=bearer("ada"))
    app = stateview.Environment(stateview.extract(har.to_bytes(), no_forecast=True))
    first, second = (
        app.call(f'as {name} POST /api/notes {{"title": "Sail"}}').body["id"] for name in ("user-1", "user-2")
    )
    assert ids(app.call("as user-1 /api/notes").body)[-2:] == [first, second]
    assert ids(app.call("as user-2 /api/notes").body) == [2, 4, 6, second]


def test_the_capture_played_again_without_its_credentials_gets_its_own_answers():
    app, har = environment(carrier="cookie"), two_visits("cookie")
    for entry in har.entries:
        request, response = entry["request"], entry["response"]
        answer = app.call(f"{request['method']} {request['url']} {request.get('postData', {}).get('text', '')}")
        assert (answer.status, answer.body) == (response["status"], json.loads(response["content"]["text"] or "null"))


def test_the_evidence_names_the_users_and_no_credential():
    model = learned(two_visits())
    sentences = [
        one.sentence for one in (*model.manifest.tools["get_notes"].evidence, *model.plans["get_notes"].route.evidence)
    ]
    assert "Its answer is chosen by who is signed in: ada and bram got different ones." in sentences
    assert "For bram it lists the entities whose `owner_id` is 12." in sentences
    assert model.manifest.tools["get_colours"].chosen_by is None
    assert not any(token.encode() in extracted().to_json() for token in TOKENS.values())
