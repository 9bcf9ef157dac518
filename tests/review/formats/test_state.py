import json
from pathlib import Path

import pytest

from stateview.basis.errors import InputError
from stateview.review.formats.state import decode_state, encode_state
from stateview.values.exact import ABSENT
from stateview.values.pointers import replaced
from stateview.workspace.console.examples import example_calls
from tests.support.commands import DEMO
from tests.support.har import FIXTURES
from tests.support.learning import learned
from tests.support.reviewing import NEW_BOOK, ask, library, listed, opened

SAMPLE = (Path(__file__).parents[1] / "samples" / "state-format-1.json").read_bytes()
BOOK = "/collections/0/entities/1"


@pytest.fixture(scope="module")
def original():
    return opened(library())


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def test_the_format_1_sample_always_loads(original):
    stand_in = original.fork()
    stand_in.load_state(SAMPLE)
    assert listed(stand_in) == [2, 40]
    assert ask(stand_in, "/api/books/40").body["year"] == 123456789012345678901234567890
    assert ask(stand_in, "/api/me").body["theme"] == "light"
    assert "unmodelled-effect" in [doubt.code for doubt in ask(stand_in, "/api/books").doubts]
    assert ask(stand_in, NEW_BOOK).body["id"] == 41


@pytest.mark.parametrize("capture", [DEMO, FIXTURES / "sweeps/drf/capture.har.gz"], ids=["demo", "drf"])
def test_a_state_reads_back_equal(capture):
    model = learned(capture)
    assert decode_state(encode_state(model.initial, model), model) == model.initial


def test_generated_ids_and_clocks_go_on_as_they_would_have():
    one = opened(DEMO)
    writes = [example.text for example in example_calls(one.model) if not example.text.startswith("GET")]
    assert ask(one, writes[0]).changes
    other = one.fork()
    other.load_state(one.dump_state())
    assert other.state == one.state
    for text in reversed(writes):
        assert ask(other, text).to_json() == ask(one, text).to_json()
    assert other.dump_state() == one.dump_state()


@pytest.mark.parametrize(
    ("pointer", "value", "cause"),
    [
        ("/kind", "environment-state", "not of the right kind"),
        ("/format", 2, "newer"),
        ("/writes", -1, "/writes"),
        ("/writes", 10**18, "/writes"),
        ("/collections", ABSENT, "/collections"),
        ("/collections/0/type", "/api/films", "no type /api/films"),
        ("/collections/0/path", "/api/loans", "no collection of /api/books"),
        ("/collections/0/path", "/elsewhere", "no collection of /api/books"),
        (f"{BOOK}/fields", [], f"{BOOK}/fields"),
        (f"{BOOK}/fields/id", ABSENT, "has no id"),
        (f"{BOOK}/fields/id", 2, "given twice"),
        (f"{BOOK}/id", "41", "the field id says 40"),
        (f"{BOOK}/fields/title", nested(250), "nests deeper"),
        ("/documents/0/tool", "get_nothing", "no read tool"),
        ("/doubts/0/code", "a\r\nb", "/doubts/0/code"),
    ],
)
def test_a_bad_document_is_refused_whole(original, pointer, value, cause):
    stand_in = original.fork()
    with pytest.raises(InputError, match=cause):
        stand_in.load_state(json.dumps(replaced(json.loads(SAMPLE), pointer, value)).encode())
    assert not stand_in.has_writes


def test_ordinals_of_another_recording_are_forgotten(original):
    data = json.dumps(replaced(json.loads(SAMPLE), "/collections/0/entities/0/source", 5000)).encode()
    assert decode_state(data, original.model).get("/api/books", "2").source is None
