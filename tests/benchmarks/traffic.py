"""An invented API and a sitting with it: paged, filtered, searched and sorted lists, item reads, then writes."""

import random
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import product
from operator import itemgetter
from urllib.parse import urlencode

from tests.support.har import START

ORIGIN = "https://shop.test"
NOUNS = [
    "orders",
    "products",
    "tickets",
    "invoices",
    "articles",
    "shipments",
    "reviews",
    "projects",
    "devices",
    "contracts",
    "events",
    "payments",
]
_SYLLABLES = ["ba", "ce", "di", "fo", "gu", "ha", "ke", "li", "mo", "nu", "pa", "re", "si", "to", "vu", "wa"]
WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
STATUSES = ("open", "review", "blocked", "done", "archived")
SORTS = ("price", "-price", "title", "-created_at", "created_at", "-rank")
_WRITE_ROUNDS = 2
_CALLS_PER_ROUND = 6


@dataclass(frozen=True)
class Shape:
    records: int = 15_000
    entities: int = 60_000
    types: int = 12
    values: int = 40
    """How many distinct values the `category` filter and the search are given."""
    page_size: int = 25

    @property
    def name(self):
        return f"api-{self.records}-{self.entities}-{self.types}-{self.values}-{self.page_size}"


@dataclass(frozen=True)
class Exchange:
    method: str
    target: str
    answer: object
    status: int = 200
    sent: object = None


def sitting(shape):
    """The exchanges, with the types taking turns."""
    resources = [Resource(number, shape) for number in range(shape.types)]
    for turn in zip(*(resource.reads() for resource in resources), strict=True):
        yield from turn
    for resource in resources:
        yield from resource.writes()


class Resource:
    def __init__(self, number, shape):
        prefix = WORDS[number // len(NOUNS)] + "-" if number >= len(NOUNS) else ""
        self.path = f"/api/{prefix}{NOUNS[number % len(NOUNS)]}"
        self.shape = shape
        self.random = random.Random(number)
        self.rows = [self._row(at + 1) for at in range(shape.entities // shape.types)]
        self.matches = cache(self._matches)

    def _row(self, identity):
        pick = self.random
        owner = pick.randrange(50)
        return {
            "id": identity,
            "title": " ".join(pick.sample(WORDS[:400], 3)),
            "summary": " ".join(pick.sample(WORDS[400:], 26)),
            "status": pick.choice(STATUSES),
            "category": WORDS[-1 - pick.randrange(self.shape.values)],
            "price": pick.randrange(100, 900_000) / 100,
            "rank": pick.randrange(10**6),
            "featured": pick.random() < 0.3,
            "tags": pick.sample(WORDS[:20], 2),
            "owner": {"id": owner + 1, "name": WORDS[owner].title()},
            "created_at": f"{START - timedelta(seconds=pick.randrange(10**7)):%Y-%m-%dT%H:%M:%SZ}",
        }

    def reads(self):
        """Every page once, then queries and item reads."""
        pages = -(-len(self.rows) // self.shape.page_size)
        count = self.shape.records // self.shape.types - _WRITE_ROUNDS * _CALLS_PER_ROUND
        for at in range(count):
            if at < pages:
                yield self._list({"page": at + 1})
            elif at % 4 == 0:
                yield self._list(self._query())
            else:
                yield self._item(self.random.choice(self.rows))

    def writes(self):
        for _ in range(_WRITE_ROUNDS):
            row = self._row(self.rows[-1]["id"] + 1)
            sent = {name: value for name, value in row.items() if name != "id"}
            self._store([*self.rows, row])
            yield Exchange("POST", self.path, row, 201, sent)
            yield self._item(row)
            change = {"title": self.random.choice(WORDS)}
            self._store([*self.rows[:-1], row | change])
            yield Exchange("PATCH", f"{self.path}/{row['id']}", self.rows[-1], sent=change)
            yield self._item(self.rows[-1])
            gone = self.rows[0]
            self._store(self.rows[1:])
            yield Exchange("DELETE", f"{self.path}/{gone['id']}", None, 204)
            yield self._list({"page": 1})

    def _store(self, rows):
        self.rows = rows
        self.matches.cache_clear()

    def _query(self):
        pick = self.random
        value = pick.randrange(self.shape.values)
        filters = [{"status": pick.choice(STATUSES)}, {"category": WORDS[-1 - value]}, {"q": WORDS[value % 400]}, {}]
        order = {"sort": pick.choice(SORTS)} if pick.random() < 0.6 else {}
        return {**pick.choice(filters), **order, "page": pick.choice((1, 1, 2))}

    def _matches(self, status=None, category=None, q=None, sort=None):
        rows = [
            row
            for row in self.rows
            if status in (None, row["status"]) and category in (None, row["category"]) and (q or "") in row["title"]
        ]
        return sorted(rows, key=itemgetter(sort.lstrip("-")), reverse=sort[0] == "-") if sort else rows

    def _list(self, query):
        page, size = query["page"], self.shape.page_size
        matches = self.matches(**{name: value for name, value in query.items() if name != "page"})
        query = {**query, "per_page": size}
        more = page * size < len(matches)
        answer = {
            "total": len(matches),
            "page": page,
            "next": f"{ORIGIN}{self.path}?{urlencode(query | {'page': page + 1})}" if more else None,
            "items": matches[(page - 1) * size : page * size],
        }
        return Exchange("GET", f"{self.path}?{urlencode(query)}", answer)

    def _item(self, row):
        return Exchange("GET", f"{self.path}/{row['id']}", row)
