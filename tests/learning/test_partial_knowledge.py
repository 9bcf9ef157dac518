"""Items that only a list showed, rows that nobody saw, and errors that nobody met."""

import pytest

from tests.support.books import doubts, reads
from tests.support.inbox import messages, serve
from tests.support.learning import learned

ROWS = messages()


def opened(row):
    """It has few members in common with its row."""
    extra = {
        "html": f"<p>{row['size'] * 7}</p>",
        "route": [{"hop": row["size"] + 1}],
        "spam": {"score": row["size"] * 3},
    }
    return {"id": row["id"], "subject": row["subject"], "files": [{"name": "a.txt"}] * row["files"], **extra}


def inbox():
    return reads(("/api/messages", ROWS), *((f"/api/message/{row['id']}", opened(row)) for row in ROWS[:3]))


def test_a_list_and_an_item_with_few_common_members_are_one_type():
    assert list(learned(inbox()).types) == ["/api/messages"]


def test_an_item_that_only_the_list_showed_has_its_own_fields_and_blanks_for_the_rest():
    answer = serve(inbox()).get("/api/message/7")
    assert answer.body == {
        "id": 7,
        "subject": ROWS[6]["subject"],
        "files": [],
        "html": "",
        "route": [],
        "spam": {"score": 0},
    }
    assert any("html" in doubt.message and "route" in doubt.message for doubt in answer.doubts)


def test_the_only_opened_item_lends_no_value_to_another():
    api = serve(reads(("/api/messages", ROWS), ("/api/messages/1", ROWS[0] | {"note": "For Ada alone"})))
    assert api.get("/api/messages/2").body == ROWS[1] | {"note": ""}


def test_an_item_that_does_not_repeat_its_id_is_found_by_its_row():
    def item(row):
        return {"title": row["subject"], "parts": [{"id": row["id"] * 10 + n, "message": row["id"]} for n in (1, 2)]}

    api = serve(reads(("/api/messages", ROWS), *((f"/api/messages/{row['id']}", item(row)) for row in ROWS[:3])))
    assert api.get("/api/messages/2").body == item(ROWS[1])
    assert api.get("/api/messages/9").body == {"title": ROWS[8]["subject"], "parts": []}
    assert api.get("/api/messages/99").status == 404


def test_each_route_spells_an_empty_member_in_its_own_way():
    listed = [row | {"copies": None} for row in ROWS]
    api = serve(reads(("/api/messages", listed), ("/api/messages/1", ROWS[0] | {"copies": []})))
    answer = api.get("/api/messages/2")
    assert (answer.body["copies"], doubts(answer)) == ([], [])


def test_a_missing_item_gets_a_404_in_the_style_of_another_error():
    har = inbox()
    har.post("/api/rules", {"name": ""}, {"code": 422, "kind": "BAD_INPUT", "message": "A name is needed"}, status=422)
    answer = serve(har).get("/api/message/99")
    assert (answer.status, answer.body) == (404, {"code": 404, "kind": "NOT_FOUND", "message": "Not Found"})
    assert answer.doubts


def first_page(**envelope):
    har = reads(("/api/messages?limit=5", {"items": ROWS[:5], **envelope}), ("/api/messages/1", ROWS[0]))
    har.get("/api/messages/99", {"error": "none"}, status=404)
    return har


def test_a_total_counts_the_rows_that_nobody_saw_and_moves_with_writes():
    har = first_page(total=12)
    har.delete("/api/messages/1", status=204)
    har.get("/api/messages/1", {"error": "none"}, status=404)
    api = serve(har)
    assert api.state.collections["/api/messages"].unseen == 7
    api.call("DELETE", "/api/messages/2")
    assert api.get("/api/messages?limit=3").body["total"] == 11


def test_a_count_route_counts_them_too():
    har = first_page()
    har.get("/api/messages/count", {"count": 12})
    har.delete("/api/messages/1", status=204)
    har.get("/api/messages/1", {"error": "none"}, status=404)
    api = serve(har)
    api.call("DELETE", "/api/messages/2")
    assert api.get("/api/messages/count").body == {"count": 11}


@pytest.mark.parametrize(
    ("pages", "complete"), [({"pages": 3}, False), ({"last_page": 3}, False), ({"pages": 1}, True)]
)
def test_a_count_of_pages_tells_whether_the_collection_is_complete(pages, complete):
    model = learned(reads(("/api/messages", {"items": ROWS[:7], "page": 1, **pages})))
    assert model.initial.collections["/api/messages"].complete is complete


def tasks():
    rows = [{"id": n, "title": f"Task {n}", "status": ("open", "blocked")[n % 2]} for n in (1, 4, 5, 6, 8)]
    by_status = ((f"/api/tasks?status={s}", [row for row in rows if row["status"] == s]) for s in ("open", "blocked"))
    har = reads(("/api/tasks", rows), ("/api/tasks/1?team=a", rows[0]), *by_status)
    har.get("/api/tasks/99?team=a", {"error": "none"}, status=404)
    return serve(har)


@pytest.mark.parametrize("target", ["/api/tasks?status=done", "/api/tasks/3?team=a", "/api/tasks/4?team=b"])
def test_what_a_default_or_an_unvaried_parameter_may_hide_is_in_doubt(target):
    assert tasks().get(target).doubts


@pytest.mark.parametrize("target", ["/api/tasks/50?team=a", "/api/tasks/4?team=a"])
def test_an_id_past_the_last_and_a_listed_item_are_not(target):
    assert not tasks().get(target).doubts


def test_an_entity_that_only_its_parent_held_is_read_on_its_own():
    folders = [{"id": 50 + n, "name": f"Folder {n}", "messages": ROWS[n * 3 : n * 3 + 3]} for n in range(2)]
    har = reads(*((f"/api/folders/{one['id']}", one) for one in folders), ("/api/messages/1", ROWS[0]))
    har.get("/api/messages/2", ROWS[1])
    assert serve(har).get("/api/messages/5").body == ROWS[4]
