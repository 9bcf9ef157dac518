from dataclasses import replace

from tests.support.books import BOOKS, MOSS, doubts, put, served


def test_a_list_tool_with_no_identified_list_and_one_line_is_a_document_at_its_latest_value():
    api = served(("/api/settings", {"theme": "dark"}), ("/api/settings", {"theme": "light"}), strict=True)
    (document,) = api.state.documents.values()
    assert (document.tool, document.path, document.value) == ("get_settings", "/api/settings", {"theme": "light"})
    api.state = api.state.with_document(replace(document, value={"theme": "blue"}))
    answer = api.get("/api/settings")
    assert (answer.source, answer.view, answer.body) == ("state", "document", {"theme": "blue"})


def test_a_document_asked_with_another_query_replays():
    assert served(("/api/settings", {"a": 1}), strict=True).get("/api/settings?b=2").reason == "unrecorded-request"


def test_by_default_a_tool_has_a_document_for_each_path_and_query():
    lines = [("/api/rooms/1/plan", {"w": 1}), ("/api/rooms/2/plan", {"w": 2}), ("/api/rooms/2/plan?unit=ft", {"w": 6})]
    api = served(*lines)
    assert [(api.get(target).source, api.get(target).body) for target, _ in lines] == [("state", b) for _, b in lines]
    assert doubts(api.get("/api/rooms/3/plan")) == ["other-request"]


def test_only_a_document_that_may_count_entities_is_outdated_by_a_write():
    api = served(("/api/books", BOOKS), ("/api/usage", {"pages": 900}), ("/api/me", {"user": "ann"}))
    put(api, {**MOSS, "id": 5})
    assert (doubts(api.get("/api/usage")), doubts(api.get("/api/me"))) == (["outdated"], [])
