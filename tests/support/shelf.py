"""Captures of a small library, for the tests of writes."""

from datetime import timedelta

from tests.support.har import START, Har
from tests.support.learning import Served, learned

LIST = "/api/books"


def books(**columns):
    """Five books. Each keyword adds a field, as a function of the book's number."""
    titles = ("Tides", "Anchors", "Moths", "Ferns", "Quays")
    return [
        {"id": n, "title": title, "shelf": "ab"[n % 2], **{name: make(n) for name, make in columns.items()}}
        for n, title in enumerate(titles, 1)
    ]


class Library(Har):
    """Begins with the whole list, two items and an absent one."""

    def __init__(self, rows=None, listing=lambda rows: rows, item=lambda row: row):
        super().__init__()
        self.rows, self._listing, self._item = [dict(row) for row in rows or books()], listing, item
        self.list()
        for number in (1, 2, 99):
            self.read(number)

    def row(self, number):
        return next((row for row in self.rows if row["id"] == number), None)

    def list(self, query="", rows=None):
        return self.get(LIST + query, self._listing(self.rows if rows is None else rows))

    def read(self, number, query="", **changes):
        row = self.row(number)
        if row is None:
            return self.get(f"{LIST}/{number}{query}", {"detail": "Not found."}, status=404)
        return self.get(f"{LIST}/{number}{query}", self._item(row | changes))

    def on_shelf(self, name):
        return self.list(f"?shelf={name}", [row for row in self.rows if row["shelf"] == name])

    def create(self, sent, *, stored=None, at=None, **made):
        row = {"id": max(row["id"] for row in self.rows) + 1, **(sent if stored is None else stored), **made}
        self.rows.insert(len(self.rows) if at is None else at, row)
        return self.post(LIST, sent, self._item(row), status=201)

    def update(self, number, sent, *, stored=None, method="PATCH", **made):
        self.row(number).update(sent if stored is None else stored, **made)
        return self.add(method, f"{LIST}/{number}", self._item(self.row(number)), sent=sent)

    def remove(self, number):
        self.rows.remove(self.row(number))
        return self.delete(f"{LIST}/{number}", status=204)

    @property
    def now(self):
        """When the next call starts."""
        return f"{START + timedelta(seconds=len(self.entries)):%Y-%m-%dT%H:%M:%SZ}"

    def served(self, strict=True):
        return Served(learned(self, strict=strict))

    def verdicts(self, strict=True):
        return {tool: plan.reason and plan.reason.code for tool, plan in learned(self, strict=strict).writes.items()}
