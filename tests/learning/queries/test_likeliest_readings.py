"""Where the recordings allow several readings, the plainest is served, and what stays open names a doubt."""

from tests.support.books import doubts, served

NAMES = ("amber", "Brook", "cedar", "Delta", "émber", "Fjord")
TREES = [
    {"id": number, "name": name, "planted": f"2025-03-0{number * 5 % 7}T10:00:00Z", "height": number * 4 % 7}
    for number, name in enumerate(NAMES, 1)
]


def by(field, *, falling=False, rows=TREES):
    return sorted(rows, key=lambda row: row[field], reverse=falling)


def test_a_sort_that_matches_the_state_reversed_still_teaches_the_collation():
    plain = [tree for tree in TREES if tree["name"].isascii()]
    bushes = [{"id": number, "name": name} for number, name in enumerate(("Yew", "box", "Holly"), 11)]
    api = served(("/api/trees", plain), ("/api/trees?sort=name&order=desc", plain[::-1]), ("/api/bushes", bushes))
    assert [row["name"] for row in api.get("/api/bushes?sort=name&order=asc").body] == ["box", "Holly", "Yew"]


def test_a_field_that_fell_without_a_direction_shows_the_default_direction():
    api = served(
        ("/api/trees", TREES),
        ("/api/trees?sort=planted", by("planted", falling=True)),
        ("/api/trees?sort=height&order=asc", by("height")),
    )
    assert api.get("/api/trees?sort=height").body == by("height", falling=True)


def test_a_direction_that_every_recording_named_is_in_doubt_when_left_out():
    api = served(
        ("/api/trees", TREES), *((f"/api/trees?sort={one}&order=asc", by(one)) for one in ("height", "planted"))
    )
    assert (doubts(api.get("/api/trees?sort=height")), doubts(api.get("/api/trees?sort=height&order=asc"))) == (
        ["rival"],
        [],
    )


def test_ties_in_time_below_the_recorded_page_are_in_doubt():
    rows = [tree | {"planted": f"2025-03-0{min(7 - tree['id'], 5)}T10:00:00Z"} for tree in TREES]
    api = served(("/api/trees", rows), ("/api/trees?sort=planted&limit=3", by("planted", rows=rows)[:3]))
    assert "untested-role" in doubts(api.get("/api/trees?sort=planted"))


def test_a_search_that_finds_nothing_is_tried_without_accents():
    api = served(("/api/trees", TREES), ("/api/trees?q=brook", TREES[1:2]), ("/api/trees?q=ced", TREES[2:3]))
    answer = api.get("/api/trees?q=ember")
    assert answer.body == TREES[4:5] and "rival" in doubts(answer)


def test_a_wildcard_for_the_state_lifts_the_default_filter():
    rows = [tree | {"felled": tree["id"] in (2, 5)} for tree in TREES]
    standing = [row for row in rows if not row["felled"]]
    api = served(("/api/trees", standing), ("/api/trees?felled=true", [rows[1], rows[4]]))
    answer = api.get("/api/trees?status=*")
    assert (len(answer.body), api.get("/api/trees?colour=*").body) == (6, standing)
    assert "unknown-parameter" in doubts(answer)


def test_a_filter_on_a_member_that_only_some_entities_showed_is_in_doubt():
    stubs = [{"id": tree["id"], "name": tree["name"]} for tree in TREES]
    opened = [
        (f"/api/trees/{stub['id']}", stub | {"soil": soil})
        for stub, soil in zip(stubs, ("clay", "sand", "peat"), strict=False)
    ]
    api = served(
        ("/api/trees", stubs), *opened, ("/api/trees?soil=clay", stubs[:1]), ("/api/trees?soil=sand", stubs[1:2])
    )
    assert "incomplete-state" in doubts(api.get("/api/trees?soil=peat"))


def test_rows_that_a_search_shows_ahead_of_the_longest_list_stand_first():
    folders = [{"id": f"f{at}x", "kind": "folder", "name": name} for at, name in enumerate(("oak", "elm", "red oak"))]
    names = ("elm a", "oak b", "ash", "oak c")
    files = [{"id": f"d{at * 3 % 4}x", "kind": "file", "name": name} for at, name in enumerate(names)]
    oaks = [row for row in folders + files if "oak" in row["name"]]
    api = served(("/api/find?kind=file", files), ("/api/find?kind=folder", folders), ("/api/find?q=oak", oaks))
    assert api.get("/api/find?q=elm").body == [folders[1], files[0]]


def test_values_alone_tell_a_sort_and_a_search_with_wildcards():
    lines = {"zo=height:desc": by("height", falling=True), "zo=planted:asc": by("planted"), "ku=*dar": TREES[2:3]}
    lines |= {"ku=*o*": [TREES[1], TREES[5]], "ku=del*": TREES[3:4]}
    api = served(("/api/trees", TREES), *((f"/api/trees?{query}", rows) for query, rows in lines.items()))
    assert api.get("/api/trees?zo=planted:desc").body == by("planted", falling=True)
    assert api.get("/api/trees?ku=*mber").body == [TREES[0], TREES[4]]


def test_a_day_bounds_the_field_of_days_where_a_clock_fits_as_well():
    days = ("2025-03-01", "2025-04-02", "2025-05-03", "2025-06-04")
    rows = [{"id": at, "spent_on": day, "updated_on": f"{day}T10:00:00Z"} for at, day in enumerate(days, 1)]
    rows[3]["updated_on"] = "2025-12-01T10:00:00Z"
    api = served(
        ("/api/hours", rows), ("/api/hours?from=2025-04-01", rows[1:]), ("/api/hours?from=2025-05-01", rows[2:])
    )
    assert api.get("/api/hours?from=2025-07-01").body == []


def test_nulls_in_another_lists_default_order_leave_their_place_in_a_sort_open():
    rows = [tree | {"girth": None if tree["id"] == 3 else tree["id"] * 5 % 7} for tree in TREES]
    days = (9, 7, 6, 4, 3, 1, None)
    news = [{"id": 50 + at * 3 % 7, "published": day and f"2025-03-0{day}T10:00:00Z"} for at, day in enumerate(days)]
    api = served(
        ("/api/news", news), ("/api/trees", rows), ("/api/trees?sort=-height", by("height", falling=True, rows=rows))
    )
    assert "rival" in doubts(api.get("/api/trees?sort=-girth"))
