import subprocess
import sys
from importlib.metadata import version

import pytest

import stateview
from tests.support.reviewing import NEW_BOOK, library


@pytest.fixture(scope="module")
def extraction(tmp_path_factory):
    return stateview.extract(str(library().save(tmp_path_factory.mktemp("api") / "library.har")))


def test_the_public_names_are_few_and_all_there():
    promised = ["Answer", "Doubt", "Environment", "Extraction", "InputError", "__version__", "extract"]
    assert stateview.__all__ == promised
    assert all(getattr(stateview, name) for name in promised)
    assert stateview.__version__ == version("stateview")
    assert not hasattr(stateview, "Workspace")


def test_importing_is_light_and_extracting_needs_no_pydantic(tmp_path):
    script = """
import sys, stateview, stateview.workspace.options
assert "stateview.learning" not in sys.modules
stateview.extract(sys.argv[1]).to_json()
assert not {"pydantic", "textual", "starlette"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, library().save(tmp_path / "library.har")], check=True)


def test_an_environment_answers_new_calls(extraction):
    environment = stateview.Environment(extraction)
    answer = environment.call("GET /api/books?genre=history")
    assert isinstance(answer, stateview.Answer)
    assert (answer.status, answer.source, answer.body[0]["title"]) == (200, "state", "Iron Roads")
    assert environment.call_tool("get_books_by_id", id=4).body == answer.body[0]


def test_environments_do_not_meet_and_a_reset_repeats_the_same_answers(extraction):
    one, other = stateview.Environment(extraction), stateview.Environment(extraction)
    created = one.call(NEW_BOOK).body
    assert len(other.call("/api/books").body) == 6
    other.load_state(one.dump_state())
    assert other.call("/api/books").body[-1] == created
    one.reset()
    assert one.call(NEW_BOOK).body == created


def test_editing_what_is_sent_or_returned_does_not_reach_the_state(extraction):
    environment = stateview.Environment(extraction)
    before = extraction.to_json()
    environment.call("/api/me").body.clear()
    environment.call("/api/books").body[0].clear()
    extraction.to_dict()["entities"][0]["fields"].clear()
    assert extraction.to_json() == before
    assert environment.call("/api/books").body[0]["id"] == 1


def test_options_are_the_command_lines():
    document = stateview.extract(library().to_bytes(), strict=True).to_dict()
    assert [view["reason"] for view in document["views"] if view["tool"] == "get_loans"] == ["fields-differ"]
    with pytest.raises(stateview.InputError, match="budget"):
        stateview.extract(library().to_bytes(), budget=100)


def test_bad_input_raises_input_error(extraction, tmp_path):
    with pytest.raises(stateview.InputError, match=r"missing\.har"):
        stateview.extract(tmp_path / "missing.har")
    with pytest.raises(stateview.InputError, match="no tool"):
        stateview.Environment(extraction).call("books")
    with pytest.raises(stateview.InputError, match="not JSON"):
        stateview.Environment(extraction).call_tool("post_books", title=object())
