from hypothesis import given
from hypothesis import strategies as st

from stateview.values.diff import Difference, diff
from stateview_tui.widgets.diff_rows import Diff


def flattened(rows, everything=False):
    for row in rows:
        yield row
        if row.starts_open or everything:
            yield from flattened(row.children, everything)


def lines(left, right, *, side_by_side=False, **options):
    rows = Diff(left, diff(left, right), ("old", "new"), side_by_side, **options).rows()
    return [" ".join(row.text.split()) for row in flattened(rows[1:])]


def books(*ids):
    return [{"id": number, "title": f"Book {number}", "year": 2000} for number in ids]


def test_equal_parts_are_folded_around_a_change():
    changed = books(1, 2, 3, 4)
    changed[2]["year"] = 1999
    assert lines(books(1, 2, 3, 4), changed) == [
        *("[", "2 equal items", "{ id 3", "2 equal members"),
        *('- "year": 2000', '+ "year": 1999', "}", "{", "]"),
    ]


def test_side_by_side_a_change_takes_one_row():
    assert '- "a": 1 + "a": 2' in lines({"a": 1}, {"a": 2}, side_by_side=True)


def test_items_are_aligned_by_identity_so_that_a_removal_shifts_nothing():
    assert lines(books(1, 2, 3), books(2, 3, 9)) == ["[", "- {", "2 equal items", "+ {", "]"]


def test_a_status_is_shown_in_place_of_the_body():
    rows = Diff({"id": 1}, [Difference("changed", "status", "status", 200, 404)], ("old", "new"), False).rows()
    assert [row.text for row in rows[1:]] == ['- "status": 200', '+ "status": 404']


def test_a_moved_item_is_told_once():
    assert lines(books(1, 2, 3), books(2, 3, 1)) == ["[", "↕ moved from place 1 to 3", "{", "2 equal items", "]"]


def test_a_note_goes_under_its_difference():
    shown = lines({"a": 1}, {"a": 2}, explain=lambda difference: [f"about {difference.pointer}"])
    assert shown == ["{", '- "a": 1', '+ "a": 2', "↳ about /a", "}"]


values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "a/b", "0", ""]), inner),
    max_leaves=8,
)


@given(values, values, st.booleans())
def test_stepping_stops_once_at_every_difference(left, right, side_by_side):
    differences = diff(left, right)
    rows = Diff(left, differences, ("old", "new"), side_by_side).rows()
    assert sum(row.stop for row in flattened(rows, everything=True)) == len(differences)
