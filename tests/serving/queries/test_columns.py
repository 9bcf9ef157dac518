"""A column's indexes give what a plain scan or sort would."""

from hypothesis import given
from hypothesis import strategies as st

from stateview.model import query_tree
from stateview.model.query_tree import Order, Query, SortKey
from stateview.model.state import State
from stateview.serving.queries.execution import run
from stateview.serving.queries.matching import matching
from stateview.serving.queries.table import Table
from stateview.values.scalars import COLLATIONS, FOLDINGS

TEXTS = st.text("abAé _-", max_size=5)


def table_of(titles):
    return Table([{"title": title} for title in titles], "/books", {}, State())


def ordered(table, collation, descending=False):
    return list(run(table, Query(order=Order((SortKey(("title",), descending, False, collation),)))).page)


@given(st.lists(TEXTS, max_size=8), st.booleans())
def test_each_collation_gives_its_own_order_though_they_share_a_table(titles, descending):
    table = table_of(titles)
    for name, collate in COLLATIONS.items():
        keys = list(map(collate, titles))
        assert ordered(table, name, descending) == sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)


def test_a_dictionary_puts_punctuation_first_and_lets_accents_and_case_break_ties():
    titles = ["a", "a b", "ab", "Ab", "áb", "ab1", "abc", "b"]
    assert ordered(table_of(titles), "dictionary") == list(range(len(titles)))
    assert ordered(table_of(["ab", "a c"]), "letters-only") == [0, 1]


@given(st.lists(TEXTS | st.none(), max_size=8), TEXTS, st.sampled_from(sorted(FOLDINGS)))
def test_contains_finds_what_a_scan_finds(titles, part, folding):
    fold = FOLDINGS[folding]
    found = {row for row, title in enumerate(titles) if title is not None and fold(part) in fold(title)}
    assert matching(table_of(titles), query_tree.Test(("title",), "contains", (part,), folding=folding)) == found


def test_a_word_or_its_start_may_follow_an_occurrence_inside_another():
    table = table_of(["undersea sea", "seaside", "undersea"])
    assert matching(table, query_tree.Test(("title",), "word", ("sea",))) == {0}
    assert matching(table, query_tree.Test(("title",), "word-start", ("sea",))) == {0, 1}
