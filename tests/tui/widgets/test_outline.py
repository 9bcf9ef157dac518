from hypothesis import given
from hypothesis import strategies as st

from stateview_tui.widgets.outline import Outline
from stateview_tui.widgets.rows import Cell, Row, each


def branch(children, starts_open=True, stop=False):
    return Row([Cell(["row"])], children=children, starts_open=starts_open, stop=stop)


trees = st.recursive(
    st.just([]), lambda rows: st.lists(st.builds(branch, rows, st.booleans(), st.booleans()), max_size=4), max_leaves=12
)


def paths(rows, shown=lambda path, row: True, start=()):
    for position, row in enumerate(rows):
        yield (path := (*start, position))
        if shown(path, row):
            yield from paths(row.children, shown, path)


@given(trees, st.lists(st.integers(0, 50), max_size=6))
def test_the_rows_in_view_are_those_of_a_plain_walk(rows, toggles):
    outline = Outline(rows)
    assert [outline.path_at(at) for at in range(len(outline))] == list(paths(rows, lambda _, row: row.starts_open))
    for toggle in toggles if rows else ():
        path = outline.path_at(toggle % len(outline))
        if outline.row(path).children:
            outline.choose(path, not outline.is_open(path))
    expected = list(paths(rows, lambda path, _: outline.is_open(path)))
    assert [outline.path_at(at) for at in range(len(outline))] == expected
    assert [outline.reveal(path) for path in expected] == list(range(len(expected)))


@given(trees, st.integers(0, 50))
def test_finding_goes_round_in_both_directions(rows, start):
    outline, every = Outline(rows), list(paths(rows))
    here = every[start % len(every)] if every else ()
    stops = [path for path in every if outline.row(path).stop]
    after = [path for path in stops if path > here] or stops or [None]
    before = [path for path in stops if path < here] or stops or [None]
    assert outline.find(here, 1, lambda row: row.stop, lambda _: True) == after[0]
    assert outline.find(here, -1, lambda row: row.stop, lambda _: True) == before[-1]


def test_lazy_rows_open_only_as_the_view_comes_near():
    outline = Outline(each(range(1000), lambda _: branch([branch([])])))
    assert len(outline) == 1000
    outline.unfold(0, 10)
    assert len(outline) == 1005


def test_a_row_that_was_folded_on_request_stays_folded():
    outline = Outline([branch([branch([])])])
    outline.choose((0,), False)
    outline.unfold(0, 10)
    assert len(outline) == 1
