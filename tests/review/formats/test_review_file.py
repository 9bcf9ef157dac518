import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stateview.basis.errors import InputError
from stateview.basis.overrides import KINDS
from stateview.review.formats.review_file import decode_review, encode_review
from stateview.review.marks import Anchor, Mark, Review
from stateview.review.report import render_report
from stateview.values.pointers import replaced
from tests.support.reviewing import library, opened

SAMPLE = Path(__file__).parents[1] / "samples" / "review-format-1.json"


def test_the_format_1_sample_always_opens(tmp_path):
    workspace = opened(library(), review=Path(shutil.copy(SAMPLE, tmp_path)))
    verdicts = workspace.verdicts
    assert {override.kind for override in workspace.overrides} == set(KINDS)
    assert workspace.model.plans["get_loans"].result == "waived"
    judged = [(one.kind, verdicts.standing(one).status) for one in verdicts.subjects]
    assert sorted(entry for entry in judged if entry[1] != "unreviewed") == [
        ("plan", "accepted"),
        ("role", "accepted"),
        ("type", "accepted"),
        ("write", "flagged"),
    ]
    assert len(verdicts.unmatched) == 5


def test_writing_it_back_loses_nothing():
    original = json.loads(SAMPLE.read_bytes())
    written = json.loads(encode_review(decode_review(b"\xef\xbb\xbf" + SAMPLE.read_bytes(), "sample")))
    assert written["overrides"] == original["overrides"]
    assert sorted(written["marks"], key=str) == sorted(original["marks"], key=str)


@pytest.mark.parametrize(
    ("pointer", "value", "cause"),
    [
        ("/kind", "other", "not of the right kind"),
        ("/format", 0, "/format"),
        ("/overrides/0/kind", "magic", "/overrides/0/kind"),
        ("/overrides/0/path", "", "needs path"),
        ("/overrides/1/target", "code", "JSON pointer"),
        ("/overrides/7/target", "last", "position"),
        ("/overrides/7/value", "maybe", "parameter or literal"),
        ("/marks/1/verdict", "yes", "/marks/1/verdict"),
    ],
)
def test_a_bad_entry_is_named(pointer, value, cause):
    damaged = json.dumps(replaced(json.loads(SAMPLE.read_bytes()), pointer, value)).encode()
    with pytest.raises(InputError, match=cause):
        decode_review(damaged, "sample")


@given(st.text(st.characters(), max_size=8), st.text(st.characters(), min_size=1, max_size=8))
def test_any_text_in_a_mark_reads_back(path, comment):
    review = Review.of([Mark(Anchor(path, "GET", "plan"), comment=comment)], [])
    assert decode_review(encode_review(review), "file") == review


def test_a_lone_surrogate_in_a_mark_reads_back():
    review = Review.of([Mark(Anchor("/a", "GET", "role", "\ud800"), "accepted")], [])
    assert decode_review(encode_review(review), "file") == review


@settings(max_examples=200)
@given(st.integers(0, 1500), st.integers(0, 30), st.binary(max_size=6))
def test_damaged_bytes_give_a_review_or_an_input_error(start, length, inserted):
    data = SAMPLE.read_bytes()
    try:
        review = decode_review(data[:start] + inserted + data[start + length :], "sample")
    except InputError as error:
        assert str(error).startswith("sample ")
    else:
        assert decode_review(encode_review(review), "sample") == review


ODD_VALUES = [
    None,
    True,
    -1,
    1.5,
    [],
    {},
    "",
    "/",
    "/*",
    "/~",
    "99",
    "x",
    "GET",
    "filter",
    "filter:",
    "sort:x",
    "\ud800",
]
POINTERS = [f"/overrides/{at}/{name}" for at in range(10) for name in ("kind", "method", "path", "target", "value")]
POINTERS += [f"/marks/{at}/{name}" for at in range(5) for name in ("subject", "path", "parameter", "comment")]


@settings(max_examples=40)
@given(st.sampled_from(POINTERS), st.sampled_from(ODD_VALUES))
def test_odd_entries_never_stop_a_capture_from_opening(tmp_path, pointer, value):
    path = tmp_path / "review.json"
    path.write_text(json.dumps(replaced(json.loads(SAMPLE.read_bytes()), pointer, value)))
    try:
        workspace = opened(library(), review=path)
    except InputError as error:
        assert "origin" in str(error)
    else:
        assert render_report(workspace.model, workspace.verdicts).encode()
