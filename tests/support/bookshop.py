"""A small application whose answers a test words itself, to compare what is learned with what it would say."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, urlencode

from stateview.basis.calls import Call, split_query
from stateview.serving.evaluator import evaluate
from tests.support.har import Har
from tests.support.learning import learned

ORIGIN = "https://app.test"
GENRES = ("poetry", "travel", "science fiction", "travel", "history", "poetry", "travel")
AUTHORS = [{"id": 100 + n, "name": f"Author {n}", "born": 1900 + n * 7} for n in range(1, 8)]
BOOKS = [
    {"id": n, "title": f"Book {n * 11 % 37:02}", "genre": GENRES[n % 7], "pages": 90 + n * 13, "authorId": 101 + n % 6}
    for n in range(1, 24)
]
SHELVES = [{"id": 200 + n, "label": f"Shelf {n}", "genre": GENRES[n]} for n in range(3)]
TABLES = {"books": BOOKS, "authors": AUTHORS, "shelves": SHELVES}


@dataclass
class Reply:
    body: object
    headers: dict = field(default_factory=dict)
    status: int = 200


class Page:
    """A list call, worked out. `step` names the page or offset parameter; pages count from `first`."""

    def __init__(self, target, step="page", size="limit", first=1, usual_size=5):
        self.path, _, query = target.partition("?")
        self.asked = dict(parse_qsl(query))
        self.noun = self.path.rpartition("/")[2]
        self.everything = TABLES[self.noun]
        self.matches = [row for row in self.everything if self.asked.get("genre") in (None, row.get("genre"))]
        if "sort" in self.asked:
            self.matches.sort(key=lambda row: row[self.asked["sort"]])
        self.total, self.size = len(self.matches), int(self.asked.get(size, usual_size))
        if first is None:
            self.offset = int(self.asked.get(step, 0))
        else:
            self.offset = (int(self.asked.get(step, first)) - first) * self.size
        self.rows = self.matches[self.offset : self.offset + self.size]
        self.number, self.count = self.offset // self.size + 1, -(-self.total // self.size)
        self.more = self.offset + self.size < self.total

    def link(self, *, carry=True, ordered=False, origin=ORIGIN, plus=True, **changes):
        pairs = [pair for pair in {**(self.asked if carry else {}), **changes}.items() if pair[1] is not None]
        query = urlencode(sorted(pairs) if ordered else pairs, **({} if plus else {"quote_via": quote}))
        return origin + self.path + ("?" + query if query else "")


class Shop:
    """Records the targets as the application answers them, and learns from that."""

    def __init__(self, application, targets, **settings):
        self.application = application
        har = Har()
        for target in targets:
            reply = self.reply(target)
            har.get(target, reply.body, status=reply.status, headers=reply.headers)
        self.model = learned(har, **settings)

    def reply(self, target):
        reply = self.application(target)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def answer(self, target):
        path, _, query = target.partition("?")
        return evaluate(self.model, self.model.initial, Call("GET", path, split_query(query)))[0]

    def checked_doubts(self, target):
        """The codes of the answer's doubts, once it is seen to be the application's."""
        answer, reply = self.answer(target), self.reply(target)
        headers = {name: value for name, value in answer.headers.items() if name != "content-type"}
        expected = "state", reply.status, {name.lower(): value for name, value in reply.headers.items()}, reply.body
        served = answer.source, answer.status, headers, answer.body
        assert served == expected, f"{target}\n{expected}\n{served}"
        return sorted({doubt.code for doubt in answer.doubts})

    def sentences(self, tool):
        return [evidence.sentence for evidence in self.model.plans[tool].response.evidence]


def browsing(step="page", size="limit", first=1):
    """Every page of the books, two filters, a sort and another page size."""

    def at(page, per=5):
        return f"{step}={page * per if first is None else page + first}"

    queries = [*map(at, range(1, 5)), "genre=travel", f"genre=travel&{at(1)}", "genre=history", "genre=science+fiction"]
    queries += ["genre=none", "sort=title", f"{size}=4&{at(1, 4)}", f"{at(2, 3)}&{size}=3&sort=title", f"{size}=30"]
    queries.append(f"genre=science+fiction&{size}=3")
    new = ["genre=poetry", f"genre=poetry&{at(1)}", f"{size}=7&{at(2, 7)}", f"sort=title&{at(4)}", "genre=unheard"]
    new += [f"genre=science+fiction&{size}=2", f"genre=travel&{size}=2&{at(3, 2)}"]
    return ["/api/books", *(f"/api/books?{query}" for query in queries)], [f"/api/books?{query}" for query in new]
