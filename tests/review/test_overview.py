import pytest

from stateview.review.next_recordings import what_to_record
from stateview.review.overview import concerns, diagram
from stateview.review.report import render_report
from tests.support.books import reads
from tests.support.reviewing import opened

AUTHORS = [{"id": number, "name": name} for number, name in enumerate(["Ada", "Bo", "Cy"], 101)]
BOOKS = [{"id": number, "title": f"Book {number}", "author_id": 101 + number % 3} for number in range(1, 9)]
TAGS = [{"id": number, "word": word} for number, word in enumerate(["sea", "moss", "maps", "kelp", "fern"], 201)]


@pytest.fixture(scope="module")
def lines():
    return [
        ("/api/authors", AUTHORS),
        *((f"/api/books?page={n + 1}", {"total": 14, "items": BOOKS[4 * n : 4 * n + 4]}) for n in range(2)),
        *((f"/api/books/{book['id']}", book | {"blurb": "xyz"[: book["id"]]}) for book in BOOKS[:3]),
        ("/api/tags", TAGS),
        ("/api/tags?pick=red", [TAGS[3], TAGS[0], TAGS[4]]),
        ("/api/tags?pick=old", [TAGS[2], TAGS[4], TAGS[1]]),
    ]


@pytest.fixture
def workspace(lines):
    return opened(reads(*lines))


def test_the_diagram_tells_how_much_was_seen_and_what_refers_to_what(workspace):
    nodes = {node.name: node for node in diagram(workspace.model, workspace.verdicts).values()}
    assert (nodes["books"].seen.text, nodes["authors"].seen.text) == ("8 of 14 seen", "3, all seen")
    assert [(edge.field, edge.target) for edge in nodes["books"].edges] == [("author_id", nodes["authors"].type_id)]


def test_what_to_record_names_the_calls(workspace):
    calls = {one.kind: [call.target for call in one.calls] for one in what_to_record(workspace.model)}
    assert calls["pages"] == ["/api/books?page=3", "/api/books?page=4"]
    assert calls["unopened"] == [f"/api/books/{number}" for number in range(4, 9)]
    assert calls["missing"] == ["/api/books/100008"]


def test_recording_what_it_asks_for_ends_the_asking(lines):
    rest = [{"id": number, "title": f"Book {number}", "author_id": 101} for number in range(9, 15)]
    pages = [(f"/api/books?page={n + 3}", {"total": 14, "items": rest[4 * n : 4 * n + 4]}) for n in range(2)]
    model = opened(reads(*lines, *pages, ("/api/books/100008", {"error": "No"}, 404))).model
    assert {"pages", "missing"}.isdisjoint(one.kind for one in what_to_record(model))


def test_what_is_likely_wrong_ranks_first_and_is_not_accepted_with_the_rest(workspace):
    assert workspace.verdicts.subjects[0].key == "get_tags"
    workspace.mark_all(workspace.verdicts.proved, "accepted")
    assert {one.key for one in workspace.verdicts.outstanding} == {"get_tags"}
    assert "2 of 3 calls are only replayed" in [one.sentence for one in concerns(workspace.verdicts)]


def test_a_flag_is_never_accepted_with_the_rest(workspace):
    workspace.mark(workspace.verdicts.find("plan", "get_authors"), "flagged")
    assert ("plan", "get_authors", "") not in [one.address for one in workspace.verdicts.proved]


def test_a_whole_plan_whose_hidden_calls_fail_is_a_concern(workspace):
    found = concerns(workspace.verdicts, workspace.forecast())
    assert "get_books_by_id" in [one.subjects[0].key for one in found]


def test_the_report_opens_with_the_overview(workspace):
    report = render_report(workspace.model, workspace.verdicts, workspace.forecast())
    headings = [line for line in report.splitlines() if line.startswith("## ")]
    assert headings[:4] == ["## Forecast", "## The data", "## Look at these first", "## To do better"]
    assert '["books<br>8 of 14 seen"]' in report
    assert '-->|"author_id"|' in report


def test_captured_text_is_no_markup_in_the_diagram():
    workspace = opened(reads(("/api/a%22%5D%3Cb%3E", AUTHORS)))
    drawn = render_report(workspace.model, workspace.verdicts).split("```")[1]
    assert "<b>" not in drawn
    assert drawn.count('"') == 2
