import pytest

from stateview.learning.text_templates import compose
from stateview.model.expressions import Composed, Constant, Read

ID = Read("own", "/id")


@pytest.mark.parametrize(("before", "after"), [("/books/", "/"), ("No book with id:", ""), ("No book ", ".")])
def test_one_text_shows_a_value_that_stands_alone(before, after):
    parts = (Constant(before), ID, *([Constant(after)] if after else []))
    assert compose([f"{before}7{after}"], [(ID, [7])]) == Composed(parts)


@pytest.mark.parametrize("text", ["/v7/books", "/books/70", "http://10.0.0.7/", "http://shop.test:7/", "7.1", "7:30"])
def test_a_number_inside_a_word_an_address_or_a_version_is_not_the_id(text):
    assert compose([text], [(ID, [7])]) is None


def test_several_texts_show_a_value_wherever_it_stands():
    assert compose(["/v7/b7", "/v7/b8"], [(ID, [7, 8])]) == Composed((Constant("/v7/b"), ID))


def test_a_path_may_follow_a_port():
    path = Read("url", "/path")
    found = compose(["http://shop.test:80/books"], [(path, ["/books"])])
    assert found == Composed((Constant("http://shop.test:80"), path))
