from dataclasses import astuple

from stateview.review.field_statistics import field_statistics, summarise_values
from tests.support.har import Har
from tests.support.learning import learned


def test_fields_are_counted_by_presence_and_type():
    har = Har()
    for hits in (1, 2):
        rest = [{"id": 2, "note": "a"}, {"id": 3, "note": "b"}, {"id": 4, "done": True}]
        har.get("/api/tasks", [{"id": 1, "note": None, "hits": hits}, *rest])
    model = learned(har)
    [entity_type] = model.types.values()
    assert list(map(astuple, field_statistics(model.initial, entity_type))) == [
        ("id", ("number",), 4, 4, False),
        ("note", ("string", "null"), 3, 4, False),
        ("hits", ("number",), 1, 4, True),
        ("done", ("boolean",), 1, 4, False),
    ]


def test_a_few_recurring_words_are_an_enumeration_and_titles_are_not():
    assert summarise_values(["open", "late", "open", None, "open"]).choices == (("open", 3), ("late", 1))
    titles = summarise_values(["a", "b", "c", "d", "a"])
    assert (titles.choices, titles.samples, titles.distinct) == ((), ("a", "b", "c"), 4)
    assert summarise_values(["only"] * 9).choices == ()


def test_numbers_and_times_have_a_range():
    assert summarise_values([10, 9.5, 100]).range == (9.5, 100)
    late, early = "2026-01-01T09:00:00Z", "2026-01-01T10:00:00+05:00"
    assert summarise_values([late, "", early]).range == (early, late)
    assert summarise_values([True, False, 1, 0]).range is None


def test_arrays_are_summarised_by_their_elements():
    tags = summarise_values([["a", "b"], ["a"], [], ["b"]])
    assert tags.in_arrays and tags.choices == (("a", 2), ("b", 2))
