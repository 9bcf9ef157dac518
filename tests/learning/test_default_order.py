from stateview.learning.default_order import Trend, fields_in_order, trend_in
from stateview.serving.queries.columns import Column


def page(*values):
    return [{"v": value} for value in values]


def trends(*pages):
    return [trend for _, trend in fields_in_order(pages, ["/v"])]


def test_each_page_goes_the_same_way_wherever_it_starts():
    assert trends(page(9, 10, 10), page(1, 2)) == [Trend(False, None, 2)]
    assert trends(page(9, 10), page(2, 1)) == []


def test_text_is_in_order_under_the_first_collation_that_fits():
    assert trends(page("cello", "Bass", "alto")) == [Trend(True, "caseless", 2)]
    assert trends(page("Bass", "alto", "cello")) == [Trend(False, "binary", 2)]


def test_instants_go_by_time_whatever_their_zone():
    assert trends(page("2026-01-01T12:00:00+05:00", "2026-01-01T09:00:00Z")) == [Trend(False, None, 1)]


def test_nulls_stand_anywhere_unless_they_must_be_low():
    column = Column([1, 2, None])
    assert (trend_in(column), trend_in(column, nulls_low=True)) == (Trend(False, None, 1), None)
