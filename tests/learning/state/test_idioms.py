"""The structures that the default profile finds beyond the strict one."""

import pytest

from stateview.basis.overrides import Harmless, ReadOnly
from tests.support.books import ATLAS, BOOKS, KELP, MOSS, TIDES, reads
from tests.support.har import Har
from tests.support.learning import Served, learned

NAMED = [{"slug": book["title"].lower(), "shelf": book["shelf"]} for book in BOOKS]
NESTED = [{"metadata": {"name": book["slug"]}, "spec": {"shelf": book["shelf"]}} for book in NAMED]
LINKED = [{"title": book["title"], "_links": {"self": {"href": f"/api/books/{book['id']}"}}} for book in BOOKS]
REPOS = [{"owner": owner, "name": name, "stars": 3} for owner, name in (("ada", "kit"), ("bo", "kit"), ("bo", "pen"))]
AUTHORS = [{"id": 11, "name": "Ada"}, {"id": 12, "name": "Bo"}, {"id": 13, "name": "Cy"}]
WRITTEN = [{**book, "authorId": 11 + book["id"] % 3} for book in BOOKS]

# The list's path, what it lists, and the call that reads one of them.
IDENTITIES = {
    "a slug": ("/api/books", NAMED, lambda book: f"/api/books/{book['slug']}"),
    "several segments": ("/api/repos", REPOS, lambda repo: f"/api/repos/{repo['owner']}/{repo['name']}"),
    "a suffix": ("/books.json", BOOKS, lambda book: f"/books/{book['id']}.json"),
    "parentheses": ("/odata/Books", BOOKS, lambda book: f"/odata/Books({book['id']})"),
    "parentheses after a version": ("/api/v2/Books", BOOKS, lambda book: f"/api/v2/Books({book['id']})"),
    "a quoted key": ("/odata/Books", NAMED, lambda book: f"/odata/Books('{book['slug']}')"),
    "a query value": ("/api/books/list", BOOKS, lambda book: f"/api/books/get?id={book['id']}"),
    "a body value": ("/api/books.list", BOOKS, lambda book: ("POST", "/api/books.info", {"id": book["id"]})),
    "a nested member": ("/api/books", NESTED, lambda book: f"/api/books/{book['metadata']['name']}"),
    "a link to itself": ("/api/books", LINKED, lambda book: book["_links"]["self"]["href"]),
    "a singular route": ("/api/books", BOOKS, lambda book: f"/api/book/{book['id']}"),
    "a segment after the id": ("/api/books", BOOKS, lambda book: f"/api/books/{book['id']}/details"),
}


@pytest.mark.parametrize("idiom", IDENTITIES)
def test_an_entity_that_was_only_listed_is_read_by_its_identity(idiom):
    path, listed, address = IDENTITIES[idiom]

    def call(entity):
        return found if isinstance(found := address(entity), tuple) else ("GET", found)

    har = reads((path, listed))
    for entity in listed[:2]:
        method, target, *sent = call(entity)
        har.add(method, target, entity, **({"sent": sent[0]} if sent else {}))
    api = Served(learned(har))
    answer = api.call(*call(listed[2]))
    assert (len(api.model.types), answer.source, answer.body) == (1, "state", listed[2])


def test_a_location_header_names_an_entity_that_was_made_elsewhere():
    har = reads(("/api/books/1", TIDES))
    write = har.post("/api/imports", {}, status=201, headers={"Location": "/api/books/2"})
    har.get("/api/books/2", MOSS)
    model = learned(har)
    assert (model.types["/api/books"].bound.ordinals[0], model.initial.get("/api/books", "2")) == (write, None)


@pytest.mark.parametrize(
    "body",
    [{"_embedded": {"books": BOOKS}}, {"hits": {"hits": BOOKS}}, {str(book["id"]): book for book in BOOKS}],
    ids=["embedded", "hits", "a map keyed by id"],
)
def test_a_list_may_be_nested_or_keyed(body):
    api = Served(learned(reads(("/api/books", body), ("/api/books/1", TIDES))))
    assert (api.get("/api/books").view, api.get("/api/books").body) == ("list", body)
    assert api.get("/api/books/4").body == KELP


@pytest.mark.parametrize("route", ["/api/books/search?q=s", "/api/search/books?q=s", "/api/favourites"])
def test_another_route_to_the_same_entities_joins_their_type(route):
    model = learned(reads(("/api/books", BOOKS), ("/api/books/1", TIDES), (route, BOOKS[:3])))
    assert list(model.types) == ["/api/books"]


def test_equal_ids_on_other_records_make_no_single_type():
    rooms = [{"id": book["id"], "floor": 2, "label": f"Room {book['id']}"} for book in BOOKS]
    assert len(learned(reads(("/api/books", BOOKS), ("/api/rooms", rooms))).types) == 2


def test_a_parents_sub_list_is_part_of_the_collection():
    def by(author):
        return [book for book in WRITTEN if book["authorId"] == author]

    lines = ("/api/authors", AUTHORS), ("/api/books", WRITTEN), ("/api/authors/12/books", by(12))
    api = Served(learned(reads(*lines)))
    assert (len(api.model.types), api.get("/api/authors/13/books").body) == (2, by(13))


@pytest.mark.parametrize(
    ("member", "value", "embedded", "many"),
    [("authorId", 12, False, False), ("author_ids", [11, 12], False, True), ("writer", AUTHORS[1], True, False)],
)
def test_a_field_may_name_or_copy_entities_of_another_type(member, value, embedded, many):
    model = learned(reads(("/api/authors", AUTHORS), ("/api/books", [{**book, member: value} for book in BOOKS])))
    (found,) = model.types["/api/books"].references
    assert (found.field, found.parent, found.embedded, found.many) == (
        f"/{member}",
        "/api/authors",
        embedded,
        many,
    )


def test_a_number_that_happens_to_be_an_id_is_no_reference():
    model = learned(reads(("/api/authors", AUTHORS), ("/api/books", [{**book, "pages": 12} for book in BOOKS])))
    assert model.types["/api/books"].references == []


HARMLESS = {
    "a login": ("POST", "/api/users/login", {"name": "ada", "password": "tide-and-kelp-7"}, {"ok": True}, {}),
    "a read by a verb": ("POST", "/api/users/paginate", {"page": 1}, BOOKS, {}),
    "a read by its answer": ("POST", "/api/users/table", {"page": 1}, {"rows": BOOKS}, {}),
    "a method override": ("POST", "/api/users", {}, BOOKS, {"X-HTTP-Method-Override": "GET"}),
}


@pytest.mark.parametrize("case", HARMLESS)
def test_a_call_that_changes_no_entity_ends_no_initial_reads(case):
    method, target, sent, answer, headers = HARMLESS[case]
    har = reads(("/api/users/1", TIDES))
    har.add(method, target, answer, sent=sent, request_headers=headers)
    har.get("/api/users", BOOKS)
    assert learned(har).types["/api/users"].bound is None
    assert learned(har, strict=True).types["/api/users"].bound.ordinals == (1,)


@pytest.mark.parametrize("kind", [ReadOnly, Harmless])
def test_an_override_says_so_of_any_other_call(kind):
    har = reads(("/api/books", BOOKS))
    har.post("/api/books/reindex", {})
    assert learned(har).types["/api/books"].bound
    assert not learned(har, overrides=[kind("POST", "/api/books/reindex")]).types["/api/books"].bound


def test_a_later_read_that_no_write_touched_adds_to_the_state():
    har = reads(("/api/books/1", TIDES))
    har.patch("/api/books/3", {"shelf": "z"}, {**ATLAS, "shelf": "z"})
    har.get("/api/books/2", MOSS)
    har.get("/api/books/3", {**ATLAS, "shelf": "z"})
    assert [entity.id for entity in learned(har).initial.entities()] == ["1", "2"]


@pytest.mark.parametrize(("path", "sent"), [("/api/books/3/note", {"text": "Torn"}), ("/api/books", {"IDs": [3]})])
def test_a_write_that_answers_nothing_leaves_the_entities_that_it_does_not_name_as_they_were(path, sent):
    har = reads(("/api/books", [{**book, "maps": 0} for book in BOOKS]), ("/api/books/1", {**TIDES, "blurb": "Wet"}))
    har.add("PUT", path, sent=sent, status=204)
    har.get("/api/books/2", {**MOSS, "maps": [], "blurb": "Green"})
    har.get("/api/books/3", {**ATLAS, "blurb": "Torn"})
    blurbs = {entity.id: entity.fields.get("blurb") for entity in learned(har).initial.entities()}
    assert (blurbs["2"], blurbs["3"]) == ("Green", None)


def page(number, listed, **members):
    return f"/api/books?limit=2&page={number}", {"items": listed, **members}


UNIONS = {
    "every page and a total": ([page(2, BOOKS[2:], total=4), page(1, BOOKS[:2], total=4)], 4, True),
    "a page missing": ([page(1, BOOKS[:2], total=6), page(2, BOOKS[2:], total=6)], 4, False),
    "a short last page": ([page(1, BOOKS[:2]), page(2, BOOKS[2:3])], 3, True),
    "a full last page": ([page(1, BOOKS[:2]), page(2, BOOKS[2:])], 4, False),
    "a last page that says so": ([page(1, BOOKS[:2], has_more=True), page(2, BOOKS[2:], has_more=False)], 4, True),
    "filters that reach the total": (
        [page(1, BOOKS[:2], total=4), ("/api/books?new=1", {"items": BOOKS[2:], "total": 2})],
        4,
        True,
    ),
    "filters alone": ([("/api/books?new=0", BOOKS[:2]), ("/api/books?new=1", BOOKS[2:])], 4, False),
}


@pytest.mark.parametrize("case", UNIONS)
def test_the_state_is_the_union_of_pages_and_filters_and_knows_when_it_is_complete(case):
    lines, count, complete = UNIONS[case]
    books = learned(reads(*lines)).initial.collections["/api/books"]
    assert ([entity.fields for entity in books.entities.values()], books.complete) == (BOOKS[:count], complete)


def two_users():
    har = Har()
    for name in ("ada", "bo"):
        har.post("/api/login", {"username": name}, {"ok": True})
    return har


def chosen_by_a_header():
    har = Har()
    for language, title in (("en", "Tides"), ("de", "Gezeiten")):
        har.get("/api/books/1", {**TIDES, "title": title}, request_headers={"Accept-Language": language})
    return har


@pytest.mark.parametrize(
    ("capture", "words"),
    [(two_users, "2 users appear"), (chosen_by_a_header, "by the header accept-language")],
)
def test_what_is_not_modelled_is_named_as_a_limitation(capture, words):
    assert any(words in sentence for sentence in learned(capture()).limitations)


def test_a_plain_capture_has_no_limitation():
    assert learned(reads(("/api/books", BOOKS))).limitations == ()


def test_a_sub_list_shows_a_relation_that_no_name_suggests():
    rows = [{**book, "scribe": 12} for book in BOOKS[:3]] + [{**KELP, "scribe": 13}]
    model = learned(reads(("/api/authors", AUTHORS), ("/api/books", rows), ("/api/authors/12/books", rows[:3])))
    (found,) = model.relations
    assert (found.child, found.field, found.parent, found.key) == ("/api/books", "/scribe", "/api/authors", "/id")
    assert found.evidence.ordinals == (2,)


def test_a_nested_path_is_a_relation_too():
    notes = [{"id": 7, "text": "Foxed"}]
    model = learned(reads(("/api/books/1", TIDES), ("/api/books/1/notes", notes)))
    (found,) = model.relations
    assert (found.child, found.field, found.parent) == ("/api/books/{id}/notes", "", "/api/books")
