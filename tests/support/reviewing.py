"""A small library's capture, with one failing plan and served writes, for the review's and the workspace's tests."""

from functools import cache

from stateview.workspace import Options, Workspace
from stateview.workspace.call_parsing import parse_call
from tests.support.har import Har
from tests.support.learning import learned

BOOKS = [
    {"id": 1, "title": "Salt Tides", "genre": "poetry", "year": 1998},
    {"id": 2, "title": "Moon Atlas", "genre": "science", "year": 2011},
    {"id": 3, "title": "River Songs", "genre": "poetry", "year": 2020},
    {"id": 4, "title": "Iron Roads", "genre": "history", "year": 1987},
    {"id": 5, "title": "Quiet Atoms", "genre": "science", "year": 2004},
    {"id": 6, "title": "Paper Moon", "genre": "poetry", "year": 1975},
]
NEW_BOOK = 'POST /api/books {"title": "Night Ferry", "genre": "travel", "year": 2024}'


def books(*ids):
    return [BOOKS[one - 1] for one in ids]


def library(item_id=2):
    """`GET /api/loans` fails, because days_left differs between its lines."""
    har = Har()
    har.get("/api/books", BOOKS)
    har.get("/api/books?genre=poetry", books(1, 3, 6))
    har.get("/api/books?genre=science", books(2, 5))
    har.get("/api/books?sort=-year", books(3, 2, 5, 1, 4, 6))
    har.get("/api/books?sort=title", books(4, 2, 6, 5, 3, 1))
    har.get("/api/books?limit=2", books(1, 2))
    har.get("/api/books?q=moon", books(2, 6))
    har.get(f"/api/books/{item_id}", BOOKS[item_id - 1])
    har.get("/api/books/99", {"error": "not found"}, status=404)
    har.get("/api/loans", [_loan(1, "open", 4), _loan(2, "late", 9), _loan(3, "open", 20)])
    har.get("/api/loans?status=open", [_loan(1, "open", 3), _loan(3, "open", 19)])
    har.get("/api/loans?status=late", [_loan(2, "late", 8)])
    har.get("/api/me", {"theme": "dark", "language": "en"})
    har.get("/api/i18n/en", {"hello": "Hello"})
    held = list(BOOKS)
    for number, title, genre, year in ((7, "Glass Bees", "science", 2023), (8, "Old Maps", "history", 1960)):
        sent = {"title": title, "genre": genre, "year": year}
        held = [*held, {"id": number, **sent}]
        har.post("/api/books", sent, held[-1], status=201)
        har.get("/api/books", held)
    return har


def _loan(number, status, days_left):
    return {"id": number, "status": status, "days_left": days_left}


@cache
def library_model():
    return learned(library())


def opened(source, **options):
    """`source` is a Har, whose review is then not saved, or a path."""
    return Workspace.open(source.to_bytes() if isinstance(source, Har) else source, Options(**options))


def ask(workspace, text, **how):
    return workspace.call(parse_call(text, workspace.model), **how)


def listed(workspace, text="/api/books", **how):
    return [book["id"] for book in ask(workspace, text, **how).body]
