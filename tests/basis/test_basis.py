import pytest

from stateview.basis.calls import Call, split_path, split_query
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget
from stateview.basis.progress import Cancelled, Progress


def test_one_trailing_slash_names_the_same_path_and_an_empty_segment_counts():
    assert split_path("/a/b%20c/") == split_path("/a/b c") == ("a", "b c")
    assert split_path("/a//b") == ("a", "", "b")


def test_a_request_line_ignores_the_order_of_parameters():
    assert Call("GET", "/a", split_query("x=1&y=2")).line == Call("GET", "/a/", split_query("y=2&x=1")).line
    assert Call("GET", "/a", split_query("x=1&x=2")).line != Call("GET", "/a", split_query("x=1")).line


def test_a_target_can_be_sent_again():
    query = (("filter[a]", "x&y=z +é"), ("empty", ""))
    assert split_query(Call("GET", "/a", query).target.partition("?")[2]) == query


def test_a_budget_refuses_before_the_work_and_takes_releases_back():
    budget = Budget(2048)
    budget.charge(2000, "reading")
    with pytest.raises(InputError, match="2 KiB ran out while merging"):
        budget.charge(100, "merging")
    budget.release(2000)
    budget.charge(100, "merging")
    assert budget.used == 100


def test_cancelling_stops_at_the_next_step():
    progress, seen = Progress(), []
    with pytest.raises(Cancelled):
        for item in progress.each("Counting", range(1000)):
            seen.append(item)
            progress.cancel()
    assert seen == [0]
