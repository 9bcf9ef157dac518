from stateview_tui.widgets.object_table import object_columns

WIDE = [
    {
        "url": f"https://app.test/{n}",
        "tags": [],
        "kind": "book",
        "id": n,
        "a": n,
        "b": n,
        "c": n,
        "year": n,
        "title": "T",
    }
    for n in range(3)
]


def titles(*arguments):
    return [column.title for column in object_columns(*arguments).members]


def test_a_wide_table_leads_with_identity_name_and_what_was_asked_for():
    assert titles(WIDE, ["id", "year", "absent"]) == ["id", "title", "year", "a", "b", "c", "url", "kind", "tags"]


def test_a_narrow_table_keeps_its_order_but_for_identity_and_nested_values():
    assert titles([{"tags": [], "year": 1, "title": "T", "id": 1}], ["id", "title"]) == ["id", "year", "title", "tags"]
