"""New documents, answered by the stand-in and by the real server that was recorded."""

import hashlib
import json

import pytest
from graphql import get_introspection_query

from stateview.basis.calls import Call
from stateview.dialects.endpoints.documents import DEEPEST
from stateview.workspace import Options, Workspace
from tests.support.books import doubts
from tests.support.har import Har
from tests.support.library import ADD, AUTHOR, EDIT, EVENTS, ITEM, LIST, REMOVE, Library, global_id

BOOK, OTHER_BOOK, WRITER = global_id("Book", 14), global_id("Book", 2), global_id("Author", 3)
RECORDED_BOOKS = [{"id": 1, "title": "Tide"}, {"id": 2, "title": "Moss"}, {"id": 3, "title": "Salt"}]


def ask(stand_in, document, **variables):
    return stand_in.call(Call("POST", "/graphql", body={"query": document, "variables": variables}))


NEW_READS = {
    "other fields": ("{ books(first: 3, orderBy: TITLE_DESC) { edges { node { year author { name } } } } }", {}),
    "aliases": (
        "query($a: ID!, $b: ID!) { x: book(id: $a) { t: title } y: book(id: $b) { blurb } }",
        {"a": BOOK, "b": OTHER_BOOK},
    ),
    "a total alone": ("{ books(genre: HISTORY) { totalCount } }", {}),
    "a default": ("query($g: Genre = TRAVEL) { books(genre: $g) { edges { node { id } } } }", {}),
    "skip and include": ("query($s: Boolean!) { me { id @skip(if: $s) ... @include(if: $s) { name } } }", {"s": True}),
    "fragments that share a field": (
        "{ me { ...A ...B } } fragment A on Author { books(first: 3) { totalCount } } "
        "fragment B on Author { books(first: 3) { edges { node { id } } } }",
        {},
    ),
    "a nested list's arguments": (
        "{ authors { books(first: 3, orderBy: YEAR_DESC) { edges { node { title } } } } }",
        {},
    ),
    "keyset cursors": (LIST, {"order": "TITLE_ASC", "genre": "POETRY", "first": 4}),
    "cursors of a new order": (LIST, {"order": "YEAR_ASC", "first": 3}),
    "many to many": ("query($id: ID!) { book(id: $id) { tags { label } } }", {"id": global_id("Book", 12)}),
    "a missing item": (ITEM, {"id": global_id("Book", 77)}),
    "an error in place of data": ("\n\n" + AUTHOR.replace("author(", "who: author("), {"id": global_id("Author", 8)}),
    "partial data": ("{ people: authors { name\n pay: fee } }", {}),
    "node of another type": (
        "query($id: ID!) { node(id: $id) { id ... on Book { title } ... on Author { name } } }",
        {"id": BOOK},
    ),
    "an interface in a namespace": (EVENTS % 5, {}),
    "part of a document": ("{ __typename settings { pageSize } }", {}),
}


@pytest.mark.parametrize(("document", "variables"), NEW_READS.values(), ids=NEW_READS)
def test_a_new_document_gets_the_servers_answer(stand_in, document, variables):
    answer = ask(stand_in, document, **variables)
    assert (answer.status, answer.body) == (200, Library().answer(document, **variables))
    assert answer.source == "state" and not answer.changes


def test_a_cursor_from_one_selection_pages_another(stand_in):
    after = ask(stand_in, LIST, order="YEAR_DESC", first=5).body["data"]["books"]["pageInfo"]["endCursor"]
    given = {"order": "YEAR_DESC", "genre": "HISTORY", "after": after}
    answer = ask(stand_in, LIST, **given)
    assert answer.body == Library().answer(LIST, **given) and not answer.doubts


def test_writes_are_answered_and_read_back_as_by_the_server(stand_in):
    library, new = Library(), global_id("Book", 22)
    calls = [
        (ADD, {"input": {"title": "Yew charts", "year": 2024, "authorId": WRITER, "tagIds": [3, 1]}}),
        (ADD, {"input": {"title": "", "year": 1, "authorId": WRITER, "tagIds": []}}),
        (AUTHOR, {"id": WRITER}),
        (EDIT, {"id": new, "input": {"authorId": global_id("Author", 1)}}),
        (
            "mutation($id: ID!) { editBook(id: $id, input: {year: 1900}) { ... on Book { author { name } } } }",
            {"id": BOOK},
        ),
        (REMOVE, {"input": {"id": OTHER_BOOK, "clientMutationId": "z7"}}),
        ('mutation { a: renameMe(name: "A. Quill") { name } b: saveSettings(theme: "sepia") { pageSize } }', {}),
        (LIST, {"order": "YEAR_DESC", "first": 30}),
        ("{ settings { theme } me { books(first: 3, orderBy: YEAR_DESC) { totalCount } } }", {}),
    ]
    for document, variables in calls:
        assert ask(stand_in, document, **variables).body == library.answer(document, **variables), document


def test_the_recorded_visit_gets_its_own_answers(library_capture):
    workspace = Workspace.open(library_capture, Options(show_secrets=True))
    for entry in json.loads(library_capture)["log"]["entries"]:
        sent = json.loads(entry["request"]["postData"]["text"])
        assert workspace.call(Call("POST", "/graphql", body=sent)).body == json.loads(
            entry["response"]["content"]["text"]
        )


def test_types_and_relations_come_from_typenames_and_values(library_workspace):
    model = library_workspace.model
    names = {own.id: own.name for own in model.types.values()}
    assert sorted(names.values()) == ["Author", "Book", "Event", "Tag"]
    related = {(names[one.child], one.field, names[one.parent], one.many) for one in model.relations}
    assert related == {("Book", "/authorId", "Author", False), ("Book", "/tags", "Tag", True)}
    assert {plan.result for plan in model.plans.values()} == {"passes"}
    assert {"query books", "field Author.books", "mutation addBook"} <= {
        one.label for one in model.manifest.tools.values()
    }


def test_a_field_that_was_never_seen_for_the_entity_names_a_doubt(stand_in):
    seen, unseen = (ask(stand_in, ITEM, id=one) for one in (OTHER_BOOK, BOOK))
    assert not seen.doubts and doubts(unseen) == ["missing-field"] and "Book.blurb" in unseen.doubts[0].message
    assert not ask(stand_in, "query($id: ID!) { book(id: $id) { title } }", id=BOOK).doubts


def test_an_unrecorded_field_is_refused_alone_and_an_error_among_others(stand_in):
    alone, among = ask(stand_in, "{ shelves { id } }"), ask(stand_in, "{ shelves { id } me { name } }")
    assert (alone.status, alone.reason) == (501, "no-such-tool") and "shelves" in alone.body["errors"][0]["message"]
    assert among.body["data"] == {"shelves": None, "me": {"name": "Ada Quill"}} and among.doubts
    assert among.body["errors"][0]["path"] == ["shelves"]


def test_a_query_is_never_a_write(stand_in):
    document = 'query { renameMe(name: "Eve") { name } }'
    assert not stand_in.is_write(Call("POST", "/graphql", body={"query": document}))
    assert ask(stand_in, document).status == 501 and not stand_in.has_writes
    assert stand_in.is_write(Call("POST", "/graphql", body=[{"query": "{ me { id } }"}, {"query": "mutation { a }"}]))


def test_a_batch_and_a_get_are_answered(stand_in):
    documents = ["{ me { name } }", "{ settings { theme } }"]
    batch = stand_in.call(Call("POST", "/graphql", body=[{"query": one} for one in documents]))
    assert batch.body == [Library().answer(one) for one in documents]
    got = stand_in.call(Call("GET", "/graphql", (("query", ITEM), ("variables", json.dumps({"id": OTHER_BOOK})))))
    assert got.body == Library().answer(ITEM, id=OTHER_BOOK)


def persisted(document):
    return {
        "extensions": {"persistedQuery": {"version": 1, "sha256Hash": hashlib.sha256(document.encode()).hexdigest()}}
    }


def test_a_new_persisted_query_goes_through_the_handshake(stand_in):
    document = "{ me { name id } }"
    by_hash = Call("POST", "/graphql", body=persisted(document))
    assert stand_in.call(by_hash).body["errors"][0]["message"] == "PersistedQueryNotFound"
    with_text = stand_in.call(Call("POST", "/graphql", body={"query": document, **persisted(document)}))
    assert stand_in.call(by_hash).body == with_text.body == Library().answer(document)


def test_a_persisted_query_whose_text_was_never_sent_is_learned_from_its_variables():
    har, sent = Har(), {"operationName": "Shelf", **persisted("unseen")}
    for limit in (1, 5):
        har.post("/graphql", sent | {"variables": {"limit": limit}}, {"data": {"books": RECORDED_BOOKS[:limit]}})
    answer = Workspace.open(har.to_bytes(), Options()).call(
        Call("POST", "/graphql", body=sent | {"variables": {"limit": 2}})
    )
    assert answer.body == {"data": {"books": RECORDED_BOOKS[:2]}} and answer.source == "state"


def test_a_recorded_introspection_gives_typenames_and_refuses_what_the_schema_lacks():
    library = Library()
    library.record(get_introspection_query(descriptions=False))
    library.record("{ authors { id name } }")
    stand_in = Workspace.open(library.har.to_bytes(), Options())
    for document in ("{ authors { __typename } }", "{ __schema { queryType { name } } }"):
        answer = ask(stand_in, document)
        assert answer.body == library.answer(document) and not answer.doubts
    for document in ("{ authors { nmae } }", "{ books(orderBy: ID_ASC) { totalCount } }"):
        answer = ask(stand_in, document)
        assert (answer.status, answer.body["errors"][0]["message"]) == (
            400,
            library.answer(document)["errors"][0]["message"],
        )


def test_key_and_value_pairs_of_an_entity_are_no_type():
    har = Har()
    rows = [
        one | {"facts": [{"key": "size", "value": str(one["id"])}, {"key": "kind", "value": "old"}]}
        for one in RECORDED_BOOKS
    ]
    har.post("/graphql", {"query": "{ books { id title facts { key value } } }"}, {"data": {"books": rows}})
    workspace = Workspace.open(har.to_bytes(), Options())
    assert [own.name for own in workspace.model.types.values()] == ["Book"]
    values = [book["facts"][0] for book in ask(workspace, "{ books { facts { value } } }").body["data"]["books"]]
    assert values == [{"value": "1"}, {"value": "2"}, {"value": "3"}]


def test_a_sign_in_that_shows_its_user_creates_none():
    har, user = Har(), {"id": 4, "email": "ada@example.test"}
    document = 'mutation { login(email: "ada@example.test", password: "hunter2-Zq8w") { user { id email } } }'
    har.post("/graphql", {"query": document}, {"data": {"login": {"user": user}}})
    har.post("/graphql", {"query": "{ users { id email } }"}, {"data": {"users": [user]}})
    workspace = Workspace.open(har.to_bytes(), Options())
    assert ask(workspace, "{ users { id } }").body == {"data": {"users": [{"id": 4}]}}
    assert ask(workspace, document).body == {"data": {"login": {"user": user}}} and not workspace.has_writes


def test_a_rest_write_puts_the_same_entity_in_graphql_in_doubt():
    har = Har()
    har.get("/api/books", RECORDED_BOOKS)
    har.post("/graphql", {"query": "{ books { id name } }"}, {"data": {"books": [{"id": 1, "name": "Tide"}]}})
    har.patch("/api/books/2", {"title": "Peat"}, {"id": 2, "title": "Peat"})
    har.get("/api/books", [RECORDED_BOOKS[0], {"id": 2, "title": "Peat"}, RECORDED_BOOKS[2]])
    workspace = Workspace.open(har.to_bytes(), Options())
    workspace.call(Call("PATCH", "/api/books/3", body={"title": "Reed"}))
    assert not ask(workspace, "{ books { name } }").doubts
    workspace.call(Call("PATCH", "/api/books/1", body={"title": "Wren"}))
    assert doubts(ask(workspace, "{ books { name } }")) == ["outdated"]


BOMB = "{ me { ...F0 } }" + "".join(f" fragment F{n} on Author {{ ...F{n + 1} ...F{n + 1} }}" for n in range(30))
REFUSED = {
    "cycle": ("{ me { ...A } } fragment A on Author { ...B } fragment B on Author { ...A }", "cycle: A → B → A"),
    "deep": ("{ me " + "{ a " * DEEPEST + "}" * DEEPEST + "}", "nested too deeply"),
    "very deep": ("{ a " * 5000 + "}" * 5000, "nested too deeply"),
    "doubling fragments": (BOMB + " fragment F30 on Author { id }", "more than 10,000 fields"),
    "long": ("{ " + "a " * 60_000 + "}", "tokens"),
    "broken": ("{ me { id }", "line 1, column 12"),
    "no such fragment": ("{ me { ...Gone } }", "does not define"),
    "no variable": ("query($id: ID!) { book(id: $id) { id } }", "$id"),
    "two operations": ("query A { me { id } } query B { me { id } }", "operationName"),
    "subscription": ("subscription { changes }", "Subscriptions"),
    "huge answer": ("{ authors " + "{ books { edges { node { author " * 7 + "{ id }" + "}}}}" * 7 + "}", "objects"),
}


@pytest.mark.parametrize(("document", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_document_beyond_the_limits_is_refused_with_its_cause(stand_in, document, cause):
    answer = ask(stand_in, document)
    assert (answer.status, answer.reason) == (400, "bad-document") and cause in answer.body["errors"][0]["message"]


def test_strict_leaves_the_endpoint_as_one_route(library_capture):
    assert list(Workspace.open(library_capture, Options(strict=True)).model.manifest.tools) == ["post_graphql"]
