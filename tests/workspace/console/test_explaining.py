import pytest

from stateview.workspace.call_parsing import parse_call
from stateview.workspace.console.explaining import nearest_recording, provenance, query_steps
from tests.support.reviewing import ask, library, opened


@pytest.fixture(scope="module")
def workspace():
    return opened(library(), strict=True)


def test_a_list_is_explained_as_a_funnel(workspace):
    answer = ask(workspace, "/api/books?genre=poetry&sort=-year&limit=2")
    assert query_steps(answer) == "6 → genre = poetry 3 → year ↓ → first 2"
    assert query_steps(ask(workspace, "/api/books/2")) == ""


def test_provenance_says_why(workspace):
    said = [provenance(ask(workspace, text)) for text in ("/api/books", "/api/loans", "/nowhere")]
    assert said[:2] == ["from state", "recording #9: its values differ (fields-differ)"]
    assert said[2].startswith("refused: no such route (")


def test_reads_and_writes_have_a_nearest_recording(workspace):
    def nearest(text):
        return nearest_recording(workspace.model, parse_call(text, workspace.model))

    assert nearest("/api/books?genre=science&x=1").ordinal == 2
    assert nearest('POST /api/books {"genre": "history"}').ordinal == 16
    assert nearest("/nowhere") is None
