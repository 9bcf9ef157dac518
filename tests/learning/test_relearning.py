"""Learning again under other overrides gives what learning afresh gives, and repeats only what they can affect."""

from dataclasses import replace
from functools import cache

import pytest

from stateview.basis import overrides as o
from stateview.basis.context import Context
from stateview.basis.progress import Cancelled, Progress
from stateview.capture import read_capture
from stateview.learning.driver import Learner, learn
from stateview.learning.field_rules import recalling
from stateview.learning.queries import learner as lists
from stateview.review.extraction_document import extraction_document
from tests.support.reviewing import BOOKS, library

LIST, ITEM, CREATE = ("GET", "/api/books"), ("GET", "/api/books/2"), ("POST", "/api/books")
SHELVES, ROLE = ("GET", "/api/shelves"), o.GiveRole("GET", "/api/books", "genre", "inert")
RULE = o.SetFieldRule(*CREATE, "/genre", "lower of sent /genre")


@cache
def capture():
    har, shelves = library(), [{"id": 1, "book_id": 2, "at": 5}, {"id": 2, "book_id": 3, "at": 4}]
    har.get("/api/shelves", {"count": 2, "results": shelves})
    har.get("/api/shelves?book_id=3", {"count": 1, "results": shelves[1:]})
    har.get("/api/titles/50", BOOKS[4] | {"id": 50})
    har.get("/api/titles/60", BOOKS[5] | {"id": 60})
    har.post("/api/ping", {"at": 1}, {"ok": True})
    har.get("https://cdn.test/api/fonts", [{"id": 1}])
    return read_capture(har.to_bytes(), Context())


def one_of_each_kind():
    return (
        o.IdentifyBy(*LIST, "/title"),
        o.VolatileField("GET", "/api/loans", "/days_left"),
        o.VolatileMember(*SHELVES, "/count"),
        ROLE,
        o.DecideSegment("GET", "/api/i18n/en", 2, "parameter"),
        o.ReadOnly("POST", "/api/ping"),
        o.Harmless(*CREATE),
        o.LeaveOut("", "", capture().records[3].fingerprint()),
        o.OutOfScope("", "/api/loans"),
        o.UseOrigin("", "", "https://cdn.test"),
        o.NameType(*LIST, "volumes"),
        o.JoinTypes(*LIST, "GET /api/titles/50"),
        o.PartType(*ITEM),
        o.DeclareRelation(*SHELVES, "/at", "GET /api/books /id"),
        o.DenyRelation(*SHELVES, "/book_id"),
        o.Complete(*SHELVES),
        o.Incomplete(*LIST),
        o.SetDefaultOrder(*SHELVES, "/at", "descending"),
        o.SetOperator(*SHELVES, "book_id", "gte:/book_id"),
        o.SetChooser(*SHELVES, "header:x-office"),
        o.SetMemberRule(*SHELVES, "/count", "listed"),
        RULE,
        o.RequiredField(*LIST, "/genre"),
        o.UniqueField(*LIST, "/title"),
        o.SetMissingAnswer(*ITEM, "410"),
        o.FixAnswer(*LIST, "200 []"),
    )


def inferred(model):
    document = extraction_document(model)
    del document["overrides"]
    return document, repr((model.types, model.plans, model.writes, model.initial))


@cache
def uncorrected():
    return inferred(learn(capture(), Context()))


@pytest.fixture
def learner():
    return primed()


def primed():
    learner = Learner(capture())
    learner.learn(Context())
    return learner


learner_of_many = cache(primed)


@pytest.mark.parametrize("kind", o.KINDS)
def test_adding_and_removing_an_override_gives_what_learning_afresh_gives(kind):
    learner = learner_of_many()
    [override] = (one for one in one_of_each_kind() if one.kind == kind)
    again, afresh = learner.learn(Context(overrides=(override,))), learn(capture(), Context(overrides=(override,)))
    assert inferred(again) == inferred(afresh) and again.overrides == (override,)
    # A set answer is looked up while serving.
    assert inferred(again) != uncorrected() or isinstance(override, o.SetAnswer)
    assert inferred(learner.learn(Context())) == uncorrected()


def test_overrides_that_pile_up_give_it_too(learner):
    piled = (
        RULE,
        o.UniqueField(*LIST, "/title"),
        ROLE,
        o.NameType(*LIST, "volumes"),
        o.VolatileMember(*SHELVES, "/count"),
    )
    for count in range(1, len(piled) + 1):
        context = Context(overrides=piled[:count])
        assert inferred(learner.learn(context)) == inferred(learn(capture(), context))


def stages_run(learner, override):
    stages = set()
    learner.learn(Context(overrides=(override,), progress=Progress(lambda stage, *_: stages.add(stage))))
    return stages


def test_the_stages_before_an_overrides_own_do_not_run(learner):
    assert stages_run(learner, o.UniqueField(*LIST, "/title")) == set()
    for_a_rule, for_a_role = stages_run(learner, RULE), stages_run(learner, ROLE)
    assert "Learning writes" in for_a_rule and "Learning parameters" in for_a_role - for_a_rule
    assert "Merging entities" in stages_run(learner, o.IdentifyBy(*LIST, "/title")) - for_a_role


def test_a_role_searches_only_its_own_list_again_and_solves_no_write_again(learner, monkeypatch):
    searched, begin = set(), lists.Hypothesis

    def noted(samples, *others):
        searched.add(samples[0].line.match.tool.name)
        return begin(samples, *others)

    monkeypatch.setattr(lists, "Hypothesis", noted)
    monkeypatch.setattr(recalling, "solve", lambda _: pytest.fail("it solved a write again"))
    assert learner.learn(Context(overrides=(ROLE,))).writes["post_books"].operations
    assert searched == {"get_books"}


def test_a_cancelled_learning_leaves_nothing_half_done(learner):
    progress = Progress(lambda stage, *_: stage == "Looking for other readings" and progress.cancel())
    with pytest.raises(Cancelled):
        learner.learn(Context(overrides=(ROLE,), progress=progress))
    context = Context(overrides=(ROLE,))
    assert inferred(learner.learn(context)) == inferred(learn(capture(), context))


def test_entities_in_another_order_are_not_taken_for_the_same_input():
    books = learn(capture(), Context()).initial.collections["/api/books"]

    assert replace(books, entities=dict(books.entities)) == books
    assert replace(books, entities=dict(reversed(books.entities.items()))) != books
