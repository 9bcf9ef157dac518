import pytest

from stateview.values.sampling import spread
from stateview.values.words import noun_of, singular, words


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("sort[0][fieldName]", "sort 0 field name"),
        ("HTTPStatus_code", "http status code"),
        ("größeDerBücher", "größe der bücher"),
        ("списокКниг", "список книг"),
        ("書籍_id", "書籍 id"),
    ],
)
def test_a_name_splits_into_words_in_any_script(name, said):
    assert words(name) == tuple(said.split())


@pytest.mark.parametrize(
    ("plural", "one"),
    [("shelves", "shelf"), ("statuses", "status"), ("people", "person"), ("ids", "id"), ("drives", "drive")],
)
def test_a_plural_and_its_singular_are_one_word(plural, one):
    assert singular(plural) == singular(one) == one


@pytest.mark.parametrize("word", ["meta", "data", "campus", "address", "is", "slice"])
def test_a_word_that_is_no_plural_is_kept(word):
    assert singular(word) == word


def test_spellings_of_a_noun_agree():
    assert {noun_of(name) for name in ("work_pools", "WorkPool", "work-pools.json")} == {"work_pool"}


def test_a_sample_keeps_its_size_and_order():
    assert spread(range(10), 4) == [0, 3, 6, 9]
    assert spread(range(10), 4, dense_start=True) == [0, 1, 2, 6]
    assert spread([1, 2], 4) == spread([1, 2], 4, dense_start=True) == [1, 2]
    assert spread([], 4) == []
