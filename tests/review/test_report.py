import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stateview.basis.overrides import VolatileField
from stateview.review.markdown import code, prose, table
from stateview.review.report import render_report
from stateview.values.text import inert
from tests.support.har import Har
from tests.support.reviewing import library, opened

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = "<img src=x> [a](http://e.test) **b** `c` | @team #12 :smile: www.e.test &amp; \x1b[2J\u202e\n# h"


def report(workspace):
    return render_report(workspace.model, workspace.verdicts)


def inline_tokens(text):
    return [child for token in MARKDOWN.parse(text) for child in token.children or ()]


def test_the_report_leads_with_what_needs_attention():
    workspace = opened(library())
    workspace.mark(workspace.verdicts.find("plan", "get_loans"), "accepted")
    workspace.mark(workspace.verdicts.find("role", "get_books", "genre"), "accepted")
    workspace.mark(workspace.verdicts.find("write", "post_books"), "flagged")
    workspace.comment(workspace.verdicts.find("write", "post_books"), "Titles must be unique.")
    assert "## Failing plans (1)" in report(workspace)
    workspace.apply_override(VolatileField("GET", "/api/loans", "/days_left"))
    text = report(workspace)
    assert re.findall(r"^## (\D+) \(", text, re.MULTILINE)[:5] == [
        "Flagged",
        "Stale",
        "Overrides",
        "Unreviewed",
        "Accepted",
    ]
    assert "**Not complete:** 1 flagged, 1 stale, " in text
    assert "| Titles must be unique. |" in text
    assert "**was:**" in text and "1 waiver" in text
    assert "i18n" not in text


def test_a_finished_review_says_so():
    workspace = opened(library())
    for subject in workspace.verdicts.outstanding:
        workspace.mark(subject, "accepted")
    assert f"**Complete:** {workspace.verdicts.total} inferences accepted." in report(workspace)


def test_captured_text_stays_text():
    har = Har()
    har.get("/api/<b>x</b>/`items`", [{"id": 1, HOSTILE: 1}, {"id": 2, HOSTILE: 2}])
    har.get("/api/<b>x</b>/`items`?limit=1", [{"id": 1, HOSTILE: 5}])
    workspace = opened(har, strict=True)
    workspace.comment(workspace.verdicts.subjects[0], HOSTILE)
    text = report(workspace)
    assert "<img" in text and "\x1b" not in text and "\u202e" not in text
    assert {token.type for token in inline_tokens(text)} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not re.search("[<@&]|www|:smile:|#12", "".join(t.content for t in inline_tokens(text) if t.type == "text"))


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"`|\\*_<>[]()!#&~-+. \n", "a", "1", "http://x.y"]), max_size=10).map("".join))
@example("1. a")
@pytest.mark.parametrize("wrap", [code, prose])
def test_any_text_reads_the_same_in_a_cell_and_in_a_list(wrap, text):
    for markdown in ("\n".join(table(["h"], [[wrap(text)]])), f"- h\n- {wrap(text)}"):
        tokens = inline_tokens(markdown)[1:]
        assert {token.type for token in tokens} <= {"text", "code_inline"}
        assert "".join(token.content for token in tokens).split() == inert(text).split()
