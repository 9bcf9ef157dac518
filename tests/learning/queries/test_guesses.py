import pytest

from tests.support.books import doubts, served

BOOKS = [
    {"id": number, "title": title, "shelf": "abc"[number % 3], "lang": "en", "pages": 100 + 7 * number}
    for number, title in enumerate(["Tides", "Moss 12", "Atlas", "Kelp 31", "Fern", "Reed 12", "Sloe", "Yew"], 1)
]
EVERY = ("/api/books", BOOKS)


def having(name, text):
    return [book for book in BOOKS if text in book[name]]


@pytest.mark.parametrize(
    ("lines", "name", "why", "new"),
    [
        ([("/api/books?lang=en", BOOKS)], "lang", "never changed which rows", "lang=fr"),
        ([("/api/books?limit=3", BOOKS[:3])], "limit", "only ever 3", "limit=5"),
        ([(f"/api/books?q={n}", having("title", n)) for n in ("12", "31")], "q", "searched numbers", "q=fern"),
    ],
)
def test_an_untested_role_says_so_and_doubts_a_new_value(lines, name, why, new):
    stand_in = served(EVERY, *lines)
    role = stand_in.model.plans["get_books"].query.roles[name]
    assert why in role.guess
    assert "This is a guess" in role.evidence.sentence
    assert "untested-role" in doubts(stand_in.get(f"/api/books?{new}"))
    assert doubts(stand_in.get(lines[0][0])) == []


def test_a_filter_that_removed_rows_is_no_guess():
    stand_in = served(EVERY, *((f"/api/books?shelf={shelf}", having("shelf", shelf)) for shelf in "ab"))
    assert stand_in.model.plans["get_books"].query.roles["shelf"].guess == ""
    assert doubts(stand_in.get("/api/books?shelf=c")) == []


def test_a_parameter_that_another_list_tested_is_no_guess():
    shops = [{"id": 100 + number, "town": f"Town {number}"} for number in range(6)]
    others = [("/api/shops", shops), ("/api/shops?limit=2", shops[:2]), ("/api/shops?limit=4", shops[:4])]
    stand_in = served(EVERY, ("/api/books?limit=3", BOOKS[:3]), *others)
    assert stand_in.model.plans["get_books"].query.roles["limit"].guess == ""


def test_a_new_sort_by_a_time_at_which_entities_tie_names_a_doubt():
    books = [book | {"added": f"2026-03-0{book['id'] // 2 + 1}T09:00:00Z"} for book in BOOKS]
    sorts = [(f"/api/books?sort={name}", sorted(books, key=lambda book: book[name])) for name in ("title", "shelf")]
    stand_in = served(("/api/books", books), *sorts)
    assert "untested-role" in doubts(stand_in.get("/api/books?sort=added"))
    assert "untested-role" not in doubts(stand_in.get("/api/books?sort=pages"))
