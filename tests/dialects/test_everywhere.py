"""The rest of the product, on a GraphQL capture."""

import json

import pytest

import stateview
from stateview.basis.calls import Call
from stateview.basis.overrides import GiveRole, LeaveOut
from stateview.dialects.captures import with_records
from stateview.review.interfaces.openapi import openapi_document
from stateview.serving.callers_shapes import in_callers_shape
from stateview.transports.mcp.tool_offers import offers
from stateview.workspace import Options, Workspace
from stateview.workspace.call_parsing import as_typed, call_for_tool, parse_call
from stateview.workspace.console.completions import complete
from stateview.workspace.console.examples import example_calls
from tests.support.library import ITEM, LIST, PASSWORD, TOKEN, Library, global_id, running_library


def typed(stand_in, text):
    return stand_in.call(parse_call(text, stand_in.model))


def test_the_console_takes_a_document_and_its_variables(stand_in):
    document = "query($g: Genre) { books(genre: $g, first: 2) { edges { node { title } } } }"
    assert typed(stand_in, document + ' {"g": "TRAVEL"}').body == Library().answer(document, g="TRAVEL")
    assert typed(stand_in, "{ me { name } }").body == {"data": {"me": {"name": "Ada Quill"}}}


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        ("{ ", {"books", "me", "desk"}, {"addBook", "title"}),
        ("mutation { ", {"addBook", "removeBook"}, {"books"}),
        ("query Q($g: Genre) { books(", {"first", "genre", "orderBy"}, {"edges"}),
        ('{ books(after: "{(") { edges { node { id author { name } t', {"title", "tags"}, {"name", "totalCount"}),
        ("mutation { editBook(input: { ", {"title", "authorId"}, {"input"}),
        ("{ desk { ", {"events"}, {"books"}),
    ],
)
def test_the_console_completes_fields_and_arguments(stand_in, text, offered, not_offered):
    labels = {one.label for one in complete(text, stand_in.model, stand_in.state)}
    assert offered <= labels and not labels & not_offered


def test_example_calls_are_documents_that_the_server_would_answer_alike(stand_in):
    documents = [parse_call(one.text, stand_in.model) for one in example_calls(stand_in.model)]
    assert len(documents) >= 6 and {call.path for call in documents} == {"/graphql"}
    for call in documents:
        real = Library().answer(call.body["query"], **call.body.get("variables", {}))
        answer = stand_in.fork().call(call)
        # No recording tells which orders the enum has.
        assert answer.body == real or "ID_ASC" in call.body["query"], call.body


def test_a_nested_list_is_asked_for_through_its_parent(stand_in):
    text = as_typed(
        Call("GET", "/graphql/types/Author/4/books", (("first", "3"), ("orderBy", "YEAR_DESC"))), stand_in.model
    )
    assert f'author(id: "{global_id("Author", 4)}")' in text
    assert typed(stand_in, text).body == Library().answer(text)


def test_a_diff_can_show_the_callers_own_shape(library_workspace):
    model = library_workspace.model
    record = model.capture.records[model.manifest.tools["query_book"].ordinals[0]]
    assert in_callers_shape(model, record, record.selected) == record.lowered.exchange.response.value["data"]


def test_an_override_changes_what_a_document_gets(library_capture):
    workspace, document = Workspace.open(library_capture, Options()), "{ books(genre: HISTORY) { totalCount } }"
    assert typed(workspace, document).body == Library().answer(document)
    workspace.apply_override(GiveRole("GET", "/graphql/query/books", "genre", "inert"))
    assert typed(workspace, document).body == {"data": {"books": {"totalCount": 21}}}


def test_an_exchange_that_is_left_out_is_not_replayed():
    library = Library()
    library.record("{ me { id name } }")
    library.record("{ settings { theme } }")
    workspace = Workspace.open(library.har.to_bytes(), Options())
    exchange = workspace.model.capture.records[1].lowered.exchange
    workspace.apply_override(LeaveOut("POST", "/graphql", exchange.fingerprint()))
    assert typed(workspace, "{ settings { theme } }").source == "none"


def test_a_hidden_call_leaves_nothing_of_its_own_in_the_others(library_workspace):
    capture, tools = library_workspace.model.capture, library_workspace.model.manifest.tools
    lists = tools["query_books"].ordinals
    assert "Printed" in str(capture.records[lists[0]].response.value)
    assert "Printed" not in str(with_records(capture, lists).records[lists[0]].response.value)
    assert library_workspace.forecast().to_json()["tools"]["query_books"]["expected"] > 0.7


def test_the_endpoint_stays_a_tool_beside_its_fields(stand_in):
    described = {offer.name: offer.description for offer in offers(stand_in.model)}
    assert "addBook" in described["post_graphql"] and "query books" in described["query_books"]
    by_document = stand_in.call(call_for_tool(stand_in.model, "post_graphql", {"query": "{ me { name } }"}))
    by_field = stand_in.call(call_for_tool(stand_in.model, "query_book", {"id": 2}))
    assert by_document.body == Library().answer("{ me { name } }") and by_field.body["title"] == "Salt Peat"
    assert list(openapi_document(stand_in.model)["paths"]) == ["/graphql"]


def test_an_export_has_the_exchanges_without_their_secrets_and_answers_alike(library_workspace, tmp_path):
    library_workspace.export(path := tmp_path / "small.har")
    text = path.read_text()
    assert PASSWORD not in text and TOKEN not in text
    assert {entry["request"]["url"] for entry in json.loads(text)["log"]["entries"]} == {"https://library.test/graphql"}
    call = LIST + ' {"order": "TITLE_DESC"}'
    assert stateview.Environment(stateview.extract(path)).call(call).body == Library().answer(LIST, order="TITLE_DESC")


def test_a_state_is_saved_and_loaded(stand_in, library_workspace):
    typed(stand_in, 'mutation { renameMe(name: "Zed") { id } }')
    other = library_workspace.fork()
    other.load_state(stand_in.dump_state())
    assert typed(other, "{ me { name } }").body == {"data": {"me": {"name": "Zed"}}}


def test_a_state_saved_before_dialects_keeps_its_entities(stand_in):
    saved = json.loads(stand_in.dump_state())
    row = {"id": 2, "title": "Edited by hand", "genre": "POETRY", "year": 1984}
    saved["collections"] = [{"type": "/graphql", "path": "/graphql", "entities": [{"id": "2", "fields": row}]}]
    saved["documents"] = []
    stand_in.load_state(json.dumps(saved).encode())
    book = typed(stand_in, f'{{ book(id: "{global_id("Book", 2)}") {{ title author {{ name }} }} }}').body["data"][
        "book"
    ]
    assert book == {"title": "Edited by hand", "author": {"name": "Di Vale"}}


def test_explore_sends_only_queries_and_learns_the_pages_and_items(command, tmp_path):
    with running_library() as library:
        capture = library.glanced_at().save(tmp_path / "library.har")
        finished = command("explore", capture, "-o", tmp_path / "more.har", "--rate", 10_000, "--no-forecast", "--yes")
    assert finished.status == 0 and all(one.startswith("query") for one in library.documents)
    added = json.loads((tmp_path / "more.har").read_text())["log"]["entries"][3:]
    assert not [one for one in added if "data" not in json.loads(one["response"]["content"]["text"])]
    before, after = (stateview.Environment(stateview.extract(tmp_path / name)) for name in ("library.har", "more.har"))
    for document, given in ((LIST, {"order": "YEAR_DESC", "first": 30}), (ITEM, {"id": global_id("Book", 1)})):
        call, real = f"{document} {json.dumps(given)}", Library().answer(document, **given)
        assert before.call(call).body != real == after.call(call).body
