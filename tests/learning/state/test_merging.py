"""How observations become entities in an order, under the strict profile."""

import pytest

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget
from stateview.basis.profile import STRICT
from stateview.capture import read_capture
from stateview.learning.state.stage import learn_structure
from stateview.learning.structure import Findings
from tests.support.books import ATLAS, BOOKS, KELP, MOSS, TIDES, only, reads, served
from tests.support.har import Har
from tests.support.learning import learned

WRITE = "a write under another root"
RETITLED = {**TIDES, "title": "Neap"}


def capture(*lines):
    har = Har()
    for line in lines:
        if line is WRITE:
            har.post("/api/loans", {})
        else:
            har.get(*line)
    return har


def model_of(*lines):
    return learned(capture(*lines), strict=True)


def fields(model):
    return [entity.fields for entity in model.initial.entities("/api/books")]


def test_there_is_one_entity_for_each_collection_and_identity():
    model = model_of(("/api/shelves/1/books", [TIDES]), ("/api/shelves/2/books", [RETITLED, MOSS]))
    assert [(entity.collection, entity.id) for entity in model.initial.entities()] == [
        ("/api/shelves/1/books", "1"),
        ("/api/shelves/2/books", "1"),
        ("/api/shelves/2/books", "2"),
    ]


def test_an_item_views_value_wins_and_the_list_keeps_its_own():
    api = served(("/api/books/1", {**TIDES, "pages": 90}), ("/api/books", [RETITLED]), strict=True)
    assert fields(api.model) == [{**TIDES, "pages": 90}]
    assert (api.get("/api/books").body, api.get("/api/books").source) == ([RETITLED], "state")


def test_a_value_that_changed_with_no_write_is_volatile_and_keeps_the_latest():
    model = model_of(("/api/books/1", TIDES), ("/api/books/1", RETITLED))
    assert (model.types["/api/books"].volatile_fields, fields(model)) == (("/title",), [RETITLED])


def test_a_value_that_differs_between_two_query_strings_is_not():
    model = model_of(("/api/books/1?lang=en", TIDES), ("/api/books/1?lang=de", RETITLED))
    assert model.types["/api/books"].volatile_fields == ()


CHANGES = {
    "a value": (("/api/books/1", TIDES), ("/api/books/1", RETITLED)),
    "a value between two tools": (("/api/books", [TIDES]), ("/api/books/1", RETITLED)),
    "a member more": (("/api/books", [TIDES]), ("/api/books", [TIDES, MOSS])),
    "an emptied list": (("/api/books", [TIDES]), ("/api/books", [])),
    "a field more": (("/api/books/1", TIDES), ("/api/books/1", {**TIDES, "lent": True})),
    "a field less": (("/api/books/1", TIDES), ("/api/books/1", only(TIDES, "id"))),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_across_writes_elsewhere_ends_the_initial_reads_at_the_earliest(change):
    before, after = CHANGES[change]
    model = model_of(WRITE, before, WRITE, WRITE, after)
    books = model.types["/api/books"]
    assert (books.bound.ordinals[0], books.volatile_fields, fields(model)) == (2, (), [TIDES])


def test_a_list_that_was_empty_before_such_a_write_starts_empty():
    assert fields(model_of(("/api/books", []), WRITE, ("/api/books", [TIDES]))) == []


def test_such_a_write_ends_nothing_when_nothing_changed():
    model = model_of(("/api/books/1", TIDES), WRITE, ("/api/books/1", TIDES), ("/api/books/2", MOSS))
    assert (model.types["/api/books"].bound, fields(model)) == (None, [TIDES, MOSS])


def test_a_type_whose_reads_still_disagree_keeps_every_tool_recorded():
    """The two views seem to differ in the title. After the cut only a change across the first write is left of that."""
    model = model_of(
        ("/api/books", [TIDES]),
        WRITE,
        ("/api/books/1", RETITLED),
        ("/api/books/2", MOSS),
        WRITE,
        ("/api/books/2", {**MOSS, "shelf": "z"}),
        ("/api/books", [TIDES]),
        ("/api/books/1", RETITLED),
    )
    assert [plan.reason.code for plan in model.plans.values()] == ["fields-differ"] * 2


def test_an_omitted_field_does_not_erase_what_another_line_showed():
    assert fields(model_of(("/api/books?page=1", [TIDES]), ("/api/books?limit=1", [only(TIDES, "id")]))) == [TIDES]


def order(*lines):
    return [book["id"] for book in fields(learned(reads(*lines), strict=True))]


def test_the_initial_order_is_that_of_the_first_line_that_lists_every_entity():
    lines = ("/api/books?shelf=c", [KELP]), ("/api/books?v=1", BOOKS), ("/api/books", BOOKS[::-1])
    assert order(*lines) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "query",
    [
        *("sort[]=id", "_sort=id", "sort-column=id", "sortKey=id", "orderBy=id", "order=desc", "dir=desc"),
        *("random=1", "rand=1", "shuffle=true", "seed=7", "reverse=true"),
    ],
)
def test_a_line_that_asks_for_an_order_does_not_set_it(query):
    assert order((f"/api/books?{query}", BOOKS[::-1]), ("/api/books", BOOKS)) == [1, 2, 3, 4]


def test_without_such_a_line_entities_keep_their_earliest_sightings():
    assert order(("/api/books/3", ATLAS), ("/api/books", [TIDES, MOSS]), ("/api/books/4", KELP)) == [3, 1, 2, 4]


def charged(har, limit=10**9):
    """What the state stage holds of the budget, beyond what the records do."""
    records = read_capture(har.to_bytes(), Context(STRICT))
    budget = Budget(limit)
    learn_structure(records, Context(STRICT, budget=budget), Findings())
    return budget.used


def test_kept_values_are_charged_before_they_are_kept():
    har = reads(("/api/books", [{**TIDES, "text": "x" * 5000}]))
    assert 5000 < charged(har) < 6000
    with pytest.raises(InputError, match="keeping the entities of /api/books"):
        charged(har, 4000)


def test_grouping_is_charged_before_it_is_done():
    with pytest.raises(InputError, match="grouping the records"):
        charged(reads(("/api/books", BOOKS)), 10)


def test_a_pass_that_a_cut_discards_releases_its_charge():
    long = {**TIDES, "text": "x" * 5000}
    har = capture(("/api/books", [long]), WRITE, ("/api/books", [long, MOSS]))
    assert charged(har, 7000) < 6000
