"""Each override changes the answer to a call that the capture never made."""

import pytest

from stateview.basis.overrides import (
    Complete,
    DeclareRelation,
    DenyRelation,
    FixAnswer,
    Incomplete,
    JoinTypes,
    NameType,
    PartType,
    RequiredField,
    SetDefaultOrder,
    SetFieldRule,
    SetMemberRule,
    SetMissingAnswer,
    SetOperator,
    UniqueField,
)
from tests.support.books import doubt_set
from tests.support.har import Har
from tests.support.learning import Served, learned
from tests.support.reviewing import BOOKS, NEW_BOOK, ask, books, library, opened

LIST = ("GET", "/api/books")


def both(har, *overrides, strict=False):
    return Served(learned(har, strict=strict)), Served(learned(har, overrides=overrides, strict=strict))


def ids(answer):
    return [one["id"] for one in answer.body]


def test_a_name_is_given_and_the_types_id_stays():
    before, after = both(library(), NameType("GET", "/api/books/2", "titles"))
    assert [served.model.types["/api/books"].name for served in (before, after)] == ["books", "titles"]


@pytest.mark.parametrize("strict", [False, True])
def test_joined_types_find_each_others_entities(strict):
    har = Har()
    har.get("/api/books", books(1, 2, 3))
    har.get("/api/titles/5", BOOKS[4])
    har.get("/api/titles/6", BOOKS[5])
    before, after = both(har, JoinTypes(*LIST, "GET /api/titles/5"), strict=strict)
    assert (len(before.model.types), len(after.model.types)) == (2, 1)
    assert before.get("/api/titles/2").status == (501 if strict else 404)
    assert after.get("/api/titles/2").body == BOOKS[1]


@pytest.mark.parametrize("path", ["/api/archive/2", "/api/books/2"])
def test_a_parted_route_no_longer_shows_the_others_entities(path):
    har, folder = Har(), path.rpartition("/")[0]
    har.get("/api/books", BOOKS)
    har.get(f"{folder}/2", BOOKS[1])
    har.get(f"{folder}/3", BOOKS[2])
    before, after = both(har, PartType("GET", path))
    assert before.get(f"{folder}/5").body == BOOKS[4]
    assert after.get(f"{folder}/5").status == 404
    assert after.get(path).source == "state" and ids(after.get("/api/books")) == [1, 2, 3, 4, 5, 6]


def lending(field):
    har = Har()
    har.get("/api/books", BOOKS)
    loans = [
        {"id": 10 + number, field: number, "day": day}
        for number, day in zip((1, 2, 3), ("mo", "tu", "we"), strict=True)
    ]
    har.get("/api/loans", loans)
    har.delete("/api/books/6", status=204)
    har.get("/api/books", BOOKS[:5])
    return har


def after_deleting_a_lent_book(served):
    assert served.call("DELETE", "/api/books/1").status == 204
    return served.get("/api/loans")


def test_a_declared_relation_makes_a_delete_reach_the_children():
    before, after = both(lending("what"), DeclareRelation("GET", "/api/loans", "/what", "GET /api/books /id"))
    assert [(one.field, one.parent) for one in after.model.relations] == [("/what", "/api/books")]
    assert not after_deleting_a_lent_book(before).doubts and after_deleting_a_lent_book(after).doubts


def test_a_denied_relation_keeps_a_delete_from_them():
    before, after = both(lending("book_id"), DenyRelation("GET", "/api/loans", "/book_id"))
    assert after_deleting_a_lent_book(before).doubts and not after_deleting_a_lent_book(after).doubts


def test_completeness_decides_whether_an_absence_is_in_doubt():
    har = Har()
    har.get("/api/books/1", BOOKS[0])
    har.get("/api/books/2", BOOKS[1])
    har.get("/api/books/99", {"error": "not found"}, status=404)
    before, after = both(har, Complete("GET", "/api/books/1"))
    assert "incomplete-state" in doubt_set(before.get("/api/books/7")) - doubt_set(after.get("/api/books/7"))
    before, after = both(library(), Incomplete(*LIST))
    assert "incomplete-state" in doubt_set(after.get("/api/books/77")) - doubt_set(before.get("/api/books/77"))


def test_the_default_order_holds_where_the_recordings_leave_it_open():
    har = Har()
    har.get("/api/books?sort=title", books(4, 2, 6, 5, 3, 1))
    har.get("/api/books?sort=-title", books(1, 3, 5, 6, 2, 4))
    before, after = both(har, SetDefaultOrder(*LIST, "/year", "descending"))
    assert ids(before.get("/api/books")) != ids(after.get("/api/books")) == [3, 2, 5, 1, 4, 6]


def test_the_default_order_places_a_new_entity_in_a_list_without_parameters():
    har, held = Har(), books(6, 4, 1)
    har.get("/api/books", held)
    har.post("/api/books", {"title": "Moon Atlas", "genre": "science", "year": 2011}, BOOKS[1] | {"id": 7}, status=201)
    har.get("/api/books", [*held, BOOKS[1] | {"id": 7}])
    (_, after), sent = (
        both(har, SetDefaultOrder(*LIST, "/year", "ascending")),
        {"title": "T", "genre": "g", "year": 1980},
    )
    after.call("POST", "/api/books", sent)
    assert [one["year"] for one in after.get("/api/books").body] == [1975, 1980, 1987, 1998]


@pytest.mark.parametrize(("test", "expected"), [("gte:/year", [2, 3, 5]), ("not lt:/year", [2, 3, 5])])
def test_a_filter_takes_the_operator(test, expected):
    har = Har()
    har.get("/api/books", BOOKS)
    har.get("/api/books?year=2020", books(3))
    before, after = both(har, SetOperator(*LIST, "year", test))
    assert (ids(before.get("/api/books?year=2004")), ids(after.get("/api/books?year=2004"))) == ([5], expected)


@pytest.mark.parametrize("strict", [False, True])
def test_a_header_takes_its_rule(strict):
    har = Har()
    for query, listed in (("", BOOKS), ("?genre=poetry", books(1, 3, 6)), ("?genre=science", books(2, 5))):
        har.get(f"/api/books{query}", {"edition": 40, "results": listed})
    served = both(har, SetMemberRule(*LIST, "X-Size", "all"), strict=strict)
    before, after = (one.get("/api/books?genre=history") for one in served)
    assert (before.headers.get("x-size"), after.headers["x-size"], after.body["edition"]) == (None, "6", 40)


def test_a_members_rule_decides_between_readings_that_the_recordings_leave_open():
    har = Har()
    har.get("/api/books?limit=10", {"count": 6, "results": BOOKS})
    har.get("/api/books?limit=8", {"count": 6, "results": BOOKS})
    har.get("/api/books?limit=10&genre=poetry", {"count": 3, "results": books(1, 3, 6)})
    served = both(har, SetMemberRule(*LIST, "/count", "listed"))
    assert [one.get("/api/books?limit=2").body["count"] for one in served] == [6, 2]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("lower of sent /title", "night ferry"),
        ("slug of field /title", "night-ferry"),
        ('sent /code or "bees"', "bees"),
    ],
)
def test_a_written_field_takes_its_rule(rule, expected):
    har, made = Har(), {"id": 7, "title": "Bees", "code": "bees"}
    held = [{"id": 1, "title": "Salt Tides", "code": "x1"}]
    har.get("/api/books", held)
    har.post("/api/books", {"title": "Bees"}, made, status=201)
    har.get("/api/books", [*held, made])
    _, after = both(har, SetFieldRule("POST", "/api/books", "/code", rule))
    assert after.call("POST", "/api/books", {"title": "Night Ferry"}).body["code"] == expected
    assert after.get("/api/books").body[-1]["code"] == expected


def test_a_rule_that_the_recordings_contradict_withholds_the_write():
    _, after = both(library(), SetFieldRule("POST", "/api/books", "/genre", 'constant "poetry"'), strict=True)
    assert not after.model.writes["post_books"].served


def test_a_missing_item_gets_the_answer_that_was_set():
    before, after = both(library(), SetMissingAnswer("GET", "/api/books/2", '410 {"detail": "No book {id}"}'))
    assert before.get("/api/books/50").status == 404
    answer = after.get("/api/books/50")
    assert (answer.status, answer.body) == (410, {"detail": "No book 50"})


def test_a_fixed_answer_is_for_one_call_and_earns_no_tick():
    workspace = opened(library())
    workspace.apply_overrides(
        [FixAnswer("GET", "/api/loans", "200 []", "?status=open&a=1"), FixAnswer("GET", "/api/unrecorded", "204")]
    )
    assert ask(workspace, "GET /api/loans?a=1&status=open").body == []
    assert ask(workspace, "GET /api/loans?status=open").body
    assert ask(workspace, "GET /api/unrecorded").content() == b""
    assert workspace.model.plans["get_loans"].result == "fails"


@pytest.mark.parametrize(("status", "count"), [(202, 7), (409, 6)])
def test_a_fixed_write_has_its_effect_only_if_it_succeeds(status, count):
    workspace = opened(library())
    workspace.apply_override(FixAnswer("POST", "/api/books", str(status), NEW_BOOK.split(" ", 2)[2]))
    assert ask(workspace, NEW_BOOK).status == status
    assert len(ask(workspace, "GET /api/books").body) == count


def test_a_unique_field_rejects_a_second_holder():
    sent = {"title": "Salt Tides", "genre": "travel", "year": 2024}
    before, after = both(library(), UniqueField(*LIST, "/title"))
    assert [one.call("POST", "/api/books", sent).status for one in (before, after)] == [201, 409]
    assert after.call("POST", "/api/books", sent | {"title": "Fresh"}).status == 201


def test_a_required_field_must_be_sent_to_create_but_not_to_update():
    har = library()
    har.patch("/api/books/2", {"year": 2012}, BOOKS[1] | {"year": 2012})
    har.get("/api/books/2", BOOKS[1] | {"year": 2012})
    before, after = both(har, RequiredField(*LIST, "/genre"))
    sent = {"title": "Night Ferry", "year": 2024}
    assert before.call("POST", "/api/books", sent).status != 422 == after.call("POST", "/api/books", sent).status
    assert after.call("PATCH", "/api/books/3", {"year": 1}).status == 200
