"""A write is harmless by what the values show, whatever it is called."""

import pytest

from tests.support.books import BOOKS, reads
from tests.support.learning import Served, learned
from tests.support.shelf import Library, books

NAMES = ["track", "preferences", "refresh", "seen", "login", "watch", "merken"]
PASSWORD = {"user": "ada", "password": "tide-and-kelp-7"}
USERS = [{"id": 1, "email": "bo@app.test", "name": "Bo Brine"}]


def is_harmless(har):
    return bool(learned(har).timeline.harmless_tools)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("in_body", [False, True], ids=["id in the path", "id in the body"])
def test_an_action_that_reads_show_to_change_a_field_is_learned_under_any_name(name, in_body):
    def call(number):
        return (f"/api/books/{name}", {"id": number}) if in_body else (f"/api/books/{number}/{name}", {})

    library = Library(books(followed=lambda n: False))
    for number in (1, 3):
        library.row(number)["followed"] = True
        library.post(*call(number), {"ok": True})
        library.read(number)
        library.list()
    api = Served(learned(library))
    assert not any(book["followed"] for book in api.get("/api/books").body)
    assert api.call("POST", *call(4)).body == {"ok": True}
    assert [book["id"] for book in api.get("/api/books").body if book["followed"]] == [4]


@pytest.mark.parametrize("path", ["/api/telemetry", "/api/messwerte", "/api/books/preferences"])
def test_a_write_is_harmless_only_when_reads_across_it_agree(path):
    def capture(*listed_again):
        har = reads(("/api/books", BOOKS))
        har.post(path, {"page": "home"}, status=204)
        for rows in listed_again:
            har.get("/api/books", rows)
        return har

    (plan,) = learned(capture(BOOKS)).writes.values()
    assert plan.served and plan.evidence[0].ordinals == (1, 0, 2)
    assert not is_harmless(capture())
    assert not is_harmless(capture(BOOKS[1:]))


def test_a_beacon_is_not_blamed_for_what_another_write_changed():
    library = Library()
    library.post("/api/beacon", {}, status=204)
    library.list()
    library.update(1, {"title": "Neap"})
    library.post("/api/beacon", {}, status=204)
    library.list()
    assert is_harmless(library)


@pytest.mark.parametrize("answer", [{"id": 7}, {"text": "Well done"}])
def test_a_write_whose_answer_is_its_own_is_not_replayed_for_others(answer):
    har = reads(("/api/books", BOOKS))
    har.post("/api/feedback", {"text": "Well done"}, answer)
    har.get("/api/books", BOOKS)
    assert not is_harmless(har)


SIGN_INS = {
    "a password": (PASSWORD, {"ok": True}, {}),
    "a token in the answer": ({"code": "4711"}, {"access_token": "k3lp9x7Qw2Zr8Tt5"}, {}),
    "a cookie": ({}, {}, {"Set-Cookie": "sid=k3lp9x7Qw2Zr8Tt5"}),
}


@pytest.mark.parametrize("case", SIGN_INS)
def test_a_sign_in_is_known_by_its_credentials(case):
    sent, answer, headers = SIGN_INS[case]
    har = reads()
    har.post("/api/users/anmelden", sent, answer, headers=headers)
    har.get("/api/users", USERS)
    model = learned(har)
    assert model.timeline.harmless_tools and model.types["/api/users"].bound is None


def test_a_cookie_that_every_answer_sets_is_no_evidence():
    har, cookie = reads(), {"Set-Cookie": "sid=k3lp9x7Qw2Zr8Tt5"}
    har.post("/api/archive-all", {}, {}, headers=cookie)
    har.get("/api/users", USERS, headers=cookie)
    assert not is_harmless(har)


@pytest.mark.parametrize("read_before", [True, False])
def test_a_sign_up_is_no_sign_in(read_before):
    user = {"email": "ada@app.test", "name": "Ada Quay"}
    har = reads(*[("/api/users", USERS)] * read_before)
    har.post("/api/auth/register", {**user, "password": "tide-and-kelp-7"}, {"ok": True})
    har.get("/api/users", [*USERS, {"id": 2, **user}])
    assert not is_harmless(har)


@pytest.mark.parametrize(("path", "sent"), [("/api/trials/87/tell", {}), ("/api/track", {"book_id": 3})])
def test_reads_of_other_things_are_no_evidence_for_a_write_that_names_one(path, sent):
    har = reads(("/api/users", USERS))
    har.post(path, sent, status=204)
    har.get("/api/users", USERS)
    har.get("/api/books", BOOKS)
    assert not is_harmless(har)
