"""The parser for filter languages, and the patterns that a client may send."""

import pytest

from stateview.model import query_tree
from stateview.model.state import State
from stateview.serving.queries.filter_parser import Clause, Junction, parse_expression
from stateview.serving.queries.matching import matching
from stateview.serving.queries.table import Table


def test_and_binds_tighter_than_or():
    a, b, c = (Clause(name, "eq", ("1",)) for name in "abc")
    assert parse_expression("a eq 1 or b eq 1 and c eq 1") == Junction("or", (a, Junction("and", (b, c))))
    assert parse_expression("(a eq 1 or b eq 1) and c eq 1") == Junction("and", (Junction("or", (a, b)), c))


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("title eq 'it''s, or not'", Clause("title", "eq", ("it's, or not",))),
        ("year NOT IN (1, 2)", Clause("year", "not in", ("1", "2"))),
        ("year between 1 and 2", Clause("year", "between", ("1", "2"))),
        ("year:[1 TO 2]", Clause("year", "between", ("1", "2"))),
        ("rating is null", Clause("rating", "is null", ("true",))),
        ("contains(tolower(title),'sea')", Clause("title", "icontains", ("sea",))),
        ("tags/any(t: t/name eq 'sea')", Clause("tags/name", "eq", ("sea",))),
    ],
)
def test_a_clause(text, clause):
    assert parse_expression(text) == clause


@pytest.mark.parametrize(
    "text", ["(year gt 1", "year gt 1)", "year in (1, 2", "(" * 500 + "a=1" + ")" * 500, "a" * 9000]
)
def test_a_broken_deep_or_long_text_is_no_expression(text):
    assert parse_expression(text) is None


@pytest.mark.parametrize(
    ("operator", "pattern", "rows"),
    [
        ("like", "t_de%", {0}),
        ("glob", "*s", {0}),
        ("regex", "^a+", {1}),
        ("regex", "(a+)+$", {2}),
        ("regex", "[", set()),
    ],
)
def test_a_pattern_that_is_invalid_or_could_stall_is_plain_text(operator, pattern, rows):
    table = Table([{"title": title} for title in ("tides", "aaa", "x(a+)+$")], "/books", {}, State())
    assert matching(table, query_tree.Test(("title",), operator, (pattern,))) == rows
