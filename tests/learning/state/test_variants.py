from tests.support.books import ATLAS, BOOKS, KELP, MOSS, TIDES, doubts, only, plan_of, reads, served
from tests.support.har import Har
from tests.support.learning import Served, learned

WHOLE = ("/api/books", BOOKS)
ITEMS = [("/api/books/1", TIDES), ("/api/books/2", MOSS)]
ROOMY = [{**book, "room": {"floor": 1}} for book in BOOKS]
BRIEF = [only(book, "id", "title") for book in BOOKS]


def test_an_item_read_whose_projection_leaves_the_item_out_is_not_checked():
    plan = plan_of("get_books_by_id", *ITEMS, ("/api/books/1?fields=title", only(TIDES, "title")), strict=True)
    assert (plan.shape, plan.projected_ordinals) == ("item", (2,))
    assert [check.ordinal for check in plan.checks] == [0, 1]


def test_a_projected_list_line_beside_a_whole_one_proves_no_membership():
    model = learned(reads(WHOLE, ("/api/books?fields=id", [{"id": 1}, {"id": 9}])), strict=True)
    assert model.plans["get_books"].projected_ordinals == (1,)
    assert [entity.id for entity in model.initial.entities()] == ["1", "2", "3", "4"]


def test_a_star_asks_for_every_field():
    assert plan_of("get_books", WHOLE, ("/api/books?fields=*", BOOKS), strict=True).projected_ordinals == ()


def test_projected_lines_with_no_whole_one_beside_them_are_the_view():
    plan = plan_of("get_books", ("/api/books?fields=id,title", BRIEF), strict=True)
    assert (plan.shape, plan.projected_ordinals) == ("list", ())


def test_a_call_naming_a_projection_is_replayed_unless_it_asks_for_every_field():
    api = served(*ITEMS, ("/api/books/1?fields=title", only(TIDES, "title")), strict=True)
    answer = api.get("/api/books/1?fields=title")
    assert (answer.source, answer.reason, answer.body) == ("recording", "projection", {"title": "Tides"})
    assert api.get("/api/books/2?$select=shelf").reason == "projection"
    assert api.get("/api/books/2?fields=*").source == "state"


def test_a_projection_value_that_a_checked_line_gave_is_served():
    lines = [("/api/books/1?fields=all", TIDES), ITEMS[1], ("/api/books/1?fields=title", only(TIDES, "title"))]
    answer = served(*lines, strict=True).get("/api/books/2?fields=all")
    assert (answer.source, answer.body) == ("state", MOSS)


def test_a_projection_of_an_entity_not_held_is_missing():
    lines = [*ITEMS, ("/api/books/1?fields=title", only(TIDES, "title")), ("/api/books/9", {"error": "gone"}, 404)]
    assert served(*lines, strict=True).get("/api/books/8?fields=title").view == "missing"


def test_a_view_without_replayed_reads_answers_a_projection_whole():
    assert served(*ITEMS, strict=True).get("/api/books/1?fields=title").body == TIDES


def later(target, answer):
    har = reads(*ITEMS)
    har.patch("/api/books/2", {"title": "Fern"}, {**MOSS, "title": "Fern"})
    har.get(target, answer)
    return learned(har, strict=True)


def test_a_later_item_line_that_names_a_new_parameter_and_adds_a_member_is_replayed():
    model = later("/api/books/1?expand=room", ROOMY[0])
    assert model.plans["get_books_by_id"].projected_ordinals == (3,)
    assert Served(model).get("/api/books/1?expand=room").body == ROOMY[0]


def test_a_later_item_line_that_selects_some_fields_is_replayed():
    assert later("/api/books/1?fields=id,title", BRIEF[0]).plans["get_books_by_id"].projected_ordinals == (3,)


def test_a_later_item_line_with_the_usual_members_is_not():
    assert later("/api/books/1?lang=en", TIDES).plans["get_books_by_id"].projected_ordinals == ()


def test_a_parameter_that_only_variants_name_is_a_key():
    api = served(WHOLE, ("/api/books?expand=room", ROOMY), strict=True)
    plan = api.model.plans["get_books"]
    assert (plan.shape, plan.projected_ordinals, plan.projected_query_keys) == ("list", (1,), ("expand",))
    assert next(api.state.entities()).fields == TIDES
    answer = api.get("/api/books?expand=owner")
    assert (answer.source, answer.reason) == ("recording", "variant")


def test_a_value_that_no_base_line_gives_is_a_key():
    lines = [("/api/books?view=a", BOOKS), ("/api/books?view=b", BOOKS), ("/api/books?view=full", ROOMY)]
    api = served(*lines, strict=True)
    assert api.model.plans["get_books"].projected_query_keys == ("view=full",)
    assert (api.get("/api/books?view=full").reason, api.get("/api/books?view=b").source) == ("variant", "state")


def test_leaving_out_a_projection_that_every_base_line_names_is_a_projection():
    lines = [("/api/books?fields=*&view=a", ROOMY), ("/api/books?view=a", BOOKS)]
    api = served(*lines, strict=True)
    assert api.model.plans["get_books"].projected_query_keys == ("!fields",)
    assert api.get("/api/books?view=a").reason == "projection"


def test_a_new_parameter_with_a_member_that_no_base_object_carries_is_a_variant():
    lines = [("/api/books", [TIDES, MOSS]), ("/api/books?state=lost", [{**KELP, "since": 3}])]
    assert plan_of("get_books", *lines, strict=True).projected_query_keys == ("state",)


def test_paging_never_makes_a_variant():
    lines = [("/api/books", [TIDES, MOSS]), ("/api/books?page=2", [{**KELP, "since": 3}])]
    assert plan_of("get_books", *lines, strict=True).projected_ordinals == ()


def test_a_variant_that_no_key_tells_apart_stays_in_the_checks():
    plan = plan_of("get_books", WHOLE, ("/api/books?limit=9", ROOMY), strict=True)
    assert (plan.shape, plan.reason.code) == ("recorded", "fields-differ")


def test_by_default_a_filter_whose_entities_carry_another_member_is_no_variant():
    lines = [("/api/books", [TIDES, MOSS]), ("/api/books?state=lost", [{**KELP, "since": 3}])]
    assert plan_of("get_books", *lines).projected_ordinals == ()


def test_by_default_an_id_opened_into_an_object_is_a_variant():
    opened = {**ATLAS, "shelf": {"code": "a", "floor": 1}}
    model = learned(reads(*ITEMS, ("/api/books/3?deep=shelf", opened)))
    assert model.plans["get_books_by_id"].projected_query_keys == ("deep",)
    assert model.initial.get("/api/books", "3").fields == ATLAS


def test_by_default_an_unexplained_variant_replays_itself_and_puts_new_calls_in_doubt():
    odd = [{**book, "rank": book["id"] * 7 % 5} for book in BOOKS]
    api = served(WHOLE, *ITEMS, ("/api/books/1?mode=x", odd[0]), ("/api/books/3?mode=x", odd[2]))
    assert api.get("/api/books/1?mode=x").body == odd[0]
    assert doubts(api.get("/api/books/2?mode=x"))


def test_a_later_read_that_pages_an_items_children_teaches_the_parameter():
    def book(number, first=0):
        return {"id": number, "parts": [{"id": number * 10 + part, "pages": part + 7} for part in range(first, 4)]}

    har = Har()
    for number in (1, 2, 3):
        har.get(f"/api/books/{number}?after=0", book(number))
    har.delete("/api/books/3")
    har.get("/api/books/1?after=1", book(1, 1))
    har.get("/api/books/1?after=3", book(1, 3))
    api = Served(learned(har))
    assert [api.get(f"/api/books/2?after={first}").body for first in (0, 2)] == [book(2), book(2, 2)]
