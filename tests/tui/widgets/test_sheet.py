from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.app import App

from stateview.values.diff import Difference
from stateview.values.exact import loads
from stateview_tui.display import Link, linked
from stateview_tui.widgets.diff_rows import Diff
from stateview_tui.widgets.json_rows import json_rows
from stateview_tui.widgets.object_table import object_columns, object_row
from stateview_tui.widgets.rows import each, prose
from stateview_tui.widgets.sheet import Sheet
from stateview_tui.widgets.table import Table
from tests.tui.driving import Ui


class Bench(App):
    def __init__(self, sheet):
        super().__init__()
        self.sheet, self.followed = sheet, []

    def compose(self):
        yield self.sheet

    def on_sheet_followed(self, message):
        self.followed.append(message.link.target)


@asynccontextmanager
async def showing(rows, kind=Sheet):
    async with Bench(kind()).run_test(size=(40, 10)) as pilot:
        ui = Ui(pilot)
        ui.app.sheet.styles.height = 10
        ui.app.sheet.show(rows)
        await ui.settle()
        yield ui


class Watched(list):
    """Counts the items that are looked at."""

    looks = 0

    def __getitem__(self, index):
        self.looks += 1
        return super().__getitem__(index)


async def test_a_table_makes_as_many_rows_at_100_000_as_at_1_000():
    looks = []
    for length in (1_000, 100_000):
        items = Watched({"id": number} for number in range(length))
        columns = object_columns([{"id": length}])
        async with showing(each(items, lambda item, columns=columns: object_row(columns, item, {})), Table) as ui:
            await ui.press("j", "pagedown", "G", "k")
            assert ui.selected == str(length - 2)
        looks.append(items.looks)
    assert looks[0] == looks[1] < 200


@pytest.mark.parametrize("as_diff", [False, True])
async def test_a_huge_body_is_opened_without_walking_it(as_diff, monkeypatch):
    body = [{"id": number, "tags": ["a", "b"]} for number in range(100_000)]
    change = Difference("changed", "/70000/id", "/*/id", 70_000, 0)
    async with showing(Diff(body, [change], ("a", "b"), True).rows() if as_diff else json_rows(body)) as ui:
        await ui.press("G", "k")
        assert len(ui.app.sheet.outline._made) < 200
        assert ("29,999 equal items" if as_diff else '{"id": 99999') in ui.text


async def test_json_folds_to_a_preview_and_keeps_numbers_exact():
    async with showing(json_rows(loads('{"n": {"big": 0.12345678901234567890123}}'))) as ui:
        await ui.press("j", "space")
        assert '▸ "n": {"big": 0.1234567890123456' in ui.text
        await ui.press("l", "j")
        assert ui.selected == '"big": 0.12345678901234567890123'
        assert ui.app.sheet.topic["pointer"] == "/n/big"
        await ui.press("h")
        assert ui.selected == '"n": {'


async def test_a_long_value_is_cut_until_wrapping_is_on():
    async with showing(json_rows({"text": "word " * 20 + "end"})) as ui:
        assert "…" in ui.text and "end" not in ui.text
        ui.app.sheet.wrap = True
        ui.app.sheet.refresh()
        await ui.settle()
        assert 'end"' in ui.text


async def test_the_last_row_is_reached_whatever_the_heights():
    async with showing([prose(f"row {number} " + "long " * 15) for number in range(9)]) as ui:
        await ui.press("G")
        assert ui.selected.startswith("row 8")
        assert " ".join(line for line in ui.text.splitlines() if line.startswith("▌")).count("long") == 15


async def test_enter_follows_the_chosen_citation_and_a_click_any():
    async with showing([prose(linked("one", Link("record", 1)), " ", linked("two", Link("record", 2)))]) as ui:
        await ui.press("enter", "l", "l", "enter")
        await ui.click("one")
        assert ui.app.followed == [1, 2, 1]


async def test_the_wheel_and_the_scroll_bar_scroll_without_moving_the_cursor():
    async with showing([prose(f"row {number}") for number in range(100)]) as ui:
        await ui.pilot._post_mouse_events([events.MouseScrollDown], offset=(5, 5))
        await ui.settle()
        assert ui.text.startswith(" row 3")
        await ui.pilot.click(offset=(39, 9))
        await ui.settle()
        assert "row 99" in ui.text
        assert ui.selected == "row 0"


async def test_a_search_reaches_into_folded_rows():
    async with showing(json_rows([{"name": f"n{number}"} for number in range(500)])) as ui:
        ui.app.sheet.marked = "N499"
        assert ui.app.sheet.step(1)
        assert ui.app.sheet.topic["pointer"] == "/499/name"


async def test_wide_characters_and_deep_nesting_keep_to_the_width():
    deep = "日本語" * 30
    for _ in range(150):
        deep = {"日本": deep}
    async with showing(json_rows(deep)) as ui:
        await ui.press(*["pagedown"] * 3)
        assert {strip.cell_length for strip in ui.app.screen._compositor.render_strips()} == {40}
