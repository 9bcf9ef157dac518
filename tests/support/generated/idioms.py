"""The choices that an API is composed from. Each turns an abstract request or result into its own spelling."""

import json
import uuid

SQL_OPERATORS = {"eq": "=", "ne": "!=", "gte": ">=", "lt": "<"}


def _where(conditions):
    return json.dumps({field: value if op == "eq" else {f"${op}": value} for field, op, value in conditions})


def _literal(value):
    return f"'{value}'" if isinstance(value, str) else json.dumps(value)


def _text(value):
    return value if isinstance(value, str) else json.dumps(value)


def _each(name, value=lambda op, text: text):
    return lambda conditions: [(name(field, op), value(op, _text(given))) for field, op, given in conditions]


def _one(name, spell):
    return lambda conditions: [(name, spell(conditions))] if conditions else []


# (field, operator, value) triples -> query pairs
OPERATORS = {
    "suffix": _each(lambda field, op: field if op == "eq" else f"{field}__{op}"),
    "prefix": _each(lambda field, op: {"eq": "", "ne": "not_", "gte": "min_", "lt": "lt_"}[op] + field),
    "brackets": _each(lambda field, op: field if op == "eq" else f"{field}[{op}]"),
    "nested": _each(lambda field, op: f"filter[{field}][${op}]"),
    "in-value": _each(lambda field, op: field, lambda op, text: f"{op.replace('ne', 'neq')}.{text}"),
    "json": _one("where", _where),
    "words": _one(
        "$filter", lambda all_: " and ".join(f"{f} {op.replace('gte', 'ge')} {_literal(v)}" for f, op, v in all_)
    ),
    "symbols": _one("filter", lambda all_: " && ".join(f"{f} {SQL_OPERATORS[op]} {_literal(v)}" for f, op, v in all_)),
}

# field, descending -> query pairs
SORTS = {
    "minus": lambda field, down: [("ordering", "-" * down + field)],
    "pair": lambda field, down: [("sortBy", field), ("order", "desc" if down else "asc")],
    "colon": lambda field, down: [("sort", f"{field}:{'DESC' if down else 'ASC'}")],
    "space": lambda field, down: [("$orderby", field + " desc" * down)],
    "keyed": lambda field, down: [(f"$sort[{field}]", "-1" if down else "1")],
}

# zero-based page, size -> query pairs
PAGING = {
    "offset": lambda page, size: [("limit", size), ("offset", page * size)],
    "skip": lambda page, size: [("$top", size), ("$skip", page * size)],
    "page": lambda page, size: [("page", page + 1), ("per_page", size)],
    "page-from-0": lambda page, size: [("page", page), ("size", size)],
    "bracketed": lambda page, size: [("page[number]", page + 1), ("page[size]", size)],
}

# a Page -> body, headers
ENVELOPES = {
    "bare": lambda page: (page.rows, {"X-Total-Count": str(page.total)}),
    "counted": lambda page: ({"data": page.rows, "total": page.total}, {}),
    "linked": lambda page: ({"count": page.total, "next": page.next_link, "results": page.rows}, {}),
    "meta": lambda page: (
        {"items": page.rows, "meta": {"page": page.number + 1, "pages": page.pages, "totalItems": page.total}},
        {},
    ),
    "flagged": lambda page: (
        {"content": page.rows, "hasMore": page.next_link is not None, "shown": len(page.rows)},
        {},
    ),
}

# the identity field, a maker of ids, and the item path
IDENTITIES = {
    "number": ("id", lambda n, rng: n, "{}/{}"),
    "uuid": ("uuid", lambda n, rng: str(uuid.UUID(int=rng.getrandbits(128), version=4)), "{}/{}"),
    "suffix": ("id", lambda n, rng: n, "{}/{}.json"),
    "parentheses": ("Id", lambda n, rng: n, "{}({})"),
    "sent-name": ("code", lambda n, rng: "".join(rng.choices("bdklmnrst", k=5)), "{}/{}"),
}

# the update's method, whether bodies are wrapped, and whether an update answers with the entity
WRITE_STYLES = {
    "echo": ("PATCH", False, True),
    "wrapped": ("PUT", True, True),
    "silent": ("PATCH", False, False),
    "post": ("POST", False, True),
}

BASES = ("/api", "/api/v2", "/rest", "")
