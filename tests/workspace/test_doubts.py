import pytest

from stateview.model.plans import SelfTest
from stateview.review.forecast import self_test
from tests.support.reviewing import NEW_BOOK, ask, library, opened


def codes(workspace, text):
    return [doubt.code for doubt in ask(workspace, text).doubts]


def flagged(*address):
    workspace = opened(library())
    kind, key, *rest = address
    key = workspace.model.plans[key].route.type_id if kind == "type" else key
    workspace.mark(workspace.verdicts.find(kind, key, *rest), "flagged")
    return workspace


def test_a_flagged_role_doubts_only_the_calls_that_give_it():
    workspace = flagged("role", "get_books", "genre")
    assert "flagged" in codes(workspace, "/api/books?genre=history")
    assert "flagged" not in codes(workspace, "/api/books?sort=year")


def test_a_flagged_plan_doubts_its_own_tool_and_quotes_the_comment():
    workspace = flagged("plan", "get_books")
    workspace.comment(workspace.verdicts.find("plan", "get_books"), "Drafts are missing")
    assert ask(workspace, "/api/books").doubts[-1].message.endswith("review: Drafts are missing")
    assert "flagged" not in codes(workspace, "/api/books/2")


def test_a_flagged_type_doubts_its_reads_and_writes():
    workspace = flagged("type", "get_books")
    assert all("flagged" in codes(workspace, text) for text in ("/api/books", "/api/books/2", NEW_BOOK))
    assert "flagged" not in codes(workspace, "/api/me")


def test_a_flagged_write_doubts_itself_and_the_reads_after_it():
    workspace = flagged("write", "post_books")
    assert "flagged" not in codes(workspace, "/api/books")
    assert "flagged" in codes(workspace, NEW_BOOK)
    assert "flagged" in codes(workspace, "/api/books")


def test_clearing_a_flag_clears_its_doubt():
    workspace = flagged("plan", "get_books")
    workspace.mark(workspace.verdicts.find("plan", "get_books"), None)
    assert "flagged" not in codes(workspace, "/api/books")


@pytest.fixture
def failing_self_tests(monkeypatch):
    asked = []

    def fail(model, tool, context):
        asked.append(tool)
        return SelfTest((1,), (2, 3), (2, 3))

    monkeypatch.setattr(self_test, "self_test", fail)
    return asked


def test_a_failed_self_test_doubts_new_calls_and_runs_once_when_first_needed(failing_self_tests):
    workspace = opened(library())
    assert codes(workspace, "/api/books?genre=poetry") == []
    assert workspace.known_self_test("get_books") is None
    assert "self-test" in codes(workspace, "/api/books?genre=history")
    assert "predicted 1 of 3" in ask(workspace, "/api/books?genre=travel").doubts[-1].message
    assert failing_self_tests == ["get_books"]


def test_the_strict_profile_has_no_self_test(failing_self_tests):
    assert codes(opened(library(), strict=True), "/api/books?genre=history") == []
    assert failing_self_tests == []


def test_a_refused_write_doubts_later_reads_of_its_type_and_changes_no_data():
    workspace = opened(library())
    before = workspace.dump_state()
    assert ask(workspace, "POST /api/books/2/lend {}").status == 501
    assert codes(workspace, "/api/books/2") == ["not-applied"]
    assert codes(workspace, "/api/me") == []
    assert (workspace.dump_state(), workspace.has_writes) == (before, False)
    workspace.reset()
    assert codes(workspace, "/api/books/2") == []
