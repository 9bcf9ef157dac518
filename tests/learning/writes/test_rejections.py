import pytest

from tests.support.books import doubt_set
from tests.support.shelf import LIST, Library, books

NEW = {"title": "Reeds", "shelf": "a", "copies": 2, "contact": "r@example.org"}


def library_that_rejected(change, answer, status=422, **options):
    rows = books(copies=lambda n: n % 3 + 1, contact=lambda n: f"c{n}@example.org", state=lambda n: STATES[n])
    library = Library(rows, **options)
    library.create(NEW, state="draft")
    library.list()
    sent = {name: value for name, value in {**NEW, "title": "Sedges", **change}.items() if value is not ...}
    library.post(LIST, sent, answer, status=status)
    library.update(1, {"title": "Ebbs", "copies": 3})
    library.list()
    return library


STATES = {1: "draft", 2: "lent", 3: "lent", 4: "lost", 5: "draft"}


def create(library, **change):
    sent = {name: value for name, value in {**NEW, "title": "Rushes", **change}.items() if value is not ...}
    return library.served(strict=False).call("POST", LIST, sent)


@pytest.mark.parametrize("blank", ["", "  ", None, ...])
def test_a_required_member_is_required_however_it_is_left_blank(blank):
    answer = create(library_that_rejected({"title": ""}, {"errors": {"title": "is required"}}), title=blank)
    assert (answer.status, answer.body) == (422, {"errors": {"title": "is required"}})
    assert bool(answer.doubts) == (not isinstance(blank, str))


def test_an_update_may_leave_a_required_member_out_but_not_blank():
    served = library_that_rejected({"title": ...}, {"title": ["This field is required."]}).served(strict=False)
    assert served.call("PATCH", f"{LIST}/2", {"copies": 1}).status == 200
    answer = served.call("PATCH", f"{LIST}/2", {"title": ""})
    assert (answer.status, doubt_set(answer)) == (422, {"borrowed-convention"})


def test_only_the_complaints_that_a_call_deserves_are_made():
    library = library_that_rejected({"title": ..., "shelf": ...}, {"title": ["Required."], "shelf": ["Required."]})
    assert create(library, shelf=...).body == {"shelf": ["Required."]}


@pytest.mark.parametrize(
    ("words", "allowed", "rejected"),
    [
        ("copies must be between 1 and 5", [1, 5], [0, 6, "many"]),
        ("Ensure copies is less than or equal to 5.", [0, 5], [6]),
        ("copies must be less than 6", [5], [6]),
        ("copies: 9 is above the limit of 5", [5], [6]),
    ],
)
def test_a_range_is_read_from_the_words(words, allowed, rejected):
    library = library_that_rejected({"copies": 9}, {"code": 4, "message": words})
    assert [create(library, copies=one).status for one in allowed] == [201] * len(allowed)
    assert [create(library, copies=one).status for one in rejected] == [422] * len(rejected)
    assert create(library, copies=7).body["message"] == words.replace("9", "7")


def test_a_range_that_is_not_stated_is_in_doubt_between_the_accepted_and_the_rejected():
    library = library_that_rejected({"copies": 9}, {"error": "bad copies"})
    within, between, beyond = (create(library, copies=one) for one in (3, 6, 12))
    assert (within.status, between.status, beyond.status) == (201, 201, 422)
    assert "may-be-rejected" in doubt_set(between) - doubt_set(within) and beyond.doubts


def test_a_length_is_read_from_the_words():
    library = library_that_rejected({"title": "x" * 30}, {"title": ["At most 20 characters."]})
    assert [create(library, title="y" * length).status for length in (20, 21)] == [201, 422]


def test_an_enumeration_takes_the_values_that_the_words_list():
    library = library_that_rejected({"shelf": "z"}, {"error": "shelf must be one of: a, b or c"})
    assert [create(library, shelf=one).status for one in "cq"] == [201, 422]


def test_an_enumeration_that_is_not_listed_is_in_doubt():
    answer = create(library_that_rejected({"shelf": "z"}, {"shelf": ['"z" is not a valid choice.']}), shelf="q")
    assert (answer.body, doubt_set(answer)) == ({"shelf": ['"q" is not a valid choice.']}, {"borrowed-convention"})


def test_an_address_needs_the_mark_that_all_others_have():
    library = library_that_rejected({"contact": "nobody"}, {"contact": ["Enter a valid address."]})
    assert [create(library, contact=one).status for one in ("a@b.org", "anybody")] == [201, 422]


def test_what_is_unique_for_a_create_is_unique_for_an_update():
    served = library_that_rejected(
        {"title": "Reeds", "contact": "s@example.org"}, {"error": "already exists"}, 409
    ).served(strict=False)
    assert served.call("PATCH", f"{LIST}/2", {"title": "Anchors"}).status == 200
    assert served.call("PATCH", f"{LIST}/2", {"title": "Moths"}).status == 409


def test_an_unseen_value_is_in_doubt_where_the_application_checks_other_fields():
    library = library_that_rejected({"title": ""}, {"errors": {"title": "is required"}})
    assert "may-be-rejected" in doubt_set(create(library, shelf="q")) - doubt_set(create(library, shelf="b"))


def with_a_rule_of_state(words):
    library = Library(books(state=STATES.get))
    library.post(f"{LIST}/2/lend", {}, {"error": words}, status=409)
    library.row(1)["state"] = "lent"
    library.post(f"{LIST}/1/lend", {}, library.row(1))
    library.list()
    return library.served(strict=False)


@pytest.mark.parametrize(("words", "lost"), [("Only a draft can be borrowed", 409), ("It is lent already", 200)])
def test_a_rule_of_state(words, lost):
    served = with_a_rule_of_state(words)
    assert [served.call("POST", f"{LIST}/{n}/lend", {}).status for n in (3, 4, 5, 5)] == [409, lost, 200, 409]


def test_a_rejection_that_no_rule_explains_holds_while_its_entity_is_unchanged():
    library = Library()
    library.delete(f"{LIST}/3", {"error": "No."}, status=403)
    library.remove(1)
    library.update(2, {"title": "Ebbs"})
    library.list()
    served = library.served(strict=False)
    assert served.call("DELETE", f"{LIST}/3").status == 403
    served.call("PATCH", f"{LIST}/3", {"title": "Gnats"})
    answer = served.call("DELETE", f"{LIST}/3")
    assert answer.status == 204 and "may-be-rejected" in doubt_set(answer)


@pytest.mark.parametrize(
    "rejection", [{"code": 4001, "msg": "title is required"}, {"ok": False, "error": "title_missing"}]
)
def test_a_rejection_under_a_status_of_success(rejection):
    def wrapped(data):
        return {"code": 0, "ok": True, "data": data}

    library = library_that_rejected({"title": ""}, rejection, 200, listing=wrapped, item=wrapped)
    served = library.served(strict=False)
    assert served.call("POST", LIST, {**NEW, "title": "", "copies": 1}).body == rejection
    assert served.state is served.model.initial
    assert served.call("POST", LIST, NEW).body["data"]["id"] == 6


def test_strict_learns_no_constraint():
    model = library_that_rejected({"title": ""}, {"errors": {"title": "is required"}}).served().model
    assert not any(plan.constraints for plan in model.writes.values())
