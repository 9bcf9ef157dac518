import pytest

from stateview.values.clocks import Spelling, read_clock, spell

SPELLINGS = ["2026-03-02T09:00:00Z", "2026-03-02 10:30:00.000+01:30", "2026-03-02T04:00:00-0500", 1772442000000]


@pytest.mark.parametrize("value", SPELLINGS)
def test_every_spelling_gives_the_same_instant_and_is_written_back(value):
    clock = read_clock(value)
    assert clock.seconds == 1772442000
    assert spell(clock.seconds, clock.spelling) == value


@pytest.mark.parametrize("value", ["2026-13-02T09:00:00Z", "2026-03-02", 42, True, None])
def test_other_values_are_no_clocks(value):
    assert read_clock(value) is None


def test_a_fraction_is_cut_to_the_spellings_width():
    assert spell(1772442000.1239, Spelling(fraction_digits=3)) == "2026-03-02T09:00:00.123Z"


def test_an_http_date_is_a_clock():
    clock = read_clock("Mon, 02 Mar 2026 09:00:00 GMT")
    assert clock.seconds == read_clock("2026-03-02T09:00:00Z").seconds
    assert spell(clock.seconds + 86_400, clock.spelling) == "Tue, 03 Mar 2026 09:00:00 GMT"
    assert read_clock("Mon, 32 Mar 2026 09:00:00 GMT") is None
