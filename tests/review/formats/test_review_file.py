import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.basis.overrides import KINDS, FixAnswer, NameType, SetFieldRule, SetMemberRule, SetMissingAnswer
from stateview.review.formats.review_file import decode_review, encode_review
from stateview.review.marks import Anchor, Mark, Review
from stateview.review.report import render_report
from stateview.values.pointers import replaced
from tests.support.reviewing import ask, library, opened

SAMPLE = Path(__file__).parents[1] / "samples" / "review-format-1.json"
SAMPLE_2 = SAMPLE.with_name("review-format-2.json")


def test_the_format_1_sample_always_opens(tmp_path):
    workspace = opened(library(), review=Path(shutil.copy(SAMPLE, tmp_path)))
    verdicts = workspace.verdicts
    assert {override.kind for override in workspace.overrides} == {
        name for name, kind in KINDS.items() if kind.format == 1
    }
    assert workspace.model.plans["get_loans"].result == "waived"
    judged = [(one.kind, verdicts.standing(one).status) for one in verdicts.subjects]
    assert sorted(entry for entry in judged if entry[1] != "unreviewed") == [
        ("plan", "accepted"),
        ("role", "accepted"),
        ("type", "accepted"),
        ("write", "flagged"),
    ]
    assert len(verdicts.unmatched) == 5


def test_the_format_2_sample_holds_every_newer_kind_and_opens(tmp_path):
    workspace = opened(library(), review=Path(shutil.copy(SAMPLE_2, tmp_path)))
    assert {one.kind for one in workspace.overrides} == {name for name, kind in KINDS.items() if kind.format == 2}
    assert ask(workspace, "GET /api/health?deep=1").body == {"up": True}


def test_a_review_is_of_format_2_only_while_it_uses_something_new(tmp_path):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    original, workspace = decode_review(SAMPLE.read_bytes(), "sample"), opened(library(), review=path)
    workspace.apply_override(NameType("GET", "/api/books", "titles"))
    migrated = decode_review(path.read_bytes(), "sample")
    assert json.loads(path.read_bytes())["format"] == 2
    assert migrated.marks == original.marks and set(original.overrides) < set(migrated.overrides)
    workspace.undo_override()
    assert path.read_bytes() == encode_review(original) and json.loads(path.read_bytes())["format"] == 1


@pytest.mark.parametrize("show_secrets", [False, True])
def test_no_typed_secret_reaches_the_file(tmp_path, show_secrets):
    known, typed = "kT9xW2mQ7vL4pR8sZ1nB6cY3", "Zq81mN4vB7xC2lK9jH5gF3dS"
    har = library()
    har.get("/api/session", {"access_token": known})
    workspace = opened(har, review=tmp_path / "review.json", show_secrets=show_secrets)
    sign_in = Call("POST", "/api/login", (("api_key", typed),), {"password": typed})
    workspace.apply_overrides(
        [
            FixAnswer.of(sign_in, f'200 {{"access_token": "{typed}", "note": "was {known}"}}'),
            SetMissingAnswer("GET", "/api/books/2", f'404 {{"hint": "{known}"}}'),
            SetFieldRule("POST", "/api/books", "/password", f'constant "{typed}"'),
            SetMemberRule("GET", "/api/books", "x-note", f'constant "{known}"'),
        ]
    )
    saved = (tmp_path / "review.json").read_text()
    assert saved.count('"kind"') == 5 and known not in saved and typed not in saved
    assert workspace.call(sign_in).status == 200


@pytest.mark.parametrize(
    ("kind", "member", "value", "cause"),
    [
        ("name", "value", "two\nlines", "one line"),
        ("join", "target", "drafts", "a method and a path"),
        ("relation", "value", "GET /api/books", "a call and a JSON pointer"),
        ("default-order", "value", "up", "ascending or descending"),
        ("operator", "value", "about:/year", "one of eq"),
        ("member-rule", "value", "magic", "a member's rule is"),
        ("field-rule", "value", "constant open", "a constant is JSON"),
        ("missing-answer", "value", "gone", "starts with a status"),
        ("fixed-answer", "value", "200 {up}", "not valid JSON"),
    ],
)
def test_a_bad_value_of_a_newer_kind_is_named(kind, member, value, cause):
    document = json.loads(SAMPLE_2.read_bytes())
    next(entry for entry in document["overrides"] if entry["kind"] == kind)[member] = value
    with pytest.raises(InputError, match=cause):
        decode_review(json.dumps(document).encode(), "sample")


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE_2], ids=["1", "2"])
def test_writing_it_back_loses_nothing(sample):
    original = json.loads(sample.read_bytes())
    written = json.loads(encode_review(decode_review(b"\xef\xbb\xbf" + sample.read_bytes(), "sample")))
    assert written["format"] == original["format"]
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
