import random

import pytest

from stateview.review.extraction_document import extraction_document
from stateview.review.forecast import experiment
from stateview.review.formats.extraction import ExtractionDocument
from tests.support.books import reads
from tests.support.reviewing import ask, opened

BOOKS = [{"id": number, "title": f"Book {number}", "shelf": "abcdef"[number % 6]} for number in range(1, 19)]
EVERY = ("/api/books", BOOKS)
SHELVES = [(f"/api/books?shelf={shelf}", [book for book in BOOKS if book["shelf"] == shelf]) for shelf in "abcde"]


def items(blurbs=False):
    extra = [{"blurb": blurb} if blurbs else {} for blurb in ("Salt", "Of moss", "Maps!", "A kelp year", "Tidal")]
    return [(f"/api/books/{book['id']}", book | more) for book, more in zip(BOOKS, extra, strict=False)]


def forecast_of(*lines, **options):
    return opened(reads(*lines), **options).forecast()


def test_rules_that_predict_hidden_calls_promise_much():
    forecast = forecast_of(EVERY, *SHELVES, *items())
    agreed, hidden = forecast.tested("lists", "items")
    assert agreed == hidden >= 6
    assert forecast.reads > 0.9
    assert forecast.writes is None


def test_arbitrary_subsets_promise_little():
    picks = random.Random(1)
    lines = [
        (f"/api/books?pick={word}", picks.sample(BOOKS, 4)) for word in ("red", "tall", "old", "odd", "new", "wet")
    ]
    assert forecast_of(EVERY, *lines).reads < 0.25


def test_a_hidden_item_is_hidden_from_the_state_too():
    forecast = forecast_of(EVERY, *SHELVES, *items(blurbs=True))
    assert forecast.tested("items") == (0, 4)
    assert forecast.expected("items") < 0.1 < 0.9 < forecast.expected("lists")


def test_unread_pages_lower_it():
    def pages(total):
        return [(f"/api/books?page={n + 1}", {"total": total, "items": BOOKS[6 * n : 6 * n + 6]}) for n in range(3)]

    part, whole = forecast_of(*pages(90), *items()), forecast_of(*pages(18), *items())
    assert part.expected("lists") < 0.2 < 0.7 < whole.expected("lists")
    assert part.expected("items") < 0.7 < whole.expected("items")


def test_a_tiny_capture_has_no_figure():
    forecast = forecast_of(EVERY)
    assert (forecast.reads, forecast.sentence) == (None, "too few calls for a forecast")


def test_it_is_the_same_every_time_and_learns_three_times_at_most(monkeypatch):
    sizes, learn = [], experiment.learn
    monkeypatch.setattr(
        experiment, "learn", lambda part, context: sizes.append(len(part.records)) or learn(part, context)
    )
    first = forecast_of(EVERY, *SHELVES, *items())
    assert 0 < len(sizes) <= 3
    assert max(sizes) < 11
    assert forecast_of(EVERY, *SHELVES, *items()) == first


def test_it_runs_only_when_asked_for_and_changes_no_answer(monkeypatch):
    workspace = opened(reads(EVERY, *SHELVES, *items()))
    before = ask(workspace, "/api/books?shelf=f").to_json()
    workspace.forecast()
    assert ask(workspace, "/api/books?shelf=f").to_json() == before
    monkeypatch.setattr(experiment, "learn", lambda *_: pytest.fail("it learned again"))
    assert forecast_of(EVERY, *SHELVES, no_forecast=True) is None
    assert ask(opened(reads(EVERY, *items())), "/api/books/9").status == 200


def test_the_extraction_document_holds_it():
    workspace = opened(reads(EVERY, *SHELVES, *items()))
    document = extraction_document(workspace.model, workspace.forecast())
    entry = ExtractionDocument.model_validate(document).forecast.tools["get_books_by_id"]
    assert (entry.held_out, entry.agreed) == (4, 4)


def test_a_hidden_write_is_predicted_from_the_others():
    har = reads(EVERY, *items())
    for book in BOOKS[:4]:
        moved = book | {"shelf": f"z{book['id']}"}
        har.add("PATCH", f"/api/books/{book['id']}", moved, sent={"shelf": moved["shelf"]})
        har.get(f"/api/books/{book['id']}", moved)
    forecast = opened(har).forecast()
    assert forecast.tested("writes") == (1, 1)
    assert forecast.writes > 0.8
