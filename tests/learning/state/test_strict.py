"""Fine points of what `--strict` infers, and where the default profile differs."""

import pytest

from tests.support.books import BOOKS, MOSS, TIDES, reads
from tests.support.har import Har
from tests.support.learning import Served, learned

both_profiles = pytest.mark.parametrize("strict", [True, False], ids=["strict", "default"])


@both_profiles
@pytest.mark.parametrize("wrap", [lambda value: value, lambda value: {"on": value}], ids=["bare", "nested"])
def test_true_then_one_is_a_change(strict, wrap):
    har = reads(*(("/api/books/1", {**TIDES, "flag": wrap(value)}) for value in (True, 1)))
    (field,) = learned(har, strict=strict).types["/api/books"].volatile_fields
    assert field == ("/flag/on" if wrap(None) else "/flag")


@both_profiles
@pytest.mark.parametrize("names", [("projectId", "ownerId"), ("ownerId", "projectId"), ("zone_id", "area_id")])
def test_the_first_suffix_named_field_is_the_first_that_the_objects_give(strict, names):
    rows = [{names[0]: f"a{n}", names[1]: f"b{n}"} for n in range(3)]
    assert learned(reads(("/api/things", rows)), strict=strict).types["/api/things"].id_field == names[0]


def test_a_create_elsewhere_is_known_by_the_first_suffix_named_field():
    rows = [{"projectId": f"proj{n}", "ownerId": f"user{n}"} for n in range(3)]
    har = reads(("/api/things", rows[:2]))
    har.post("/api/owners", {}, {"id": "user2"})
    made = har.post("/api/imports", {}, {"id": "proj2"})
    har.get("/api/things?all=1", rows)
    assert learned(har, strict=True).types["/api/things"].bound.ordinals[0] == made


def test_an_identity_must_hold_for_every_listed_item():
    rows = [{"id": n % 150, "slug": f"book-{n}"} for n in range(151)]
    assert learned(reads(("/api/books", rows)), strict=True).types["/api/books"].id_field == "slug"


def test_a_list_keeps_its_own_value_of_a_field_that_is_volatile_on_the_item():
    items = (("/api/books/1", {**TIDES, "v": value}) for value in (2, 3))
    api = Served(learned(reads(("/api/books", [{**TIDES, "v": 1}]), *items), strict=True))
    listed, item = api.get("/api/books"), api.get("/api/books/1")
    assert (listed.source, listed.body[0]["v"], item.source, item.body["v"]) == ("state", 1, "state", 3)


def membership(envelope, strict):
    plan = learned(reads(("/api/books", {"items": BOOKS, **envelope})), strict=strict).plans["get_books"]
    return plan.lines[0].membership


@both_profiles
@pytest.mark.parametrize("total", [{"total": 9.0}, {"totalrecords": 9}, {"rowcount": 9}, {"meta": {"itemcount": 9}}])
def test_a_larger_total_in_any_spelling_denies_that_a_list_is_whole(strict, total):
    assert membership(total, strict) != "all"


@pytest.mark.parametrize("member", [{"totalpages": 9}, {"pagecount": 9}, {"meta": {"last_page": 2}}])
def test_a_count_of_pages_is_no_total_and_by_default_says_that_more_follow(member):
    assert membership(member, strict=True) == "all"
    assert membership(member, strict=False) != "all"


def test_a_total_that_is_no_count_differs_too():
    assert membership({"total": -1}, strict=True) != "all"


@both_profiles
@pytest.mark.parametrize("member", [{"total": 4.0}, {"totalpages": 1}, {"discount": 9}])
def test_an_equal_total_or_another_number_does_not(strict, member):
    assert membership(member, strict) == "all"


# The reads before a write under another root, and the one after it.
FORGIVEN = {
    "a volatile field": (
        [("/api/books/1", {**TIDES, "views": 1}), ("/api/books/1", {**TIDES, "views": 2})],
        ("/api/books/1", {**TIDES, "views": 3}),
    ),
    "a random list": ([("/api/books?random=1", [TIDES])], ("/api/books?random=1", [MOSS])),
    "a respelled instant": (
        [("/api/books", [{**TIDES, "at": "2026-01-02T03:04:05Z"}])],
        ("/api/books/1", {**TIDES, "at": "2026-01-02T03:04:05+00:00"}),
    ),
}


@pytest.mark.parametrize("case", FORGIVEN)
def test_any_change_across_a_write_ends_the_initial_reads(case):
    before, after = FORGIVEN[case]
    har = reads(*before)
    write = har.post("/api/loans", {"book": "Kelp"}, {"book": "Kelp"})
    har.get(*after)
    assert learned(har, strict=True).types["/api/books"].bound.ordinals[0] == write
    assert learned(har).types["/api/books"].bound is None


@pytest.mark.parametrize(
    ("methods", "shape"), [([], "document"), (["DELETE"], "recorded"), (["PUT", "DELETE"], "document")]
)
def test_a_path_that_is_only_deleted_stays_recorded(methods, shape):
    har = reads(("/api/banner", {"text": "Hello"}))
    for method in methods:
        har.add(method, "/api/banner", status=204)
    model = learned(har, strict=True)
    assert (model.plans["get_banner"].shape, bool(model.initial.documents)) == (shape, shape == "document")


@pytest.mark.parametrize("media_type", ["application/octet-stream", ""])
def test_only_a_json_like_body_is_parsed(media_type):
    har = Har()
    har.get("/api/authors", [{"id": 1}])
    har.get("/api/books", BOOKS, media_type=media_type)
    assert "/api/books" not in learned(har, strict=True).types
    assert "/api/books" in learned(har).types
