from stateview.basis.overrides import VolatileField, VolatileMember
from stateview.learning.plans.answer_comparison import compare_answer
from tests.support.books import ATLAS, BOOKS, KELP, MOSS, TIDES, doubts, plan_of, put, served

DRIFTING = [("/api/books?shelf=b", [{**MOSS, "title": "Fern"}]), ("/api/books", BOOKS)]
FILTERED = [("/api/books?shelf=a", [TIDES, ATLAS]), ("/api/books?shelf=c", [KELP]), ("/api/books?shelf=d", [])]
WRAPPED = [("/api/books/1", {"book": TIDES, "took": 5}), ("/api/books/2", {"book": MOSS, "took": 6})]


def test_a_plan_reproduces_each_lines_latest_recording_whatever_the_member_order():
    backwards = dict(reversed(MOSS.items()))
    plan = plan_of("get_books", ("/api/books", BOOKS), ("/api/books?shelf=b", [backwards]), DRIFTING[1], strict=True)
    assert (plan.result, sorted(check.ordinal for check in plan.checks)) == ("passes", [1, 2])


def test_true_is_not_one():
    lines = [
        ("/api/books", [{"id": 1, "lent": True}, {"id": 2, "lent": False}]),
        ("/api/books?x=1", [{"id": 1, "lent": 1}]),
    ]
    assert plan_of("get_books", *lines, strict=True).result == "fails"


def test_a_failed_plan_keeps_what_it_rendered_and_the_diff():
    plan = plan_of("get_books", *DRIFTING, strict=True)
    assert (plan.shape, plan.kind, plan.result, plan.reason.ordinals) == ("recorded", "list", "fails", (0,))
    (difference,) = plan.checks[0].differences
    assert (difference.pattern, difference.recorded, difference.rendered) == ("/*/title", "Fern", "Moss")
    assert plan.checks[0].rendered == [MOSS]
    assert "1 of 2 calls differs at /*/title" in plan.reason.sentence


def test_a_field_marked_volatile_is_waived():
    override = VolatileField("GET", "/api/books", "/title")
    plan = plan_of("get_books", *DRIFTING, overrides=[override], strict=True)
    assert (plan.shape, plan.result, len(plan.checks[0].waived)) == ("list", "waived", 1)
    assert any(evidence.rule == "override" for evidence in plan.evidence)


def test_a_waiver_excuses_no_other_field():
    override = VolatileField("GET", "/api/books", "/shelf")
    assert plan_of("get_books", *DRIFTING, overrides=[override]).result == "fails"


def test_an_envelope_member_marked_volatile_is_waived():
    override = VolatileMember("GET", "/api/books/1", "/took")
    assert plan_of("get_books_by_id", *WRAPPED, overrides=[override], strict=True).result == "waived"


def test_by_default_a_field_that_changed_between_repeats_is_waived_and_doubted():
    api = served(("/api/books", [TIDES, {**MOSS, "title": "Reed"}, ATLAS, KELP]), *DRIFTING)
    assert api.model.plans["get_books"].result == "waived"
    assert "volatile" in doubts(api.get("/api/books"))


def test_by_default_each_item_keeps_its_own_envelope():
    api = served(*WRAPPED)
    assert [api.get(target).body for target, _ in WRAPPED] == [body for _, body in WRAPPED]
    assert api.model.plans["get_books_by_id"].shape == "item"


def test_by_default_one_odd_line_replays_itself_and_puts_the_rest_in_doubt():
    api = served(*DRIFTING, *FILTERED)
    plan = api.model.plans["get_books"]
    assert (plan.shape, plan.result, list(plan.replayed)) == ("list", "fails", [0])
    odd, new = api.get(DRIFTING[0][0]), api.get("/api/books?shelf=e")
    assert (odd.source, odd.reason, odd.body) == ("recording", "fields-differ", DRIFTING[0][1])
    assert (new.source, new.body) == ("state", []) and "failed-check" in doubts(new)


def test_one_odd_line_costs_the_plan_under_strict():
    assert plan_of("get_books", *DRIFTING, *FILTERED, strict=True).shape == "recorded"


def test_a_read_in_its_own_envelope_is_compared_by_entities_and_counts():
    api = served(("/api/books", {"total": 4, "items": BOOKS}), strict=True)
    record = api.model.capture.records[0]
    assert compare_answer(api.model, record, api.get(record.call.target)).passed
    put(api, {**MOSS, "id": 5})
    check = compare_answer(api.model, record, api.get(record.call.target), own_envelope=True)
    assert sorted(difference.pattern for difference in check.differences) == ["/items/*", "/total"]
