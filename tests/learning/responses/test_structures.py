"""Stubs, nested children, figures over many entities, and the words of a search box."""

import pytest

from tests.support.books import doubts, reads
from tests.support.inbox import ids, messages, serve

ROWS = messages()


def stubs(rows, *names):
    return [{"id": str(row["id"]), "link": f"/api/message/{row['id']}", **{n: row[n] for n in names}} for row in rows]


def test_a_list_of_stubs_gives_the_members_that_a_call_names_and_filters_by_them():
    unread = [row for row in ROWS if not row["read"]]
    api = serve(
        reads(
            ("/api/messages", stubs(ROWS)),
            ("/api/messages?fields=subject,read,size", stubs(ROWS, "subject", "read", "size")),
            ("/api/messages?fields=subject&read=false", stubs(unread, "subject")),
            ("/api/message/1", ROWS[0]),
        )
    )
    read = [row for row in ROWS if row["read"]]
    assert api.get("/api/messages?fields=size&read=true").body == stubs(read, "size")
    assert api.get("/api/messages?read=true").body == stubs(read)
    assert api.get("/api/message/4").body["subject"] == ROWS[3]["subject"]


def folder(number, keep=lambda rows: rows):
    return {"id": number, "name": f"Folder {number}", "messages": keep(ROWS[number * 6 - 6 : number * 6])}


@pytest.mark.parametrize(
    ("seen", "asked", "keep_seen", "keep_asked"),
    [
        ("wieviel=104", "wieviel=149", lambda rows: rows[1:2], lambda rows: rows[:1]),
        ("nach=2", "nach=5", lambda rows: rows[2:], lambda rows: rows[5:]),
    ],
)
def test_a_parameter_filters_or_pages_the_children_nested_in_an_item(seen, asked, keep_seen, keep_asked):
    calls = [(f"/api/folders/{number}", folder(number)) for number in (1, 2)]
    api = serve(reads(*calls, (f"/api/folders/1?{seen}", folder(1, keep_seen))))
    assert api.get(f"/api/folders/2?{asked}").body == folder(2, keep_asked)
    assert api.get("/api/folders/1").body == folder(1)


def test_a_switch_leaves_out_members():
    calls = [(f"/api/folders/{number}", folder(number)) for number in (1, 2)]
    api = serve(reads(*calls, ("/api/folders/1?deep=false", {"id": 1, "name": "Folder 1"})))
    assert api.get("/api/folders/2?deep=false").body == {"id": 2, "name": "Folder 2"}
    assert api.get("/api/folders/2?deep=true").doubts


def found(keep):
    rows = [row for row in ROWS if keep(row)]
    figures = {"total": 12, "matched": len(rows), "matched_unread": sum(not row["read"] for row in rows), "unread": 7}
    return {"items": rows, **figures, "bytes": sum(row["size"] for row in rows), "tags": ["home", "urgent", "work"]}


@pytest.fixture(scope="module")
def inbox():
    searches = {
        "": lambda row: True,
        "kettle": lambda row: "kettle" in row["subject"],
        "anchor": lambda row: "anchor" in row["subject"],
        "tag:urgent": lambda row: "urgent" in row["tags"],
        "tag:home": lambda row: "home" in row["tags"],
        "is:unread": lambda row: not row["read"],
    }
    calls = [(f"/api/search?q={text}", found(keep)) for text, keep in searches.items()]
    return serve(reads(*calls))


@pytest.mark.parametrize(
    ("text", "keep"),
    [
        ("saddle", lambda row: "saddle" in row["subject"]),
        ("is:read", lambda row: row["read"]),
        ("has:files", lambda row: row["files"]),
        ("from:bra", lambda row: row["from"]["name"] == "Bram"),
        ("is:unread tag:work lantern", lambda row: False),
        ("is:unread tag:work", lambda row: not row["read"] and "work" in row["tags"]),
    ],
)
def test_a_search_box_takes_words_and_filters_and_the_figures_follow_its_matches(inbox, text, keep):
    expected = found(keep)
    assert inbox.get(f"/api/search?q={text}").body == expected


def test_a_new_word_that_only_another_field_holds_is_found_there_with_a_doubt(inbox):
    answer = inbox.get("/api/search?q=post.test")
    assert (ids(answer.body["items"]), "rival" in doubts(answer)) == (ids(ROWS), True)


def test_statistics_and_the_values_in_use_follow_writes():
    statistics = {"unread": 7, "size": sum(row["size"] for row in ROWS)}
    har = reads(("/api/messages", ROWS), ("/api/stats", statistics), ("/api/labels", ["home", "urgent", "work"]))
    har.delete("/api/messages/1", status=204)
    har.get("/api/messages", ROWS[1:])
    api = serve(har)
    for number in (1, 5, 9):
        api.call("DELETE", f"/api/messages/{number}")
    assert api.get("/api/stats").body == {"unread": 6, "size": statistics["size"] - 101 - 125 - 181}
    assert api.get("/api/labels").body == ["home", "work"]


def test_pages_of_one_entity_show_the_default_order():
    rows = [{"id": key, "at": f"2026-01-0{n + 1}T10:00:00Z", "kind": "ab"[n % 2]} for n, key in enumerate("qdxamf")]
    first = (("", rows[0]), ("&kind=b", rows[1]))
    calls = [(f"/api/notes?limit=1{query}", [row]) for query, row in first]
    api = serve(reads(("/api/notes?sort=-at&limit=9", rows[::-1]), *calls))
    assert api.get("/api/notes?limit=2&kind=a").body == [rows[0], rows[2]]


def test_a_day_as_an_upper_bound_may_include_that_day():
    rows = [{"id": n, "at": f"2026-0{n}-14T12:00:00Z"} for n in range(1, 6)]
    calls = [(f"/api/notes?to=2026-0{n}-28", rows[:n]) for n in (2, 4)]
    assert serve(reads(("/api/notes", rows), *calls)).get("/api/notes?to=2026-03-14").doubts


def test_a_parent_s_counts_and_sums_follow_writes_to_its_children():
    folders = [{"id": n, "name": f"Folder {n}", "open_count": 1, "total_hours": 5} for n in (1, 2, 3)]
    tasks = [{"id": 10 + n, "folder_id": n % 3 + 1, "done": n < 3, "hours": 2 + n // 3} for n in range(6)]
    har = reads(("/api/folders", folders), ("/api/tasks", tasks), ("/api/tasks/10", tasks[0]))
    har.patch("/api/tasks/10", {"hours": 4}, tasks[0] | {"hours": 4})
    har.get("/api/tasks/10", tasks[0] | {"hours": 4})
    api = serve(har)
    api.call("PATCH", "/api/tasks/11", {"hours": 9})
    assert api.get("/api/folders").body[1]["total_hours"] == 12


def test_a_number_that_no_text_holds_is_looked_for_among_the_numbers(inbox):
    answer = inbox.get("/api/search?q=244")
    assert (ids(answer.body["items"]), "rival" in doubts(answer)) == ([12], True)


def test_asking_for_every_positive_id_shows_the_whole_collection():
    def page(keep):
        rows = [row for row in ROWS if keep(row)]
        return {"items": rows, "total": len(rows)}

    calls = [
        ("/api/messages?query=id > 0", page(bool)),
        ("/api/messages?query=id > 9", page(lambda row: row["id"] > 9)),
    ]
    assert "incomplete-state" not in doubts(serve(reads(*calls)).get("/api/messages?query=size > 150"))
