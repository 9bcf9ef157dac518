import json

import pytest

from stateview.basis.errors import InputError
from stateview.basis.overrides import GiveRole, OutOfScope, VolatileField
from stateview.basis.progress import Cancelled, Progress
from stateview.workspace import workspace as workspace_module
from tests.support.commands import demo_copy
from tests.support.har import Har
from tests.support.reviewing import NEW_BOOK, ask, books, library, listed, opened

VOLATILE = VolatileField("GET", "/api/loans", "/days_left")
NO_LOANS = OutOfScope("", "/api/loans")


@pytest.fixture
def capture(tmp_path):
    return library().save(tmp_path / "library.har")


def result(workspace, tool="get_loans"):
    return workspace.model.plans[tool].result


def test_an_override_mends_a_plan_tells_so_and_survives_reopening(capture):
    before = capture.read_bytes()
    workspace = opened(capture)
    assert result(workspace) == "fails"
    assert workspace.apply_override(VOLATILE).sentence == "1 plan now passes"
    assert result(workspace) == result(opened(capture)) == "waived"
    assert workspace.review_path.name == "library.har.review.json"
    assert capture.read_bytes() == before


@pytest.mark.parametrize("strict", [False, True])
def test_the_demos_failing_plan_gets_a_suggestion_that_works(tmp_path, strict):
    workspace = opened(demo_copy(tmp_path), strict=strict)
    suggestion = workspace.suggestions("get_alerts")[0]
    assert suggestion.label == "Treat activeSeconds as volatile in alerts"
    assert workspace.apply_overrides(suggestion.overrides).sentence == suggestion.outcome
    assert result(workspace, "get_alerts") == "waived"


def test_extracting_again_does_not_read_the_capture_again(capture, monkeypatch):
    workspace = opened(capture)
    monkeypatch.delattr(workspace_module, "read_capture")
    workspace.apply_override(NO_LOANS)
    assert "get_loans" not in workspace.model.plans


def test_overrides_are_undone_in_turn_and_marks_stay(capture):
    workspace = opened(capture)
    workspace.apply_override(VOLATILE)
    workspace.mark(workspace.verdicts.find("plan", "get_books"), "accepted")
    workspace.remove_override(VOLATILE)
    assert workspace.undo_override().sentence == "1 plan now passes"
    assert workspace.undo_override().sentence == "1 plan now fails"
    assert not workspace.can_undo_override
    reopened = opened(capture)
    assert (reopened.overrides, reopened.verdicts.reviewed) == ((), 1)
    with pytest.raises(InputError, match="no override"):
        workspace.undo_override()


def test_a_new_answer_to_the_same_question_replaces_the_old(capture):
    workspace = opened(capture)
    for value in ("inert", "none"):
        workspace.apply_override(GiveRole("GET", "/api/books", "genre", value))
    assert [override.role for override in workspace.overrides] == ["none"]


def test_extracting_again_resets_the_state(capture):
    workspace = opened(capture)
    ask(workspace, NEW_BOOK)
    workspace.apply_override(VOLATILE)
    assert (len(listed(workspace)), workspace.has_writes, workspace.revision) == (6, False, 2)


def test_a_cancelled_extraction_changes_nothing(capture):
    workspace = opened(capture)
    ask(workspace, NEW_BOOK)
    progress = Progress(lambda stage, done, total: progress.cancel())
    with pytest.raises(Cancelled):
        workspace.apply_override(VOLATILE, progress)
    assert (result(workspace), len(listed(workspace)), workspace.can_undo_override) == ("fails", 7, False)
    assert not workspace.review_path.exists()


def test_a_mark_made_while_the_learner_runs_is_kept(capture):
    workspace = opened(capture)
    subject = workspace.verdicts.find("plan", "get_books")
    workspace.apply_override(
        VOLATILE, Progress(lambda *step: workspace.verdicts.reviewed or workspace.mark(subject, "accepted"))
    )
    reopened = opened(capture)
    assert (reopened.overrides, reopened.verdicts.reviewed) == ((VOLATILE,), 1)


def test_a_review_applies_to_a_new_capture_and_reports_what_no_longer_matches(capture, tmp_path):
    workspace = opened(capture)
    workspace.apply_override(VOLATILE)
    workspace.mark(workspace.verdicts.find("plan", "get_books_by_id"), "accepted")
    workspace.mark(workspace.verdicts.find("plan", "get_me"), "flagged")
    again = library(item_id=5)
    again.entries = [entry for entry in again.entries if "/api/me" not in entry["request"]["url"]]
    later = opened(again.save(tmp_path / "later.har"), review=workspace.review_path)
    assert result(later) == "waived"
    assert later.verdicts.standing(later.verdicts.find("plan", "get_books_by_id")).status == "accepted"
    [warning] = later.warnings
    assert "matches nothing" in warning and "GET /api/me" in warning
    later.mark(later.verdicts.find("plan", "get_books"), "accepted")
    assert "/api/me" in [mark["path"] for mark in json.loads(workspace.review_path.read_text())["marks"]]


def test_a_named_review_that_does_not_exist_is_a_warning(capture, tmp_path):
    assert "does not exist" in opened(capture, review=tmp_path / "typo.json").warnings[0]


def test_the_capture_is_safe_even_when_it_is_named_as_the_review(capture):
    before = capture.read_bytes()
    workspace = opened(capture, review=capture)
    workspace.mark(workspace.verdicts.subjects[0], "accepted")
    assert capture.read_bytes() == before


@pytest.mark.parametrize("show_secrets", [False, True])
def test_no_credential_reaches_the_review_file(tmp_path, show_secrets):
    har = Har()
    har.get(
        "/api/feeds/hunter2-hunter2/books", books(1, 2), request_headers={"Authorization": "Bearer hunter2-hunter2"}
    )
    workspace = opened(har.save(tmp_path / "app.har"), show_secrets=show_secrets)
    for subject in workspace.verdicts.subjects:
        workspace.mark(subject, "accepted")
        workspace.comment(subject, "Signed in with hunter2-hunter2")
    assert "Signed in with" in workspace.review_path.read_text()
    assert "hunter2" not in workspace.review_path.read_text()
    assert workspace.verdicts.outstanding == opened(tmp_path / "app.har").verdicts.outstanding == ()


def test_a_further_recording_says_what_it_settled(capture, tmp_path):
    further = Har()
    further.get("/api/books?offset=4", books(5, 6))
    further.get("/api/books?offset=1&limit=2", books(2, 3))
    assert opened(capture).settled_doubts() == ()
    settled = opened(capture, also=(further.save(tmp_path / "more.har"),)).settled_doubts()
    assert any("offset" in sentence for sentence in settled)
