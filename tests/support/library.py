"""A small real GraphQL server, run by graphql-core: connections, global ids, unions, an interface and a namespace."""

import base64
import copy
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from graphql import GraphQLError, build_schema, graphql_sync

from tests.support.har import Har

SCHEMA = build_schema("""
    enum Genre { POETRY HISTORY TRAVEL }
    enum BookOrder { TITLE_ASC TITLE_DESC YEAR_ASC YEAR_DESC }
    interface Node { id: ID! }
    interface Event { id: Int! at: String! summary: String! }
    type Loan implements Event { id: Int! at: String! summary: String! days: Int! }
    type Repair implements Event { id: Int! at: String! summary: String! cost: Int! }
    type Author implements Node { id: ID! name: String! fee: Int books(first: Int, orderBy: BookOrder): Books! }
    type Tag { id: Int! label: String! }
    type Book implements Node { id: ID! title: String! genre: Genre! year: Int! blurb: String
                                author: Author! tags: [Tag!]! }
    type Edge { cursor: String! node: Book! }
    type PageInfo { hasNextPage: Boolean! endCursor: String }
    type Books { totalCount: Int! pageInfo: PageInfo! edges: [Edge!]! }
    type Invalid { field: String! message: String! }
    union Saved = Book | Invalid
    type Removed { clientMutationId: String book: Book }
    type Settings { theme: String! pageSize: Int! }
    type Desk { events(limit: Int): [Event!]! }
    type Session { token: String! }
    input BookInput { title: String genre: Genre year: Int authorId: ID tagIds: [Int!] }
    input RemoveInput { id: ID! clientMutationId: String }
    type Query {
        books(first: Int, after: String, genre: Genre, orderBy: BookOrder): Books!
        book(id: ID!): Book  author(id: ID!): Author!  authors: [Author!]!  node(id: ID!): Node
        me: Author!  settings: Settings!  desk: Desk!
    }
    type Mutation {
        addBook(input: BookInput!): Saved!  editBook(id: ID!, input: BookInput!): Saved!
        removeBook(input: RemoveInput!): Removed!  saveSettings(theme: String, pageSize: Int): Settings!
        renameMe(name: String!): Author!  signIn(user: String!, password: String!): Session!
    }
""")
WORDS = ["Tide", "Moss", "Salt", "Rye", "Fern", "Oak", "Peat", "Reed", "Slate", "Wren", "Elm"]
PASSWORD, TOKEN = "hunter2-Zq8w", "tk_9fJ2mQx7LwV4pRb8Yc3N"
ROW = " fragment Row on Book { __typename id title genre year author { id name } tags { id label } }"
LIST = (
    "query Shelf($first: Int = 8, $after: String, $genre: Genre, $order: BookOrder) {"
    " books(first: $first, after: $after, genre: $genre, orderBy: $order) {"
    " totalCount pageInfo { hasNextPage endCursor } edges { cursor node { ...Row } } } }" + ROW
)
ITEM = "query Open($id: ID!) { book(id: $id) { ...Row blurb } }" + ROW
AUTHOR = "query Writer($id: ID!) {\n  author(id: $id) { id name books(first: 3, orderBy: YEAR_DESC) { totalCount edges { node { id title } } } } }"  # noqa: E501
SAVED = "{ __typename ...Row ... on Invalid { field message } } }" + ROW
ADD = "mutation Add($input: BookInput!) { addBook(input: $input) " + SAVED
EDIT = "mutation Edit($id: ID!, $input: BookInput!) { editBook(id: $id, input: $input) " + SAVED
REMOVE = "mutation Remove($input: RemoveInput!) { removeBook(input: $input) { clientMutationId book { id } } }"
EVENTS = "{ desk { events(limit: %d) { __typename id at summary ... on Loan { days } ... on Repair { cost } } } }"


def global_id(typename, number):
    return base64.b64encode(f"{typename}:{number}".encode()).decode()


def _number(text):
    return int(base64.b64decode(text).split(b":")[1])


class Library:
    def __init__(self, origin="https://library.test"):
        self.har, self.last_id, self.documents = Har(origin), 21, []
        self.authors = dict(enumerate(["Ada Quill", "Bo Marsh", "Cy Ember", "Di Vale"], 1))
        self.settings = {"theme": "light", "pageSize": 8}
        self.books = {
            n: {
                "title": f"{WORDS[n % 11]} {WORDS[n * 3 % 7]}",
                "genre": ["POETRY", "HISTORY", "TRAVEL"][n * n % 7 % 3],
                "year": 1950 + n * 17 % 61,
                "blurb": f"Printed {n * 7919 % 1000} times",
                "author": 1 + n * 5 % 7 % 4,
                "tags": [tag for tag in (3, 1, 2) if n % (tag + 1) == 0],
            }
            for n in range(1, 22)
        }

    def fork(self):
        return copy.deepcopy(self)

    def answer(self, document, **variables):
        self.documents.append(document)
        return graphql_sync(SCHEMA, document, self._root(), variable_values=variables).formatted

    def record(self, document, **variables):
        answer = self.answer(document, **variables)
        self.har.post("/graphql", {"query": document, "variables": variables}, answer)
        return answer.get("data")

    def _book(self, number):
        if (book := self.books.get(number)) is None:
            return None
        tags = [{"id": tag, "label": ["", "signed", "rare", "worn"][tag]} for tag in book["tags"]]
        return book | {
            "__typename": "Book",
            "id": global_id("Book", number),
            "author": self._author(book["author"]),
            "tags": tags,
        }

    def _author(self, number):
        if number not in self.authors:
            raise GraphQLError(f"No author {number}", extensions={"code": "NOT_FOUND"})

        def fee(_):
            if number != 1:
                raise GraphQLError("Not yours to see")
            return 40

        own = {"__typename": "Author", "id": global_id("Author", number), "name": self.authors[number], "fee": fee}
        return own | {"books": lambda _, **given: self._books(author=number, **given)}

    def _books(self, first=50, after=None, orderBy=None, **wanted):
        numbers = [
            n for n, book in self.books.items() if all(value in (None, book[name]) for name, value in wanted.items())
        ]
        field, _, direction = (orderBy or "").lower().partition("_")
        key = (lambda n: [self.books[n][field], n]) if field else (lambda n: [n])
        numbers.sort(key=key, reverse=direction == "desc")
        passed = json.loads(base64.b64decode(after))[1] if after else None
        left = [n for n in numbers if passed is None or (key(n) < passed if direction == "desc" else key(n) > passed)]
        cursors = (
            base64.b64encode(json.dumps([(orderBy or "id").lower(), key(n)], separators=",:").encode()) for n in left
        )
        edges = [
            {"cursor": cursor.decode(), "node": self._book(n)} for n, cursor in zip(left[:first], cursors, strict=False)
        ]
        page = {"hasNextPage": len(left) > first, "endCursor": edges[-1]["cursor"] if edges else None}
        return {"totalCount": len(numbers), "pageInfo": page, "edges": edges}

    def _save(self, number, sent):
        if sent.get("title") == "":
            return {"__typename": "Invalid", "field": "title", "message": "title must not be blank"}
        if number is None:
            number = self.last_id = self.last_id + 1
            self.books[number] = {"genre": "POETRY", "blurb": None, "tags": []}
        related = {"author": _number(sent.pop("authorId"))} if "authorId" in sent else {}
        related |= {"tags": sent.pop("tagIds")} if "tagIds" in sent else {}
        self.books[number] |= sent | related
        return self._book(number)

    def _remove(self, id, clientMutationId=None):
        book = self._book(_number(id))
        del self.books[_number(id)]
        return {"clientMutationId": clientMutationId, "book": book}

    def _root(self):
        kinds = [
            {"__typename": "Loan", "days": n} if n % 3 else {"__typename": "Repair", "cost": n * 9} for n in range(7)
        ]
        events = [kind | {"id": n + 1, "at": f"2026-02-1{n}", "summary": WORDS[n]} for n, kind in enumerate(kinds)]
        return {
            "books": lambda _, **given: self._books(**given),
            "book": lambda _, id: self._book(_number(id)),
            "author": lambda _, id: self._author(_number(id)),
            "authors": lambda _: list(map(self._author, self.authors)),
            "node": lambda _, id: (self._book if id.startswith("Qm9v") else self._author)(_number(id)),
            "me": lambda _: self._author(1),
            "settings": lambda _: self.settings,
            "desk": {"events": lambda _, limit: events[:limit]},
            "addBook": lambda _, input: self._save(None, input),
            "editBook": lambda _, id, input: self._save(_number(id), input),
            "removeBook": lambda _, input: self._remove(**input),
            "saveSettings": lambda _, **sent: self.settings.update(sent) or self.settings,
            "renameMe": lambda _, name: self.authors.update({1: name}) or self._author(1),
            "signIn": {"token": TOKEN},
        }

    def glanced_at(self):
        """The first page, one book and one author."""
        self.record(LIST, order="YEAR_DESC")
        self.record(ITEM, id=global_id("Book", 7))
        self.record(AUTHOR, id=global_id("Author", 2))
        return self.har

    def browsed(self):
        self.record(f'mutation {{ signIn(user: "ada", password: "{PASSWORD}") {{ token }} }}')
        self.record("{ me { id name } authors { id name fee } settings { theme pageSize } }")
        for given in ({}, {"order": "YEAR_DESC"}, {"order": "TITLE_ASC", "first": 12}):
            page = {"hasNextPage": True, "endCursor": None}
            while page["hasNextPage"]:
                page = self.record(LIST, after=page["endCursor"], **given)["books"]["pageInfo"]
        for genre in ("POETRY", "TRAVEL"):
            self.record(LIST, genre=genre)
        for number in (2, 5, 9, 90):
            self.record(ITEM, id=global_id("Book", number))
        for number in (1, 2, 50):
            self.record(AUTHOR, id=global_id("Author", number))
        self.record("query($id: ID!) { node(id: $id) { id ... on Author { name } } }", id=global_id("Author", 3))
        for limit in (3, 20):
            self.record(EVENTS % limit)
        self._write()
        return self.har

    def _write(self):
        for title, author, tags in (("Larch songs", 2, [2, 3]), ("", 1, []), ("Alder maps", 4, [1])):
            sent = {"title": title, "year": 2000 + author, "authorId": global_id("Author", author), "tagIds": tags}
            self.record(ADD, input=sent)
            self.record(LIST, first=30)
        for number, sent in ((22, {"title": "Larch hymns"}), (5, {"year": 1999, "authorId": global_id("Author", 1)})):
            self.record(EDIT, id=global_id("Book", number), input=sent)
            self.record(ITEM, id=global_id("Book", number))
        self.record(REMOVE, input={"id": global_id("Book", 9), "clientMutationId": "c1"})
        self.record(ITEM, id=global_id("Book", 9))
        self.record('mutation { saveSettings(theme: "dark") { theme } }')
        self.record('mutation { renameMe(name: "Ada Q.") { id name } }')
        self.record("{ me { id name } settings { theme pageSize } }")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
        body = json.dumps(self.server.library.answer(sent["query"], **sent.get("variables", {}))).encode()
        self.send_response(200 if self.path == "/graphql" else 404)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_library():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.library = Library(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.library
        finally:
            server.shutdown()
