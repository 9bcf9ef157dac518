"""Values decide: the same application under other names for its routes and parameters gets the same answers."""

import random
from urllib.parse import urlencode

import pytest

from tests.support.har import Har
from tests.support.inbox import serve

NAMES = ("books", "authors", "page", "limit", "sort", "search")
TOPICS = ("tide", "moss", "kelp", "fern", "quay")
RECORDED = {
    "books": [
        {},
        {"page": 2},
        {"page": 3},
        {"limit": 4},
        {"limit": 7, "page": 2},
        {"sort": "title"},
        {"sort": "-year"},
        {"search": "moss"},
        {"search": "kelp"},
        {"shelf": "a"},
    ],
    # Too few calls to learn from alone.
    "authors": [{"limit": 50}, {"sort": "-year", "limit": 5}],
}
ASKED = [
    ("books", {"limit": 6, "page": 3}),
    ("books", {"sort": "year", "limit": 3}),
    ("books", {"search": "fern", "sort": "-title"}),
    ("books", {"shelf": "b", "page": 2}),
    ("authors", {"limit": 4, "page": 2}),
    ("authors", {"sort": "title", "limit": 6}),
]


def rows_of(route, rng):
    count, first = (24, 1) if route == "books" else (14, 101)
    years, words = rng.sample(range(1900, 2020), count), rng.sample(range(100, 999), count)
    return [
        {"id": first + n, "title": f"{words[n]} {TOPICS[n % 5]} {route}", "year": years[n], "shelf": "ab"[n % 2]}
        for n in range(count)
    ]


def answer(rows, asked):
    rows = [
        row for row in rows if asked.get("search", "") in row["title"] and asked.get("shelf") in (None, row["shelf"])
    ]
    if order := asked.get("sort"):
        rows.sort(key=lambda row: row[order.lstrip("-")], reverse=order.startswith("-"))
    size = asked.get("limit", 10)
    start = (asked.get("page", 1) - 1) * size
    return {"items": rows[start : start + size], "total": len(rows)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("renamed", [False, True])
def test_new_calls_get_the_application_s_answers_under_any_names(seed, renamed):
    rng = random.Random(seed)
    rows = {route: rows_of(route, rng) for route in RECORDED}
    made_up = {name: "".join(rng.choice(letters) for letters in ["bdgkmrtvz", "aeiou"] * 3) for name in NAMES}
    names = made_up if renamed else {}

    def target(route, asked):
        query = urlencode({names.get(name, name): value for name, value in asked.items()})
        return f"/api/{names.get(route, route)}?{query}"

    har = Har()
    for route, calls in RECORDED.items():
        for asked in calls:
            har.get(target(route, asked), answer(rows[route], asked))
    api = serve(har)
    for route, asked in ASKED:
        assert api.get(target(route, asked)).body == answer(rows[route], asked), asked
