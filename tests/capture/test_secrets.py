import html
import json
from base64 import b64encode

import pytest

import stateview
from stateview.basis.calls import Call
from stateview.capture.export import export_har
from stateview.capture.secrets import mask_call, mask_text
from tests.capture.shelf import BOOKS, gist, read, shelf, told
from tests.support.har import Har

SECRET = "q7Zr2LmX9vT4bN8cK1pW5sYd"
PASSWORD = "tr0ub4dor &3/é"


def everything(capture):
    return repr(capture) + export_har(capture, capture.records).decode()


def answered(body):
    har = Har()
    har.get("/api/settings", body)
    return read(har).records[0].response.value


@pytest.mark.parametrize(
    "source",
    [
        {"request_headers": {"Authorization": f"Bearer {SECRET}"}},
        {"request_headers": {"Authorization": "Basic " + b64encode(f"ann:{SECRET}".encode()).decode()}},
        {"request_headers": {"Cookie": f"theme=dark; sid={SECRET}"}},
        {"request_headers": {"X-Api-Key": SECRET}},
        {"request_headers": {"X-WP-Nonce": SECRET}},
        {"request_headers": {"Referer": f"https://app.test/in?access_token={SECRET}"}},
        {"headers": {"Set-Cookie": f"session={SECRET}; Path=/; HttpOnly"}},
        {"headers": {"Location": f"https://app.test/#access_token={SECRET}&state=1"}},
        {"target": f"https://ann:{SECRET}@app.test/api/session"},
        {"target": f"/api/session?api_key={SECRET}"},
        {"target": f"/api/session;jsessionid={SECRET}"},
        {"sent": {"user": {"newPassword": SECRET}}},
        {"answer": {"accessToken": SECRET}},
        {"answer": {"api_keys": [SECRET]}},
        {"answer": [{"name": "client_secret", "value": SECRET}]},
        {"answer": {"database": f"postgres://app:{SECRET}@db/app"}},
        {"answer": {"config": json.dumps({"secret": SECRET})}},
        {"text": f'{{"refresh_token": "{SECRET}", "cut'},
    ],
    ids=str,
)
def test_a_credential_is_masked_wherever_it_recurs(source):
    har = shelf()
    har.add("POST", **{"target": "/api/session", **source})
    page = har.get(f"/api/pages/{SECRET}?n={SECRET}", {"html": f"<input value='{SECRET}'>", SECRET: 1})
    capture = read(har)
    assert SECRET not in everything(capture)
    stand_in = capture.records[page].call.segments[-1]
    assert capture.records[page].response.value == {"html": f"<input value='{stand_in}'>", stand_in: 1}
    assert "1 secret value in" in told(capture)


def test_a_password_is_masked_in_each_of_its_spellings():
    har = shelf()
    har.post("/login", answer={"ok": True})
    har.entries[-1]["request"]["postData"] = {
        "mimeType": "application/x-www-form-urlencoded",
        "text": "log=ann&pwd=tr0ub4dor+%263%2F%C3%A9",
    }
    har.get("/api/audit", [PASSWORD, "was tr0ub4dor%20%263%2F%C3%A9", json.dumps([PASSWORD]), html.escape(PASSWORD)])
    assert "tr0ub4dor" not in everything(read(har))


def test_a_credential_in_a_page_that_is_not_kept_is_not_exported():
    har = shelf()
    har.get("/", text=f"<script>nonce = '{SECRET}'</script>", media_type="text/html")
    assert SECRET not in everything(read(har))


@pytest.mark.parametrize(
    "body",
    [
        {"key": "PROJ-1234", "sort_key": SECRET, "next_page_token": SECRET, "continuationToken": SECRET},
        {"token_type": "Bearer", "has_password": "yes", "password_changed_at": "2026-03-02", "max_tokens": 4096},
        {"password": None, "secret": "", "api_key": "********", "access_token": "[REDACTED]", "token": False},
        {"password": {"type": "string"}, "author": "ann1985xyz", "apiToken": "API Token"},
    ],
)
def test_what_is_no_credential_stays(body):
    assert answered(body) == body


def test_a_token_that_pages_a_list_stays():
    har = Har()
    har.get("/api/books", {"items": BOOKS[:2], "token": SECRET})
    har.get(f"/api/books?token={SECRET}", {"items": BOOKS[2:], "token": None})
    assert read(har).records[1].call.query == (("token", SECRET),)


def test_a_lazy_password_does_not_wreck_ordinary_data():
    har = Har()
    har.post("/api/login", {"username": "librarian", "password": "librarian"}, {"name": "librarian"})
    record = read(har).records[0]
    assert record.call.body == {"username": "librarian", "password": "masked-1"}
    assert record.response.value == {"name": "librarian"}


def test_stand_ins_are_stable_and_tell_values_apart():
    first = answered({"api_key": SECRET, "old": {"api_key": SECRET[::-1]}})
    assert first["api_key"] == answered({"secret": SECRET})["secret"] != first["old"]["api_key"]


def test_shown_secrets_exclude_headers_and_are_masked_in_an_export():
    har = Har()
    har.get("/api/me", {"api_key": SECRET}, request_headers={"Cookie": "sid=c00kie-value"})
    capture = read(har, show_secrets=True)
    assert capture.records[0].response.value == {"api_key": SECRET}
    assert "c00kie-value" not in everything(capture)
    assert gist(read(export_har(capture, [0]))) == gist(read(har))


def test_only_harmless_headers_are_served():
    har = Har()
    sent = {"Set-Cookie": "a=b", "X-Backend": "db-7.internal", "ETag": '"1"', "X-Total-Count": "3"}
    har.get("/api/books", BOOKS, headers=sent)
    answer = stateview.Environment(stateview.extract(har.to_bytes())).call("/api/books")
    assert sorted(answer.headers) == ["content-type", "x-total-count"]


def test_a_live_call_gets_the_recorded_stand_in():
    har = Har()
    har.post("/api/login", {"password": PASSWORD}, {"ok": True})
    capture = read(har)
    assert mask_call(Call("POST", "/api/login", body={"password": PASSWORD}), capture).body == {"password": "masked-1"}


@pytest.mark.parametrize(
    "typed",
    [
        "/api/books?access_token=n3wSecret",
        'POST /api/users {"password": "n3wSecret"}',
        'POST /api/users {"password": "n3wSecret',
        "create_user name=ann password=n3wSecret",
        "curl -H 'Authorization: Bearer n3wSecret' https://app.test/",
        "curl -u ann:n3wSecret https://app.test/",
        "https://ann:n3wSecret@app.test/api/books",
    ],
)
def test_typed_text_is_masked_before_it_is_saved(typed):
    assert mask_text(typed, read(shelf(), show_secrets=True)) == typed.replace("n3wSecret", "masked-new").replace(
        "Bearer ", ""
    )
