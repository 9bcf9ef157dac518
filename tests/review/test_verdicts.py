from stateview.basis.overrides import GiveRole, VolatileField
from stateview.review.marks import Anchor, Mark, Review
from stateview.review.verdicts import Verdicts
from tests.support.har import Har
from tests.support.learning import learned
from tests.support.reviewing import BOOKS, library, library_model


def unreviewed():
    return Verdicts(library_model(), Review())


def marked(verdicts, subject, verdict):
    return Verdicts(verdicts.model, verdicts.marked(subject, verdict))


def test_failures_rank_first_then_guesses_then_weight_and_noise_comes_last():
    verdicts = unreviewed()
    first, *rest = verdicts.subjects
    proved = [verdicts.risk(subject).is_proved for subject in rest]
    weights = [subject.weight for subject in rest if not subject.noise and verdicts.risk(subject).is_proved]
    assert proved == sorted(proved) != [True] * len(rest)
    assert (first.kind, first.key) == ("plan", "get_loans")
    assert weights == sorted(weights, reverse=True)
    assert {subject.label for subject in rest[-2:]} == {"GET /api/me", "GET /api/i18n/en"}
    assert [subject.noise for subject in rest] == [False] * (len(rest) - 2) + [True, True]


def test_every_kind_of_inference_can_be_marked_and_found_again():
    verdicts = unreviewed()
    assert {subject.kind for subject in verdicts.subjects} == {"type", "plan", "role", "write"}
    for subject in verdicts.subjects:
        after = marked(verdicts, subject, "accepted")
        assert [one for one in after.subjects if after.standing(one).status == "accepted"] == [subject]


def test_a_written_document_is_not_noise():
    har = Har()
    har.get("/api/preferences", {"theme": "dark"})
    har.put("/api/preferences", {"theme": "light"}, {"theme": "light"})
    har.get("/api/preferences", {"theme": "light"})
    assert not Verdicts(learned(har), Review()).find("plan", "get_preferences").noise


def test_next_unreviewed_visits_everything_but_the_noise_and_then_stops():
    verdicts, subject, visited = unreviewed(), None, []
    while subject := verdicts.next_unreviewed(subject):
        visited.append(subject)
        verdicts = marked(verdicts, subject, "accepted")
    assert visited == [one for one in verdicts.subjects if not one.noise]
    assert (verdicts.reviewed, verdicts.outstanding) == (verdicts.total, ())


def test_next_unreviewed_wraps_round():
    verdicts = unreviewed()
    assert verdicts.next_unreviewed(verdicts.subjects[-1]) == verdicts.subjects[0]


def test_a_flag_counts_as_reviewed_and_stays_outstanding_even_on_noise():
    plan, noise = unreviewed().find("plan", "get_books"), unreviewed().find("plan", "get_me")
    verdicts = marked(marked(unreviewed(), plan, "flagged"), noise, "flagged")
    assert verdicts.reviewed == 1
    assert {plan, noise} <= set(verdicts.outstanding)


def test_a_comment_outlives_the_verdict_and_an_empty_mark_is_dropped():
    subject = unreviewed().find("plan", "get_books")
    verdicts = marked(unreviewed(), subject, "accepted")
    verdicts = marked(Verdicts(verdicts.model, verdicts.commented(subject, "Checked")), subject, None)
    assert (verdicts.standing(subject).status, verdicts.standing(subject).comment) == ("unreviewed", "Checked")
    assert verdicts.commented(subject, "") == Review()


def test_an_accepted_mark_goes_stale_when_the_conclusion_changes():
    before = marked(unreviewed(), unreviewed().find("role", "get_books", "genre"), "accepted")
    cleared = GiveRole("GET", "/api/books", "genre", "none")
    after = Verdicts(learned(library(), overrides=[cleared]), before.review)
    subject = after.find("role", "get_books", "genre")
    assert (after.standing(subject).status, after.standing(subject).was) == ("stale", "filter on genre")
    assert after.reviewed == 0 and subject in after.outstanding
    assert marked(after, subject, "accepted").standing(subject).status == "accepted"


def test_marks_survive_other_ordinals_and_example_ids():
    verdicts = unreviewed()
    for subject in verdicts.subjects:
        verdicts = marked(verdicts, subject, "accepted")
    shifted = library(item_id=4)
    shifted.entries.insert(0, shifted.entries[0])
    later = Verdicts(learned(shifted), verdicts.review)
    assert (later.outstanding, later.unmatched) == ((), ())


def test_when_marks_meet_on_one_tool_the_flag_wins_and_both_comments_stay():
    marks = [
        Mark(Anchor("/api/books/1", "GET", "plan"), "accepted", "item of /api/books", "Fine"),
        Mark(Anchor("/api/books/2", "GET", "plan"), "flagged", "item of /api/books", "Odd"),
    ]
    verdicts = Verdicts(library_model(), Review.of(marks, []))
    subject = verdicts.find("plan", "get_books_by_id")
    assert verdicts.standing(subject).status == "flagged"
    assert [mark.comment for mark in verdicts.marked(subject, "accepted").marks] == ["Fine\nOdd"]


def test_entries_that_name_nothing_are_reported():
    har = Har()
    har.get("/api/books", BOOKS)
    gone = VolatileField("GET", "/api/books", "/price")
    review = Review.of([Mark(Anchor("/api/books", "GET", "role", "shelf"), "flagged", comment="Why?")], [gone])
    assert Verdicts(learned(har, overrides=[gone]), review).unmatched == (
        "Flagged, on the role of shelf in GET /api/books: Why?",
        "Override: Treat price as volatile in books",
    )
