from dataclasses import replace

from stateview.learning.plans.coverage import coverage_of
from stateview.model.expressions import Constant
from stateview.review.diagnosis import diagnose
from stateview.review.override_offers import leave_out
from stateview.review.summary import coverage_text, glyph
from tests.support.books import reads
from tests.support.learning import learned

BOOKS = [{"id": number, "title": f"Book {number}", "shelf": "abc"[number % 3]} for number in range(1, 13)]
EVERY = ("/api/books", BOOKS)
SHELVES = [(f"/api/books?shelf={shelf}", [book for book in BOOKS if book["shelf"] == shelf]) for shelf in "abc"]
ARBITRARY = {"red": (7, 2, 12), "tall": (5, 1, 9, 4), "old": (11, 3, 4), "odd": (8, 12, 1), "new": (10, 6, 2)}
PICKS = [(f"/api/books?pick={word}", [BOOKS[at - 1] for at in ids]) for word, ids in ARBITRARY.items()]


def measured(*lines, **settings):
    model = learned(reads(*lines), **settings)
    return model, model.plans["get_books"], coverage_of(model, model.plans["get_books"])


def wrapped(lines, **members):
    return [(target, {"count": len(books), "results": books, **members}) for target, books in lines]


def test_rules_that_give_every_call_earn_the_tick():
    model, plan, coverage = measured(EVERY, *SHELVES)
    assert (coverage.grade, glyph(model, plan), coverage_text(model, plan)) == ("whole", "✓", "4 of 4 calls computed")
    assert diagnose(model, "get_books") is None


def test_arbitrary_subsets_earn_no_tick_though_serving_replays_them():
    model, plan, coverage = measured(EVERY, *SHELVES, *PICKS)
    assert plan.result == "passes"
    assert (coverage.grade, coverage_text(model, plan)) == ("partly", "4 of 9 calls computed")
    assert diagnose(model, "get_books").sentence.startswith("5 of 9 calls differ")


def test_rules_that_give_no_call_fail():
    assert measured(*PICKS)[2].grade == "failing"


def test_a_wrong_envelope_rule_fails_the_check():
    model, plan, coverage = measured(*wrapped([EVERY, *SHELVES]))
    assert coverage.grade == "whole"
    envelope = plan.response.envelope
    parts = [replace(one, expression=Constant(12)) if "count" in one.address else one for one in envelope.parts]
    broken = replace(plan, response=replace(plan.response, envelope=replace(envelope, parts=tuple(parts))))
    failed = coverage_of(model, broken).failed
    assert [[difference.pointer for difference in check.differences] for check in failed] == [["/count"]] * 3


def test_a_member_that_only_its_own_recording_gives_is_not_computed():
    words = ("quince", "medlar", "sloe", "damson")
    lines = [line for one, word in zip([EVERY, *SHELVES], words, strict=True) for line in wrapped([one], motto=word)]
    model, plan, coverage = measured(*lines)
    assert (plan.result, coverage.computed) == ("passes", 0)
    assert "/motto" in diagnose(model, "get_books").sentence


def test_a_call_that_an_override_leaves_out_counts_against_the_plan():
    model, _, _ = measured(EVERY, *SHELVES, PICKS[0])
    _, _, coverage = measured(EVERY, *SHELVES, PICKS[0], overrides=[leave_out(model, 4)])
    assert (coverage.grade, coverage.computed, coverage.left_out) == ("partly", 4, (4,))


def test_a_document_is_only_replayed():
    model = learned(reads(EVERY, ("/api/version", {"version": "1.2"})))
    assert coverage_text(model, model.plans["get_version"]) == "1 call replayed"
