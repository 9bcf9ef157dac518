import pytest

from stateview.basis.evidence import DoubtCode
from stateview.learning.plans.reasons import _WORDING as READ_REASONS
from stateview.learning.writes.reasons import _WORDING as WRITE_REASONS
from stateview.review.glossary import CODES, terms_in
from stateview.review.subjects import parameters_of
from stateview.review.wording import plain_conclusion, readable
from stateview.workspace.console.completions import complete
from stateview.workspace.console.examples import call_for_role
from tests.support.har import Har
from tests.support.learning import learned
from tests.support.reviewing import BOOKS, books, library_model


def with_a_filter_language():
    har = Har()
    har.get("/api/books", BOOKS)
    har.get("/api/books?filter=genre='poetry'", books(1, 3, 6))
    har.get("/api/books?filter=genre='science'", books(2, 5))
    har.get("/api/books?sort=-@rowid", BOOKS[::-1])
    har.get("/api/books?sort=nonsense", {"error": "bad sort"}, status=400)
    return learned(har)


def test_a_condition_is_shown_inside_its_parameter_and_a_real_parameter_as_it_is():
    model = with_a_filter_language()
    assert "filter: genre = …" in {readable(name, model) for name in parameters_of(model.plans["get_books"])}
    assert readable("filter[genre][=]", library_model()) == "filter[genre][=]"


def test_the_console_proposes_only_forms_that_were_accepted():
    model = with_a_filter_language()
    assert [one.label for one in complete("GET /api/books?", model, model.initial)] == ["filter", "sort"]
    assert [one.label for one in complete("GET /api/books?sort=", model, model.initial)] == ["-@rowid"]
    assert call_for_role(model, "get_books", "filter[genre][=]").query == (("filter", "genre='poetry'"),)


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("inert", "ignored"),
        ("list of /api/books, untested", "list of books, untested"),
        ("stays a recording (no-init-recording)", "only replayed (first read after a write)"),
        (
            "create, served; id next-in-sequence, state constant+unsent",
            "create, served; id the next number, state always the same or as sent if it is",
        ),
        ("identified by id; volatile: seen", "identified by id; volatile: seen"),
    ],
)
def test_a_marks_phrase_is_shown_in_plain_words(stored, shown):
    assert plain_conclusion(stored, library_model()) == shown


def test_every_reason_and_doubt_has_its_words():
    assert {*DoubtCode, *READ_REASONS, *WRITE_REASONS} - CODES.keys() == set()


def test_terms_are_found_as_whole_words_in_their_order():
    found = terms_in("Withheld: 2 entities at /api/plans (unknown-place)")
    assert [term.name for term in found] == ["withheld", "entity", "unknown-place"]


def test_a_route_that_lends_a_rule_is_shown_by_its_path():
    assert readable("The rule is taken from get_books.", library_model()) == "The rule is taken from GET /api/books."
