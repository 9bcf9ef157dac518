import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stateview.workspace.console.completions import complete
from tests.support.reviewing import NEW_BOOK, ask, library, library_model, opened


def lines(text):
    model = library_model()
    return [completion.text for completion in complete(text, model, model.initial)]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("po", ["POST ", "post_books "]),
        ("/api/bo", ["/api/books", "/api/books/"]),
        ("POST ", ["POST /api/books"]),
        ("get /api/oan", ["get /api/loans"]),
        ("/api/books?limit=2&ge", ["/api/books?limit=2&genre="]),
        ("/api/books?genre=h", ["/api/books?genre=history"]),
        ("/api/books?sort=-t", ["/api/books?sort=-title"]),
        ("/api/books?q=riv", ["/api/books?q=river"]),
        ("get_books_by_id ", ["get_books_by_id id="]),
        ("get_books genre=sc", ["get_books genre=science"]),
        ("post_books title=x y", ["post_books title=x year="]),
        ("/nowhere?a", []),
        ("/api/me", []),
    ],
)
def test_the_end_of_the_line_is_completed(text, offered):
    assert lines(text) == offered


def test_a_parameter_is_offered_once_with_its_role():
    model = library_model()
    hints = {one.label: one.hint for one in complete("/api/books?limit=2&", model, model.initial)}
    assert hints["genre"] == "filter genre" and "limit" not in hints


def test_a_write_is_offered_its_recorded_bodies():
    assert lines("POST /api/books ")[0] == 'POST /api/books {"title":"Glass Bees","genre":"science","year":2023}'


def test_ids_and_values_follow_the_live_state():
    workspace = opened(library())
    created = ask(workspace, NEW_BOOK).body
    for text, label in (("/api/books/", str(created["id"])), ("/api/books?genre=t", "travel")):
        assert label in [one.label for one in complete(text, workspace.model, workspace.state)]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["GET", "get_books", "/api", "/books", "genre", *"/?&= %'{\ud8001"]), max_size=8))
def test_any_text_can_be_completed(parts):
    text = "".join(parts)
    assert text not in lines(text)
