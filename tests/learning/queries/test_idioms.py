"""The query idioms of the default profile. Each is recorded with some values and then called with others."""

import base64
import json
import random
from urllib.parse import quote

import pytest

from stateview.basis.calls import Call
from stateview.basis.overrides import GiveRole
from stateview.serving.evaluator import evaluate
from tests.support.books import doubts, reads
from tests.support.learning import Served, learned

WORDS = ("amber", "Brook", "cedar", "Delta", "ember", "fjord", "Grove", "heath")
GENRES = ("poetry", "travel", "history", "drama")
AUTHORS = [{"id": 101 + at, "name": name} for at, name in enumerate(("Ada", "Bo", "Cy", "Di", "Eve"))]


def book(number):
    pick = random.Random(number)
    return {
        "id": number,
        "title": " ".join(pick.sample(WORDS, 3)),
        "genre": GENRES[number * 7 % 11 % 4],
        "year": 1950 + number * 17 % 31,
        "rating": pick.choice([None, 1, 2, 3, 4]),
        "tags": pick.sample(["sea", "land", "air", "ice"], 2),
        "shelf": {"room": pick.choice(["attic", "hall", "study"])},
        "authorId": pick.choice(AUTHORS)["id"],
        "added": f"2025-03-{number * 5 % 27 + 1:02}T10:00:00Z",
    }


BOOKS = [book(number) for number in range(1, 27)]


def where(test):
    return [row for row in BOOKS if test(row)]


def by(*names, rows=BOOKS, key=lambda value: value):
    """A name that starts with `-` descends."""
    for name in reversed(names):
        rows = sorted(rows, key=lambda row: key(row[name.lstrip("-")]), reverse=name[0] == "-")
    return rows


def api_of(lines, **settings):
    """`lines` maps a query to what it lists. A query that starts with a brace is the body of a POST."""
    har = reads(("/api/authors", AUTHORS))
    for query, listed in ({"": BOOKS} | lines).items():
        if query.startswith("{"):
            har.post("/api/books/search", json.loads(query), listed)
        else:
            har.get(f"/api/books?{encoded(query)}", listed)
    return Served(learned(har, **settings))


def encoded(query):
    return quote(query, safe="=&")


def ask(api, query):
    if query.startswith("{"):
        return api.call("POST", "/api/books/search", json.loads(query))
    return api.get(f"/api/books?{encoded(query)}")


def assert_computed(api, query, listed):
    answer = ask(api, query)
    assert (answer.membership, answer.body) == ("query", listed)
    assert "unknown-parameter" not in doubts(answer)


def assert_learned(spelling, values, listing):
    """The last of the values is the new one. `@` marks its place."""
    lines = {spelling.replace("@", str(value)): listing(value) for value in values}
    query, listed = lines.popitem()
    assert listed and listed != BOOKS
    assert_computed(api_of(lines), query, listed)


YEARS = (1960, 1971, 1955, 1966)
SYNTAXES = [
    "year_gte=@",
    "min_year=@",
    "since=@",
    "filter[year][$gte]=@",
    "year=gte.@",
    "year=>=@",
    'where={"year": {"$gte": @}}',
    'filters=[{"field": "year", "op": "gte", "value": @}]',
    '{"filter": {"year": {"gte": @}}}',
    "q=(filters:!((col:year,opr:gte,value:@)))",
    '{"where": [["year", ">=", @]]}',
    "$filter=year ge @",
    "filter=year >= @",
    "filter=year:>=@",
    "filter=year=ge=@",
    "where=(year,gte,@)",
    "filter=year||$gte||@",
    "filter=gte(year,@)",
]


@pytest.mark.parametrize("spelling", SYNTAXES)
def test_one_comparison_in_every_syntax(spelling):
    assert_learned(spelling, YEARS, lambda year: where(lambda row: row["year"] >= year))


def author_of(row):
    return AUTHORS[row["authorId"] - 101]["name"]


SETS = ("poetry,travel", "drama,poetry", "history,travel")
TERMS = ("ber", "ROO", "del", "eat")
CONDITIONS = {
    "shelf.room=@": (("attic", "hall", "study"), lambda row, room: row["shelf"]["room"] == room),
    "author__name=@": (("Ada", "Bo", "Cy"), lambda row, name: author_of(row) == name),
    "kind=@": (GENRES, lambda row, genre: row["genre"] == genre),
    "year_lt=@": (YEARS, lambda row, year: row["year"] < year),
    "year=@..1975": (YEARS, lambda row, year: year <= row["year"] <= 1975),
    "added_after=2025-03-@": ((10, 20, 15), lambda row, day: row["added"] > f"2025-03-{day}"),
    "genre=@": (SETS, lambda row, genres: row["genre"] in genres),
    "genre=in.(@)": (SETS, lambda row, genres: row["genre"] in genres),
    "genre=drama&genre=@": (GENRES[:3], lambda row, genre: row["genre"] in ("drama", genre)),
    "genre_nin=@": (SETS, lambda row, genres: row["genre"] not in genres),
    "genre[$ne]=@": (GENRES, lambda row, genre: row["genre"] != genre),
    "tags=@": (("sea,air", "ice,land", "ice,sea"), lambda row, tags: set(tags.split(",")) <= set(row["tags"])),
    "rating__isnull=@": (("true", "false"), lambda row, null: (row["rating"] is None) == (null == "true")),
    "title__icontains=@": (TERMS, lambda row, term: term.lower() in row["title"].lower()),
    "title_starts=@": (("amb", "Br", "ced"), lambda row, term: row["title"].startswith(term)),
    "title=like.*@": (("mber", "rook", "ta"), lambda row, term: row["title"].endswith(term)),
    "$filter=genre eq 'drama' or year lt @": (YEARS, lambda row, year: row["genre"] == "drama" or row["year"] < year),
    "$filter=not (year lt @) and rating eq 2": (YEARS, lambda row, year: row["year"] >= year and row["rating"] == 2),
    "$or[0][genre]=drama&$or[1][year][$lt]=@": (YEARS, lambda row, year: row["genre"] == "drama" or row["year"] < year),
    "q=@": (TERMS, lambda row, term: term.lower() in row["title"].lower()),
    "search=@": (("am", "ber", "roo", "e"), lambda row, term: f" {term}" in f" {row['title'].lower()}"),
    "text=@": (
        ("cedar amber", "fjord ember", "heath amber"),
        lambda row, terms: set(terms.split()) <= set(row["title"].split()),
    ),
}


@pytest.mark.parametrize("spelling", CONDITIONS)
def test_conditions(spelling):
    values, test = CONDITIONS[spelling]
    assert_learned(spelling, values, lambda value: where(lambda row: test(row, value)))


@pytest.mark.parametrize(
    "spelling",
    [
        "sort=-@",
        "sort=@:desc",
        "$orderby=@ desc",
        "order=@.desc",
        "sort=desc(@)",
        "sort[@]=-1",
        "sortBy=@&sortDirection=DESC",
        "sort[0][field]=@&sort[0][dir]=desc",
        '{"sort": [{"@": "desc"}]}',
    ],
)
def test_one_order_in_every_syntax(spelling):
    assert_learned(spelling, ("year", "genre", "added"), lambda name: by(f"-{name}"))


def cursor_after(number):
    return base64.b64encode(f'{{"id":{number}}}'.encode()).decode()


POETRY, DRAMA = (where(lambda row, genre=genre: row["genre"] == genre) for genre in ("poetry", "drama"))
RATED, UNRATED = where(lambda row: row["rating"]), where(lambda row: not row["rating"])

# The last line of each is the new call.
LISTS = {
    "several sort keys": {"sort=genre,-year": by("genre", "-year"), "sort=-genre,added": by("-genre", "added")},
    "a named order": {
        "sort=newest": by("-added"),
        "genre=poetry": POETRY,
        "sort=newest&genre=drama": by("-added", rows=DRAMA),
    },
    "a caseless collation": {"sort=title": by("title", key=str.lower), "sort=-title": by("-title", key=str.lower)},
    "a binary collation": {"sort=title": by("title"), "sort=-title": by("-title")},
    "nulls last both ways": {
        "sort=rating": by("rating", rows=RATED) + UNRATED,
        "sort=-rating": by("-rating", rows=RATED) + UNRATED,
        "sort=-rating,year": by("-rating", "year", rows=RATED) + by("year", rows=UNRATED),
    },
    "ties by falling id": {"sort=genre": by("genre", "-id"), "sort=authorId": by("authorId", "-id")},
    "a value that stands for a condition": {
        "show=unrated": UNRATED,
        "genre=poetry": POETRY,
        "show=unrated&genre=drama": [row for row in DRAMA if row in UNRATED],
    },
    "a value that stands for everything": {
        "genre=poetry": POETRY,
        "genre=whatever": BOOKS,
        "sort=year": by("year"),
        "genre=whatever&sort=added": by("added"),
    },
    "a default filter": {
        "": where(lambda row: row not in DRAMA),
        "genre=drama": DRAMA,
        "year_gte=1960": where(lambda row: row not in DRAMA and row["year"] >= 1960),
        "year_gte=1970": where(lambda row: row not in DRAMA and row["year"] >= 1970),
    },
    "a default order": {
        "": by("-year"),
        "sort=id": BOOKS,
        "genre=poetry": by("-year", rows=POETRY),
        "genre=drama": by("-year", rows=DRAMA),
    },
    "a default page size": {"": BOOKS[:5], "limit=50": BOOKS, "page=2": BOOKS[5:10], "page=4": BOOKS[15:20]},
    "a maximum page size": {
        "": BOOKS[:5],
        "limit=8": BOOKS[:8],
        "limit=99": BOOKS[:20],
        "limit=10&offset=20": BOOKS[20:],
        "limit=50&offset=2": BOOKS[2:22],
    },
    "pages from zero": {"page[number]=1&page[size]=4": BOOKS[4:8], "page[number]=2&page[size]=3": BOOKS[6:9]},
    "a start and an end": {"_start=2&_end=6": BOOKS[2:6], "_start=5&_end=7": BOOKS[5:7]},
    "a range": {"range=[2,6]": BOOKS[2:7], "range=[0,3]": BOOKS[:4], "range=[5,7]": BOOKS[5:8]},
    "a cursor that is an id": {"starting_after=4&limit=3": BOOKS[4:7], "starting_after=9&limit=2": BOOKS[9:11]},
    "an encoded cursor": {
        f"cursor={cursor_after(number)}&limit=3": BOOKS[number : number + 3] for number in (3, 6, 14)
    },
}


@pytest.mark.parametrize("idiom", LISTS)
def test_orders_aliases_defaults_and_windows(idiom):
    *recorded, (query, listed) = LISTS[idiom].items()
    assert_computed(api_of(dict(recorded)), query, listed)


def test_a_convention_carries_to_another_field_as_a_doubt():
    api = api_of({f"year__gte={year}": where(lambda row, year=year: row["year"] >= year) for year in YEARS})
    answer = ask(api, "id__gte=20")
    assert (answer.body, doubts(answer)) == (BOOKS[19:], ["borrowed-convention"])


def test_a_convention_carries_to_another_list_as_a_doubt():
    answer = api_of({"take=3": BOOKS[:3]}).get("/api/authors?take=2")
    assert (answer.body, doubts(answer)) == (AUTHORS[:2], ["borrowed-convention"])


def test_a_parameter_that_nothing_explains_is_ignored_with_a_doubt():
    answer = ask(api_of({"genre=poetry": POETRY}), "genre=drama&mood=calm")
    assert (answer.body, doubts(answer)) == (DRAMA, ["unknown-parameter"])


def test_a_rival_is_a_doubt_only_where_it_answers_otherwise_and_has_a_call_that_settles_it():
    """No book is from either recorded year, so nothing tells ≥ from >."""
    unheld = sorted(set(range(1950, 1981)) - {row["year"] for row in BOOKS})
    api = api_of({f"year_from={year}": where(lambda row, year=year: row["year"] >= year) for year in unheld[1:3]})
    assert (doubts(ask(api, f"year_from={unheld[3]}")), doubts(ask(api, "year_from=1967"))) == ([], ["rival"])
    rival = api.model.plans["get_books"].query.roles["year_from"].rivals[0]
    assert "rival" in doubts(api.get(rival.settling_call.target))


def test_a_new_query_on_an_incomplete_collection_is_in_doubt():
    answer = ask(api_of({"": BOOKS[:10], "genre=poetry": POETRY}), "genre=drama")
    assert "incomplete-state" in doubts(answer)


@pytest.mark.parametrize("strict", [False, True])
def test_an_override_gives_a_parameter_its_role(strict):
    override = GiveRole("GET", "/api/books", "kind", "filter:/genre")
    answer = ask(api_of({"kind=poetry": POETRY}, overrides=[override], strict=strict), "kind=drama")
    assert (answer.body, doubts(answer)) == (DRAMA, [])


def test_a_check_gets_the_same_response_without_the_doubts():
    api, call = api_of({"genre=poetry": POETRY}), Call("GET", "/api/books", (("genre", "drama"), ("mood", "calm")))
    doubted, plain = (evaluate(api.model, api.state, call, doubting=doubting)[0] for doubting in (True, False))
    assert (doubts(doubted), doubts(plain), plain.body) == (["unknown-parameter"], [], doubted.body)


def test_a_page_larger_than_any_recorded_is_in_doubt():
    api = api_of({f"limit={size}": BOOKS[:size] for size in (3, 5, 50)})
    assert [doubts(ask(api, f"limit={size}")) for size in (40, 500)] == [[], ["unknown-parameter"]]


@pytest.mark.parametrize("overrides", [[], [GiveRole("GET", "/api/books", "(ties)", "quicksort")]])
def test_ties_in_no_known_order_name_a_doubt_and_other_sorts_do_not(overrides):
    """Older reviews may choose `quicksort`, which is no longer offered."""
    shuffled = random.Random(1).sample(BOOKS, len(BOOKS))
    api = api_of({"sort=genre": by("genre", rows=shuffled), "sort=-id": by("-id")}, overrides=overrides)
    tied, untied = ask(api, "sort=-genre"), ask(api, "sort=id")
    assert [row["genre"] for row in tied.body] == [row["genre"] for row in by("-genre")]
    assert ("unexplained-line" in doubts(tied), untied.body, doubts(untied)) == (True, BOOKS, [])
