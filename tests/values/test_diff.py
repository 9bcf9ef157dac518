from stateview.values.diff import diff


def found(recorded, rendered):
    return [(difference.kind, difference.pointer, difference.item_id) for difference in diff(recorded, rendered)]


def rows(*ids):
    return [{"id": id_} for id_ in ids]


def test_members_are_changed_missing_or_extra():
    assert found({"a": 1, "b": 2}, {"a": True, "c": 3}) == [
        ("changed", "/a", None),
        ("missing", "/b", None),
        ("extra", "/c", None),
    ]


def test_items_align_by_identity_so_that_one_gap_is_one_difference():
    assert found(rows(1, 2, 3), rows(2, 9, 3)) == [("missing", "/0", "1"), ("extra", "/1", "9")]


def test_the_fewest_items_are_called_moved():
    assert found(rows(1, 2, 3, 4), rows(2, 3, 4, 1)) == [("moved", "/0", "1")]


def test_a_difference_inside_an_item_names_the_item_and_its_pattern():
    (difference,) = diff({"rows": [{"id": 7, "n": 1}]}, {"rows": [{"id": 7, "n": 2}]})
    assert (difference.pattern, difference.item_id, difference.recorded, difference.rendered) == (
        "/rows/*/n",
        "7",
        1,
        2,
    )


def test_items_without_identity_align_by_position():
    assert found([{"n": 1}, {"n": 1}], [{"n": 2}]) == [("changed", "/0/n", None), ("missing", "/1", None)]
