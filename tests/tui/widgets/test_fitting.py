from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from stateview_tui.widgets.fitting import line_starts, shortened_path, shortened_paths


def lines(text, room):
    starts = [0, *line_starts(text, room), len(text)]
    return [text[start:end].rstrip() for start, end in pairwise(starts)]


def test_a_method_stays_with_its_path():
    assert lines("It ends at POST /api/books", 20) == ["It ends at", "POST /api/books"]


def test_a_long_call_breaks_before_a_parameter():
    assert lines("GET /api/books?genre=poetry&year=1999", 24) == ["GET /api/books", "?genre=poetry&year=1999"]


@given(st.text("ab /?&,本"), st.integers(2, 12))
def test_every_line_fits_and_nothing_is_lost(text, room):
    broken = lines(text, room)
    assert all(cell_len(line) <= room for line in broken)
    assert "".join(broken).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("room", "shown"),
    [
        (50, "/api/shops/{shop_name}/books/{book_id}"),
        (30, "/api/shops/{…}/books/{…}"),
        (12, "…/books/{…}"),
    ],
)
def test_a_path_keeps_its_last_words(room, shown):
    assert shortened_path("/api/shops/{shop_name}/books/{book_id}", room) == shown


@pytest.mark.parametrize("room", [9, 16, 18, 24, 60])
def test_no_two_paths_are_cut_to_look_alike(room):
    paths = (
        *(f"/api/collections/{name}/records{item}" for name in ("users", "tickets") for item in ("", "/{id}")),
        "/a",
    )
    short = shortened_paths(paths, room)
    assert all(len(one) <= room for one in short.values())
    assert len({short[path] for path in paths if "{" not in path}) == 3
    assert room < 16 or len(set(short.values())) == len(paths)
