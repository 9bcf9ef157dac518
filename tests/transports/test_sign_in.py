import base64
import json
import time

import pytest

from tests.support.books import BOOKS
from tests.support.har import Har
from tests.support.http import NAVIGATING, address_of, client_of, connect

LOGIN = {"email": "ann@app.test", "password": "Corr3ct-horse"}
SESSION = "q8Zr2LmX0pVt7KcW4nByQ2"
SIGNATURE = "Hd73kPq9Xw2LzR8mTn4Vb81mQx4Lr0Tz"


def encoded(part):
    return base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")


JWT = f"{encoded({'alg': 'HS256'})}.{encoded({'sub': 'ann', 'iat': 1000, 'exp': 1600})}.{SIGNATURE}"


def signing_in(path="/api/v2/realms/main/entry"):
    har = Har()
    har.get("/", text="<div></div><script></script>", media_type="text/html")
    har.get("/api/me", {"error": "who?"}, status=401, headers={"WWW-Authenticate": 'Bearer realm="main"'})
    har.post(path, LOGIN | {"password": "wr0ng-guess"}, {"error": "bad credentials"}, status=401)
    har.post(path, LOGIN, {"access": JWT}, headers={"Set-Cookie": f"sid={SESSION}; Path=/; Secure; Domain=app.test"})
    signed_in = {"Authorization": f"Bearer {JWT}", "Cookie": f"sid={SESSION}"}
    har.get("/api/me", {"name": "Ann"}, request_headers=signed_in)
    har.get("/api/books", BOOKS, request_headers=signed_in)
    har.post("/api/renew", {"refresh": JWT}, {"access": JWT[:-1] + "2"}, request_headers=signed_in)
    har.post("/api/logout", status=204, headers={"Set-Cookie": "sid=; Max-Age=0; Path=/"}, request_headers=signed_in)
    return har, path


def test_a_sign_in_hands_over_stand_ins_under_the_recorded_names():
    har, path = signing_in()
    with client_of(har) as client:
        reply = client.post(path, json=LOGIN)
        token = reply.json()["access"]
        renewed = client.post("/api/renew", json={"refresh": token})
    claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
    assert claims["sub"] == "ann" and claims["iat"] <= time.time() < claims["exp"]
    assert reply.cookies["sid"].startswith("masked-") and "x-stateview-doubts" not in reply.headers
    assert SIGNATURE[:-1] not in reply.text + renewed.text and SESSION not in str(reply.headers)
    assert renewed.json()["access"].count(".") == 2 and "x-stateview-doubts" not in renewed.headers


@pytest.mark.parametrize("show_secrets", [False, True])
def test_a_wrong_password_gets_the_recorded_rejection(show_secrets):
    har, path = signing_in()
    with client_of(har, show_secrets=show_secrets) as client:
        wrong = client.post(path, json=LOGIN | {"password": "an0ther-guess"})
        stranger = client.post(path, json=LOGIN | {"email": "bob@app.test"})
    assert (wrong.status_code, wrong.json(), wrong.cookies.get("sid")) == (401, {"error": "bad credentials"}, None)
    assert (stranger.status_code, stranger.headers["x-stateview-doubts"]) == (401, "other-request")


def test_a_browser_starts_signed_out_and_other_clients_signed_in():
    har, path = signing_in()
    with client_of(har) as browser, connect(address_of(browser)) as script:
        browser.get("/", headers=NAVIGATING)
        turned_away = browser.get("/api/me")
        assert (turned_away.status_code, turned_away.headers["www-authenticate"]) == (401, 'Bearer realm="main"')
        assert browser.get("/api/books").status_code == 401
        assert script.get("/api/me").json() == {"name": "Ann"}
        browser.post(path, json=LOGIN)
        assert browser.get("/api/books").json() == BOOKS
        browser.post("/api/logout")
        assert (browser.get("/api/me").status_code, browser.cookies.get("sid")) == (401, None)


def test_an_export_still_signs_in_and_says_what_it_masked(command, tmp_path):
    har, path = signing_in()
    finished = command("export", har.save(tmp_path / "in.har"), "-o", tmp_path / "out.har", "--replace-emails")
    exported = (tmp_path / "out.har").read_text()
    assert not any(secret in exported for secret in (SESSION, SIGNATURE[:-1], *LOGIN.values()))
    assert "Replaced 1 email address." in finished.out
    assert finished.out.endswith("Masked 5 secrets: JWT (2), cookie sid (1), password (2).\n")
    with client_of(tmp_path / "out.har") as client:
        reply = client.post(path, json=LOGIN | {"email": "person1@domain1.example"})
    assert reply.json()["access"].count(".") == 2 and reply.cookies["sid"]


def test_a_form_that_answers_a_wrong_password_with_its_page_is_told_apart():
    har = Har()
    har.post("/session", LOGIN | {"password": "wr0ng-guess"}, text="<p>Try again</p>", media_type="text/html")
    har.post("/session", LOGIN, status=302, text="Found", media_type="text/html", headers={"Location": "/home"})
    har.get("/api/books", BOOKS)
    with client_of(har) as client:
        assert client.post("/session", data=LOGIN).headers["location"] == "/home"
        assert client.post("/session", data=LOGIN | {"password": "other"}).text == "<p>Try again</p>"


def test_tokens_in_headers_are_handed_over_whatever_their_names():
    har, given = Har(), {"access-token": SESSION, "client": SIGNATURE, "uid": "ann"}
    har.post("/api/sign_in", LOGIN, {"ok": True}, headers=given)
    har.get("/api/books", BOOKS, request_headers=given)
    with client_of(har) as client:
        headers = client.post("/api/sign_in", json=LOGIN).headers
    assert [headers[name][:7] for name in given] == ["masked-", "masked-", "ann"]
