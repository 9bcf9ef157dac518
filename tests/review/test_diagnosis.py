import pytest

from stateview.basis.overrides import GiveRole, VolatileField
from stateview.review.diagnosis import diagnose, diagnose_check, diagnose_unexplained
from stateview.review.difference_causes import RecordedWrites
from stateview.review.summary import result_text
from tests.support.commands import DEMO
from tests.support.har import Har
from tests.support.learning import learned
from tests.support.reviewing import BOOKS, books, library, library_model


def findings(diagnosis):
    return [finding for group in diagnosis.groups for finding in group.findings]


def test_a_passing_plan_has_no_diagnosis():
    assert diagnose(library_model(), "get_books") is None


def test_differences_are_grouped_by_pointer_under_one_sentence():
    diagnosis = diagnose(learned(library(), strict=True), "get_loans")
    assert diagnosis.sentence == (
        "1 of 3 calls differs at /*/days_left: other reads show another value, with no write in between."
    )
    assert [(group.pattern, len(group.findings)) for group in diagnosis.groups] == [("/*/days_left", 3)]


def test_each_value_is_traced_to_the_record_that_shows_it():
    model = library_model()
    traced = findings(diagnose(model, "get_loans"))
    assert traced
    for finding in traced:
        shown = {loan["id"]: loan for loan in model.capture.records[finding.source].response.value}
        assert shown[finding.entity.fields["id"]]["days_left"] == finding.difference.rendered
        assert f"#{finding.source}" in finding.sentence


def test_a_contradiction_names_the_writes_in_between():
    model = learned(DEMO, strict=True)
    [write] = [write for write in model.writes.values() if write.contradiction]
    diagnosis = diagnose(model, write.tool)
    assert diagnosis.sentence.startswith(f"#{write.contradiction.ordinal} differs")
    [ordinal] = model.manifest.tools[write.tool].ordinals
    assert any(ordinal in one.writes_between and f"#{ordinal}" in one.sentence for one in findings(diagnosis))


def test_writes_between_two_reads_are_found_in_either_direction():
    writes = RecordedWrites(library_model())
    assert writes.between(0, 17) == writes.between(17, 0) == (14, 16)
    assert (writes.between(0, 13), writes.between(15, 17)) == ((), (16,))


@pytest.fixture(scope="module")
def odd_lines():
    """`genre` is a filter and `sort` a sort, as the analyst says, whatever the last three lines list."""
    har = Har()
    har.get("/api/books", BOOKS)
    har.get("/api/books?genre=history", books(4))
    har.get("/api/books?sort=-year", books(3, 2, 5, 1, 4, 6))
    har.get("/api/books?genre=science", books(2, 4, 5))
    har.get("/api/books?genre=poetry", books(1, 6))
    har.get("/api/books?sort=year", books(4, 1, 5, 2, 3, 6))
    roles = {"genre": "filter:/genre", "sort": "sort"}
    overrides = [GiveRole("GET", "/api/books", *role) for role in roles.items()]
    return learned(har, strict=True, overrides=overrides)


def test_a_missing_entity_names_the_role_that_dropped_it(odd_lines):
    [finding] = findings(diagnose_unexplained(odd_lines, 3))
    assert (finding.cause, finding.entity.id, finding.parameter) == ("dropped", "4", "genre")


def test_an_extra_entity_names_the_conditions_that_it_meets(odd_lines):
    [finding] = findings(diagnose_unexplained(odd_lines, 4))
    assert (finding.cause, finding.entity.id) == ("extra", "3")
    assert "genre = poetry" in finding.sentence


def test_an_entity_out_of_order_names_the_sort(odd_lines):
    [finding] = findings(diagnose_unexplained(odd_lines, 5))
    assert (finding.cause, finding.entity.id, finding.parameter) == ("order", "6", "sort")
    assert "place 6" in finding.sentence and "place 1" in finding.sentence


def test_a_line_that_the_query_reproduces_needs_no_diagnosis(odd_lines):
    assert diagnose_unexplained(odd_lines, 1) is None


def test_passing_waived_and_untested_are_told_apart():
    har = library()
    har.entries = har.entries[:14]
    har.get("/api/shelves/1", {"id": 1})
    har.get("/api/shelves?room=attic", [])
    model = learned(har, overrides=[VolatileField("GET", "/api/loans", "/days_left")])
    results = [result_text(model.plans[tool]) for tool in ("get_books", "get_loans", "get_shelves")]
    assert results == ["passes", "passes with 1 waiver", "nothing to test"]
    waived = next(check for check in model.plans["get_loans"].checks if check.waived)
    assert diagnose_check(model, waived).sentence.endswith("apart from what is waived at /*/days_left.")
