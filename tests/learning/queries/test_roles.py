"""The roles that the strict profile finds line by line, and how it merges them."""

import pytest

from tests.support.books import put, served

TIDES = {"id": 1, "title": "tides", "shelf": "a", "pages": 90, "tags": ["sea"], "url": "https://x.test/moss"}
MOSS = {"id": 2, "title": "Moss", "shelf": "b", "pages": 100, "tags": ["land", "sea"], "url": "https://x.test/2"}
ATLAS = {"id": 3, "title": "Atlas of Tides", "shelf": "a", "pages": None, "tags": [], "url": "https://x.test/3"}
LOUD = {"id": 4, "title": "MOSS", "shelf": "cellar", "pages": 9, "tags": ["land"], "url": "https://x.test/kelp"}
BOOKS = [TIDES, MOSS, ATLAS, LOUD]
BY_TITLE, BY_TITLE_DOWN = [ATLAS, MOSS, LOUD, TIDES], [TIDES, MOSS, LOUD, ATLAS]


def api_of(lines, books=BOOKS):
    return served(("/api/books", books), *((f"/api/books?{query}", lines[query]) for query in lines), strict=True)


def query_of(lines, books=BOOKS):
    return api_of(lines, books).model.plans["get_books"].query


def roles(lines, books=BOOKS):
    return {name: (role.role, *role.fields) for name, role in query_of(lines, books).roles.items()}


def computed(api, query):
    """None when the call is replayed."""
    answer = api.get(f"/api/books?{query}")
    return answer.body if answer.membership == "query" else None


def test_a_filter_compares_as_text_or_looks_into_an_array():
    found = roles({"shelf=a": [TIDES, ATLAS], "pages=90": [TIDES], "tags=land": [MOSS, LOUD]})
    assert found == {"shelf": ("filter", "/shelf"), "pages": ("filter", "/pages"), "tags": ("filter", "/tags")}


@pytest.mark.parametrize("member", ["id", "slug", "name", "colour"])
def test_a_filter_names_an_object_by_its_id_slug_or_name(member):
    books = [{**book, "tags": [{member: tag} for tag in book["tags"]]} for book in BOOKS]
    assert roles({"tags=sea": books[:2]}, books) == ({} if member == "colour" else {"tags": ("filter", "/tags")})


@pytest.mark.parametrize(("name", "stands"), [("shelf", True), ("shelf_id", True), ("place", False)])
def test_one_value_is_enough_only_for_a_filter_named_like_its_field(name, stands):
    query = query_of({f"{name}=a": [TIDES, ATLAS]})
    assert (name in query.roles, name in query.dropped) == (stands, not stands)


def test_two_values_that_agree_settle_a_filter_named_otherwise():
    assert roles({"place=a": [TIDES, ATLAS], "place=b": [MOSS]}) == {"place": ("filter", "/shelf")}
    assert roles({"place=b": [MOSS], "place=b&limit=1": [MOSS]}).keys() == {"limit"}


@pytest.mark.parametrize("name", ["q", "query", "search", "searchTerm", "TERM", "keyword", "keywords"])
def test_a_search_finds_substrings_ignoring_case(name):
    api = api_of({f"{name}=TIDE": [TIDES, ATLAS]})
    assert (computed(api, f"{name}=oS"), computed(api, f"{name}=")) == ([MOSS, LOUD], BOOKS)


def test_a_search_term_is_one_substring_with_its_spaces():
    api = api_of({"q=as+of": [ATLAS]})
    assert [computed(api, f"q={term}") for term in ("OF+tides", "tides+atlas", "+")] == [[ATLAS], [], [ATLAS]]
    assert roles({"q=tides+atlas": [ATLAS]}) == {}


def test_any_other_name_is_no_search():
    assert roles({"find=tide": [TIDES, ATLAS]}) == {}


def test_a_url_field_is_searched_only_for_an_item_that_nothing_else_matched():
    books = [{**book, "url": f"https://x.test/{book['title']}"} for book in BOOKS]
    assert roles({"q=tide": books[::2]}, books) == {"q": ("search", "/title")}
    assert roles({"q=kelp": [LOUD]}) == {"q": ("search", "/url")}


def test_search_fields_unite():
    assert roles({"q=atlas": [ATLAS], "q=cell": [LOUD]}) == {"q": ("search", "/shelf", "/title")}


def test_a_term_that_matched_no_field_is_inert_until_another_term_matches():
    unmatched = {"q=zzz&shelf=b": [MOSS]}
    assert roles(unmatched)["q"] == ("inert",)
    assert roles(unmatched | {"q=atlas": [ATLAS]})["q"] == ("search", "/title")


@pytest.mark.parametrize("term", ["title:moss", "%22moss%22", "mo*", "-moss", "moss+OR+atlas", "%23sea", "pages>9"])
def test_a_search_value_that_looks_like_syntax_replays_and_teaches_nothing(term):
    assert computed(api_of({"q=atlas": [ATLAS]}), f"q={term}") is None
    assert roles({f"q={term}": [MOSS, LOUD]}) == {}


@pytest.mark.parametrize(
    "name",
    ["sort", "_sort", "sort[]", "sort[0][field]", "sorters[0][field]", "sort-column", "sortKey", "orderBy", "order"],
)
def test_a_name_that_asks_for_an_order_is_only_a_sort(name):
    assert roles({f"{name}=title": BY_TITLE}) == {name: ("sort",)}
    assert name not in roles({f"{name}=b": [MOSS], f"{name}=cellar": [LOUD]})


@pytest.mark.parametrize(
    ("value", "listed"),
    [
        *((f"title{joint}desc", BY_TITLE_DOWN) for joint in ":-.,_+"),
        ("-title", BY_TITLE_DOWN),
        ("title-ASC", BY_TITLE),
        ("pages", [LOUD, TIDES, MOSS, ATLAS]),
        ("-pages", [ATLAS, MOSS, TIDES, LOUD]),
        ("-shelf", [LOUD, MOSS, TIDES, ATLAS]),
    ],
)
def test_a_sort_ignores_case_puts_null_above_numbers_and_keeps_ties_in_state_order(value, listed):
    assert computed(api_of({"sort=title": BY_TITLE}), f"sort={value}") == listed


def test_a_sort_by_no_field_replays_unless_nothing_is_selected():
    api = api_of({"sort=title": BY_TITLE, "shelf=b": [MOSS]})
    assert (computed(api, "sort=best&shelf=b"), computed(api, "sort=best&shelf=z")) == (None, [])


@pytest.mark.parametrize("name", ["_order", "order", "sortDirection", "dir"])
def test_a_direction_name_given_a_direction_is_a_direction(name):
    api = api_of({f"sort=title&{name}=descending": BY_TITLE_DOWN})
    assert (computed(api, f"sort=title&{name}=ASC"), computed(api, f"sort=title&{name}=up")) == (BY_TITLE, None)


def test_given_anything_else_it_is_an_ordinary_parameter():
    assert roles({"dir=a": [TIDES, ATLAS], "dir=b": [MOSS]}) == {"dir": ("filter", "/shelf")}


def test_reverse_is_never_inert_unless_false():
    assert roles({"shelf=b&reverse=false": [MOSS]})["reverse"] == ("inert",)
    assert roles({"shelf=b&reverse=true": [MOSS]}) == {}


LIMITS = "limit per_page perPage page_size size count take itemsPerPage maxSize max_results maxResults"


@pytest.mark.parametrize("name", LIMITS.split())
def test_a_limit_of_zero_or_less_lists_every_match(name):
    api = api_of({f"{name}=2": BOOKS[:2]})
    assert [computed(api, f"{name}={size}") for size in (3, 0, -1)] == [BOOKS[:3], BOOKS, BOOKS]


def test_a_limit_of_zero_lists_every_match_whatever_the_position():
    api = api_of({"limit=2&offset=1": BOOKS[1:3], "limit=2&page=2": BOOKS[2:]})
    assert [computed(api, f"limit=0&{position}") for position in ("offset=2", "page=2")] == [BOOKS, BOOKS]
    assert computed(api, "offset=2") == BOOKS[2:]


@pytest.mark.parametrize("name", ["offset", "start", "_start", "skip"])
def test_an_offset_skips_matches(name):
    assert computed(api_of({f"{name}=1&limit=2": BOOKS[1:3]}), f"{name}=3&limit=2") == BOOKS[3:]


@pytest.mark.parametrize("first", [0, 1])
def test_pages_count_from_where_a_line_shows(first):
    api = api_of({f"page={first + 1}&limit=2": BOOKS[2:]})
    assert computed(api, f"page={first + 2}&limit=1") == [ATLAS]


def test_a_line_that_fits_either_count_does_not_decide_it():
    api = api_of({"page=9&limit=2": [], "page=0&limit=2": BOOKS[:2]})
    assert computed(api, "page=1&limit=2") == BOOKS[2:]


def test_pages_have_no_role_until_a_line_shows_where_they_count_from():
    api = api_of({"page=9&limit=2": []})
    assert computed(api, "page=1&limit=2") is None
    assert api.model.plans["get_books"].query.dropped["page"].evidence.rule == "first-page"


@pytest.mark.parametrize("value", ["two", "1.5", "1e1", str(2**53)])
def test_a_paging_value_must_be_a_safe_integer_and_is_no_flag_otherwise(value):
    assert computed(api_of({"offset=1": BOOKS[1:]}), f"offset={value}") is None
    assert roles({f"shelf=b&offset={value}": [MOSS]}) == {}


def test_inert_values_gather_and_no_other_is_answered():
    api = api_of({"shelf=b&trace=on": [MOSS], "shelf=cellar&trace=off": [LOUD], "trace=full": BOOKS})
    answers = [computed(api, f"shelf=a&trace={value}") for value in ("on", "off", "full", "deep")]
    assert answers == [[TIDES, ATLAS]] * 3 + [None]


def test_a_whole_line_costs_no_parameter_its_role():
    assert roles({"shelf=b": [MOSS], "shelf=any": BOOKS, "limit=50": BOOKS}) == {"shelf": ("filter", "/shelf")}


def test_lines_that_disagree_drop_the_parameter_and_keep_their_members():
    api = api_of({"by=b": [MOSS], "by=9": [LOUD]})
    query = api.model.plans["get_books"].query
    assert (query.dropped["by"].evidence.rule, query.ordinals) == ("lines-disagree", ())
    assert (api.get("/api/books?by=b").membership, api.get("/api/books?by=a").source) == ("recorded", "recording")


def test_identical_repeats_are_one_constraint_and_conflicting_ones_are_unknown():
    api = api_of({"shelf=b&shelf=%62": [MOSS]})
    assert (computed(api, "shelf=a&shelf=a"), computed(api, "shelf=a&shelf=b")) == ([TIDES, ATLAS], None)
    assert roles({"shelf=b&shelf=z": [MOSS]}) == {}


def test_no_two_parameters_take_the_same_sort_or_paging_role():
    api = api_of({"limit=1": [TIDES], "size=2": BOOKS[:2], "sort=title": BY_TITLE, "orderBy=title": BY_TITLE})
    assert [computed(api, query) for query in ("limit=3&size=3", "sort=id&orderBy=id")] == [None, None]
    assert computed(api, "size=3&orderBy=id") == BOOKS[:3]
    assert roles({"sort=title&orderBy=title": BY_TITLE}) == {}


@pytest.mark.parametrize(("count", "explained"), [(12, (1,)), (13, ())])
def test_a_line_with_more_than_twelve_parameters_is_left_unexplained(count, explained):
    flags = "&".join(f"flag{number}=on" for number in range(count - 1))
    assert query_of({f"shelf=b&{flags}": [MOSS]}).ordinals == explained


def test_a_parameter_named_proto_is_like_any_other():
    assert roles({"shelf=b&__proto__=on": [MOSS]})["__proto__"] == ("inert",)


def test_an_unexplained_line_names_the_entity_that_refutes_its_closest_candidate():
    (line,) = query_of({"shelf=a": [TIDES]}).unexplained
    assert (line.ordinal, line.closest[0].entity_id) == (1, "3")


def test_totals_are_named_at_the_top_level_or_one_level_down():
    def page(listed, total):
        return {"rows": listed, "total": total, "count": len(listed), "pageInfo": {"totalRows": total}}

    assert query_of({"limit=1": page([TIDES], 4)}, page(BOOKS, 4)).totals == ("/pageInfo/totalRows", "total")


@pytest.mark.parametrize(("spell", "served_total"), [(int, 3), (str, "3"), ("0{}".format, "02")])
def test_a_total_keeps_its_type_and_a_padded_one_stays_as_recorded(spell, served_total):
    api = api_of({"shelf=a": {"rows": [TIDES, ATLAS], "total": spell(2)}}, {"rows": BOOKS})
    put(api, fern := {**TIDES, "id": 5})
    assert computed(api, "shelf=a") == {"rows": [TIDES, ATLAS, fern], "total": served_total}
    assert api.get("/api/books").body == {"rows": [*BOOKS, fern]}


def test_a_tool_learns_all_four_roles_and_lists_a_new_entity_under_new_values():
    api = api_of({"shelf=b": [MOSS], "q=atlas": [ATLAS], "sort=title": BY_TITLE, "trace=on": BOOKS})
    put(api, fern := {**TIDES, "id": 5, "title": "Fern", "shelf": "d"})
    assert computed(api, "shelf=d") == computed(api, "q=fer&trace=on") == computed(api, "sort=-id")[:1] == [fern]
    assert api.get("/api/books?trace=off").reason == "unrecorded-request"
