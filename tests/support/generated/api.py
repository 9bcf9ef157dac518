"""One random API, which answers abstract requests and records them in its own idioms."""

import copy
import random
from dataclasses import dataclass
from operator import eq, ge, lt, ne
from urllib.parse import urlencode

from tests.support.generated import idioms
from tests.support.har import Har

ORIGIN = "https://generated.test"
TESTS = {"eq": eq, "ne": ne, "gte": ge, "lt": lt}
WORDS = ("amber", "brook", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "jetty", "knoll", "ledge")
KINDS = ("red", "green", "blue", "black", "white")


@dataclass
class Page:
    rows: list
    total: int
    number: int
    pages: int
    next_link: str | None


class Api:
    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.choices = {
            name: rng.choice(list(getattr(idioms, name.upper())))
            for name in ("operators", "sorts", "paging", "envelopes", "identities", "write_styles", "bases")
        }
        noun, self.title, self.kind, self.amount, self.flag = (self._made_up_word() for _ in range(5))
        self.path = f"{self.choices['bases']}/{noun}s"
        self.id_field, self._make_id, self._item_path = self._idiom("identities")
        self._update_method, self._wrapped, self._echoes = self._idiom("write_styles")
        self.default_size = rng.choice([10, 100])
        self._last_number = 0
        self.rows = [self._identified(self.new_fields()) for _ in range(rng.randint(18, 28))]
        self.exports_path = f"{self.choices['bases']}/exports"
        self.exports = [{"id": number, "format": "csv", "state": "done"} for number in (1, 2)]
        self._job_states = ["queued", *["running"] * (len(self.rows) % 3), "done"]
        self.har = Har(ORIGIN)

    def fork(self):
        """The same API on the same data, with nothing recorded and its own random ids."""
        other = copy.deepcopy(self)
        other.har, other.rng = Har(ORIGIN), random.Random(other.rng.random())
        return other

    def new_fields(self):
        title = " ".join(self.rng.sample(WORDS, 3))
        kind, amount = self.rng.choice(KINDS), self.rng.randint(1, 60)
        return {self.title: title, self.kind: kind, self.amount: amount, self.flag: self.rng.random() < 0.5}

    def matching(self, conditions, search, sort):
        rows = [
            row
            for row in self.rows
            if all(TESTS[op](row[field], value) for field, op, value in conditions)
            and (search or "") in row[self.title]
        ]
        return sorted(rows, key=lambda row: row[sort[0]], reverse=sort[1]) if sort else rows

    def list(self, *conditions, search=None, sort=None, window=None):
        rows = self.matching(conditions, search, sort)
        pairs = self._idiom("operators")(conditions) + ([("q", search)] if search else [])
        pairs += self._idiom("sorts")(*sort) if sort else []
        number, size = window or (0, self.default_size)
        more = (number + 1) * size < len(rows)
        next_link = ORIGIN + self._target(pairs, (number + 1, size)) if more else None
        page = Page(rows[number * size :][:size], len(rows), number, -(-len(rows) // size), next_link)
        body, headers = self._idiom("envelopes")(page)
        self.har.get(self._target(pairs, window), body, headers=headers)

    def read(self, row):
        if row in self.rows:
            self.har.get(self._address(row), self._wrap(row))
        else:
            self.har.get(self._address(row), {"error": f"No entry {row[self.id_field]}"}, status=404)

    def absent_row(self):
        return {self.id_field: self._make_id(self.rng.randint(500, 900), self.rng)}

    def create(self):
        fields = self.new_fields()
        self.rows.append(row := self._identified(fields))
        sent = row if self.choices["identities"] == "sent-name" else fields
        self.har.post(self.path, self._wrap(sent), self._wrap(row), status=201)
        return row

    def update(self, row, *names):
        fresh = self.new_fields()
        sent = {name: fresh[name] for name in names}
        row |= sent
        answer = {"answer": self._wrap(row)} if self._echoes else {"status": 204}
        self.har.add(self._update_method, self._address(row), sent=self._wrap(sent), **answer)

    def create_blank(self):
        sent = {**self.new_fields(), self.title: ""}
        if self.choices["identities"] == "sent-name":
            sent[self.id_field] = self._make_id(0, self.rng)
        self.har.post(self.path, self._wrap(sent), {"errors": {self.title: ["may not be blank"]}}, status=422)

    def export(self):
        """Starts a job, and polls it until it is done."""
        job = {"id": len(self.exports) + 1, "format": self.rng.choice(["csv", "pdf", "xml"]), "state": "queued"}
        self.exports.append(job)
        self.har.post(self.exports_path, {"format": job["format"]}, job, status=202)
        for job["state"] in self._job_states:
            self.har.get(f"{self.exports_path}/{job['id']}", job)

    def list_exports(self):
        self.har.get(self.exports_path, self.exports)

    def delete(self, row):
        self.rows.remove(row)
        self.har.delete(self._address(row), status=204)

    def _idiom(self, name):
        return getattr(idioms, name.upper())[self.choices[name]]

    def _made_up_word(self):
        return "".join(self.rng.choice("bdfgkmprvz") + self.rng.choice("aiou") for _ in range(3))

    def _identified(self, fields):
        self._last_number += 1
        return {self.id_field: self._make_id(self._last_number, self.rng), **fields}

    def _target(self, pairs, window):
        query = urlencode(pairs + (self._idiom("paging")(*window) if window else []))
        return f"{self.path}?{query}" if query else self.path

    def _address(self, row):
        return self._item_path.format(self.path, row[self.id_field])

    def _wrap(self, value):
        return {"data": value} if self._wrapped else value
