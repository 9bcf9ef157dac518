"""The quick search for the marks of secrets misses none of them."""

import pytest

from stateview.capture.secrets.shapes import SHAPES, shapes_in

PADDING = "x" * 20


@pytest.mark.parametrize(("shape", "mark"), [(shape, mark) for shape in SHAPES for mark in shape.marks])
def test_a_mark_is_found_wherever_it_stands(shape, mark):
    for text in (mark + PADDING, PADDING + mark, f"a_b-c.A{mark}{PADDING}"):
        assert shape in shapes_in(text)
