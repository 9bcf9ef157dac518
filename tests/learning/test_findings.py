"""The second pass, which starts from what the first one found."""

import random

import pytest

from stateview.basis.limits import Budget
from stateview.learning import driver
from tests.support.books import ATLAS, MOSS, TIDES, reads
from tests.support.learning import Served, learned

_dice = random.Random(4)
ROWS = [
    {"id": number, "title": f"T{_dice.random():.4f}", "kind": _dice.choice(["aa", "bb", "cc"])}
    for number in _dice.sample(range(100, 999), 23)
]
PAGINGS = {
    "a page": lambda page: f"page={page + 1}",
    "a page in German": lambda page: f"seite={page + 1}",
    "a page from zero": lambda page: f"sivu={page}",
    "an offset": lambda page: f"desde={page * 5}",
}


def listed(kind=None, page=0):
    rows = [row for row in ROWS if kind in (None, row["kind"])]
    return {"gesamt": len(rows), "items": rows[page * 5 : page * 5 + 5]}


@pytest.fixture
def passes(monkeypatch):
    """The findings that each pass started from."""
    started, learn_structure = [], driver.learn_structure

    def counted(capture, context, findings):
        started.append(findings)
        return learn_structure(capture, context, findings)

    monkeypatch.setattr(driver, "learn_structure", counted)
    return started


def paged(paging):
    filtered = [(f"/api/buecher?kind={kind}", listed(kind)) for kind in ("aa", "bb")]
    pages = [(f"/api/buecher?{paging(page)}", listed(page=page)) for page in range(1, 5)]
    return reads(*filtered, ("/api/buecher", listed()), *pages)


@pytest.mark.parametrize("case", PAGINGS)
def test_pages_give_the_collection_its_order_under_any_name(case, passes):
    api = Served(learned(paged(PAGINGS[case])))
    assert api.get("/api/buecher?kind=cc").body == listed("cc")
    assert api.get(f"/api/buecher?kind=aa&{PAGINGS[case](1)}").body == listed("aa", 1)
    assert len(passes) == (1 if case == "a page" else 2)


@pytest.mark.parametrize("name", ["sort", "sortierung"])
def test_a_sorted_line_does_not_give_the_order_under_any_name(name):
    by_title, by_id = (sorted(ROWS, key=lambda row: row[field]) for field in ("title", "id"))
    lines = (f"/api/buecher?{name}=title", by_title), (f"/api/buecher?{name}=id", by_id), ("/api/buecher", ROWS)
    model = learned(reads(*lines))
    assert [entity.fields for entity in model.initial.entities()] == ROWS


def test_a_write_bounds_the_type_that_it_was_seen_to_write():
    """Only its second call has a read on both sides. The book of the first was not initial as it was then read."""
    har = reads(("/api/books/1", TIDES), ("/api/books/2", MOSS))
    writes = []
    for book, title in ((ATLAS, "Neap tides"), (TIDES, "Salt marsh")):
        writes.append(har.post("/api/desk/retitle", {"book_id": book["id"], "title": title}, {"ok": True}))
        har.get(f"/api/books/{book['id']}", {**book, "title": title})
    model = learned(har)
    assert (model.types["/api/books"].bound.ordinals[0], model.initial.get("/api/books", "3")) == (writes[0], None)
    assert model.writes["post_desk_retitle"].served


def test_the_first_pass_gives_back_its_budget(monkeypatch):
    budgets = []
    monkeypatch.setattr("tests.support.learning.Budget", lambda limit: budgets.append(Budget(limit)) or budgets[-1])
    for name in ("page", "sivu"):
        learned(paged(lambda page, name=name: f"{name}={page + 1}"))
    assert budgets[0].used == budgets[1].used
