from uuid import UUID

from tests.support.books import BOOKS, MOSS, TIDES, reads
from tests.support.learning import Served, learned


def minted(*targets):
    bodies = {"/api/books": {"items": BOOKS}, "/api/books/1": {"book": TIDES}, "/api/books/2": {"book": MOSS}}
    return [(target, {**bodies[target], "request": str(UUID(int=at + 1))}) for at, target in enumerate(targets)]


def item_plan(har):
    return learned(har, strict=True).plans["get_books_by_id"]


def test_a_member_that_every_path_proves_minted_is_left_out_of_the_shared_envelope():
    lines = minted("/api/books/1", "/api/books/1", "/api/books/2", "/api/books/2")
    api = Served(learned(reads(*lines), strict=True))
    plan = api.model.plans["get_books_by_id"]
    assert (plan.result, plan.per_response_members) == ("passes", ("request",))
    assert api.get("/api/books/2").body == lines[3][1]


def test_a_path_without_its_own_proof_keeps_the_tool_recorded():
    plan = item_plan(reads(*minted("/api/books/1", "/api/books/1", "/api/books/1", "/api/books/2")))
    assert (plan.reason.code, plan.per_response_members) == ("envelope-varies", ())


def test_a_collections_proof_says_nothing_of_its_items():
    model = learned(reads(*minted(*["/api/books"] * 3, "/api/books/1", "/api/books/2")), strict=True)
    assert model.plans["get_books"].per_response_members == ("request",)
    assert model.plans["get_books_by_id"].reason.code == "envelope-varies"


def test_one_repeat_is_not_enough():
    assert item_plan(reads(*minted("/api/books/1", "/api/books/1"))).per_response_members == ()


def test_a_member_that_once_stayed_the_same_is_not_minted():
    lines = minted(*["/api/books/1"] * 3, "/api/books")
    assert item_plan(reads(*lines, lines[-1])).per_response_members == ()


def test_a_repeat_across_a_write_proves_nothing():
    first, second, third = minted(*["/api/books/1"] * 3)
    har = reads(first, second)
    har.post("/api/notes", {"text": "x"}, {"ok": True})
    har.get(*third)
    assert item_plan(har).per_response_members == ()


def test_only_uuids_and_clocks_are_minted():
    def stamped(values):
        return item_plan(reads(*[("/api/books/1", {"book": TIDES, "at": value}) for value in values]))

    assert stamped([f"2026-03-02T09:00:0{second}Z" for second in range(3)]).per_response_members == ("at",)
    assert stamped([5, 6, 7]).per_response_members == ()
