"""Who made each call."""

import base64
import json

import pytest

from stateview.basis.context import Context
from stateview.basis.profile import DEFAULT
from stateview.capture import read_capture
from tests.support.har import Har
from tests.support.notebook import PEOPLE, TOKENS, bearer, login, two_visits


def captured(har):
    return read_capture(har.to_bytes(), Context(DEFAULT))


def callers(har):
    return [record.call.user for record in captured(har).records.values()]


@pytest.mark.parametrize("carrier", ["token", "cookie", "key", "none"])
def test_each_call_names_its_user(carrier):
    capture = captured(two_visits(carrier))
    asked = [record.call.user for record in capture.records.values() if record.call.path == "/api/me"]
    assert asked == ["ada", "ada", "ada", "bram"]
    assert {name: user.profile for name, user in capture.users.items()} == PEOPLE


def renewed():
    har = Har()
    har.get("/api/notes", [], request_headers=bearer("ada"))
    har.post("/api/renew", {}, {"token": TOKENS["bram"]}, request_headers=bearer("ada"))
    har.get("/api/notes", [], request_headers=bearer("bram"))
    return har


def same_profile():
    har = Har()
    for name in PEOPLE:
        har.get("/api/me", PEOPLE["ada"], request_headers=bearer(name))
    return har


def same_subject():
    har = Har()
    for signature in TOKENS.values():
        parts = [
            base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")
            for part in ({"alg": "HS256"}, {"sub": "ada"})
        ]
        har.get("/api/notes", [], request_headers={"Authorization": f"Bearer {'.'.join(parts)}.{signature}"})
    return har


def two_services():
    har = Har()
    for name, path in zip(PEOPLE, ("/api/notes", "/api/search"), strict=True):
        har.get(path, [], request_headers=bearer(name))
    return har


def a_visitor_first():
    har = Har()
    before, after = ({"Cookie": f"sid={token}"} for token in TOKENS.values())
    har.get("/api/notes", [], request_headers=before)
    har.post("/api/login", login("ada"), {}, request_headers=before, headers={"Set-Cookie": after["Cookie"]})
    har.get("/api/notes", [], request_headers=after)
    return har


def an_account_made():
    har = Har()
    har.post("/api/login", login("ada"), {"token": TOKENS["ada"]})
    har.post("/api/accounts", login("bram"), PEOPLE["bram"], status=201, request_headers=bearer("ada"))
    har.get("/api/notes", [], request_headers=bearer("ada") | {"Cookie": "theme=dark"})
    return har


@pytest.mark.parametrize("visit", [renewed, same_profile, same_subject, two_services, a_visitor_first, an_account_made])
def test_one_person_with_several_credentials_is_no_two_users(visit):
    assert not any(callers(visit()))


def test_a_token_that_one_user_fetched_for_another_is_the_others():
    har = Har()
    har.get("/api/me", PEOPLE["ada"], request_headers=bearer("ada"))
    har.post("/api/impersonate", {"id": 12}, {"token": TOKENS["bram"]}, request_headers=bearer("ada"))
    har.get("/api/me", PEOPLE["bram"], request_headers=bearer("bram"))
    har.get("/api/notes", [], request_headers=bearer("bram"))
    assert callers(har) == ["ada", "ada", "bram", "bram"]
