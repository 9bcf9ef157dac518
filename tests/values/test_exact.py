import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stateview.values.equality import freeze, same
from stateview.values.exact import as_text, dumps, kind_of, loads

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=12,
)


@pytest.mark.parametrize(
    "number",
    ["9007199254740993", "18446744073709551616", "-9223372036854775809", "0.1234567890123456789012", "1e400", "1e-400"],
)
def test_numbers_stay_exact(number):
    text = f'{{"n":[{number}]}}'.encode()
    assert dumps(loads(text)) == text
    assert kind_of(loads(number)) == "number"


def test_a_number_of_thousands_of_digits_stays_exact():
    assert as_text(loads("7" * 5000)) == "7" * 5000


def test_long_decimals_that_a_float_would_merge_differ():
    assert not same(loads("0.10000000000000000001"), loads("0.10000000000000000002"))
    assert not same(loads("9.000000000000001"), loads("9.000000000000002"))


def test_a_lone_surrogate_survives():
    assert dumps(loads(b'["a\\ud83d"]')) == b'["a\\ud83d"]'


@pytest.mark.parametrize("text", ["NaN", "[Infinity]", "{", "", "[" * 100_000])
def test_what_is_not_json_is_a_value_error(text):
    with pytest.raises(ValueError):
        loads(text)


def test_both_writers_lay_json_out_alike():
    value = {"b": [1, {}], "a": {"é": None, "c": []}}
    assert dumps([value, 2**70], indent=True, sort_keys=True) == dumps([value, 7], indent=True, sort_keys=True).replace(
        b"7", str(2**70).encode()
    )


@given(VALUES)
def test_any_value_survives_a_round_trip(value):
    assert same(loads(dumps(value)), value)
    assert same(json.loads(dumps(value, indent=True)), value)


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ({"a": True}, {"a": 1}, False),
        ([0], [False], False),
        ({"a": 1, "b": 2}, {"b": 2.0, "a": 1}, True),
        ([1, 2], [2, 1], False),
        ({}, [], False),
        ("1", 1, False),
    ],
)
def test_equality_tells_booleans_from_numbers_and_ignores_member_order(one, other, equal):
    assert same(one, other) is equal
    assert (freeze(one) == freeze(other)) is equal
